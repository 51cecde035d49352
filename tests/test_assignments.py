"""The seven assignments: what a release holds, what a student sees, and what solutions earn."""

import re
import shutil
from itertools import permutations

import pytest

from l2s_teach.exercises.assignment import LAST_RESULTS
from tests.lecturer import COURSE, exported, hand_in, named, nbgrader, new_course, read, solved

pytestmark = pytest.mark.slow

NAMES = sorted(notebook.stem for notebook in COURSE.glob("source/*/*.ipynb"))
WITH_TREEBANKS = ("arc_eager", "events")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return new_course(tmp_path_factory.mktemp("released"), "*")


@pytest.fixture
def course(released, tmp_path):
    return shutil.copytree(released, tmp_path / "my course")


def test_the_guide_lists_every_assignment():
    guide = (COURSE.parent / "docs" / "assignments.md").read_text(encoding="utf-8")
    assert len(NAMES) >= 6
    assert set(re.findall(r"^\| `(\w+)` \| \d", guide, re.MULTILINE)) == set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_a_release_gives_nothing_away(released, name):
    source, release = named(read(COURSE / "source", name)), read(released / "release", name)
    text = "\n".join(cell.source for cell in release.cells)
    assert not re.search("SOLUTION|HIDDEN TESTS|MARK SCHEME|[Mm]arking guide", text)
    assert "Before you hand in" in text
    for key, cell in named(release).items():
        assert not cell.get("outputs")
        if cell.metadata.nbgrader.solution:
            assert re.search("YOUR (CODE|ANSWER) HERE", cell.source), key
        if key.startswith(("test-", "question-")):
            assert len(cell.source) < len(source[key].source), f"{key} has no hidden part"


@pytest.mark.parametrize("name", NAMES)
def test_the_marks_that_students_read_are_those_that_count(name):
    cells = named(read(COURSE / "source", name))
    for key, cell in cells.items():
        points = cell.metadata.nbgrader.get("points")
        if key.startswith("test-"):
            assert f'"""{points} marks:' in cell.source
        if key.startswith("answer-"):
            question = cells[key.replace("answer-", "question-")].source
            assert f"({points} marks)" in question
            assert sum(map(int, re.findall(r"^- \((\d+)\)", question, re.MULTILINE))) == points


def test_no_two_assignments_could_be_taken_for_each_other():
    names = {name: set(named(read(COURSE / "source", name))) for name in NAMES}
    for one, other in permutations(NAMES, 2):
        assert 2 * len(names[one] & names[other]) < len(names[one])


@pytest.mark.parametrize("name", NAMES)
def test_run_all_goes_through_a_blank_and_every_test_says_not_answered(released, name, capsys):
    LAST_RESULTS.clear()
    notebook, variables = read(released / "release", name), {"__name__": "__main__"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, variables)
    tests = sum(key.startswith("test-") for key in named(notebook))
    printed = capsys.readouterr().out
    assert f"0 of {tests} visible tests passed.\n{tests} not answered:" in printed
    assert "Hidden tests remain" in printed


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_gets_every_automatic_mark_and_a_blank_none(course, name, request):
    if name in WITH_TREEBANKS:
        request.getfixturevalue("treebanks")
    hand_in(course, "solution", name, solved(course, name))
    hand_in(course, "blank", name, read(course / "release", name))
    nbgrader(course, "autograde", name)

    marked = read(course / "autograded" / "solution", name)
    assert not [o for c in marked.cells for o in c.get("outputs", []) if o.output_type == "error"]
    assert exported(course, name) == {
        "solution": (None, 60, None, "written answers not marked"),
        "blank": (0, 0, 0, "marked"),
    }

    # The marker sees the guide, and each figure that it has in bold is one that the run printed.
    guide = named(marked)["question-experiment"].source.partition("Marking guide")[2]
    quoted = set(re.findall(r"<strong>(\d[\d.]*)%?</strong>", guide))
    outputs = [o for c in marked.cells if "experiment" in c.id for o in c.get("outputs", [])]
    printed = " ".join(o.get("text") or o.data.get("text/plain", "") for o in outputs)
    assert quoted and quoted <= set(re.findall(r"\d+(?:\.\d+)?", printed)), printed

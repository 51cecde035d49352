"""The l2s-teach command. tests/browser starts JupyterLab for real."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from l2s_teach import slips
from l2s_teach.commands import course, course_file
from l2s_teach.commands.cli import main
from tests.commands import refusal

pytestmark = pytest.mark.usefixtures("launches")
NAMES = [path.name for path in course.lessons()]


@pytest.fixture
def two_lessons(monkeypatch, tmp_path_factory):
    """A shorter stock course, which is quicker to copy. Returns its notebooks, to edit."""
    release = tmp_path_factory.mktemp("release").resolve()
    lessons = [Path(shutil.copy(path, release)) for path in course.lessons()[:2]]
    (release / "course.toml").write_text('title = "Stock"\nlessons = ["00", "01"]', "utf-8")
    monkeypatch.setattr(course, "lessons", lambda: lessons)
    monkeypatch.setattr(course_file, "STOCK", release / "course.toml")
    return lessons


def has_solutions(path):
    return b"<summary>Solution" in Path(path).read_bytes()


def notebook_of(*sources):
    nbformat.write(new_notebook(cells=[new_code_cell(s) for s in sources]), "mine.ipynb")
    return Path("mine.ipynb")


@pytest.mark.slow
def test_lab_copies_the_course_and_passes_options_on(launches):
    main(["lab", "--", "--port", "9999"])
    for lesson in course.lessons():
        copy = course.read(Path("l2s-course", lesson.name))
        nbformat.validate(copy)
        for cell, original in zip(copy.cells, course.read(lesson).cells, strict=True):
            assert cell.source == original.source or "](" in original.source
        assert not any(c.get("outputs") or c.get("execution_count") for c in copy.cells)
    assert launches[0][-2:] == ["--port", "9999"]


def test_terminals_start_in_the_course_and_lab_there_opens_it_again(
    two_lessons, launches, tmp_path
):
    main(["lab"])
    os.chdir("l2s-course")
    main(["lab"])
    assert launches[0] == launches[1] and launches[0][0] == f"in {tmp_path / 'l2s-course'}"


def test_a_users_own_option_replaces_ours(two_lessons, launches):
    main(["lab", "here", "--", "--LabApp.default_url=/lab"])
    assert [option for option in launches[0] if "default_url" in option] == [
        "--LabApp.default_url=/lab"
    ]


@pytest.mark.parametrize("command", ["lab", "handout"])
def test_a_second_run_keeps_work_and_restores_what_is_missing(two_lessons, command, capsys):
    main([command, "work"])
    edited, deleted = Path("work", NAMES[0]), Path("work", NAMES[1])
    work, original = edited.read_bytes() + b"no longer JSON \xff", deleted.read_bytes()
    edited.write_bytes(work)
    deleted.unlink()
    capsys.readouterr()
    main([command, "work"])
    assert (edited.read_bytes(), deleted.read_bytes()) == (work, original)
    kept, restored = capsys.readouterr().out.splitlines()
    assert kept.startswith("Kept") and NAMES[0] in kept and NAMES[1] not in kept
    assert restored.startswith("Restored") and restored.endswith(f": {NAMES[1]}")


def edit(path):
    notebook = course.read(path)
    notebook.cells[0].source += " More."
    nbformat.write(notebook, path)


def test_kept_lessons_that_have_a_newer_version_are_named(two_lessons, capsys):
    main(["lab", "work"])
    edit(two_lessons[1])  # by the author
    edit(Path("work", NAMES[0]))  # by the student
    main(["lab", "work"])
    last = capsys.readouterr().out.splitlines()[-1]
    assert "newer version" in last and last.endswith(f": {NAMES[1]}")


def test_a_handout_from_an_edited_clone_keeps_the_lecturers_version(two_lessons, capsys):
    stock = two_lessons[1].read_bytes()
    edit(two_lessons[1])
    main(["handout", "class"])
    two_lessons[1].write_bytes(stock)  # as the student has it installed
    main(["lab", "class"])
    assert "newer" not in capsys.readouterr().out
    Path("class", NAMES[1]).unlink()
    main(["lab", "class"])
    assert course.read(Path("class", NAMES[1])).cells[0].source.endswith(" More.")
    main(["handout", "class"])  # this command gives the installed course
    assert "newer version" in capsys.readouterr().out


def handout_of_today(folder):
    main(["handout", folder.name])


def handout_of_0_1_1(folder):
    """Lesson 00 as that release's `handout` wrote it, cut down to its exercise."""
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("handout_0.1.1.json"), folder / NAMES[0])


def move(folder, to):
    to.mkdir(parents=True, exist_ok=True)
    for k, path in enumerate(list(folder.glob("*.ipynb"))):
        path.rename(to / f"my notes {k}.ipynb")


@pytest.mark.parametrize("hand_out", [handout_of_today, handout_of_0_1_1])
@pytest.mark.parametrize(
    ("moved_to", "run_in", "words"),
    [
        (None, ".", ["class"]),
        (None, "class", []),
        (None, "class", ["inner/deeper"]),
        ("class", ".", ["class"]),
        ("class", "class", []),
        ("class/old/week 1", ".", ["class"]),
        ("class/old", "class", []),
        ("class/old", "class/old", []),
        ("elsewhere", ".", ["elsewhere"]),
    ],
)
def test_a_handout_stays_a_handout(two_lessons, tmp_path, hand_out, moved_to, run_in, words):
    hand_out(Path("class"))
    if moved_to:
        move(Path("class"), Path(moved_to))
    os.chdir(run_in)
    main(["lab", *words])
    assert any(tmp_path.rglob(NAMES[1]))
    assert not any(map(has_solutions, tmp_path.rglob("*.ipynb")))


def test_a_handout_stays_one_with_no_notebook_left(two_lessons):
    handout_of_0_1_1(Path("class"))
    main(["lab", "class"])
    move(Path("class"), Path("elsewhere"))
    main(["lab", "class"])
    assert not has_solutions(Path("class", NAMES[1]))


def test_a_full_course_stays_full_beside_a_handout_or_around_one(two_lessons):
    main(["handout", "class"])
    main(["lab", "full"])
    main(["handout", "full/class"])
    Path("full", NAMES[1]).unlink()
    main(["lab", "full"])
    assert has_solutions(Path("full", NAMES[1]))


def test_a_handout_is_not_mixed_with_notebooks_that_hold_solutions(two_lessons):
    main(["handout", "full", "--with-solutions"])
    assert "holds solutions" in refusal("handout", "full")
    assert all(has_solutions(Path("full", name)) for name in NAMES[:2])
    move(Path("full"), Path("full", ".ipynb_checkpoints"))
    assert ".ipynb_checkpoints" in refusal("handout", "full")


@pytest.mark.parametrize("content", [b"", b"<summary>Solution"], ids=["empty", "a friend's"])
def test_one_odd_notebook_does_not_stop_a_handout_being_restored(two_lessons, content, capsys):
    main(["handout", "class"])
    Path("class", NAMES[0]).write_bytes(content)
    Path("class", NAMES[1]).unlink()
    main(["handout", "class"])
    assert Path("class", NAMES[0]).read_bytes() == content
    assert not has_solutions(Path("class", NAMES[1]))
    assert ("holds solutions" in capsys.readouterr().out) == bool(content)


@pytest.mark.parametrize("command", ["lab", "handout"])
def test_a_file_in_place_of_a_folder_is_refused(two_lessons, command):
    Path("notes").write_bytes(b"mine")
    assert "notes is a file" in refusal(command, "notes")
    assert "notes" in refusal(command, str(Path("notes", "inside")))
    assert Path("notes").read_bytes() == b"mine"


def test_html_names_the_extra_that_it_lacks(monkeypatch):
    monkeypatch.setitem(slips.EXTRAS, "site", ["absent_module"])
    assert "--extra site" in refusal("html", "site")
    assert list(Path().iterdir()) == []


def test_refresh_leaves_a_students_notebook_alone():
    path = notebook_of("1 + 1")
    before = path.read_bytes()
    assert "--force" in refusal("refresh", str(path))
    assert path.read_bytes() == before
    assert "not a notebook" in refusal("refresh", "absent.ipynb")


@pytest.mark.slow
def test_refresh_runs_this_python_and_keeps_a_widgets_picture_alone():
    widget = "from l2s_teach.views.welcome import ClickTest\nClickTest()"
    path = notebook_of("import sys\nprint(sys.prefix)", widget)
    path.chmod(0o640)
    mode = path.stat().st_mode  # Windows keeps only a part of it
    main(["refresh", "--force", str(path)])
    assert path.stat().st_mode == mode
    prefix, picture = (cell.outputs[0] for cell in course.read(path).cells)
    assert prefix.text.strip() == sys.prefix
    assert sorted(picture.data) == ["text/html", "text/plain"]
    assert list(Path().iterdir()) == [path]


@pytest.mark.slow
def test_refresh_finds_a_file_beside_the_notebook():
    Path("week").mkdir()
    Path("week", "beside.py").write_text("print('found')", "utf-8")
    path = notebook_of("import beside").rename("week/mine.ipynb")
    main(["refresh", "--force", str(path)])
    assert course.read(path).cells[0].outputs[0].text == "found\n"


@pytest.mark.slow
def test_refresh_saves_nothing_if_a_cell_fails():
    path = notebook_of("print(1)", "1 / 0")
    before = path.read_bytes()
    assert "ZeroDivisionError" in refusal("refresh", "--force", str(path))
    assert path.read_bytes() == before


def test_refresh_keeps_an_edit_made_while_it_ran(monkeypatch):
    path = notebook_of("1")
    monkeypatch.setattr(course, "execute", lambda cells, _: path.write_bytes(b"edit") and cells)
    assert "changed while it ran" in refusal("refresh", "--force", str(path))
    assert path.read_bytes() == b"edit"


def test_download_names_the_file_that_it_cannot_fetch(monkeypatch):
    monkeypatch.setenv("L2S_TEACH_DATA", "data")
    with pytest.raises(SystemExit, match=r"\.conllu is missing.*\n.*lacks 26 of the 26"):
        main(["download"])


def test_download_with_nothing_left_to_fetch(treebanks, capsys):
    main(["download"])
    assert capsys.readouterr().out == f"All 26 treebank files are in {treebanks}\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["teach"], "invalid choice"),
        (["progress"], "PATH"),
        (["handout"], "DIR"),
        (["lab", "--port", "9999"], "after --"),
        (["parse", "absent.conllu"], "absent.conllu"),
    ],
)
@pytest.mark.slow
def test_a_mistake_is_one_line(words, cause):
    done = run(*words)
    assert done.returncode != 0 and len(done.stderr.splitlines()) == 1 and cause in done.stderr
    assert list(Path().iterdir()) == []


@pytest.mark.slow
def test_a_terminal_that_knows_only_ascii():
    done = run(
        "handout",
        os.fsdecode("授業".encode()),
        PYTHONIOENCODING="ascii",
        PYTHONUTF8="0",
        LC_ALL="C",
    )
    assert (done.returncode, done.stderr) == (0, "")
    (folder,) = Path().iterdir()
    assert course.read(folder / NAMES[1]).cells[0] == course.read(course.lessons()[1]).cells[0]


def run(*words, **environment):
    command = [sys.executable, "-c", "from l2s_teach.commands.cli import main; main()", *words]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)

"""From a platform's zip to the CSV, by the real commands and in real kernels."""

import json
import re
import socket
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.assignments.tiny import WRITTEN, Lecturer, attempt, insert_after, marking
from tests.lecturer import (
    CAN_CONFINE,
    COURSE,
    add_setting,
    download,
    exported,
    hand_in,
    named,
    nbgrader,
    new_course,
    read,
    require,
)

pytestmark = pytest.mark.slow

WAITING, CHANGED = "written answers not marked", "changed since marking"
STUBBORN = """
import time
def double(n):
    while True:
        try:
            time.sleep(1)
        except KeyboardInterrupt: pass
"""


def awkward_class(course):
    """For each name, the files that were uploaded and the automatic marks, or the status."""
    skipper = read(course / "release", "tiny")
    for cell in skipper.cells:
        cell.metadata.tags = ["skip-execution"]
        if cell.id.startswith("test-"):
            cell.source, cell.outputs = "pass", [new_output("execute_result", {"text/plain": "9"})]
            cell.metadata.nbgrader.update(points=50, locked=False, solution=True, schema_version=9)
    skipper.cells.insert(0, new_code_cell("get_ipython().showtraceback = lambda *a, **k: None"))

    noisy = "def double(n):\n  import warnings\n  warnings.warn('hm')\n  return math.floor(2 * n)"
    untidy = attempt(course, imports="%time 1\nimport math", double=noisy)
    insert_after(untidy, "answer-theorem", new_markdown_cell("<script>alert(1)</script>"))
    insert_after(untidy, "double", new_code_cell("%%html\n<img src=x onerror=alert(2)><script>3"))

    leaver = attempt(course, double="exit()", experiment="quit()")
    for key, code in [("double", "import os\nos._exit(1)"), ("boxed", "raise MemoryError")]:
        insert_after(leaver, key, new_code_cell(code))

    right, other = attempt(course), attempt(course, double="1")
    helped = attempt(course, double="from work.helper import double; import extra")
    helpers = {"in/work/helper.py": "double = lambda n: 2 * n", "in/extra-1.py": ""}
    broken = attempt(course)
    broken.cells.insert(0, new_code_cell("import functools; del functools.cache"))
    return {
        "=1+1": ({"in/My (1).ipynb.txt": "\ufeff" + json.dumps(helped), "a.pdf": ""} | helpers, 60),
        "Zoë [x]": ({"tiny.ipynb": untidy}, 60),
        "skipper": ({"tiny.ipynb": skipper}, 0),
        "leaver": ({"tiny.ipynb": leaver}, 60),
        "stubborn": ({"tiny.ipynb": attempt(course, double=STUBBORN)}, 40),
        "crashed": ({"tiny.ipynb": broken}, "crashed"),
        "twice": ({"tiny.ipynb": right, "tiny-1.ipynb": other}, "not recognised"),
        "mixed up": ({"tiny.ipynb": read(course / "source", "events")}, "not recognised"),
        "cut short": ({"tiny.ipynb": json.dumps(right)[:999]}, "not recognised"),
        "only a PDF": ({"tiny.pdf": "%PDF"}, "not recognised"),
    }


def test_an_awkward_class_from_the_zip_to_the_worksheet_and_the_feedback(course, lecturer):
    students = {
        f"{name}_{number}": case
        for number, (name, case) in enumerate(awkward_class(course).items(), start=1)
    }
    files = {
        f"{student}_assignsubmission_file/{name}": content
        for student, (uploads, _) in students.items()
        for name, content in uploads.items()
    }
    download(course, "tiny", "moodle.zip", files)
    add_setting(course, "c.Execute.timeout = 10")
    assert "a.pdf is kept" in nbgrader(course, "zip_collect", "tiny")
    lecturer.book.add_student("absent")
    log = nbgrader(course, "autograde", "tiny")

    expected = {
        student.replace("=", "'="): (None, None, None, result)
        if isinstance(result, str)
        else (None, result, None, WAITING)
        for student, (_, result) in students.items()
    }
    assert exported(course, "tiny") == expected | {"absent": (None, None, None, "no submission")}
    assert "twice_7: not recognised: these attempts differ, so keep one: tiny-1.ipynb" in log
    stuck = "the cell test-double ran out of time, and could not be stopped"
    assert f"stubborn_5: {stuck}" in log and stuck in lecturer.notes("stubborn_5")
    shown = [cell.get("outputs", cell.source) for cell in lecturer.page("Zoë [x]_2").cells]
    assert "alert(" not in json.dumps(shown)

    lecturer.mark("Zoë [x]_2", dict.fromkeys(WRITTEN, 10), comment="An old comment.")
    (course / "submitted/Zoë [x]_2/tiny/new.txt").touch()
    hand_in(course, "Zoë [x]_2", "tiny", attempt(course))
    marking("autograding").autograde(lecturer.assignment, "Zoë [x]_2")
    lecturer.mark("Zoë [x]_2", {WRITTEN[0]: 10})
    lecturer.mark("Zoë [x]_2", {WRITTEN[1]: 12.5}, comment="A new comment.")
    (course / "feedback/gone_99/tiny").mkdir(parents=True)
    (course / "feedback/gone_99/tiny/tiny.html").write_text("An old total.")
    assert "leaver_4 gets no feedback" in nbgrader(course, "generate_feedback", "tiny")
    (page,) = filter(Path.is_file, (course / "feedback").rglob("*"))
    text = page.read_text(encoding="utf-8")
    assert "Score: 82.5 / 100" in text and "A new comment." in text
    assert not re.search("An old comment|secret|MARK SCHEME|For the marker", text)

    rows = "ID,Name,Status,Grade,Most\r\nP 2,Zoë [x],,{},100.00\r\nP 4,leaver,,,100.00\r\n"
    (course / "sheet.csv").write_bytes(rows.format("").encode())
    words = "export --assignment tiny --Sheet.file=sheet.csv --to filled.csv".split()
    assert "skipper_3: not matched" in nbgrader(course, *words)
    assert (course / "filled.csv").read_bytes() == rows.format("82.50").encode()


@pytest.mark.parametrize(
    ("version", "marks"),
    [
        ("0.2.0", {"unchanged": (60, 17, 12), "resubmitted": (54, 17, 12)}),
        ("0.3.0", {"unchanged_71": (42, 17, 12), "resubmitted_72": (42, 17, 20)}),
    ],
)
def test_an_old_gradebook_opens_whole_and_its_marks_wait_to_be_confirmed(
    real_kernel, tmp_path, version, marks
):
    """Each was written by that release. It gave its third student a wrong final mark."""
    course = new_course(tmp_path)
    with ZipFile(Path(__file__).parent / f"course_{version}.zip") as archive:
        archive.extractall(course)
    lecturer = Lecturer(course, "searn")
    with lecturer.book:
        lecturer.collect()
        assert list(lecturer.rows().values()) == [(None, None, None, CHANGED)] * 3
        assert not (course / "downloaded/searn/replaced").exists()
        lecturer.autograde()
        for student, (automatic, *written) in marks.items():
            assert lecturer.rows()[student] == (None, automatic, None, "marks not confirmed")
            assert [lecturer.grades(student)[name].manual_score for name in WRITTEN] == written
            comments = [lecturer.comments(student)[name] for name in WRITTEN]
            assert all("Part 3 is missing." in comment.comment for comment in comments)
            assert not any("earlier version" in (c.manual_comment or "") for c in comments)
            lecturer.mark(student, dict(zip(WRITTEN, written)))
            assert lecturer.rows()[student][0] == automatic + sum(written)
        assert [row[3] for s, row in lecturer.rows().items() if s not in marks] == [WAITING]


def test_a_mistake_in_either_file_of_settings_stops_the_commands(course):
    hand_in(course, "blank", "tiny", read(course / "release", "tiny"))
    add_setting(course, "c.Confinement.enabled = true", "nbgrader_config.py")
    assert "Mend nbgrader_config.py" in nbgrader(course, "autograde", "tiny", succeeds=False)
    add_setting(course, "c.Confinement.enabled = = True")
    (line,) = nbgrader(course, "export", succeeds=False).splitlines()
    assert "Mend settings.py: invalid syntax" in line
    assert not (course / "autograded").exists() and not (course / "grades.csv").exists()


LOOK_AROUND = """
import os, socket
import numpy as np
from l2s_teach.files import PACKAGE

def can(action):
    try:
        action()
    except (OSError, MemoryError):
        return False
    return True

tries = {{f"read {{path}}": lambda path=path: open(path, "rb").read() for path in {paths!r}}}
tries["connect"] = lambda: socket.create_connection(("127.0.0.1", {port}), timeout=5)
tries["write here"] = lambda: open("mine.txt", "w")
tries["write in the package"] = lambda: open(PACKAGE / "py.typed", "a")
tries["take 5 GB"] = lambda: np.empty(5 * 2**27)
print(*(name for name, action in tries.items() if can(action)), sep="\\n")
print("secret" if "MY_SECRET" in os.environ else "", end="")
"""


def test_a_submission_sees_only_its_own_files_unless_confinement_is_turned_off(
    real_kernel, lecturer, course, monkeypatch
):
    require(CAN_CONFINE, "needs bubblewrap")
    neighbour = course / "submitted/neighbour/tiny/tiny.ipynb"
    private = [course / "gradebook.db", course / "source/searn/searn.ipynb", neighbour]
    private += [COURSE / "source/searn/searn.ipynb", COURSE.parent / "notebooks/06_searn.ipynb"]
    paths = ["data.txt", *map(str, private)]
    hand_in(course, "neighbour", "tiny", attempt(course))
    monkeypatch.setenv("MY_SECRET", "1")

    def seen():
        marking("autograding").autograde(lecturer.assignment, "curious")
        outputs = named(read(course / "autograded" / "curious", "tiny"))["double"].outputs
        return set("".join(output.text for output in outputs).splitlines())

    with socket.create_server(("127.0.0.1", 0)) as server:
        code = LOOK_AROUND.format(paths=paths, port=server.getsockname()[1])
        hand_in(course, "curious", "tiny", attempt(course, double=code))
        (course / "submitted/curious/tiny/data.txt").touch()
        assert seen() == {"read data.txt", "write here"}
        everything = {"connect", "secret", *(f"read {path}" for path in paths)}
        add_setting(course, "c.Confinement.enabled = False")
        assert seen() >= everything


def test_a_clone_inside_a_visible_folder_is_covered_but_for_its_package(plug_ins, tmp_path):
    require(CAN_CONFINE, "needs bubblewrap")
    confinement, clone = marking("confinement"), tmp_path / "clone"
    for name in ["tool", "clone/pyproject.toml", "clone/assignments/key", "clone/package/code"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    paths = {*confinement.SYSTEM, tmp_path, clone / "package"}
    binds = confinement.read_only(paths, clone / "assignments")
    found = subprocess.check_output(["bwrap", *binds, "find", tmp_path, "-type", "f"], text=True)
    assert {Path(line).name for line in found.splitlines()} == {"tool", "code"}


def test_marking_stops_if_it_cannot_confine_or_may_not_run_the_tests(course):
    hand_in(course, "blank", "tiny", read(course / "release", "tiny"))
    words = "autograde", "tiny", "--Confinement.enabled=True"
    log = nbgrader(course, *words, succeeds=False, PATH=str(course))
    assert "apt install bubblewrap" in log and "c.Confinement.enabled = False" in log
    assert "only if it runs" in nbgrader(course, *words, "--no-execute", succeeds=False)
    assert not (course / "autograded").exists()


def test_where_apparmor_stops_bubblewrap_the_message_says_how_to_allow_it(
    plug_ins, tmp_path, monkeypatch
):
    confinement = marking("confinement")
    refusal = subprocess.CompletedProcess([], 1, "", "bwrap: setting up uid map: Permission denied")
    monkeypatch.setattr(confinement.subprocess, "run", lambda *_, **__: refusal)
    monkeypatch.setattr(confinement.shutil, "which", str)
    monkeypatch.setattr(confinement, "APPARMOR", tmp_path / "restricted")
    confinement.APPARMOR.write_text("1\n")
    message = confinement.Confinement().fault(tmp_path)
    assert "bwrap-userns-restrict" in message and "enabled = False" not in message

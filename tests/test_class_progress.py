"""`l2s-teach progress`. The verdicts here are written out as each release saved them."""

import csv
import re
import shutil
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from l2s_teach.commands.cli import main
from l2s_teach.commands.uploads import upload_named
from tests.commands import refusal

pytestmark = pytest.mark.usefixtures("launches")
STATUS = {"+": "passed", "x": "not right yet", ".": "not attempted yet"}


def cell(argument, *outputs):
    source, tags = f"def answer(): ...\n\ncheck({argument}, answer)", {"tags": ["exercise"]}
    identity = re.sub(r"\W", "-", argument)
    return new_code_cell(source, id=identity, outputs=list(outputs), metadata=tags)


def verdict(text, kind="execute_result"):
    return new_output(kind, {"text/plain": text})


def notebook(*cells):
    return nbformat.writes(new_notebook(cells=list(cells))).encode()


def lesson(signs, number=1):
    """A lesson whose exercises have these verdicts."""
    named = ((f"{number}.{k}", STATUS[sign]) for k, sign in enumerate(signs, 1))
    return notebook(*(cell(f'"{n}"', verdict(f"Exercise {n}: {s}.\nDetails")) for n, s in named))


def zipped(files):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def table(*paths):
    """Each student's signs, from the CSV."""
    main(["progress", *paths, "--csv", "out.csv"])
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    signs = {status: sign for sign, status in STATUS.items()} | {"": " "}
    assert all(int(row[1]) == row.count("passed") for row in rows)
    return {row[0]: "".join(signs[status] for status in row[2:]) for row in rows}


ONE, TWO = lesson("+x"), lesson(".+")
CLASS = {"a/01.ipynb": ONE, "b/l2s-course/01.ipynb": TWO}


@pytest.mark.parametrize(
    ("files", "paths"),
    [
        (CLASS, "."),
        (CLASS, "a b"),
        ({f"class/class/{name}": content for name, content in CLASS.items()}, "class"),
        ({"all.zip": zipped({f"class/{name}": c for name, c in CLASS.items()})}, "all.zip"),
        ({"a.zip": zipped({"w/01.ipynb": ONE}), "b.zip": zipped({"w/01.ipynb": TWO})}, "."),
        ({"a.zip": zipped({"w/01.ipynb": ONE}), "b.zip": zipped({"01.ipynb": TWO})}, "a.zip b.zip"),
        ({"a.ipynb": ONE, "b.ipynb": TWO}, "a.ipynb b.ipynb"),
        ({"1/a/x.ipynb": lesson("+."), "2/a/x.ipynb": lesson(".x"), "2/b/x.ipynb": TWO}, "1 2"),
        (CLASS | {"a/.ipynb_checkpoints/01.ipynb": TWO, "__MACOSX/a/._01.ipynb": b""}, "."),
        ({"a/2027_01_notes.ipynb": ONE, "b/01.ipynb.json": b"\xef\xbb\xbf" + TWO}, "."),
    ],
)
def test_each_way_to_hand_in_gives_the_same_table(files, paths):
    write(files)
    assert table(*paths.split()) == {"a": "+x", "b": ".+"}


def test_a_students_own_folder_is_one_row_with_the_best_of_their_copies(capsys):
    write({"me/course.l2s": b"", "me/old/01.ipynb": ONE, "me/01.ipynb": lesson("..")})
    write({"me/02.ipynb": lesson("...", 2)})
    assert table("me") == {"me": "+x..."}
    printed = capsys.readouterr().out
    assert "1/5" in printed and "Not right yet: 1.2" in printed and "attempt yet: 2" in printed


def test_copies_of_one_lesson_side_by_side_are_students(capsys):
    write({"in/a.ipynb": ONE, "in/b.ipynb": TWO})
    assert table("in") == {"a": "+x", "b": ".+"}
    write({"in/a 2.ipynb": lesson("+", 2)})  # now it may as well be one student's folder
    assert table("in") == {"in": "+++"}
    assert "give each student a subfolder" in capsys.readouterr().out


@pytest.mark.parametrize(
    "pattern",
    ["Étudiant {0}_7{0}_assignsubmission_file/{1}", "student{0}_LATE_10{0}_55{0}_{1}"],
    ids=["Moodle", "Canvas"],
)
def test_a_platforms_students_are_named_as_in_marking(pattern):
    uploads = {"01.ipynb": ONE, "course.zip": zipped({"w/01.ipynb": TWO}), "photo.png": b""}
    files = {pattern.format(k, name): uploads[name] for k, name in enumerate(uploads)}
    expected = dict(zip((upload_named(name).student for name in files), ["+x", ".+", "  "]))
    write({"download.zip": zipped(files)})
    assert table("download.zip") == expected
    shutil.unpack_archive("download.zip", "unpacked")
    assert table("unpacked") == expected


def test_the_report_names_where_most_are_stuck_and_is_no_mark(capsys):
    write(
        {"a/1.ipynb": lesson("x+x."), "名前/1.ipynb": lesson("++x."), "c/1.ipynb": lesson("+.x.")}
    )
    main(["progress", "."])
    lines = capsys.readouterr().out.splitlines()
    assert lines[:5] == [
        "         Lesson  1",
        "Student  Passed  1234",
        "a        1/4     x+x.",
        "c        1/4     +.x.",
        "名前     2/4     ++x.",
    ]
    assert lines[lines.index("Where most are stuck:") + 1 :][:3] == [
        "  1.3: not right yet for 3 of the 3 who tried it",
        "  1.1: not right yet for 1 of the 3 who tried it",
        "",
    ]
    assert "not a mark" in lines[-1]


def test_a_wide_table_is_split_to_fit_the_terminal(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    write({f"{name}/{k}.ipynb": lesson("++x+", k) for name in ("s10", "s9") for k in (1, 2, 10)})
    main(["progress", "."])
    first, second, *_ = capsys.readouterr().out.split("\n\n")
    assert first.splitlines()[2] == "s9        9/12   ++x+  ++x+"
    assert second.splitlines() == ["         10", "Student  1234", "s9       ++x+", "s10      ++x+"]


def test_cells_without_a_verdict_and_exercises_of_ones_own():
    error = new_output("error", ename="SyntaxError", evalue="", traceback=[])
    shown = verdict("Exercise Word cuts: passed.", "display_data")
    first = cell('"01.1"', verdict("Exercise 01.1: passed.")), cell("CUTS", shown)
    unnamed = cell("OLD", verdict("Exercise: passed."))
    write({"a/1.ipynb": notebook(*first, unnamed)})
    write({"b/1.ipynb": notebook(cell('"1.1"'), cell("CUTS", error))})
    assert table(".") == {"a": "+++", "b": ".x "}
    assert "exercise 1.1,exercise Word cuts,exercise OLD" in Path("out.csv").read_text("utf-8")


def test_a_handout_of_the_first_release_is_read():
    Path("old").mkdir()
    shutil.copy(Path(__file__).with_name("handout_0.1.1.json"), "old/00.ipynb")
    assert table("old") == {"old": "."}


def test_no_code_is_run_and_a_damaged_file_stops_nothing(capsys):
    code = new_code_cell("open('ran', 'w')")
    write({"a/1.ipynb": ONE, "a/2.ipynb": notebook(code), "b/1.ipynb": ONE[:99], "b/x.zip": b"?"})
    assert table(".") == {"a": "+x", "b": "  "} and not Path("ran").exists()
    assert len(re.findall("^Skipped b/", capsys.readouterr().out, re.MULTILINE)) == 2


def test_names_stay_text(capsys):
    write({"in.zip": zipped({f"{name}/1.ipynb": ONE for name in ["=1+1", "007", "é\x1b[2J"]})})
    assert list(table("in.zip")) == ["'007", "'=1+1", "é\x1b[2J"]
    assert "\x1b" not in capsys.readouterr().out


def test_a_mistake_gets_one_line_and_harms_no_file():
    write({"a/1.ipynb": ONE, "marks.csv": b"mine", "cut.zip": b"PK", "none/1.ipynb": notebook()})
    assert "is not a table of progress" in refusal("progress", "a", "--csv", "marks.csv")
    assert Path("marks.csv").read_bytes() == b"mine"
    assert "Did you mean none?" in refusal("progress", "nonee")
    assert "cut.zip cannot be read" in refusal("progress", "cut.zip")
    assert "is not a notebook" in refusal("progress", "marks.csv")
    assert "no exercise" in refusal("progress", "none")

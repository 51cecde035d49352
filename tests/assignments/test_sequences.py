"""Whatever happens, in whatever order, a final mark is the one that the present files deserve."""

import json
import re
import shutil
import sys
from base64 import b64decode
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.assignments.tiny import WRITTEN, Lecturer, attempt, marking
from tests.lecturer import COURSE, add_setting, download, named, read

pytestmark = pytest.mark.slow

DUE, PLUG_INS = datetime(2027, 3, 1), str(COURSE / "marking")
STEPS = "upload collect autograde mark open_page save_page extend stamp change_test overwrite"
# Chance would seldom get far with single steps, so some choices are the usual runs of them.
RUNS = [*STEPS.split(), "interrupt_collect", "upload collect interrupt_autograde"]
RUNS += 3 * ["upload collect autograde", "finish"]


def judgement(text, result, picture):
    """The marker's mark depends on the answer, on the experiment and on a picture beside them."""
    return 1 + text + 3 * result + 9 * picture


class Term(Lecturer):
    """One student, whose name changes. Each step takes a number that chooses its details."""

    def __init__(self, course):
        super().__init__(course)
        add_setting(course, 'c.LateSubmissionPlugin.penalty_method = "zero"')
        self.book.update_or_create_assignment("tiny", duedate=DUE)
        self.parts = dict.fromkeys(["text", "result", "picture", "wrong", "late"], 0)
        self.uploads, self.open, self.is_extended, self.is_strict = 0, None, False, False
        self.upload(0)

    @property
    def student(self):
        return next(iter(self.assignment.students), None)

    @property
    def is_in_formgrader(self):
        student = self.student
        return (
            student and self.assignment.marked(student) and self.assignment.page(student).exists()
        )

    def upload(self, choice):
        """One part changes, or nothing does, or the release comes back as it was."""
        for part in list(self.parts)[choice % 7 : choice % 7 + 1]:
            self.parts[part] ^= 1
        text, result, picture, wrong, late = self.parts.values()
        notebook = attempt(
            self.course,
            double="def double(n): return 2" * wrong,
            experiment=f"print('found {result}')",
            answer_theorem=f"text {text} ![](proof.png)",
        )
        files = {"tiny.ipynb": notebook, "proof.png": str(picture)}
        if choice % 7 == 6:
            files = {"tiny.ipynb": read(self.course / "release", "tiny")}
        self.uploads, self.latest = self.uploads + 1, files["tiny.ipynb"]
        prefix = ["doejo", "roejo"][choice % 2] + "_LATE" * late + "_41_900_"
        files = {prefix + name: content for name, content in files.items()}
        download(self.course, "tiny", f"{self.uploads}.zip", files, day=self.uploads)

    def open_page(self, _):
        """The marker reads only the page, and Formgrader keeps the IDs of its boxes."""
        if self.is_in_formgrader:
            page = json.dumps(self.page(self.student))
            patterns = r"text (\d)", r"found (\d)", r"base64,([\w=]+)"
            seen = [re.search(pattern, page) for pattern in patterns]
            mark = 0
            if all(seen):
                mark = judgement(int(seen[0][1]), int(seen[1][1]), int(b64decode(seen[2][1])))
            self.open = mark, [self.grades(self.student)[name].id for name in WRITTEN]

    def save_page(self, _):
        mark, boxes = self.open or (0, [])
        for grade in self.grades(self.student).values() if self.is_in_formgrader else []:
            if grade.id in boxes:
                grade.manual_score, grade.needs_manual_grade = mark, False
        self.book.db.commit()

    def extend(self, _):
        if self.is_in_formgrader:
            self.is_extended = not self.is_extended
            self.book.grant_extension("tiny", self.student, days=2 * self.is_extended)

    def stamp(self, _):
        """The lecturer writes down when a late upload came."""
        for flag in self.course.glob("submitted/*/tiny/late.txt"):
            flag.with_name("timestamp.txt").write_text(f"{DUE + timedelta(days=1)} UTC")

    def change_test(self, _):
        """The second test becomes one that nobody passes, or is mended again."""
        cell, self.is_strict = (
            self.book.find_source_cell("test-boxed", "tiny", "tiny"),
            not self.is_strict,
        )
        cell.source = re.sub("assert( not)?", "assert" + " not" * self.is_strict, cell.source)
        self.book.db.commit()

    def overwrite(self, _):
        """Something other than our autograde writes an automatic mark."""
        if self.is_in_formgrader:
            self.grades(self.student)["test-double"].auto_score = 7
            self.book.db.commit()

    def interrupt(self, command, lines):
        """Ctrl+C, after so many lines of the plug-in that writes the files and the marks."""

        def trace(frame, event, _):
            nonlocal lines
            if (lines := lines - (event == "line")) < 0:
                raise KeyboardInterrupt
            return trace

        def in_writer(frame, *_):
            writers = ("collect", "replace", "write_ledger", "save", "write_page", "store")
            code = frame.f_code
            return (
                trace if code.co_filename.startswith(PLUG_INS) and code.co_name in writers else None
            )

        before = sys.gettrace()
        sys.settrace(in_writer)
        try:
            command()
        except KeyboardInterrupt:
            self.book.db.rollback()
        finally:
            sys.settrace(before)

    def stop_after(self, command, module, function):
        """Ctrl+C, just after one function of the plug-ins."""
        real = getattr(marking(module), function)

        def stopped(*arguments):
            real(*arguments)
            raise KeyboardInterrupt

        with patch.object(marking(module), function, stopped), pytest.raises(KeyboardInterrupt):
            command()
        self.book.db.rollback()

    def stop_after_page(self, _):
        self.stop_after(self.autograde, "autograding", "write_page")

    def stop_after_files(self, _):
        self.stop_after(self.collect, "collecting", "replace")

    def take(self, step, choice):
        if step == "finish":
            for step in ("collect", "stamp", "autograde", "mark"):
                self.take(step, 1)
            assert self.rows()[self.student][3].startswith("marked")
            assert read(self.course / "submitted" / self.student, "tiny") == self.latest
        elif step == "mark":
            self.open_page(choice)
            self.save_page(choice)
        elif step == "collect":
            self.collect()
        elif step == "autograde":
            self.autograde(force=choice % 5 == 0)
        elif step == "interrupt_collect":
            self.upload(choice)
            self.interrupt(self.collect, choice % 30)
        elif step == "interrupt_autograde":
            self.interrupt(self.autograde, choice % 55)
        else:
            getattr(self, step)(choice)

    def deserved(self, student):
        """From the files alone, with none of the code under test."""
        folder = self.course / "submitted" / student / "tiny"
        cells = {k: cell.source for k, cell in named(read(folder.parent, "tiny")).items()}
        if "YOUR CODE" in cells["double"] or (
            (folder / "late.txt").exists() and not self.is_extended
        ):
            return 0
        text, result = (
            re.search(r"text (\d)", cells[WRITTEN[1]]),
            re.search(r"found (\d)", cells["experiment"]),
        )
        written = judgement(int(text[1]), int(result[1]), int((folder / "proof.png").read_text()))
        return (
            20 * (not cells["double"].endswith("return 2"))
            + 40 * (not self.is_strict)
            + 2 * written
        )


def play(released, steps):
    """After each step, a row has the deserved score or none. `finish` must always reach a mark."""
    with TemporaryDirectory() as folder:
        ignored = shutil.ignore_patterns("marking")
        term = Term(shutil.copytree(released, Path(folder, "course"), ignore=ignored))
        with term.book:
            for step, choice in [("finish", 0), *steps, ("finish", 0)]:
                term.take(step, choice)
                assert len(rows := term.rows()) <= 1
                for student, (score, *_, status) in rows.items():
                    final = term.deserved(student) if status.startswith("marked") else None
                    assert score == final, (step, steps)


@settings(max_examples=8, phases=[Phase.generate])
@given(random=st.randoms(use_true_random=True))
def test_every_final_mark_is_what_the_present_files_deserve(plug_ins, released, random):
    steps = " ".join(random.choices(RUNS, k=14)).split()
    play(released, [(step, random.randrange(2310)) for step in steps])


@pytest.mark.parametrize(
    "steps",
    [
        "open_page upload collect autograde save_page",
        "upload collect stop_after_page mark upload collect",
        "upload stop_after_files upload",
    ],
)
def test_the_sequences_that_chance_seldom_finds(plug_ins, released, steps):
    """A second upload undoes the first, so that the old record or ledger would fit again."""
    play(released, [(step, 1) for step in steps.split()])

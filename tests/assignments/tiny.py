"""A tiny assignment, and a lecturer who marks it in this process, so that tests are quick."""

import logging
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from io import StringIO
from types import SimpleNamespace

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.lecturer import named, read, solved

LOG = logging.getLogger("lecturer")
WRITTEN = ("answer-experiment", "answer-theorem")
IMPORTS = """from dataclasses import dataclass
from functools import cache

from l2s_teach.exercises.assignment import expect, run_test

STEP = 2

@dataclass
class Box:
    size: int

    def grown(self):
        return Box(self.size + STEP)

@cache
def twice(n):
    return n and twice(n - 1) + STEP"""
ANSWER = "def {}(n):\n    # BEGIN SOLUTION\n    return {}\n    # END SOLUTION"
TEST = """def test():
    expect({})
    # BEGIN HIDDEN TESTS
    assert {}  # a secret case
    # END HIDDEN TESTS

run_test(test)"""
QUESTION = "Why?\n\n=== BEGIN MARK SCHEME ===\n\nA secret guide.\n\n=== END MARK SCHEME ==="


def write_source(course):
    """60 marks come from two tests, and 40 from two written answers."""

    def cell(name, source, points=None):
        is_text = name.startswith(("question", "answer"))
        is_answer = name.startswith("answer") or "BEGIN SOLUTION" in source
        roles = {"grade": bool(points), "solution": is_answer, "locked": not is_answer}
        labels = {"grade_id": name, "schema_version": 3, "task": False} | roles
        metadata = {"nbgrader": labels | ({"points": points} if points else {})}
        return (new_markdown_cell if is_text else new_code_cell)(source, id=name, metadata=metadata)

    cells = [
        cell("imports", IMPORTS),
        cell("double", ANSWER.format("double", "2 * n")),
        cell("test-double", TEST.format("double(1), twice(1)", "double(3) == abs(twice(3))"), 20),
        cell("boxed", ANSWER.format("boxed", "Box(n + 2)")),
        cell("test-boxed", TEST.format("boxed(1), Box(3)", "boxed(5) == Box(5).grown()"), 40),
        cell("experiment", "# BEGIN SOLUTION\nprint('result', double(4))\n# END SOLUTION"),
    ]
    for name in WRITTEN:
        cells += [cell(name.replace("answer", "question"), f"{name}: {QUESTION}")]
        cells += [cell(name, "Because.", 20)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (course / "source/tiny").mkdir()
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, course / "source/tiny/tiny.ipynb")


def attempt(course, **added):
    """A notebook that earns 60, until some lines are added to its cells."""
    notebook = solved(course, "tiny")
    for key, text in added.items():
        named(notebook)[key.replace("_", "-")].source += f"\n{text}"
    return notebook


def insert_after(notebook, key, cell):
    notebook.cells.insert(notebook.cells.index(named(notebook)[key]) + 1, cell)


def marking(module):
    return import_module(f"marking.{module}")


@contextmanager
def quick_kernel(*_):
    """Runs a test's own harmless code here. test_commands.py uses the real kernel."""
    names, ending = {"__name__": "__main__"}, marking("kernel").Ending

    def run(code):
        try:
            with redirect_stdout(printed := StringIO()):
                exec(code, names)
            return ending.FINISHED
        except Exception:
            return ending.FAILED
        finally:
            kernel.outputs = [new_output("stream", text=printed.getvalue())]

    yield (kernel := SimpleNamespace(run=run))


class Lecturer:
    """What the commands do, without starting them."""

    def __init__(self, course, name="tiny"):
        directories = import_module("nbgrader.coursedir").CourseDirectory(root=str(course))
        self.course, self.name, self.directories = course, name, directories
        self.book = import_module("nbgrader.api").Gradebook(directories.db_url, "l2s-teach")

    @property
    def assignment(self):
        marking("assignment")  # its classes have settings
        settings = marking("loading").read_settings(self.course / "settings.py")
        return marking("assignment").Assignment(self.name, self.book, self.directories, settings)

    def collect(self):
        archive = self.course / "downloaded" / self.name / "archive"
        marking("collecting").collect(self.assignment, archive, self.course, LOG)

    def autograde(self, force=False):
        assignment = self.assignment
        for student in marking("autograding").to_mark(assignment, force, LOG):
            marking("autograding").autograde(assignment, student)

    def grades(self, student):
        self.book.db.expire_all()
        return {grade.name: grade for grade in self.assignment.marked(student).grades}

    def comments(self, student):
        return {comment.name: comment for comment in self.assignment.marked(student).comments}

    def mark(self, student, marks, comment=None):
        """What Formgrader does."""
        for name, mark in marks.items():
            grade = self.grades(student)[name]
            grade.manual_score, grade.needs_manual_grade = mark, False
            if comment:
                self.comments(student)[name].manual_comment = comment
            self.book.db.commit()

    def rows(self):
        """Each student's score, automatic marks, written marks and status."""
        self.book.db.expire_all()
        assignment, numbers = self.assignment, ("score", "automatic", "written")
        rows = marking("exporting").rows(assignment, assignment.students)
        return {row["student_id"]: (*map(row.get, numbers), row["status"]) for row in rows}

    def page(self, student):
        return read(self.course / "autograded" / student, self.name)

    def notes(self, student):
        return "".join(c.source for c in self.page(student).cells if c.id == "for-the-marker")

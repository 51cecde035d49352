"""One assignment: its folders, its cells, and the terms under which it is marked."""

import json
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from nbgrader.api import Gradebook, MissingEntry, SubmittedNotebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute
from traitlets.config import Config

from marking.cells import Given
from marking.confinement import Confinement
from marking.submissions import LATE, TIMESTAMP, contents, digest, files_in, fingerprint


@dataclass
class Assignment:
    """It remembers what it has read, so each command makes its own."""

    name: str
    gradebook: Gradebook
    course: CourseDirectory
    settings: Config

    def folder(self, step: str, student: str = ".") -> Path:
        """The folder of a step, such as "source" or "submitted"."""
        directory = getattr(self.course, f"{step}_directory")
        return Path(self.course.format_path(directory, student, self.name))

    def page(self, student: str) -> Path:
        """The notebook that Formgrader shows."""
        return self.folder("autograded", student) / f"{self.name}.ipynb"

    @property
    def downloaded(self) -> Path:
        return Path(self.course.root, "downloaded", self.name)

    @cached_property
    def collected(self) -> dict[str, str]:
        """For each student from the platform, a digest of the upload that was last collected."""
        ledger = self.downloaded / "collected.json"
        return json.loads(ledger.read_bytes()) if ledger.exists() else {}

    @cached_property
    def platform(self) -> str:
        file = self.downloaded / "platform.txt"
        return file.read_text(encoding="utf-8") if file.exists() else ""

    @cached_property
    def students(self) -> list[str]:
        """Those who have handed in anything."""
        return self.with_files("submitted")

    def with_files(self, step: str) -> list[str]:
        """The students who have files in the folder of a step."""
        folders = sorted(
            Path(self.course.root, getattr(self.course, f"{step}_directory")).glob("*")
        )
        return [folder.name for folder in folders if files_in(folder / self.name)]

    def chosen(self, students: list[str]) -> list[str]:
        """Those whom the command is for. An ID with [ ] in it is no pattern."""
        wanted, excluded = self.course.student_id, self.course.student_id_exclude.split(",")
        students = [student for student in students if student not in excluded]
        return [student for student in students if student == wanted or fnmatch(student, wanted)]

    @cached_property
    def given(self) -> dict[str, Given]:
        """The cells that we gave out, by name and in order."""
        notebook = self.gradebook.find_notebook(self.name, self.name)
        answers = {cell.name for cell in notebook.solution_cells}
        marks = {cell.name: cell.max_score for cell in notebook.grade_cells}
        return {
            c.name: Given(c.cell_type == "code", c.source, c.name in answers, marks.get(c.name))
            for c in notebook.source_cells
        }

    @property
    def max_score(self) -> float:
        return float(sum(cell.marks or 0 for cell in self.given.values()))

    @cached_property
    def our_files(self) -> dict[str, bytes]:
        """What the lecturer has put beside the assignment's notebook."""
        files = contents(self.folder("source"))
        return {name: data for name, data in files.items() if not name.endswith(".ipynb")}

    @cached_property
    def limits(self) -> Confinement:
        return Confinement(config=self.settings)

    @cached_property
    def timeout(self) -> float | None:
        return Execute(config=self.settings).timeout

    def marked(self, student: str) -> SubmittedNotebook | None:
        try:
            return self.gradebook.find_submission_notebook(self.name, self.name, student)
        except MissingEntry:
            return None

    def deadline(self, student: str) -> datetime | None:
        """With the student's extension, if any."""
        usual, marked = self.gradebook.find_assignment(self.name).duedate, self.marked(student)
        return marked.assignment.duedate if usual and marked else usual

    def terms(self, student: str) -> str:
        """A digest of all that a mark depends on, besides the upload: tests, settings and times."""
        folder = self.folder("submitted", student)
        times = [file.read_bytes() for file in (folder / TIMESTAMP, folder / LATE) if file.exists()]
        penalty = self.settings.AssignLatePenalties, self.settings.LateSubmissionPlugin
        return digest(
            sorted(self.given.items()),
            fingerprint(self.our_files),
            (self.timeout, self.limits.enabled, self.limits.gigabytes),
            [sorted(section.items()) for section in penalty],
            (self.deadline(student), times),
        )


def released(gradebook: Gradebook) -> list[str]:
    """The names of the assignments that have been released."""
    return [assignment.name for assignment in gradebook.assignments if assignment.notebooks]

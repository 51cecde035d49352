"""`export`: the CSV of marks. A score is final, and anything else is an empty cell and a status."""

from collections import Counter
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin
from traitlets import CUnicode
from traitlets.config import Configurable

from l2s_teach.commands.spreadsheet import as_text, write_csv
from l2s_teach.files import write_whole
from marking.assignment import Assignment, released
from marking.sheets import WrongSheet, filled
from marking.standing import Status, standing
from marking.submissions import LATE

COLUMNS = "assignment student_id score max_score automatic written status".split()


class Sheet(Configurable):
    """The platform's own sheet, which `export` fills in when it is given."""

    file = CUnicode(help="The CSV file that was downloaded.").tag(config=True)
    column = CUnicode(help="Canvas's title or number for the assignment.").tag(config=True)


class FinalMarks(ExportPlugin):
    """One row for each student and assignment. Prints how many have each status."""

    def export(self, gradebook: Gradebook) -> None:
        course, sheet = self.parent.coursedir, Sheet(parent=self)
        every = {n: Assignment(n, gradebook, course, self.config) for n in released(gradebook)}
        names, only = [*map(str, self.assignment or every)], [*map(str, self.student)]
        if unknown := set(names) - set(every):
            self.parent.fail("The gradebook has no assignment %s.", ", ".join(sorted(unknown)))
        to = Path(self.to or "grades.csv")
        if sheet.file:
            if len(names) != 1:
                self.parent.fail("A sheet is for one assignment. Name it with --assignment.")
            self.fill_in(sheet, every[names[0]], only or every[names[0]].students, to)
            return
        everyone = {s.id for s in gradebook.students}.union(*(a.students for a in every.values()))
        students = sorted(only or everyone)
        write_csv(to, [row for name in names for row in rows(every[name], students)], COLUMNS)

    def fill_in(self, sheet: Sheet, assignment: Assignment, students: list[str], to: Path) -> None:
        scores = {s: row.get("score") for s, row in zip(students, rows(assignment, students))}
        title, most = sheet.column or assignment.name, assignment.max_score
        try:
            downloaded = Path(sheet.file).expanduser().read_bytes()
            content, report = filled(downloaded, scores, title, most, assignment.platform)
        except (OSError, WrongSheet) as reason:
            self.parent.fail("%s was not filled in: %s.", sheet.file, reason)
        write_whole(to, content)
        print(*report, f"Upload {to}.", sep="\n")


def rows(assignment: Assignment, students: list[str]) -> list[dict[str, Any]]:
    """The students' rows of the CSV. Prints each remark, and how many rows have each status."""
    table, name = list[dict[str, Any]](), assignment.name
    for student in students:
        found = standing(assignment, student)
        status = str(found.status)
        if status == Status.MARKED and (assignment.folder("submitted", student) / LATE).exists():
            status += " (late)"
        if found.remark:
            print(f"{name}, {student}: {status}: {found.remark}")
        numbers = {"score": found.score, "automatic": found.automatic, "written": found.written}
        row = {column: round(float(n), 6) for column, n in numbers.items() if n is not None}
        whose = {"assignment": name, "student_id": as_text(student), "status": status}
        table.append({**whose, **row, "max_score": assignment.max_score})
    counts = Counter(row["status"] for row in table).most_common()
    print(f"{name}: {', '.join(f'{n} {status}' for status, n in counts) or 'no students'}")
    return table

"""Fill in the sheet of marks that was downloaded from Moodle or Canvas.

The formats are those of Moodle's mod/assign/gradingtable.php and of Canvas's
lib/gradebook_exporter.rb. Moodle translates its headings, so none of them is read.
"""

import csv
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Collection
from io import StringIO
from typing import NamedTuple
from unicodedata import normalize

from l2s_teach.commands.uploads import CANVAS, MOODLE, number_of

Row = list[str]
NUMBER = re.compile(r"-?\d+(?:([.,٫])\d+)?")


class WrongSheet(Exception):
    """Filling it in could give somebody a wrong mark."""


class Layout(NamedTuple):
    platform: str
    rows: dict[str, Row]  # by the platform's number for the student
    column: int  # where the marks go
    most: str  # the highest mark, as the sheet writes it


def filled(
    sheet: bytes, scores: dict[str, float | None], title: str, most: float, platform: str = ""
) -> tuple[bytes, list[str]]:
    """The sheet with the final scores in it, and a report. A score that is not final is None.

    `title` names Canvas's column, and `platform` is where the uploads came from, if that is known.
    """
    table, delimiter = read_table(sheet)
    is_canvas = table[0][:2] in (["Student", "ID"], ["LastName", "FirstName"])
    layout = canvas_layout(table, title, most) if is_canvas else moodle_layout(table, most)
    if platform not in ("", layout.platform):
        raise WrongSheet(f"it is from {layout.platform}, and the uploads are from {platform}")
    rows, report = matched(scores, layout)
    count, point = 0, re.sub(r"\d", "", layout.most) or "."
    for student, score in scores.items():
        row = rows.get(student)
        old = row[layout.column].strip() if row else ""
        if not row:
            report.append(f"{student}: not matched to any row.")
        elif score is None:
            report.append(f"{student}: no final mark, so the row keeps {old or 'its empty cell'}.")
        elif old and not NUMBER.fullmatch(old):  # Canvas has EX for a student who is excused
            report.append(f"{student}: the row keeps {old}, in place of {score:g}.")
        elif score > most and layout.platform == MOODLE:
            report.append(f"{student}: not filled in, as Moodle ignores a mark over {most:g}.")
        else:
            row[layout.column], count = f"{score:.2f}".replace(".", point), count + 1
    report.append(f'Filled in {count} of {len(layout.rows)} rows, in "{table[0][layout.column]}".')
    csv.writer(text := StringIO(), delimiter=delimiter).writerows(table)
    return BOM_UTF8 * sheet.startswith(BOM_UTF8) + text.getvalue().encode(), report


def read_table(sheet: bytes) -> tuple[list[Row], str]:
    """The rows, and what separates their cells. Canvas has semicolons in some languages."""
    try:
        text = sheet.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise WrongSheet("it is no CSV file in UTF-8. Use it as it was downloaded") from error
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # a cell may hold a whole essay
    tables = {d: list(filter(any, csv.reader(StringIO(text, ""), delimiter=d))) for d in ",;\t"}
    delimiter = max(tables, key=lambda d: min(map(len, tables[d]), default=0))
    table = tables[delimiter]
    if len(table) < 2 or len(table[0]) < 4 or len(set(map(len, table))) > 1:
        raise WrongSheet("it is not a table of students. Use it as it was downloaded")
    return table, delimiter


def moodle_layout(table: list[Row], most: float) -> Layout:
    """A row starts with "Participant 71". The mark comes just before the highest mark."""
    numbers = [re.fullmatch(r"\D+([0-9]+)", row[0]) for row in table[1:]]
    rows = {found[1]: row for found, row in zip(numbers, table[1:]) if found}
    if len(rows) < len(numbers):
        raise WrongSheet("it is neither Moodle's grading worksheet nor Canvas's gradebook")
    for column in reversed(range(2, len(table[0]))):
        if all(value_of(row[column]) == most for row in rows.values()):
            return Layout(MOODLE, rows, column - 1, table[1][column])
    raise WrongSheet(f"its marks are not out of {most:g}. Set that maximum in Moodle")


def canvas_layout(table: list[Row], title: str, most: float) -> Layout:
    """An assignment's column is headed "Title (number)". One row has the points of each."""
    columns = {n: text for n, text in enumerate(table[0]) if re.search(r" \(\d+\)$", text)}
    found = [
        column
        for column, heading in columns.items()
        if letters(title) in map(letters, [heading, *heading.rsplit(" ", 1)])
    ]
    if len(found) != 1:
        choices = ", ".join(f'"{heading}"' for heading in columns.values())
        raise WrongSheet(f"give --Sheet.column= with one of its columns: {choices}")
    points = next((row[found[0]] for row in table if "Points Possible" in row[0]), "")
    if value_of(points) != most:
        raise WrongSheet(f'"{columns[found[0]]}" is not out of {most:g}. Set its points in Canvas')
    at = table[0].index("ID")
    return Layout(CANVAS, {row[at]: row for row in table[1:] if row[at]}, found[0], points)


def matched(students: Collection[str], layout: Layout) -> tuple[dict[str, Row], list[str]]:
    """Each student's row, by number. The names show whether these numbers mean the same people.

    They do not in the sheet of another assignment of Moodle's, or if the uploads are by groups.
    """
    numbers = {student: number_of(student) or "" for student in students}
    counts = Counter(numbers.values())
    rows = {s: layout.rows[n] for s, n in numbers.items() if n in layout.rows and counts[n] == 1}
    names = {student: letters(student.rpartition("_")[0]) for student in rows}
    if layout.platform == MOODLE:  # blind marking gives everyone one name, which says nothing
        shared = Counter(names.values())
        names = {student: name for student, name in names.items() if shared[name] == 1}
    odd = [student for student in names if names[student] not in names_in(rows[student])]
    everyone = set().union(*map(names_in, layout.rows.values()))
    if len(odd) == len(rows) or any(names[student] in everyone for student in odd):
        raise WrongSheet(
            "its numbers are not those of the uploads. It may be for another assignment. Or the"
            " uploads are by groups, and the zip does not say who is in each: use the plain CSV"
        )
    report = [f"{s}: matched by number alone, to {', '.join(rows[s][:2])}." for s in odd]
    return rows, report


def names_in(row: Row) -> set[str]:
    """Any cell may be a name. So may the first without its number, and the first two together."""
    return set(map(letters, [*row, row[0].rstrip("0123456789"), row[0] + row[1]])) - {""}


def letters(text: str) -> str:
    """A name, without what a platform drops or changes in it: case, spaces and punctuation."""
    return "".join(filter(str.isalnum, normalize("NFKC", text).casefold()))


def value_of(cell: str) -> float | None:
    found = NUMBER.fullmatch(cell.strip())
    return float(found[0].replace(found[1] or ".", ".")) if found else None

"""`l2s-teach progress`: a table of students by exercises, and where the class is stuck."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from shutil import get_terminal_size
from string import ascii_uppercase
from textwrap import fill

from l2s_teach.commands.spreadsheet import as_text, write_csv
from l2s_teach.commands.students import UNREADABLE, File, find_students, printable
from l2s_teach.commands.verdicts import Attempt, attempts_in, best_statuses
from l2s_teach.exercises import NUMBER
from l2s_teach.exercises.checker import FAILED, NOT_ATTEMPTED, PASSED

SIGNS = {PASSED: "+", FAILED: "x", NOT_ATTEMPTED: "."}  # ASCII, for any terminal
OWN = "own"  # the group of the exercises that have a name and no number
COLUMNS = ["student", "exercises_passed"]  # of the CSV, before the exercises
SEVERAL_COPIES = (
    "{} has several copies of a lesson, and the best verdict counts."
    " If they are from different students, give each student a subfolder."
)
CAUTION = "This is not a mark. It shows the verdicts saved in the notebooks, which anyone can edit."

Table = dict[str, dict[str, str]]  # each student's status on each exercise


def run(paths: Sequence[Path], csv: Path | None) -> None:
    """Print the report, and write the CSV if it is asked for."""
    if csv and csv.is_file() and csv.stat().st_size and not is_our_csv(csv):
        raise FileExistsError(f"{csv} exists, and is not a table of progress; choose another name")
    table = read_table(paths)
    if not any(table.values()):
        raise ValueError("these notebooks hold no exercise of the lessons")
    print(*map(printable, report(table)), sep="\n")
    if csv:
        exercises = [name for group in grouped(table).values() for name in group]
        columns = [*COLUMNS, *(f"exercise {name}" for name in exercises)]  # 1.10 is not 1.1
        rows = (
            [as_text(student), passed(own), *(own.get(name, "") for name in exercises)]
            for student, own in table.items()
        )
        write_csv(csv, [dict(zip(columns, row)) for row in rows], columns)
        print(f"Wrote {csv}")


def is_our_csv(path: Path) -> bool:
    return ",".join(COLUMNS).encode() in path.read_bytes()[:40]


def read_table(paths: Sequence[Path]) -> Table:
    """The statuses in all the notebooks that some folders, zips or files hold."""
    found = find_students(paths)
    students: dict[str, list[Attempt]] = {}
    for student, files in found.items():
        notebooks = {file: read(file) for file in files}
        # How many of the notebooks hold each set of exercises
        copies = Counter(frozenset(a.argument for a in own) for own in notebooks.values() if own)
        if len(found) == 1 and max(copies.values(), default=0) > 1:
            if len(copies) == 1 and all(len(file.parts) == 1 for file in files):
                # Copies of one lesson, side by side, are named after their students.
                named = {Path(file.parts[0]).stem: own for file, own in notebooks.items()}
                return best_statuses(named)
            print(printable(SEVERAL_COPIES.format(student)))
        students[student] = [attempt for own in notebooks.values() for attempt in own]
    return best_statuses(students)


def read(file: File) -> list[Attempt]:
    """A notebook's attempts. One student's damaged file does not stop the report."""
    try:
        return attempts_in(file.read())
    except UNREADABLE as error:
        print(printable(f"Skipped {'/'.join(file.parts)}: {error}."))
        return []


def grouped(table: Table) -> dict[str, list[str]]:
    """The exercises of each of our lessons, in order, and then the lecturer's own."""
    names = dict.fromkeys(name for statuses in table.values() for name in statuses)
    groups = defaultdict(list)
    for name in sorted(filter(NUMBER.fullmatch, names), key=lambda n: [*map(int, n.split("."))]):
        groups[name.partition(".")[0]].append(name)
    own = [name for name in names if not NUMBER.fullmatch(name)]
    return groups | ({OWN: own} if own else {})


def passed(statuses: dict[str, str]) -> int:
    return sum(status == PASSED for status in statuses.values())


def report(table: Table) -> Iterator[str]:
    """The lines that the command prints."""
    groups = grouped(table)
    tried = {name for own in table.values() for name in own if own[name] != NOT_ATTEMPTED}
    started = {group: names for group, names in groups.items() if tried.intersection(names)}
    yield from aligned(grid(table, started, total=sum(map(len, groups.values()))))
    if started:
        legend = [f"{sign} {status}" for status, sign in SIGNS.items()]
        yield "   ".join([*legend, "(blank) no notebook"])
    for number, name in enumerate(started.get(OWN, [])):
        yield f"{letter(number)}: {name}"
    if waiting := [group for group in groups if group not in started]:
        waiting = ["the lecturer's own" if group == OWN else group for group in waiting]
        yield from fill(f"Lessons with no saved attempt yet: {', '.join(waiting)}", 78).splitlines()
    yield from where_stuck(table)
    yield from ["", CAUTION]


def grid(table: Table, groups: dict[str, list[str]], total: int) -> list[list[str]]:
    """A row for each student, and a sign for each exercise, under its lesson and its number."""
    labels = {
        name: letter(number) if group == OWN else name.partition(".")[2]
        for group, names in groups.items()
        for number, name in enumerate(names)
    }
    rows = [["", "Lesson" if groups else "", *groups]]
    rows += [["Student", "Passed", *("".join(map(labels.__getitem__, g)) for g in groups.values())]]
    for student, statuses in table.items():
        signs = {n: SIGNS.get(statuses.get(n, ""), "").ljust(len(labels[n])) for n in labels}
        cells = ["".join(signs[name] for name in names) for names in groups.values()]
        rows.append([printable(student), f"{passed(statuses):{len(str(total))}}/{total}", *cells])
    return rows if groups else rows[1:]


def aligned(rows: list[list[str]]) -> Iterator[str]:
    """Rows as lines. Columns that pass the terminal's edge go below, after the names again."""
    widths = [max(map(width, column)) for column in zip(*rows)]
    room = get_terminal_size(fallback=(10**6, 0)).columns
    blocks = [[0, 1]]
    for column in range(2, len(widths)):
        if sum(widths[k] + 2 for k in blocks[-1]) + widths[column] >= room:
            blocks.append([0])
        blocks[-1].append(column)
    for block in blocks:
        for row in rows:
            yield "  ".join(row[k] + " " * (widths[k] - width(row[k])) for k in block).rstrip()
        yield ""


def where_stuck(table: Table, most: int = 5) -> Iterator[str]:
    """The exercises that the most students have tried and not passed."""
    counts = Counter(pair for statuses in table.values() for pair in statuses.items())
    names = (name for group in grouped(table).values() for name in group)
    stuck = sorted((n for n in names if counts[n, FAILED]), key=lambda n: -counts[n, FAILED])
    if stuck and len(table) == 1:
        yield from ["", f"Not right yet: {', '.join(stuck)}"]
    elif stuck:
        yield from ["", "Where most are stuck:"]
        for name in stuck[:most]:
            failed, tried = counts[name, FAILED], counts[name, FAILED] + counts[name, PASSED]
            yield f"  {name}: not right yet for {failed} of the {tried} who tried it"


def letter(number: int) -> str:
    """A, B and so on, and after Z come A1 and B1."""
    return f"{ascii_uppercase[number % 26]}{number // 26 or ''}"


def width(text: str) -> int:
    """How many columns of a terminal some text takes. A Chinese character takes two."""
    spaced = (c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in ("W", "F")) for c in spaced)

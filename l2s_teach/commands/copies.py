"""A student's copy of the course, with its solutions or as a handout."""

import hashlib
import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from nbformat import NotebookNode

from l2s_teach.commands import course

EDITION = "l2s_teach_edition"  # in a copy's metadata: the `edition` of the lesson that was copied
HANDOUT_FILE = ".l2s-handout"  # marks a folder, as course.HANDOUT_MARK marks a notebook


def edition(notebook: NotebookNode) -> str:
    """A fingerprint of a lesson's text and code."""
    return hashlib.sha256("".join(cell.source for cell in notebook.cells).encode()).hexdigest()[:16]


def student_copy(lesson: Path, solutions: bool) -> NotebookNode:
    """A lesson as a student first sees it: nothing has run yet."""
    notebook = course.read(lesson)
    notebook.metadata[EDITION] = edition(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if "exercise" in cell.metadata.get("tags", []):
            cell.metadata.tags.append("raises-exception")  # Run All goes on after its errors
    return notebook if solutions else course.without_solutions(notebook)


def present(folder: Path) -> list[Path]:
    """The lessons that a folder already holds."""
    return [path for lesson in course.lessons() if (path := folder / lesson.name).is_file()]


def outdated(folder: Path) -> list[Path]:
    """The copies in a folder that were not made from today's lessons."""
    return [
        copy
        for lesson in course.lessons()
        if (copy := folder / lesson.name).is_file()
        and not copy.samefile(lesson)
        and not first_with(edition(course.read(lesson)), [copy])
    ]


def first_with(text: str, paths: Iterable[Path]) -> Path | None:
    """The first readable file that holds the text. It need not be a valid notebook."""
    readable = (path for path in paths if os.access(path, os.R_OK) and path.is_file())
    return next((path for path in readable if text.encode() in path.read_bytes()), None)


def with_solutions(paths: Iterable[Path]) -> Path | None:
    """The first of some notebooks that holds a solution."""
    return first_with("<summary>Solution", paths)


def handout_sign(folder: Path) -> Path | None:
    """A file that shows the folder to be a handout, or to be inside one.

    Notebooks count too, under any name, because a folder's hidden file is easily left behind.
    """
    folder = folder.resolve()
    if (folder / HANDOUT_FILE).exists():
        return folder / HANDOUT_FILE
    if (kept := present(folder)) and all(with_solutions([path]) for path in kept):
        return None  # a full course, even if a handout lies inside it or around it
    above = (path for parent in folder.parents for path in parent.glob("*.ipynb"))
    files = (parent / HANDOUT_FILE for parent in folder.parents)
    marked = first_with(course.HANDOUT_MARK, chain(folder.rglob("*.ipynb"), above))
    return marked or next(filter(Path.exists, files), None)


def moved_aside(folder: Path) -> Path | None:
    """A handout's notebook in a subfolder, such as old/, which may have come from this folder.

    A subfolder with a hidden file is a handout of its own. Those of 0.1.1 have no such file.
    """
    below = folder.glob("*/*.ipynb")
    return first_with(
        course.HANDOUT_MARK, (p for p in below if not os.path.lexists(p.with_name(HANDOUT_FILE)))
    )


def default_folder() -> Path:
    """The folder l2s-course, unless there is none and the current folder is itself the course."""
    usual, here = Path("l2s-course"), Path.cwd()
    most_lessons = 2 * len(present(here)) > len(course.lessons())
    inside = most_lessons or (here / HANDOUT_FILE).exists()
    return here if inside and not usual.exists() else usual


def copy_and_report(folder: Path, solutions: bool) -> None:
    """Copy the missing lessons, and say which were kept and which were written."""
    kept = present(folder)
    written = copy_course(folder, solutions)
    kind = "" if solutions else " without solutions"
    if not kept:
        print(f"Copied {len(written)} notebooks{kind} to {folder}", flush=True)
        return
    newer = "These have a newer version; to get it, rename your copy and start again"
    report = {f"Kept in {folder}": kept, f"Restored{kind}": written, newer: outdated(folder)}
    for heading, paths in report.items():
        if paths:
            print(f"{heading}: {', '.join(path.name for path in paths)}", flush=True)


def copy_course(folder: Path, solutions: bool) -> list[Path]:
    """Write the lessons that the folder lacks, and return them. No file is ever replaced."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file; name a folder")
    folder.mkdir(parents=True, exist_ok=True)
    if not solutions:
        create(folder / HANDOUT_FILE, b"l2s-teach lab restores lessons here without solutions.\n")
    return [
        folder / lesson.name
        for lesson in course.lessons()
        if create(folder / lesson.name, course.as_bytes(student_copy(lesson, solutions)))
    ]


def create(path: Path, content: bytes) -> bool:
    """Write a file whole, unless it exists. Returns whether it was written."""
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # or the next run would keep half a notebook as a student's work
        raise
    return True

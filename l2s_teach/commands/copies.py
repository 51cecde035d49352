"""A student's copy of the course, with its solutions or as a handout."""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from l2s_teach.commands import course, originals
from l2s_teach.commands.originals import COURSE_MARK, EDITION, SOLUTION, Originals

HANDOUT_FILE = ".l2s-handout"  # marks a folder, as course.HANDOUT_MARK marks a notebook


def present(folder: Path) -> list[Path]:
    """Those of our lessons that a folder already holds."""
    return [path for lesson in course.lessons() if (path := folder / lesson.name).is_file()]


def readable(paths: Iterable[Path]) -> Iterator[Path]:
    """Those of some paths that are files which we may read."""
    return (path for path in paths if os.access(path, os.R_OK) and path.is_file())


def first_with(text: str, paths: Iterable[Path]) -> Path | None:
    """The first readable file that holds the text. It need not be a valid notebook."""
    return next((path for path in readable(paths) if text.encode() in path.read_bytes()), None)


def with_solutions(paths: Iterable[Path]) -> Path | None:
    """The first of some notebooks that holds a solution."""
    return next((path for path in readable(paths) if SOLUTION.search(path.read_bytes())), None)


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
    inside = most_lessons or any((here / name).exists() for name in (HANDOUT_FILE, originals.FILE))
    return here if inside and not usual.exists() else usual


def remembered(folder: Path, sign: Path | None = None) -> Originals | None:
    """The course that a folder was given, or that of the handout which `sign` belongs to."""
    folders = [folder, *(sign.resolve().parents if sign else [])]
    path = next(readable(place / originals.FILE for place in folders), None)
    return originals.load(path) if path else None


def lost_originals(folder: Path) -> bool:
    """Whether a folder has lessons of a lecturer's course, and none of the stock course's."""
    copies = [path for path in folder.glob("*.ipynb") if first_with(EDITION, [path])]
    return bool(copies) and all(first_with(COURSE_MARK, [path]) for path in copies)


def copy_and_report(folder: Path, given: Originals, solutions: bool, remember: bool) -> None:
    """Write the files that the folder lacks, and say what was kept. No work is ever replaced."""
    if not solutions:
        given = originals.without_solutions(given)
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file; name a folder")
    folder.mkdir(parents=True, exist_ok=True)
    if not solutions:
        create(folder / HANDOUT_FILE, b"l2s-teach lab restores lessons here without solutions.\n")
    if remember:
        originals.save(given, folder / originals.FILE)
    written = [place for place, content in given.files.items() if create(folder / place, content)]
    kept = [place for place in given.files if place not in written]
    changed = [place for place in kept if differs(folder / place, given.files[place])]
    kind = "" if solutions else " without solutions"
    if not kept:
        notebooks = sum(place.endswith(".ipynb") for place in written)
        others = f", and {counted(n, 'other file')}," if (n := len(written) - notebooks) else ""
        print(f"Copied {counted(notebooks, 'notebook')}{kind}{others} to {folder}", flush=True)
        return
    again = "rename your copy and start again"
    report = {
        f"Kept in {folder}": [place for place in kept if place.endswith(".ipynb")],
        f"Restored{kind}": written,
        f"These files differ from the course's; to get its version, {again}": [
            place for place in changed if not place.endswith(".ipynb")
        ],
        f"These have a newer version; to get it, {again}": [
            place for place in changed if place.endswith(".ipynb")
        ],
    }
    for heading, places in report.items():
        if places:
            print(f"{heading}: {', '.join(places)}", flush=True)


def counted(number: int, noun: str) -> str:
    """Such as "1 notebook" or "2 notebooks"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def differs(copy: Path, original: bytes) -> bool:
    """Whether a file is not the original, or a notebook was not made from it."""
    if copy.suffix != ".ipynb":
        return any(path.read_bytes() != original for path in readable([copy]))
    metadata = json.loads(original)["metadata"]
    a_lecturers = COURSE_MARK not in metadata and first_with(COURSE_MARK, [copy])
    the_source = copy.resolve() in course.lessons()
    return not (a_lecturers or the_source or first_with(metadata[EDITION], [copy]))


def create(path: Path, content: bytes) -> bool:
    """Write a file whole, unless it exists. Returns whether it was written."""
    path.parent.mkdir(parents=True, exist_ok=True)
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

"""A course's files as a student first gets them, and the one file in which a folder keeps them.

That file is how a handout remembers its course. It is not hidden, so that it is not left behind.
"""

import hashlib
import json
import re
import zlib
from collections.abc import Collection
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import nbformat
from nbformat import NotebookNode

from l2s_teach.commands import course, links
from l2s_teach.commands.adapting import Pages, written_at
from l2s_teach.commands.course_file import Course
from l2s_teach.files import write_whole

FILE = "course.l2s"  # a zip of course.json and files/
EDITION = "l2s_teach_edition"  # in a copy's metadata: the `edition` of the lesson that was copied
COURSE_MARK = "l2s_teach_course"  # there too: the title of the course, unless it is the stock one
SOLUTION = re.compile(rb'<summary>Solution|"solution"(?!\s*:)')  # its heading, or its cell's tag


class Originals(NamedTuple):
    """All that a student's copy starts with."""

    title: str
    lessons: list[str]  # their places, in order
    files: dict[str, bytes]  # by place; the lessons are among them

    @property
    def is_stock(self) -> bool:
        return COURSE_MARK.encode() not in self.files[self.lessons[0]]

    @property
    def is_handout(self) -> bool:
        return course.HANDOUT_MARK.encode() in self.files[self.lessons[0]]


def originals_of(chosen: Course, absent: Collection[str] = ()) -> Originals:
    """A course's files, with their solutions, less the `absent` lessons. Nothing has run yet."""
    pages, files = Pages(chosen, absent=absent), {}
    for place, source in pages.sources.items():
        if place in absent:
            continue
        notebook = unrun(pages.notebook(place))
        notebook.metadata[EDITION] = edition(source, linked_files(source, place, chosen))
        if not chosen.is_stock:
            notebook.metadata[COURSE_MARK] = chosen.title
        files[place] = course.as_bytes(notebook)
    files |= {
        place: pages.file(place) for place in [*chosen.files, *pages.docs] if place not in files
    }
    return Originals(chosen.title, list(chosen.lessons), files)


def linked_files(notebook: NotebookNode, place: str, chosen: Course) -> list[str]:
    """The course's `files` that a lesson links to. Its copy loses the link to any other file."""
    prose = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    linked = {file for text in prose for file in links.targets(text, written_at(place))}
    return sorted(file for file in chosen.files if written_at(file) in linked)


def edition(notebook: NotebookNode, linked: Collection[str] = ()) -> str:
    """A fingerprint of a lesson's text and code, and of the names of the files that it shows."""
    text = "".join([*(cell.source for cell in notebook.cells), *linked])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def unrun(notebook: NotebookNode) -> NotebookNode:
    """A lesson as a student first sees it."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if course.tagged(cell, "exercise") and not course.tagged(cell, "raises-exception"):
            cell.metadata.tags.append("raises-exception")  # Run All goes on after its errors
    return notebook


def without_solutions(originals: Originals) -> Originals:
    """The same files, as a handout has them."""
    if originals.is_handout:
        return originals
    notebooks = {
        place: course.as_bytes(checked_handout(nbformat.reads(content.decode(), 4), place))
        for place, content in originals.files.items()
        if place.endswith(".ipynb")
    }
    return originals._replace(files=originals.files | notebooks)


def checked_handout(notebook: NotebookNode, place: str) -> NotebookNode:
    """A notebook without its solutions. One that its author forgot to tag is not handed out."""
    for number, cell in enumerate(notebook.cells, 1):
        if not course.tagged(cell, "solution") and "<summary>Solution" in cell.source:
            raise ValueError(
                f"cell {number} of {place} holds a solution: give it the tag `solution`"
            )
    return course.without_solutions(notebook)


def save(originals: Originals, path: Path) -> None:
    """Write the originals to one file."""
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        about = {"format": 1, "title": originals.title, "lessons": originals.lessons}
        archive.writestr("course.json", json.dumps(about))
        for place, content in originals.files.items():
            archive.writestr(f"files/{place}", content)
    write_whole(path, buffer.getvalue())


def load(path: Path) -> Originals:
    """The originals that `save` wrote."""
    damaged = ValueError(f"{path} is damaged; ask your lecturer for a new copy of that file")
    try:
        with ZipFile(path) as archive:
            about = json.loads(archive.read("course.json"))
            names = (name for name in archive.namelist() if name.startswith("files/"))
            files = {name.removeprefix("files/"): archive.read(name) for name in names}
        originals = Originals(about["title"], about["lessons"], files)
    except (BadZipFile, KeyError, ValueError, zlib.error):
        raise damaged from None
    if any(place.anchor or ".." in place.parts for place in map(PureWindowsPath, files)):
        raise damaged  # it would write outside the folder
    return originals

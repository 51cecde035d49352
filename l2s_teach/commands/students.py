"""Find each student's notebooks, in their own folder, a folder of students or a platform's zip."""

import os
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple
from zipfile import BadZipFile, ZipFile

from l2s_teach.commands.uploads import known_as, upload_named
from l2s_teach.files import existing_file

MOST_BYTES = 100 * 10**6  # of a notebook, or of a zip inside a zip
COURSE_FILES = (".l2s-handout", "course.l2s")  # either shows that its folder is one student's
UNREADABLE = (OSError, ValueError, EOFError, RuntimeError, BadZipFile, zlib.error)


class File(NamedTuple):
    """A file in a folder or in a zip."""

    parts: tuple[str, ...]  # its path there; a zip counts as a folder
    read: Callable[[], bytes]

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.parts[-1].lower()  # a browser may add .json or .txt


Students = dict[str, list[File]]


def find_students(paths: Sequence[Path]) -> Students:
    """Each student's notebooks. A student who is in several folders or zips is listed once."""
    students: Students = defaultdict(list)
    stems = [own_name(path) for path in paths]
    for path, stem in zip(paths, stems):
        files = list(files_of(path))
        if not any(file.is_notebook for file in files):
            raise FileNotFoundError(f"{path} is not a notebook, and holds none")
        found = by_upload(files, students) or by_folder(files, zipped=path.is_file())
        for student, own in found.items():
            name = student or (stem if stems.count(stem) == 1 else str(path))
            students[unicodedata.normalize("NFC", name)] += [f for f in own if f.is_notebook]
    return dict(sorted(students.items(), key=lambda item: alphabetical(item[0])))


def own_name(path: Path) -> str:
    """The name of the student who owns a whole folder, zip or notebook."""
    return path.stem if path.is_file() else path.resolve().name


def alphabetical(name: str) -> str:
    """A key that sorts É with E, and 9 before 10."""
    letters = unicodedata.normalize("NFD", name).casefold()
    return re.sub(r"\d+", lambda number: number[0].zfill(20), letters)


def printable(text: str) -> str:
    """Text with no character that could move a terminal's cursor or change its colours."""
    return "".join("?" if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def by_upload(files: list[File], known: Collection[str]) -> Students:
    """The students of a download from Moodle or Canvas, or none if the files are something else."""
    uploads = [(upload_named("/".join(file.parts)), file) for file in files]
    named = [bool(upload) for upload, file in uploads if file.is_notebook]
    if 2 * sum(named) <= len(named):  # a student's 2027_01_notes.ipynb looks like Canvas's names
        return {}
    students: Students = defaultdict(list)
    for upload, file in uploads:
        if upload:
            students[known_as(upload, [*known, *students])].append(file)
        elif file.is_notebook:
            students["/".join(file.parts)].append(file)
    return students


def by_folder(files: list[File], zipped: bool) -> Students:
    """A student for each subfolder. Loose notebooks go under "", which is the folder's owner."""
    notebooks = [file for file in files if file.is_notebook]
    paths = [[part for part in file.parts if part != "l2s-course"] for file in notebooks]
    depth = 0  # how many folders only wrap the others, as an unpacked zip's do
    while len({path[depth] for path in paths}) == 1 and min(map(len, paths)) > depth + 1:
        if not (zipped and depth == 0) and min(map(len, paths)) == depth + 2:
            break  # a class of one
        depth += 1
    if any(file.parts[depth:] in [(name,) for name in COURSE_FILES] for file in files):
        return {"": notebooks}
    students = defaultdict(list)
    for path, file in zip(paths, notebooks):
        students[path[depth] if len(path) > depth + 1 else ""].append(file)
    return students


def files_of(path: Path) -> Iterator[File]:
    """The files in a folder, with those in its zips. A file that is no zip stands for itself."""
    if not path.is_dir():
        if existing_file(path).suffix.lower() == ".zip":
            try:
                yield from files_in_zip(path, ())
            except UNREADABLE:
                raise ValueError(f"{path} cannot be read; unpack it, and name the folder") from None
        else:
            yield File((path.name,), path.read_bytes)
        return
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(filter(is_wanted, subfolders))
        for file in (Path(folder, name) for name in sorted(filter(is_wanted, names))):
            yield from unpacked(File(file.relative_to(path).parts, file.read_bytes), file)


def is_wanted(name: str) -> bool:
    """False for hidden files and folders, such as Jupyter's checkpoints and environments."""
    return name in COURSE_FILES or not name.startswith((".", "__MACOSX"))


def unpacked(file: File, path: Path | None = None) -> list[File]:
    """The files of a zip, or else the file itself."""
    *folders, name = file.parts
    if not name.lower().endswith(".zip"):
        return [file]
    try:
        return list(files_in_zip(path or BytesIO(file.read()), (*folders, name[:-4]))) or [file]
    except UNREADABLE:
        print(printable(f"Skipped {'/'.join(file.parts)}: it cannot be read as a zip."))
        return [file]


def files_in_zip(source: Path | BinaryIO, folders: tuple[str, ...]) -> Iterator[File]:
    """The files of a zip. A platform's zip may hold students' zips, which are opened too."""
    archive = ZipFile(source, metadata_encoding="utf-8")  # it closes when its last file is dropped

    def read(name: str) -> bytes:
        if archive.getinfo(name).file_size > MOST_BYTES:
            raise ValueError(f"it has more than {MOST_BYTES // 10**6} MB")
        return archive.read(name)

    for name in archive.namelist():
        parts = [part for part in name.replace("\\", "/").split("/") if part != "."]
        if parts[-1] and all(map(is_wanted, parts)):
            file = File((*folders, *parts), partial(read, name))
            yield from unpacked(file) if isinstance(source, Path) else [file]

"""Read the TOML file that describes a course, and name any fault in it on one line."""

import json
import posixpath
import tomllib
import unicodedata
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from nbformat import ValidationError

from l2s_teach.commands import course
from l2s_teach.files import MATERIAL, MissingFile, existing_file

STOCK = MATERIAL / "notebooks" / "course.toml"
KEYS = {  # each key's type, and an example of its value
    "title": (str, '"My course"'),
    "lessons": (list, '["00", "01", "mine.ipynb"]'),
    "files": (list, '["my_checks.py", "data"]'),
    "home": (str, '"welcome.md"'),
    "parts": (dict, '{"Week 1" = "00"}'),
}


@dataclass(frozen=True)
class Course:
    """What a course file says. A *place* is a path in a student's copy, with / between folders."""

    file: Path
    title: str
    lessons: dict[str, Path]  # each lesson's place and its source, in the order of the course
    files: dict[str, Path]  # the same for the other files
    parts: dict[str, str]  # the place of each part's first lesson, and the part's heading
    home: Path | None  # the site's front page

    @property
    def is_stock(self) -> bool:
        return self.file == STOCK.resolve()


def is_ours(source: Path) -> bool:
    """Whether a notebook is one of the package's own lessons."""
    return source in course.lessons()


def read_course(file: Path | None = None) -> Course:
    """The course that a file describes, or the stock course."""
    file = existing_file(file or STOCK)
    try:
        return described(tomllib.loads(file.read_text(encoding="utf-8-sig")), file.resolve())
    except UnicodeDecodeError:
        raise ValueError(f"{file} is not a course file: save it as text, in UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        advice = "Put each name and number in straight quotes, and write / between folders."
        raise ValueError(f"{file} is not valid TOML: {error}. {advice}") from None
    except (ValueError, MissingFile) as error:
        raise ValueError(f"{file}: {error}") from None


def described(table: dict[str, Any], file: Path) -> Course:
    """The course of a file's keys and values."""
    check_keys(table)
    folder = file.parent
    lessons = [find_lesson(str(entry), folder) for entry in table["lessons"]]
    files = [found for entry in table.get("files", []) for found in find_files(str(entry), folder)]
    files = [found for found in dict.fromkeys(files) if found not in lessons]
    counts = Counter(place.casefold() for place, _ in lessons + files)
    for place, source in lessons + files:
        if counts[place.casefold()] > 1:
            raise ValueError(f"the course has {place} twice. List it once, or rename one of them.")
        if source.suffix == ".ipynb" and not is_ours(source):
            check_notebook(source)
    parts = {}
    for heading, entry in table.get("parts", {}).items():
        if (first := find_lesson(str(entry), folder)) not in lessons:
            raise ValueError(f'the part "{heading}" starts at {entry}, which is not in `lessons`.')
        parts[first[0]] = heading
    home = existing_file(folder / table["home"]).resolve() if "home" in table else None
    return Course(file, " ".join(table["title"].split()), dict(lessons), dict(files), parts, home)


def check_keys(table: dict[str, Any]) -> None:
    """Refuse a key that is unknown, missing or of the wrong type."""
    for key in table.keys() - KEYS.keys():
        similar = get_close_matches(key.lower(), KEYS, 1)
        advice = f"Did you mean `{similar[0]}`?" if similar else f"The keys are {', '.join(KEYS)}."
        raise ValueError(f"`{key}` is not a key of a course file. {advice}")
    for key in table.get("parts", {}).keys() & KEYS if isinstance(table.get("parts"), dict) else []:
        raise ValueError(f"`{key}` stands under [parts]. Move it above that line.")
    for key, (kind, example) in KEYS.items():
        missing = key in ("title", "lessons") and not table.get(key)
        if missing or not isinstance(table.get(key, kind()), kind):
            raise ValueError(f"`{key}` needs a line such as: {key} = {example}")


def find_lesson(entry: str, folder: Path) -> tuple[str, Path]:
    """The place and the source of a lesson: one of ours by number, or a notebook by its path."""
    ours = {path.name[:2]: path for path in course.lessons()}
    if entry.isdecimal():
        if not (path := ours.get(f"{int(entry):02}")):
            raise ValueError(f"there is no lesson {entry}. Ours are {', '.join(ours)}.")
        return path.name, path
    like_ours = entry[:2] in ours and ours[entry[:2]].name.startswith(entry)
    if like_ours and not (folder / entry).exists():
        raise ValueError(f'there is no file {entry}. For our lesson, write "{entry[:2]}".')
    place, source = find_file(entry, folder)
    if source.suffix != ".ipynb":
        raise ValueError(f"{entry} is not a notebook. List it in `files`, not in `lessons`.")
    return place, source


def find_files(entry: str, folder: Path) -> list[tuple[str, Path]]:
    """The place and the source of a file, or of each visible file in a folder."""
    if not (inner := folder / entry.replace("\\", "/")).is_dir():
        return [find_file(entry, folder)]
    if folder.is_relative_to(inner.resolve()):  # it would hand out drafts, marks and old handouts
        raise ValueError(f'"{entry}" holds the course file itself. List the files one by one.')
    names = (path.relative_to(inner) for path in sorted(inner.rglob("*")) if path.is_file())
    return [
        (place_of(f"{place_of(entry)}/{name.as_posix()}"), inner / name)
        for name in names
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    ]


def find_file(entry: str, folder: Path) -> tuple[str, Path]:
    """The place and the source of one file."""
    if any(character < " " for character in entry):  # TOML reads the \t of data\train as a tab
        raise ValueError(f"write / between the folders of {json.dumps(entry, ensure_ascii=False)}.")
    if "*" in entry and not (folder / entry).exists():
        raise ValueError(f'"{entry}" is a pattern. List each file, or a whole folder in `files`.')
    return place_of(entry), existing_file(folder / entry.replace("\\", "/"))


def place_of(entry: str) -> str:
    """A file keeps its path. One from outside the course's folder keeps only its name."""
    path = unicodedata.normalize("NFC", posixpath.normpath(entry.replace("\\", "/")))
    return posixpath.basename(path) if path.startswith("../") or Path(path).anchor else path


def check_notebook(source: Path) -> None:
    """Refuse a file that Jupyter could not open, or that has no cell."""
    try:
        cells = course.read(source).cells
    except (ValueError, AttributeError, ValidationError):
        cells = []
    if not cells:
        raise ValueError(f"{source.name} is empty or damaged. Open it in JupyterLab, and save it.")

"""Find what a lecturer forgot to list in a course file, before a student finds it."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from l2s_teach.commands import course, links
from l2s_teach.commands.adapting import our_docs, written_at
from l2s_teach.commands.course_file import STOCK, Course, is_ours, place_of, read_course

IMPORT = re.compile(r"^[ \t]*(?:from|import) +(\w[\w.]*)", re.MULTILINE)
QUOTED = re.compile(r"""["']([^"'\n]+)["']""")


def checked_course(file: Path | None) -> Course:
    """Read a course file, or the stock one, and print what it leaves out."""
    chosen = read_course(file) if file else stock_course()
    for line in omissions(chosen):
        print(line, flush=True)
    return chosen


def stock_course() -> Course:
    """The course when no file is named. A lecturer who has such a file may have forgotten to."""
    if (own := Path(STOCK.name)).is_file() and not own.samefile(STOCK):
        print(f"This is the stock course. For the one in {own}, add: --course {own}", flush=True)
    return read_course()


def omissions(chosen: Course) -> list[str]:
    """A line for each file that is left out. An import that would fail raises an error instead."""
    listed, folder = chosen.lessons | chosen.files, chosen.file.parent
    copied = {*listed, *(parent.as_posix() for place in listed for parent in Path(place).parents)}
    ours = our_docs() | {path.name for path in course.lessons()}
    lines: dict[str, str] = {}
    for place in (place for place, source in listed.items() if not is_ours(source)):
        for how, file in mentions(place, listed[place]):
            exists = os.path.lexists(folder / file)  # this never raises, whatever the text
            if file in copied:
                continue
            if exists and how == "imports":
                raise ValueError(f"{place} imports {file}: add it to `files` in {chosen.file}")
            if exists:
                lines[file] = (
                    f"{place} {how} it. If students need it, list it in {chosen.file.name}."
                )
            elif how == "links to" and file not in ours:
                lines[file] = f"{place} links to it, but there is no such file."
    for path in sorted(folder.glob("[!.]*.ipynb")):
        if (name := place_of(path.name)) not in copied:
            lines.setdefault(name, f"it is not in the `lessons` of {chosen.file.name}.")
        elif name in chosen.lessons and is_ours(listed[name]) and not path.samefile(listed[name]):
            lines[name] = f'"{name[:2]}" means our lesson. For your copy, write "{name}" instead.'
    return [f"Left out {file}: {reason}" for file, reason in lines.items()]


def mentions(place: str, source: Path) -> Iterator[tuple[str, str]]:
    """Each place that a file "imports", "names" in quotes or "links to". Many hold no file."""
    for kind, text in texts(source):
        if kind == "markdown":
            for link in links.targets(text, written_at(place)):
                yield "links to", link.removeprefix("notebooks/")
        if kind == "code":
            for module in IMPORT.findall(text):
                path = beside(place, module.replace(".", "/"))
                yield from (("imports", f"{path}{end}.py") for end in ("", "/__init__"))
            for name in QUOTED.findall(text):
                if name.strip("./\\ ") and not Path(name).anchor:
                    yield "names", beside(place, name)


def beside(place: str, name: str) -> str:
    """The place of a file that the file at another place names."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(place), name))


def texts(source: Path) -> Iterator[tuple[str, str]]:
    """The pieces of "code" and of "markdown" in a file."""
    if source.suffix == ".ipynb":
        yield from ((cell.cell_type, cell.source) for cell in course.read(source).cells)
    elif kind := {".py": "code", ".md": "markdown"}.get(source.suffix):
        yield kind, source.read_text(encoding="utf-8-sig", errors="replace")

"""Find what a lecturer forgot to list in a course file, before a student finds it."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from l2s_teach.commands import course, links
from l2s_teach.commands.adapting import our_docs, written_at
from l2s_teach.commands.course_file import Course, is_ours, place_of, read_course

IMPORT = re.compile(r"^[ \t]*(?:from|import) +(\w+)", re.MULTILINE)
QUOTED = re.compile(r"""["']([^"'\n:*?<>|]{1,200})["']""")


def checked_course(file: Path | None) -> Course:
    """Read a course file, or the stock one, and print what it leaves out."""
    chosen = read_course(file)
    for line in omissions(chosen):
        print(line, flush=True)
    return chosen


def omissions(chosen: Course) -> list[str]:
    """A line for each file that is left out. An import that would fail raises an error instead."""
    listed, folder = chosen.lessons | chosen.files, chosen.file.parent
    # The listed files, and the folders that they lie in
    copied = {parent.as_posix() for place in listed for parent in Path(place, "_").parents}
    known = copied | {path.name for path in course.lessons()} | our_docs()
    lines: dict[str, str] = {}

    def is_left_out(place: str) -> bool:
        return place not in copied and not place.startswith("/") and (folder / place).exists()

    for place, source in listed.items():
        if is_ours(source):
            continue
        for kind, text in texts(source):
            for name in IMPORT.findall(text) if kind == "code" else []:
                for file in (beside(place, f"{name}.py"), beside(place, f"{name}/__init__.py")):
                    if is_left_out(file):
                        raise ValueError(
                            f"{place} imports {file}: add it to `files` in {chosen.file}"
                        )
            for name in QUOTED.findall(text) if kind == "code" else []:
                if name.strip(". /") and is_left_out(file := beside(place, name)):
                    lines[file] = f"{place} names it. If students need it, add it to `files`."
            for link in links.targets(text, written_at(place)) if kind == "markdown" else []:
                file = link.removeprefix("notebooks/")
                if is_left_out(file):
                    lines[file] = (
                        f"the link in {place} is now plain text. List it, to keep the link."
                    )
                elif file not in known:
                    lines[file] = f"{place} links to it, but there is no such file."
    for path in sorted(folder.glob("[!.]*.ipynb")):
        if is_left_out(name := place_of(path.name)):
            lines.setdefault(name, f"it is not in the `lessons` of {chosen.file.name}.")
    return [f"Left out {file}: {reason}" for file, reason in lines.items()]


def beside(place: str, name: str) -> str:
    """The place of a file that the file at another place names."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(place), name))


def texts(source: Path) -> Iterator[tuple[str, str]]:
    """The pieces of "code" and of "markdown" in a file."""
    if source.suffix == ".ipynb":
        yield from ((cell.cell_type, cell.source) for cell in course.read(source).cells)
    elif kind := {".py": "code", ".md": "markdown"}.get(source.suffix):
        yield kind, source.read_text(encoding="utf-8-sig", errors="replace")

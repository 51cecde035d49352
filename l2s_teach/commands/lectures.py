"""The lecture slides. Sphinx builds them with reveal.js, from the MyST files in docs/lectures/.

A deck's Python is run first, in this process: see `filled`.
"""

import re
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree

from l2s_teach.files import MATERIAL
from l2s_teach.slips import Slip
from l2s_teach.views.svg import Svg, safe
from l2s_teach.views.table import Table

DECKS = MATERIAL / "docs" / "lectures"
SETTINGS = Path(__file__).with_name("sphinx_slides")
PYTHON = re.compile(r"```\{code-cell\}\n(?P<cell>.*?)```|\{eval\}`(?P<value>[^`]*)`", re.DOTALL)
KEYS = (
    "In a deck, the space bar goes on, and **S** opens the speaker's notes."
    " [Lecturing](docs/lectures.md) says how to print the slides, and how to change them."
)


class BrokenDeck(Slip, ValueError):
    """A deck's Python failed, most often because a lesson no longer has an output that it shows."""


def write_decks(folder: Path, lessons: Iterable[Path]) -> str:
    """Build the decks of these lessons in a folder, and return a page that links to them.

    The page is Markdown, and belongs beside the folder. With no deck, it is empty.
    """
    names = {lesson.stem for lesson in lessons}
    decks = [deck for deck in sorted(DECKS.glob("*.md")) if names & set(lessons_of(deck))]
    if not decks:
        return ""
    with TemporaryDirectory() as scratch:
        for deck in decks:
            Path(scratch, deck.name).write_text(filled(deck), encoding="utf-8")
        command = [sys.executable, "-P", "-m", "sphinx", "-q", "-b", "revealjs", "-c", SETTINGS]
        options = ["-d", Path(scratch, "cache"), "-D", f"root_doc={decks[0].stem}"]
        if subprocess.run([*map(str, command + options), scratch, str(folder)]).returncode:
            raise OSError("Sphinx could not build the lecture slides")
    rows = ["| Slides | Lessons |", "|---|---|"]
    for deck in decks:
        link = f'<a href="{folder.name}/{deck.stem}.html">{safe(line_of(deck, "# "))}</a>'
        taught = [f"[{name[:2]}]({name}.ipynb)" for name in lessons_of(deck) if name in names]
        rows.append(f"| {link} | {', '.join(taught)} |")
    return "\n".join(["# Lecture slides", "", KEYS, "", *rows, ""])


def line_of(deck: Path, start: str) -> str:
    """The rest of the first line that starts in this way."""
    for line in deck.read_text(encoding="utf-8").splitlines():
        if line.startswith(start):
            return line.removeprefix(start)
    raise BrokenDeck(f"{deck} needs a line that starts with {start!r}.")


def lessons_of(deck: Path) -> list[str]:
    """The names of the notebooks that a deck goes with, from its front matter."""
    return line_of(deck, "lessons:").split()


def filled(deck: Path) -> str:
    """A deck's text, after its code cells are run and each {eval}`expression` is replaced."""
    text = deck.read_text(encoding="utf-8")
    variables: dict[str, Any] = {}

    def run(found: re.Match[str]) -> str:
        try:
            if found["cell"] is None:
                return shown(eval(found["value"], variables))
            exec(found["cell"], variables)
            return ""
        except Exception as error:
            line = 1 + text.count("\n", 0, found.start())
            raise BrokenDeck(f"{deck}, from line {line}: {error!r}") from error

    return PYTHON.sub(run, text)


def shown(value: object) -> str:
    """A picture, a table, a number or a text, as it stands on a slide."""
    if isinstance(value, Svg):
        picture = value.standalone()
        *_, width, height = map(float, ElementTree.fromstring(picture).attrib["viewBox"].split())
        source = "data:image/svg+xml;base64," + b64encode(picture.encode()).decode()
        shape = "wide" if width > 1.25 * height else "square"  # text goes beside a square one
        return f'<img class="{shape}" alt="{safe(picture.description)}" src="{source}">'
    if isinstance(value, Table):
        return value._repr_html_()
    return f"{value:z.2f}" if isinstance(value, float) else str(value)

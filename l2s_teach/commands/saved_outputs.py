"""The tables, pictures and printed figures that are saved in a lesson, found by what they say."""

import re
from base64 import b64decode
from collections.abc import Sequence
from typing import TypeVar
from xml.etree import ElementTree

import nbformat

from l2s_teach.files import MATERIAL
from l2s_teach.slips import Slip
from l2s_teach.views.svg import THEMES, Svg
from l2s_teach.views.table import Table

Found = TypeVar("Found")


class MissingOutput(Slip, LookupError):
    """What was asked for is not among a lesson's saved outputs, or is there more than once."""


def the_only(found: Sequence[Found], what: str) -> Found:
    """The one thing that was found."""
    if len(found) != 1:
        raise MissingOutput(f"expected one {what}, but found {len(found)}")
    return found[0]


class SavedTable(Table):
    """A table whose columns are named by their headings, and whose rows by their first cells."""

    def cell(self, row: str | tuple[str, ...], column: str) -> str:
        """The text of one cell."""
        start = [row] if isinstance(row, str) else list(row)
        cells = the_only([r for r in self.rows if r[: len(start)] == start], f"row {row!r}")
        return cells[the_only([k for k, h in enumerate(self.header) if h == column], repr(column))]

    def number(self, row: str | tuple[str, ...], column: str) -> float:
        """The number with which a cell starts: 62.9, from "62.9 ± 0.8"."""
        return float(self.cell(row, column).split()[0].rstrip("%"))

    def column(self, name: str) -> dict[str, str]:
        """The text in one column, for each row."""
        return {row[0]: self.cell(row[0], name) for row in self.rows}


class Lesson:
    """The saved outputs of one of our lessons, such as Lesson("03"). Nothing is run."""

    def __init__(self, number: str) -> None:
        path = the_only(sorted(MATERIAL.glob(f"notebooks/{number}_*.ipynb")), f"lesson {number}")
        outputs = [out for cell in nbformat.read(path, 4).cells for out in cell.get("outputs", [])]
        self.name = path.name
        self.html = "\n".join(out.get("data", {}).get("text/html", "") for out in outputs)
        self.text = "\n".join(out.get("text", "") for out in outputs)

    def table(self, *headings: str, row: str | None = None) -> SavedTable:
        """The table that has these headings and, if one is named, this row."""
        tables = []
        for markup in re.findall("<table><thead>.*?</table>", self.html, re.DOTALL):
            lines = ElementTree.fromstring(markup).iter("tr")
            header, *body = [["".join(cell.itertext()) for cell in line] for line in lines]
            if set(headings) <= set(header) and row in [None, *(cells[0] for cells in body)]:
                tables.append(SavedTable(header, body))
        wanted = f"the headings {list(headings)}" + (f" and the row {row!r}" if row else "")
        return the_only(tables, f"table in {self.name} with {wanted}")

    def picture(self, words: str) -> Svg:
        """The picture, plot or widget's still picture whose description holds these words."""
        images = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', self.html)
        pictures = [Svg(b64decode(image).decode().replace(THEMES, "")) for image in images]
        matching = [picture for picture in pictures if words in picture.description]
        return the_only(matching, f"picture in {self.name} described as {words!r}")

    def printed(self, pattern: str) -> str:
        """What the group of this regular expression matches, in the text that the cells print."""
        return the_only(re.findall(pattern, self.text), f"line in {self.name} like {pattern!r}")

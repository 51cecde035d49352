"""Read a student's notebook, and find in it the cells that we gave out."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

HIDDEN = re.compile(r"(?m)^.*BEGIN (HIDDEN TESTS|MARK SCHEME)(?s:.*?)END \1.*\n?")


class Cell(NamedTuple):
    """All that we take from a student's cell. Tags, outputs and other metadata are never read."""

    is_code: bool
    source: str
    labels: tuple[str, ...]  # nbgrader's name for it and Jupyter's, if the editor kept them
    attachments: dict[str, Any]


class Given(NamedTuple):
    """A cell that we gave out, as the gradebook has it: with its hidden tests or its guide."""

    is_code: bool
    source: str
    is_answer: bool
    marks: float | None

    @property
    def is_test(self) -> bool:
        return self.marks is not None and not self.is_answer

    @property
    def released(self) -> str:
        """The text that students got."""
        return HIDDEN.sub("", self.source).rstrip()


def read_cells(file: Path) -> list[Cell]:
    """The cells of a notebook, even one with faulty metadata. Any other file has none."""
    try:
        return [as_cell(cell) for cell in json.loads(file.read_bytes())["cells"]]
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def as_cell(stored: dict[str, Any]) -> Cell:
    names = (stored.get("metadata") or {}).get("nbgrader") or {}
    labels = str(names.get("grade_id")), str(stored.get("id"))
    source = "".join(stored["source"]).replace("\r\n", "\n").encode(errors="replace").decode()
    return Cell(stored["cell_type"] == "code", source, labels, dict(stored.get("attachments", {})))


def words(text: str) -> tuple[str, ...]:
    """A text, apart from the spaces and empty lines that an editor may change."""
    return tuple(text.split())


def find_given(cells: list[Cell], given: dict[str, Given]) -> dict[str, int]:
    """The position of each given cell that is there, known by a label or else by its text.

    Of several copies, the last counts. Code that was turned into text is not that cell any more.
    """
    by_text = {words(cell.released): name for name, cell in given.items() if not cell.is_answer}
    found = {}
    for position, cell in enumerate(cells):
        for name in (*cell.labels, by_text.get(words(cell.source), "")):
            if name in given and given[name].is_code == cell.is_code:
                found[name] = position
                break
    return found


def is_attempt_at(cells: list[Cell], given: dict[str, Given]) -> bool:
    """Whether a notebook has half of the given cells. No two assignments share so many."""
    return 2 * len(find_given(cells, given)) >= len(given)

"""The progress bar of every long run."""

import os
import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


class CellLine:
    """One line of a notebook cell's output, which each `write` replaces.

    tqdm's own notebook bar is a widget. Each would come back as "model not found" in a notebook
    that is saved and opened again.
    """

    encoding = "utf-8"

    def __init__(self) -> None:
        from IPython.display import display

        self.line = display({"text/plain": ""}, raw=True, display_id=True)

    def write(self, text: str) -> None:
        self.line.update({"text/plain": text.strip()}, raw=True)


def progress_bar(items: Iterable[Item], label: str, show: bool = True) -> Iterable[Item]:
    """Iterate behind a bar that vanishes at the end. Setting L2S_TEACH_QUIET hides all bars."""
    if not show or os.environ.get("L2S_TEACH_QUIET"):
        return items
    if type(sys.stderr).__module__.startswith("ipykernel"):
        return tqdm(items, label, leave=False, file=CellLine(), position=0, ncols=88)
    return tqdm(items, label, leave=False, disable=None)  # a terminal gets a bar, a log file none

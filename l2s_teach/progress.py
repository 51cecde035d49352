"""The progress bar of every long run."""

import os
from collections.abc import Iterable
from typing import TypeVar

from tqdm.auto import tqdm

Item = TypeVar("Item")


def progress_bar(items: Iterable[Item], label: str, show: bool = True) -> Iterable[Item]:
    """Iterate behind a bar that vanishes at the end. Setting L2S_TEACH_QUIET hides all bars."""
    if not show or os.environ.get("L2S_TEACH_QUIET"):
        return items
    return tqdm(items, desc=label, leave=False)

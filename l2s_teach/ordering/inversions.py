"""What the three decoders share: a derivation is a list of inversions, and each has a cost."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from l2s_teach.compiling import unchecked


class Inversion(NamedTuple):
    """The words start:middle of the original sentence change places with the words middle:end."""

    start: int
    middle: int
    end: int


def apply_inversions(n: int, inversions: Iterable[Inversion]) -> list[int]:
    """The order that they derive. Where they are nested, the inner one must come first."""
    order = list(range(n))
    for start, middle, end in inversions:
        order[start:end] = order[middle:end] + order[start:middle]
    return order


@unchecked
def extend_crossing(crossing: np.ndarray, cost: np.ndarray, end: int) -> None:
    """Make crossing[start, middle] = Σ cost[start:middle, middle:end], from its value at end − 1.

    That is the cost of the inversion (start, middle, end). Nothing is subtracted, as it would be
    with prefix sums, so infinite costs are safe.
    """
    for middle in range(1, end):
        column = 0.0
        for start in range(middle - 1, -1, -1):
            column += cost[start, end - 1]
            crossing[start, middle] += column

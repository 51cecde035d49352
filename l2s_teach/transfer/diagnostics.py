"""Measures of what a reordering did, and of how well a tuned setting carries over."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np


def inverted_pairs(order: Sequence[int]) -> int:
    """How many pairs of words have changed their relative order."""
    return sum(first > second for first, second in combinations(order, 2))


def crossing_arcs(heads: Sequence[int]) -> int:
    """How many arcs cross another. The root's arc starts from a word 0, before the sentence."""
    spans = [sorted(arc) for arc in enumerate(heads, 1)]
    return sum(any(a < c < b < d or c < a < d < b for c, d in spans) for a, b in spans)


def leave_one_out(gains: np.ndarray) -> list[float]:
    """From gains[setting, language]: each language's gain with the setting best for the others."""
    held_out = []
    for language in range(gains.shape[1]):
        others = np.delete(gains, language, axis=1)
        held_out.append(float(gains[others.mean(axis=1).argmax(), language]))
    return held_out

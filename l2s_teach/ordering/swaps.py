"""The best order in which a word may change places with one neighbour, in O(n)."""

import numpy as np

from l2s_teach.compiling import unchecked
from l2s_teach.ordering.inversions import Inversion
from l2s_teach.ordering.scores import OrderScores


@unchecked
def fill_chart(
    matrix: np.ndarray, cost: np.ndarray, bias: float, best: np.ndarray, back: np.ndarray
) -> None:
    """best[j, swapped] is the best score of the first j words, if the last two are swapped or not.

    The output so far then ends with word j − 1 − swapped, and later bigrams depend only on that:

        best[j, 0] = max over s of best[j−1, s] + D[j−2−s, j−1] + (bias if s = 0 and j > 1)
        best[j, 1] = max over s of best[j−2, s] + D[j−3−s, j−1] + D[j−1, j−2] − cost[j−2]

    Word −1 is the boundary, the last row of the matrix. back[j, swapped] is the s that won.
    """
    for end in range(1, len(matrix)):
        word = end - 1
        for swapped in range(min(2, end)):
            start = word - swapped
            inside = matrix[word, start] - cost[start] if swapped else 0.0
            for before in range(2):
                total = best[start, before] + matrix[start - 1 - before, word] + inside
                if start > 0 and not before and not swapped:  # an original bigram is kept
                    total += bias
                if total > best[end, swapped]:
                    best[end, swapped], back[end, swapped] = total, before


def decode(
    scores: OrderScores, cost: np.ndarray, bias: float
) -> tuple[list[Inversion], np.ndarray]:
    """The best derivation, and the chart."""
    n = len(scores)
    best, back = np.full((n + 1, 2), -np.inf), np.zeros((n + 1, 2), dtype=np.int64)
    best[0, 0] = 0
    fill_chart(scores.matrix, cost.diagonal(1).copy(), bias, best, back)
    end, swapped = n, int(np.argmax(best[n] + scores.matrix[[n - 1, max(n - 2, -1)], n]))
    inversions = []
    while end > 0:
        if swapped:
            inversions.append(Inversion(end - 2, end - 1, end))
        end, swapped = end - 1 - swapped, int(back[end, swapped])
    return inversions[::-1], best

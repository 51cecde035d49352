"""The best dependency tree without crossing arcs, by Eisner's (1996) dynamic program."""

import numpy as np

from l2s_teach.compiling import compiled, unchecked


def best_tree(scores: np.ndarray) -> list[int]:
    """The heads of the projective tree with one root that maximises Σ scores[head, dependent].

    `scores` is (n + 1, n + 1): words count from 1, and scores[0, d] is for d as the root.
    """
    if scores.ndim != 2 or not 1 < scores.shape[0] == scores.shape[1]:
        raise ValueError(f"expected arc scores of shape (n + 1, n + 1), got {scores.shape}")
    return best_heads(np.ascontiguousarray(scores, dtype=np.float64))


@compiled
def best_heads(scores: np.ndarray) -> list[int]:
    """`best_tree` for compiled code. Fill the chart, then trace back from the best root."""
    n, (half, arc) = len(scores) - 1, _fill_chart(scores)
    root = 1 + int(np.argmax(scores[0, 1:] + half[1:, 1] + half[1:, n]))
    heads, halves = [0] * n, [(root, 1), (root, n)]
    while halves:
        head, end = halves.pop()
        if head != end:
            step = 1 if head < end else -1
            children = np.arange(head + step, end + step, step)
            child = children[np.argmax(arc[head][children] + half[:, end][children])]
            heads[child - 1], left, right = head, min(head, child), max(head, child)
            joins = half[left, left:right] + half[right, left + 1 : right + 1]
            middle = left + int(np.argmax(joins))
            halves += [(child, end), (left, middle), (right, middle + 1)]
    return heads


@unchecked
def _fill_chart(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Best scores of spans, from short to long. Time O(n³).

    half[h, e]: h with all its descendants on one side, the farthest being e.
    arc[h, d]:  the arc h → d, with all the words between its two ends, left and right, attached.

        arc[h, d]  = scores[h, d] + max over m of half[left, m] + half[right, m + 1]
        half[h, e] = max over h's last child c of arc[h, c] + half[c, e]
    """
    half, arc = np.zeros(scores.shape), np.zeros(scores.shape)
    for width in range(1, len(scores) - 1):
        for left in range(1, len(scores) - width):
            right = left + width
            inside = rightwards = leftwards = -np.inf
            for m in range(left, right):
                inside = max(inside, half[left, m] + half[right, m + 1])
            arc[left, right] = scores[left, right] + inside
            arc[right, left] = scores[right, left] + inside
            for c in range(left + 1, right + 1):
                rightwards = max(rightwards, arc[left, c] + half[c, right])
            for c in range(left, right):
                leftwards = max(leftwards, arc[right, c] + half[c, left])
            half[left, right], half[right, left] = rightwards, leftwards
    return half, arc

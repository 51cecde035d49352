"""The best order that an inversion transduction grammar derives, in O(n³K³) for K classes.

An item is the best score of a span of words, reordered so that it starts with a word of class p
and ends with a word of class t. Two neighbouring spans A and B join as AB or, at a cost, as BA:

    item[AB][p, t] = max over r of (max over q of item[A][p, q] + D[q, r]) + item[B][r, t]

Taking the maximum over q first (a "hook") costs K³ a join instead of K⁴. We put the hook on the
half that is on the right in the sentence, so that all the joins with that half share it. With one
class per word, K = n and this is the slides' O(n⁶).

A bias cannot go into D, which knows only classes. But the bigrams that an order keeps lie inside
runs of words that stay together, and a derivation can take each such run as one leaf. So every
span starts with one item: the span as it is written, with a bias for each of its bigrams. A join
earns no bias. If it happens to keep a bigram, a derivation with a longer leaf scores more.
"""

from typing import NamedTuple

import numpy as np

from l2s_teach.compiling import unchecked
from l2s_teach.ordering.inversions import Inversion, extend_crossing
from l2s_teach.ordering.scores import OrderScores


class Chart(NamedTuple):
    """The items of all spans, packed: a span has rows and columns only for its own classes.

    It numbers them as they first appear in it, so spans with one start share one numbering.
    """

    items: np.ndarray  # every span's square, end to end
    offset: np.ndarray  # [start, end]: where the span's square begins
    size: np.ndarray  # [start, end]: how many classes the span holds
    member: np.ndarray  # [start, number]: the class that has this number
    number: np.ndarray  # [start, class]: the number that this class has


def empty_chart(classes: np.ndarray) -> Chart:
    """A chart in which every item is −∞."""
    n = len(classes)
    places = np.arange(n + 1)[:, None]
    positions = np.where(classes[:, None] == np.arange(classes.max() + 1), places[:n], n)
    appears = np.minimum.accumulate(positions[::-1])[::-1]  # [start, class]: where it next does
    size = (appears[:, None, :] < places).sum(axis=2)
    offset = (size**2).cumsum().reshape(size.shape) - size**2
    items = np.full((size**2).sum(), -np.inf)
    member = appears.argsort(axis=1)
    return Chart(items, offset, size, member, member.argsort(axis=1))


@unchecked
def square(chart: Chart, start: int, end: int) -> np.ndarray:
    """The items of the span start:end, by first and last class. Writing to it fills the chart."""
    offset, size = chart.offset[start, end], chart.size[start, end]
    return chart.items[offset : offset + size * size].reshape(size, size)


@unchecked
def fill_leaves(chart: Chart, classes: np.ndarray, bigrams: np.ndarray) -> None:
    """Give each span the item for its original order. bigrams[i] scores the words (i, i + 1)."""
    for start in range(len(classes)):
        for last in range(start, len(classes)):
            p, t = chart.number[start, classes[start]], chart.number[start, classes[last]]
            square(chart, start, last + 1)[p, t] = bigrams[start:last].sum()


@unchecked
def halves(start: int, middle: int, end: int, inverted: int) -> tuple[int, int, int, int]:
    """The start and end of the half that is written first, A, then those of the other, B."""
    return (middle, end, start, middle) if inverted else (start, middle, middle, end)


@unchecked
def fill_spans(
    chart: Chart, matrix: np.ndarray, cost: np.ndarray, crossing: np.ndarray, end: int
) -> None:
    """Fill every span that stops at `end`, the shortest first, from a left and a right half."""
    extend_crossing(crossing, cost, end)
    member, number = chart.member, chart.number
    enter = np.empty((end, len(matrix), len(matrix)))  # the hooks of each right half
    leave = np.empty_like(enter)
    into, out_of = np.empty(len(matrix)), np.empty(len(matrix))  # one row of each, renumbered
    for start in range(end - 1, -1, -1):
        whole = square(chart, start, end)
        for middle in range(start + 1, end):
            left, price = square(chart, start, middle), crossing[start, middle]
            for r in range(chart.size[middle, end]):  # r and p: the classes at the two outer ends
                outer = number[start, member[middle, r]]
                for q in range(len(left)):  # the left half's class where the halves meet
                    meets = member[start, q]
                    into[q], out_of[q] = enter[middle, r, meets], leave[middle, r, meets]
                for p in range(len(left)):
                    straight = inverted = -np.inf
                    for q in range(len(left)):
                        straight = max(straight, left[p, q] + into[q])
                        inverted = max(inverted, out_of[q] + left[q, p])
                    whole[p, outer] = max(whole[p, outer], straight)
                    whole[outer, p] = max(whole[outer, p], inverted - price)
        earlier = member[0, : chart.size[0, start]]  # a left half holds no other classes
        fill_hooks(whole, member[start], earlier, matrix, enter[start], leave[start])


@unchecked
def fill_hooks(
    items: np.ndarray,
    member: np.ndarray,
    neighbours: np.ndarray,
    matrix: np.ndarray,
    enter: np.ndarray,
    leave: np.ndarray,
) -> None:
    """A span's items, with the bigram that ties the span to a neighbouring word of class c.

    enter[t, c] = max over r of D[c, r] + item[r, t]: it follows that word, and ends with t.
    leave[t, c] = max over r of item[t, r] + D[r, c]: it starts with t, and that word follows.
    """
    for c in neighbours:
        for t in range(len(items)):
            entering = leaving = -np.inf
            for r in range(len(items)):
                entering = max(entering, matrix[c, member[r]] + items[r, t])
                leaving = max(leaving, items[t, r] + matrix[member[r], c])
            enter[t, c], leave[t, c] = entering, leaving


@unchecked
def best_join(
    chart: Chart, matrix: np.ndarray, cost: np.ndarray, start: int, end: int, first: int, last: int
) -> tuple[float, int, int, int, int]:
    """An item's best join: its score, the middle, whether inverted, and the classes that meet.

    Finding this again for the n − 1 items of one derivation is cheaper than storing it for all.
    """
    best = (-np.inf, 0, 0, 0, 0)
    for middle in range(start + 1, end):
        crossing = 0.0
        for i in range(start, middle):
            for j in range(middle, end):
                crossing += cost[i, j]
        for inverted in range(2):
            a, a_end, b, b_end = halves(start, middle, end, inverted)
            A, B = square(chart, a, a_end), square(chart, b, b_end)
            p, t = chart.number[a, first], chart.number[b, last]
            if p < len(A) and t < len(B):
                for q in range(len(A)):
                    for r in range(len(B)):
                        left, right = chart.member[a, q], chart.member[b, r]
                        total = A[p, q] + matrix[left, right] + B[r, t]
                        total -= crossing if inverted else 0.0
                        if total > best[0]:
                            best = (total, middle, inverted, left, right)
    return best


@unchecked
def trace_back(
    chart: Chart,
    matrix: np.ndarray,
    cost: np.ndarray,
    classes: np.ndarray,
    bigrams: np.ndarray,
    ends: tuple[int, int],
) -> list[tuple[int, int, int]]:
    """The inversions of the whole sentence's item that has these classes at its ends, top down."""
    inversions, pending = [], [(0, len(classes), ends[0], ends[1])]
    while pending:
        start, end, first, last = pending.pop()
        could_be_leaf = first == classes[start] and last == classes[end - 1]
        leaf = bigrams[start : end - 1].sum() if could_be_leaf else -np.inf
        join, middle, inverted, left, right = best_join(
            chart, matrix, cost, start, end, first, last
        )
        if join > leaf:
            a, a_end, b, b_end = halves(start, middle, end, inverted)
            A, B = (a, a_end, first, left), (b, b_end, right, last)
            pending.append(B if inverted else A)  # the left half waits until the right is done
            pending.append(A if inverted else B)
            if inverted:
                inversions.append((start, middle, end))
    return inversions


def decode(
    scores: OrderScores, cost: np.ndarray, bias: float
) -> tuple[list[Inversion], np.ndarray]:
    """The best derivation, and for each span [start, end] its best item."""
    n = len(scores)
    spans, crossing = np.full((n, n + 1), -np.inf), np.zeros((n, n))
    if n == 0:
        return [], spans
    classes, matrix, cost = scores.classes, scores.class_matrix(), cost.copy()
    chart, bigrams = empty_chart(classes), scores.follows.diagonal(1) + bias
    fill_leaves(chart, classes, bigrams)
    for end in range(2, n + 1):  # in Python, so that a long run can be interrupted
        fill_spans(chart, matrix, cost, crossing, end)
    spans[chart.size > 0] = np.maximum.reduceat(chart.items, chart.offset[chart.size > 0])

    totals = matrix[-1, :-1, None] + square(chart, 0, n) + matrix[:-1, -1]
    ends = divmod(int(totals.argmax()), len(totals))
    found = trace_back(chart, matrix, cost, classes, bigrams, ends)
    return [Inversion(*inversion) for inversion in reversed(found)], spans

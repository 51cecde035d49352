"""The exercises of lesson 09: three spaces of orders, and the linear decoder."""

from itertools import pairwise, permutations

import numpy as np

from l2s_teach.exercises.checker import Cases, Exercise, Question, Wrong, same
from l2s_teach.ordering import SPACES, OrderScores, best_order, derivation

from .lesson08 import Matrix


def count_segments(n: int) -> int:
    counts = [1]
    for end in range(1, n + 1):
        counts.append(counts[-1] + sum((size - 1) * counts[-size] for size in range(2, end + 1)))
    return counts[n]


def in_itg(order: list[int]) -> bool:
    return derivation(order, "itg") is not None


def order_cases(rng: np.random.Generator) -> Cases:
    for n in range(1, 6):
        yield from ((list(order),) for order in permutations(range(n)))
    yield from ((rng.permutation(n).tolist(),) for n in (6, 7, 8) for _ in range(10))
    for n in (9, 10, 11, 12):  # too many orders to list
        yield from [([*range(3, n), 2, 0, 1],), ([*range(4, n), 1, 3, 0, 2],)]


def has_a_cut(order: list[int]) -> bool:
    """Whether the order falls into two spans, whatever happens within them."""
    cuts = [(order[:k], order[k:]) for k in range(1, len(order))]
    return not cuts or any(max(a) < min(b) or min(a) > max(b) for a, b in cuts)


def best_swaps(a: list[int], b: list[int], D: Matrix) -> list[int]:
    return best_order(OrderScores(a, b, D), "swaps")


def swap_cases(rng: np.random.Generator) -> Cases:
    """Scores up to 999: with smaller ones, orders tie and known mistakes go unrecognised."""
    for n in (1, *[2, 3, 4, 5] * 5, 8, 10, 12, 16, 20, 28):
        a, b, *D = rng.integers(1, 1000, (2 + n, n)).tolist()
        yield a, b, D


def as_good(yours: list[int], expected: list[int], a: list[int], b: list[int], D: Matrix) -> bool:
    """Any order of the space with the same score will do."""
    if not same(sorted(yours, key=str), sorted(expected, key=str)):
        raise Wrong(f"Return just the order: a list of the numbers 0 to {len(a) - 1}, once each.")
    if far := [word for place, word in enumerate(yours) if abs(word - place) > 1]:
        raise Wrong(f"That is outside the swaps space: word {far[0]} moves more than one place.")
    found, best = (OrderScores(a, b, D).score(order) for order in (yours, expected))
    if found != best:
        raise Wrong(f"Your order scores {found:.0f}, and the best one scores {best:.0f}.")
    return True


def greedy_swaps(a: list[int], b: list[int], D: Matrix) -> list[int]:
    order = list(range(len(a)))
    for i, j in pairwise(range(len(a))):
        if order[i] == i and D[j][i] > D[i][j]:
            order[i], order[j] = j, i
    return order


def smallest_spaces() -> list[str]:
    orders = [3, 4, 0, 1, 2], [2, 1, 0, 3, 4], [1, 0, 2, 4, 3], [0, 2, 4, 1, 3]
    return [next((s for s in SPACES if derivation(o, s) is not None), "none") for o in orders]


# fmt: off
EXERCISES = {
    "9.1": Question(
        smallest_spaces,
        {
            "In the segments space, each of the two segments keeps its inner order. Can one such "
            "inversion reverse three words?":
                ["segments", "segments", "swaps", "none"],
            "Look at the last four words of the last order. Can you cut them into two spans?":
                ["segments", "itg", "swaps", "itg"],
            "Each space contains the one before it. Name the smallest that holds the order.":
                ["itg", "itg", "segments", "none"],
            "A swap exchanges two neighbours. In the second order, words 0 and 2 are not "
            "neighbours.":
                ["segments", "swaps", "swaps", "none"],
            "An order of the swaps space may have several swaps, if no word takes part twice.":
                ["segments", "itg", "segments", "none"],
        },
    ),
    "9.2": Exercise(
        count_segments,
        [(n,) for n in (*range(1, 19), 20)],
        {
            "A block of w words can be cut into two segments in w − 1 ways, and each gives a "
            "different order.":
                lambda n: 2 ** (n - 1),
        },
        budget=lambda n: 5000 + 7 * 2**n,  # enough for recursion with no cache, but not to list
    ),
    "9.3": Exercise(
        in_itg,
        order_cases,
        {
            "One cut is not enough: both parts must be ITG orders themselves.":
                has_a_cut,
            "The four words of a forbidden pattern need not be neighbours.":
                lambda order: all(
                    in_itg(np.argsort(order[k : k + 4]).tolist()) for k in range(len(order))
                ),
        },
        budget=lambda order: 5000 + 10 * len(order) ** 4,
    ),
    "9.4": Exercise(
        best_swaps,
        lambda rng: sorted(swap_cases(rng), key=lambda case: len(case[0])),
        {
            "Add b for the last word before you choose between the final candidates.":
                lambda solve, b: solve(b=[0] * len(b)),
            "The first word of the output earns its a.":
                lambda solve, a: solve(a=[0] * len(a)),
            "A swap also changes the bigrams on either side of the pair, so it cannot be judged "
            "alone. Keep the best candidate for each possible last word.":
                greedy_swaps,
        },
        agree=as_good,
        budget=lambda a, b, D: 5000 + 100 * len(a) ** 2,  # any chart will do, but no listing
    ),
}

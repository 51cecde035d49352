"""The exercises of lesson 08: the bigram model and its sampler."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from math import comb, exp, factorial

import numpy as np

from l2s_teach.exercises.checker import Case, Exercise, Question
from l2s_teach.ordering import OrderScores, bigram_frequencies, mcmc

Matrix = list[list[int]]


def digits(rng: np.random.Generator, size: int) -> Matrix:
    """A square matrix that can be added up by hand. Its diagonal is 0."""
    return (rng.integers(1, 10, (size, size)) * (1 - np.eye(size, dtype=int))).tolist()


def score(order: list[int], a: list[int], b: list[int], D: Matrix) -> float:
    return OrderScores(a, b, D).score(order)


def score_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n in (1, 2, 2, 2, 3, 3, 4, 5, 7):
        yield rng.permutation(n).tolist(), *rng.integers(1, 10, (2, n)).tolist(), digits(rng, n)


def slope(i: int, j: int, samples: Matrix) -> float:
    return float((j == i + 1) - bigram_frequencies(samples)[i, j])


def slope_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, count in ((2, 4), (3, 4), (4, 8)):
        samples = [rng.permutation(n).tolist() for _ in range(count)]
        yield from ((i, j, samples) for i in range(n) for j in range(n) if i != j)


def reversal_delta(trip: list[int], i: int, j: int, D: Matrix) -> float:
    return mcmc.reversal_delta.py_func(np.array(D), trip, i, j).item()


def exchange_delta(trip: list[int], i: int, k: int, j: int, D: Matrix) -> float:
    return mcmc.exchange_delta.py_func(np.array(D), trip, i, k, j).item()


def move_cases(rng: np.random.Generator, cuts: int) -> Iterator[Case]:
    """Every move on a few short trips. A move touches at least two words."""
    for n in (2, 3, 4, 6):
        trip, D = [n, *rng.permutation(n).tolist(), n], digits(rng, n + 1)
        moves = combinations(range(1, n + 2), cuts)
        yield from ((trip, *move, D) for move in moves if move[-1] - move[0] > 1)


def ends_only(trip: list[int], i: int, j: int, D: Matrix) -> float:
    before, head, tail, after = trip[i - 1], trip[i], trip[j - 1], trip[j]
    return D[before][tail] + D[head][after] - D[before][head] - D[tail][after]


def no_middle(trip: list[int], i: int, k: int, j: int, D: Matrix) -> float:
    middle = D[trip[j - 1]][trip[i]] - D[trip[k - 1]][trip[k]]
    return exchange_delta(trip, i, k, j, D) - middle


SIGN = "The sign is the wrong way round: Δ is the new score minus the old one."

EXERCISES = {
    "8.1": Exercise(
        score,
        score_cases,
        {
            "Add a for the order's first word and b for its last.": (
                lambda order, a, b, D: sum(D[i][j] for i, j in pairwise(order))
            ),
            "D[i][j] scores j after i. You have read it as i after j.": (
                lambda order, a, b, D: score(order, a, b, np.transpose(D).tolist())
            ),
            "Index a, b and D by the words in `order`, not by their positions.": (
                lambda order, a, b, D: score(sorted(order), a, b, D)
            ),
        },
    ),
    "8.2": Exercise(
        slope,
        slope_cases,
        {
            "We climb the log-probability, so it is observed minus expected.": (
                lambda i, j, samples: -slope(i, j, samples)
            ),
            "The expectation is a mean: divide the count by the number of samples.": (
                lambda i, j, samples: (j == i + 1) - sum((i, j) in pairwise(s) for s in samples)
            ),
            "A bigram has j straight after i, not just anywhere after it.": (
                lambda i, j, samples: (
                    (j == i + 1) - np.mean([s.index(i) < s.index(j) for s in samples])
                )
            ),
        },
    ),
    "8.3": Question(
        lambda: exp(-1) / comb(5, 2),
        {
            "That is the chance of accepting σ′. It must first be proposed.": lambda: exp(-1),
            "That is the chance of proposing σ′. It must also be accepted.": lambda: 1 / comb(5, 2),
            "Choosing words 2 and 4 gives the same segment as choosing 4 and 2.": lambda: (
                exp(-1) / 20
            ),
            "One move reaches only a few of the 120 orders.": lambda: exp(-1) / factorial(5),
        },
        tolerance=0.0009,
    ),
    "8.4": Exercise(
        reversal_delta,
        lambda rng: move_cases(rng, cuts=2),
        {
            "This is the delta of the symmetric travelling-salesman problem, where only the two "
            "ends of the segment change. Our D is not symmetric: 'black dog' and 'dog black' have "
            "different scores. Every bigram inside the segment is turned round too.": ends_only,
            SIGN: lambda *case: -reversal_delta(*case),
        },
    ),
    "8.5": Exercise(
        exchange_delta,
        lambda rng: move_cases(rng, cuts=3),
        {
            "There are three cuts. The bigram where the two segments meet changes too.": no_middle,
            SIGN: lambda *case: -exchange_delta(*case),
        },
    ),
}

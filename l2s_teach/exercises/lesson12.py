"""Lesson 12: an expert for F-score, the size of a search space, B³, and an expert for spelling."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from math import factorial

from numpy.random import Generator

from l2s_teach.exercises.checker import Case, Exercise, Question


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall)


def best_f(right: int, wrong: int, missed: int, ahead: int) -> float:
    """By trying every number of the chunks ahead that could still be found."""
    gold = right + missed + ahead
    return max(2 * found / (found + wrong + gold) for found in range(right, right + ahead + 1))


def count_cases(rng: Generator) -> list[Case]:
    return sorted((c for c in product(range(3), repeat=4) if c[0] + c[2] + c[3]), key=sum)


@cache
def edit_distance(a: str, b: str) -> int:
    if not a or not b:
        return len(a + b)
    replace = edit_distance(a[1:], b[1:]) + (a[0] != b[0])
    return min(replace, edit_distance(a[1:], b) + 1, edit_distance(a, b[1:]) + 1)


def best_next(written: str, reference: str, distances: list[int]) -> set[str]:
    """By trying every action, followed by every ending of the reference."""
    endings = [reference[j:] for j in range(len(reference) + 1)]
    losses = {
        letter: min(edit_distance(written + letter + ending, reference) for ending in endings)
        for letter in reference
    }
    losses["STOP"] = edit_distance(written, reference)
    return {action for action, loss in losses.items() if loss == min(losses.values())}


def spelling_cases(rng: Generator) -> Iterator[Case]:
    pairs = [("", "cat"), ("ca", "cat"), ("cat", "cat"), ("x", "cat"), ("ct", "cat")]
    for length in sorted([1, 2, 3, 4, 5, 6] * 5):
        pairs.append(("".join(rng.choice(list("sundayx"), length)), "sunday"))
    for written, reference in pairs:
        prefixes = (reference[:j] for j in range(len(reference) + 1))
        yield written, reference, [edit_distance(written, prefix) for prefix in prefixes]


EXERCISES = {
    "12.1": Exercise(
        best_f,
        count_cases,
        {
            "The expert will find every chunk that is still ahead: count them as right.": (
                lambda right, wrong, missed, ahead: 2 * right / (2 * right + wrong + missed + ahead)
            ),
            "That is the recall. Wrong chunks lower the precision, and F depends on both.": (
                lambda right, wrong, missed, ahead: (right + ahead) / (right + missed + ahead)
            ),
        },
    ),
    "12.2": Question(
        lambda: factorial(6) * 2**6,
        {
            "Those are the outputs. Each can be reached in many orders.": lambda: 2**6,
            "Those are the states. Many paths go through each.": lambda: 3**6,
            "Those are the orders. Each word also gets one of two labels.": lambda: factorial(6),
        },
    ),
    "12.3": Question(
        lambda: harmonic_mean((3 * 3 / 4 + 1 / 4) / 4, 1),
        {
            "That is the precision. Combine it with the recall.": lambda: (3 * 3 / 4 + 1 / 4) / 4,
            "Mention 4 has a precision too, of 1/4. Average over all four mentions.": (
                lambda: harmonic_mean(3 / 4, 1)
            ),
            "F is the harmonic mean, not the ordinary one.": lambda: (2.5 / 4 + 1) / 2,
        },
    ),
    "12.4": Exercise(
        best_next,
        spelling_cases,
        {
            "After a mistake, the reference's letter at this position need not be the best.": (
                lambda written, reference, _: {[*reference, "STOP"][len(written)]}
            ),
            "Several prefixes can tie for the least distance. Each gives a best action.": (
                lambda _, reference, distances: {
                    [*reference, "STOP"][distances.index(min(distances))]
                }
            ),
        },
    ),
}

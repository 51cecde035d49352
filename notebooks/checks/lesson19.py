"""Lesson 19: the costs of reading on, a vote against a mean, the tutor's costs, a diagnosis."""

from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from numpy.random import Generator

from l2s_teach.exercises.checker import Cases, Exercise, Question


def reading_costs(
    right: list[bool],
    price: float,
    best: Callable[[list[float]], float] = min,
    unpaid: int = 0,
    relative: bool = True,
) -> tuple[float, float]:
    later = [(not ok) + price * (words - unpaid) for words, ok in enumerate(right)][1:]
    read, answer = best(later), float(not right[0])
    least = min(read, answer) if relative else 0
    return read - least, answer - least


def guess_cases(rng: Generator) -> Cases:
    for text in ("++", "-+", "--", "+-", "--+", "-+-", "+-+", "---+"):
        yield [sign == "+" for sign in text], 0.1
    yield [False, False, False, False, True], 0.4
    for count in sorted([3, 4, 6, 9] * 4):
        yield (rng.random(count) < 0.4).tolist(), float(rng.choice([0.02, 0.1, 0.3]))


def vote_and_mean(costs: list[list[float]]) -> tuple[int, int]:
    columns = list(zip(*costs))
    return first_least([-column.count(0) for column in columns]), by(fmean, costs)


def first_least(values: Sequence[float]) -> int:
    return values.index(min(values))


def by(summary: Callable[[Sequence[float]], float], costs: list[list[float]]) -> int:
    """The action whose costs have the least summary."""
    return first_least([summary(column) for column in zip(*costs)])


def cost_cases(rng: Generator) -> Cases:
    """No case has a tie, either in the vote or in the mean."""
    yield ([[0, 1]],)
    yield ([[0.1, 0], [0.1, 0], [0, 0.9]],)
    yield ([[0.4, 0], [0.4, 0], [0, 0.6]],)
    yield ([[0, 1, 0.1], [0, 1, 0.1], [1, 0, 0.1]],)
    yield ([[0, 0, 1], [0, 0, 1], [0.2, 0, 1], [0, 0.9, 0], [1, 0, 0.3]],)
    for count in sorted([3, 5, 7, 9] * 6):
        table = rng.choice([0.1, 0.2, 0.9], (count, 3))
        table[range(count), rng.integers(3, size=count)] = 0
        votes, totals = np.sort((table == 0).sum(axis=0)), np.sort(table.sum(axis=0))
        if votes[-1] > votes[-2] and totals[1] - totals[0] > 0.01:
            yield (table.tolist(),)


# fmt: off
EXERCISES = {
    "19.1": Exercise(
        reading_costs,
        guess_cases,
        {
            "These are losses. Subtract the smaller from both, so that the best action costs 0.":
                lambda solve: solve(relative=False),
            "After READ, the expert may read further. It stops wherever the loss is least.":
                lambda solve: solve(best=lambda later: later[0]),
            "The word that READ brings has a price too: stopping at right[k] adds k × price.":
                lambda solve: solve(unpaid=1),
            "Give the cost of READ first, and then the cost of ANSWER.":
                lambda solve: solve()[::-1],
            "These are DAgger's costs, 0 and 1. Give the difference between the two losses.":
                lambda solve: tuple(float(cost > 0) for cost in solve()),
        },
    ),
    "19.2": Exercise(
        vote_and_mean,
        cost_cases,
        {
            "Give the winner of the vote first, and then the action with the least mean cost.":
                lambda solve: solve()[::-1],
            "Choose the action with the least mean cost, not with the greatest.":
                lambda solve, costs: (solve()[0], by(lambda column: -sum(column), costs)),
            "A situation votes for every action of cost 0, not only for the first one.":
                lambda solve, costs: (
                    by(sum, [[k != row.index(0) for k in range(len(row))] for row in costs]),
                    solve()[1],
                ),
            "The winner of the vote is the action with the most zeros, not with the fewest.":
                lambda solve, costs: (by(lambda column: column.count(0), costs), solve()[1]),
        },
    ),
    "19.3": Question(
        [0, 1, 0],
        {
            "These are the edit distances. Subtract the least of them from each.": [2, 3, 2],
            "These are the expert's costs. Our policy will never write the c again.": [0, 0, 0],
            "Writing c gives the output c, just as COPY does: all of cats is then deleted.":
                [0, 1, 1],
        },
    ),
    "19.4": Question(
        ["costs", "roll-out", "states"],
        {
            "The second policy has its own states and true costs. Who finishes its paths?":
                ["costs", "states", "states"],
            "The second policy is right that skipping costs nothing, if the expert does the rest.":
                ["costs", "costs", "states"],
            "DAgger trains in the policy's own states. What does it charge for a missed case?":
                ["states", "roll-out", "states"],
        },
    ),
}

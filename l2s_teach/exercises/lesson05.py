"""Exercises on roll-outs, AggreVaTe and DAgger."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from numpy.random import Generator

from l2s_teach.exercises.checker import Case, Exercise, Question, same
from l2s_teach.exercises.lattices import lattices
from l2s_teach.search import (
    EXPERT,
    ExactLearner,
    Lattice,
    Lookup,
    Policy,
    Separator,
    aggrevate,
    collect,
    expert,
    expert_table,
    follow,
    learned,
    random_policy,
    survey_lattice,
    training_cost,
)
from l2s_teach.search.task import State
from l2s_teach.search.values import Table


def clf_prob(lattice: Lattice, roll_in: Table, roll_out: Table) -> dict[State, list[float]]:
    """The costs in each state of one episode."""
    situations = collect([lattice], Lookup(roll_in), Lookup(roll_out))
    return {situation.state: situation.costs.tolist() for situation in situations}


def raw_losses(lattice: Lattice, roll_in: Table, roll_out: Table) -> dict[State, list[float]]:
    """The final losses, which are not yet costs."""
    return {
        state: [lattice.loss(follow(lattice, a, roll_out)) for a in lattice.actions(state)]
        for state in clf_prob(lattice, roll_in, roll_out)
    }


def two_policies(rng: Generator) -> Iterator[Case]:
    """A lattice and two policies that also list the forced first step."""
    for lattice in lattices(rng, each=5):
        yield lattice, *({0: 1} | random_policy(lattice, rng) for _ in range(2))


def classifiers(lattice: Lattice, iterations: int, **options: Any) -> list[Policy]:
    """π_1 … π_N."""
    run = aggrevate([lattice], ExactLearner(), iterations, **options)
    return [done.classifier for done in run.history]


def forgetful(lattice: Lattice, iterations: int) -> list[Policy]:
    """The loop without aggregation."""
    policies: list[Policy] = [EXPERT]
    for _ in range(iterations):
        policies.append(ExactLearner().fit(collect([lattice], policies[-1], EXPERT)))
    return policies[1:]


def runs(rng: Generator) -> Iterator[Case]:
    """A lattice and a number of iterations."""
    for lattice in [*lattices(rng, each=4), survey_lattice()]:
        yield lattice, min(len(lattice.branching), 3)


def same_angles(yours: list[Separator], expected: list[Separator], *case: object) -> bool:
    """Whether two lists of separators agree."""
    left, right = ([getattr(p, "angle", p) for p in policies] for policies in (yours, expected))
    return same(left, right)


def rope_loss(epsilon: float, length: int) -> float:
    """The expected loss of a walker who follows the cue and climbs back after a fall."""
    wrong, total = 0.0, 0.0
    for _ in range(length):
        wrong = (1 - wrong) * epsilon  # a step after a mistake is a climb, which never fails
        total += wrong
    return total


def cost_of_88(roll_out: Policy | None) -> float:
    """The training cost of θ = 88.6° on the expert's path."""
    return training_cost(collect([survey_lattice()], EXPERT, roll_out), Separator(88.6))


EXERCISES = {
    "5.1": Exercise(
        clf_prob,
        two_policies,
        {
            "Those are losses. Subtract the least, so that the best costs 0.": raw_losses,
            "The roll-out policy, not the roll-in, finishes the path after each action.": (
                lambda lattice, roll_in, roll_out: clf_prob(lattice, roll_in, roll_in)
            ),
            "The roll-in policy, not the roll-out, decides which state comes next.": (
                lambda lattice, roll_in, roll_out: clf_prob(lattice, roll_out, roll_out)
            ),
            "You price the actions with the expert. Use `roll_out`.": (
                lambda lattice, roll_in, roll_out: clf_prob(lattice, roll_in, expert_table(lattice))
            ),
        },
    ),
    "5.2": Exercise(
        lambda lattice, iterations: classifiers(lattice, iterations),
        runs,
        {
            "You fit on the newest situations alone. Keep all the earlier ones too.": forgetful,
            "Roll in with the latest policy, not always with the expert.": partial(
                classifiers, roll_in=expert
            ),
            "Leave π₀, the expert, out of the list.": lambda lattice, iterations: [
                EXPERT,
                *classifiers(lattice, iterations),
            ],
            "AggreVaTe rolls out with the expert.": partial(classifiers, roll_out=learned),
        },
        agree=same_angles,
    ),
    "5.3": Question(
        lambda: cost_of_88(None),
        {
            "That is its cost for AggreVaTe. DAgger charges 1 for a mistake.": lambda: cost_of_88(
                EXPERT
            )
        },
    ),
    "5.4": Question(
        lambda: rope_loss(0.002, 1000),
        {
            "That is εT², the bound for a walker who stays down.": lambda: 0.002 * 1000**2,
            "The fall is a mistake, but climbing back is the right action, and costs nothing.": (
                lambda: 2 * rope_loss(0.002, 1000)
            ),
        },
        tolerance=0.1,
    ),
}

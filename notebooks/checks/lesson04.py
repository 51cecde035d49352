"""Exercises on training on the whole space."""

from statistics import mean

from numpy.random import Generator

from l2s_teach.exercises.checker import Cases, Exercise, Function, Question
from l2s_teach.exercises.values import any_order
from l2s_teach.search import (
    EXPERT,
    RANDOM,
    ExactLearner,
    Lattice,
    Policy,
    Separator,
    Table,
    every_situation,
    expected_loss,
    follow,
    potential_loss,
    random_policy,
    survey_lattice,
    visits,
)
from l2s_teach.search.task import State

from .lattices import lattices


def states_met(lattice: Lattice, classifier: Separator) -> list[State]:
    """The branching states on the classifier's own path."""
    reach = visits(lattice, classifier)
    return [state for state in lattice.branching if reach[state]]


def separators(rng: Generator) -> Cases:
    """A lattice and a separator."""
    for lattice in lattices(rng, each=5):
        yield lattice, Separator(int(rng.integers(360)) + 0.5)


def bound(
    lattice: Lattice, policy: Table, future: Table | Policy = EXPERT, combine: Function = max
) -> float:
    """The survey's bound [6]. The options are for the mistakes."""
    losses = [potential_loss(lattice, s, policy[s], future) for s in lattice.branching]
    return expected_loss(lattice, EXPERT) + lattice.horizon() * combine(losses)


def missing_state() -> State:
    """Of the states met after training on the expert's path, the most useful one to add."""
    lattice = survey_lattice()
    situations, path = every_situation([lattice], RANDOM, EXPERT), visits(lattice, EXPERT)

    def trained(extra: State = None) -> Separator:
        return ExactLearner().fit([s for s in situations if path[s.state] or s.state == extra])

    return min(states_met(lattice, trained()), key=lambda s: expected_loss(lattice, trained(s)))


# fmt: off
EXERCISES = {
    "4.1": Exercise(
        states_met,
        separators,
        {
            "Those are the expert's states. Follow the classifier's own actions.":
                lambda solve: solve(classifier=EXPERT),
            "Leave out the states that offer no choice.":
                lambda lattice, classifier: (
                    lattice.path(follow(lattice, lattice.start(), classifier))[:-1]
                ),
        },
        agree=any_order,
    ),
    "4.2": Question(
        missing_state,
        {
            "The separator is already right in state 3. Where does it go wrong?": 3,
            "State 4 gives 0.63 by luck, but it is not on the separator's path.": 4,
        },
    ),
    "4.3": Exercise(
        bound,
        lambda rng: [(lattice, random_policy(lattice, rng)) for lattice in lattices(rng)],
        {
            "Take the largest potential loss, not the mean.":
                lambda solve: solve(combine=mean),
            "The potential losses of the bound are the expert's: it is the future policy.":
                lambda solve, policy: solve(future=policy),
            "Add the expert's own loss: here the reference is out of reach.":
                lambda solve, lattice: solve() - expected_loss(lattice, EXPERT),
        },
    ),
}

"""Exercises on training on the whole space."""

from collections.abc import Iterator

from numpy.random import Generator

from l2s_teach.exercises.checker import Case, Exercise, Question
from l2s_teach.exercises.lattices import lattices
from l2s_teach.search import (
    EXPERT,
    RANDOM,
    ExactLearner,
    Lattice,
    Separator,
    as_table,
    every_situation,
    expert_table,
    mean_loss,
    policy_loss,
    potential_loss,
    random_policy,
    survey_lattice,
    visits,
)
from l2s_teach.search.task import State
from l2s_teach.search.values import Table


def states_met(lattice: Lattice, classifier: Separator) -> list[State]:
    """The branching states on the classifier's own path."""
    reach = visits(lattice, as_table(lattice, classifier))
    return [state for state in lattice.branching if reach[state]]


def separators(rng: Generator) -> Iterator[Case]:
    """A lattice and a separator."""
    for lattice in lattices(rng):
        yield lattice, Separator(int(rng.integers(360)) + 0.5)


def local_losses(lattice: Lattice, policy: Table, future: Table | None = None) -> list[float]:
    """The potential loss of the policy's action in each branching state."""
    future = future or expert_table(lattice)
    return [potential_loss(lattice, state, policy[state], future) for state in lattice.branching]


def bound(lattice: Lattice, policy: Table, future: Table | None = None) -> float:
    """The survey's bound [6]."""
    floor = policy_loss(lattice, expert_table(lattice))
    return floor + lattice.horizon() * max(local_losses(lattice, policy, future))


def mean_bound(lattice: Lattice, policy: Table) -> float:
    """The same with the mean, which is no bound."""
    losses, floor = local_losses(lattice, policy), policy_loss(lattice, expert_table(lattice))
    return floor + lattice.horizon() * sum(losses) / len(losses)


def missing_state() -> State:
    """Of the states met after training on the expert's path, the most useful one to add."""
    lattice = survey_lattice()
    situations, path = (
        every_situation([lattice], RANDOM, EXPERT),
        visits(lattice, expert_table(lattice)),
    )

    def loss(extra: State) -> float:
        chosen = [s for s in situations if path[s.state] or s.state == extra]
        return mean_loss([lattice], ExactLearner().fit(chosen))

    imitator = ExactLearner().fit([s for s in situations if path[s.state]])
    return min(states_met(lattice, imitator), key=loss)


EXERCISES = {
    "4.1": Exercise(
        states_met,
        separators,
        {
            "Those are the expert's states. Follow the classifier's own actions.": (
                lambda lattice, classifier: [
                    s for s in lattice.branching if visits(lattice, expert_table(lattice))[s]
                ]
            ),
            "Leave out the states that offer no choice.": (
                lambda lattice, classifier: [0, *states_met(lattice, classifier)]
            ),
        },
        agree=lambda yours, expected, *case: sorted(yours) == sorted(expected),
    ),
    "4.2": Question(
        missing_state,
        {
            "The separator is already right in state 3. Where does it go wrong?": lambda: 3,
            "State 4 gives 0.63 by luck, but it is not on the separator's path.": lambda: 4,
        },
    ),
    "4.3": Exercise(
        bound,
        lambda rng: [(lattice, random_policy(lattice, rng)) for lattice in lattices(rng)],
        {
            "Take the largest potential loss, not the mean.": mean_bound,
            "The potential losses of the bound are the expert's: it is the future policy.": (
                lambda lattice, policy: bound(lattice, policy, future=policy)
            ),
            "Add the expert's own loss: here the reference is out of reach.": (
                lambda lattice, policy: lattice.horizon() * max(local_losses(lattice, policy))
            ),
        },
    ),
}

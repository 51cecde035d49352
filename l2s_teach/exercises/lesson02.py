"""Exercises on values, the tutor and potential loss."""

from collections.abc import Iterator
from functools import partial

from numpy.random import Generator

from l2s_teach.exercises.checker import Case, Exercise, Question
from l2s_teach.exercises.lattices import lattices
from l2s_teach.search import (
    Lattice,
    expert_table,
    follow,
    potential_loss,
    q_value,
    random_policy,
    survey_lattice,
    survey_policy,
    tutor,
    value,
)
from l2s_teach.search.task import Action, State
from l2s_teach.search.values import Table


def states(rng: Generator) -> Iterator[Case]:
    """Every branching state of each lattice, with a policy that lists the first step too."""
    for lattice in lattices(rng, each=5):
        policy = {0: 1} | random_policy(lattice, rng)
        for state in reversed(lattice.branching):
            yield lattice, state, policy


def actions(rng: Generator) -> Iterator[Case]:
    """The same, with one of the state's actions."""
    for lattice, state, policy in states(rng):
        yield lattice, state, int(rng.choice(lattice.actions(state))), policy


def as_good(yours: Action, expected: Action, lattice: Lattice, state: State, policy: Table) -> bool:
    """Any action with the same Q value is as good."""
    gap = q_value(lattice, state, yours, policy) - q_value(lattice, state, expected, policy)
    return abs(gap) < 1e-9


def loss_with_potential(potential: float) -> float:
    """ℓ(1, 1→3; π_exp) on the survey's lattice, with another Φ(3)."""
    lattice = Lattice(survey_lattice().edges, "I am in a queue", potentials={3: potential})
    return potential_loss(lattice, 1, 3, expert_table(lattice))


def coin_value(chance: float) -> float:
    """V(0; π), where π takes 1→20, then 20→21 with this chance, and is τ elsewhere."""
    return value(survey_lattice(), 0, survey_policy() | {1: 20, 20: {21: chance, 4: 1 - chance}})


EXERCISES = {
    "2.1": Exercise(
        value,
        states,
        {
            "That is the score of the whole translation. V counts only the rewards to come.": (
                lambda lattice, state, policy: lattice.scores[follow(lattice, state, policy)]
            ),
            "That is the next reward alone. Add the value of the state that it leads to.": (
                lambda lattice, state, policy: lattice.reward(state, policy[state])
            ),
            "You take the best action. V(s; τ) follows τ, even where τ is wrong.": (
                lambda lattice, state, policy: value(lattice, state, expert_table(lattice))
            ),
        },
    ),
    "2.2": Question(
        partial(coin_value, 0.25),
        {
            "It is 20→21 that has probability 1/4.": partial(coin_value, 0.75),
            "The two endings are not equally likely.": partial(coin_value, 0.5),
            "That is V in state 1. In state 0, the reward for “I am” is still to come.": (
                lambda: coin_value(0.25) - survey_lattice().reward(0, 1)
            ),
        },
        tolerance=0.008,
    ),
    "2.3": Exercise(
        tutor,
        states,
        {
            "That is the expert. The tutor assumes that `policy` takes all the later actions.": (
                lambda lattice, state, policy: lattice.expert(state)
            ),
            "You compare the values of the next states. Q also counts the reward on the way.": (
                lambda lattice, state, policy: max(
                    lattice.actions(state), key=lambda a: value(lattice, a, policy)
                )
            ),
            "That is the largest Q value. Return the action that has it.": (
                lambda lattice, state, policy: q_value(
                    lattice, state, tutor(lattice, state, policy), policy
                )
            ),
        },
        agree=as_good,
    ),
    "2.4": Exercise(
        potential_loss,
        actions,
        {
            "Compare with the best action, not with the one that the policy would take.": (
                lambda lattice, state, action, policy: (
                    value(lattice, state, policy) - q_value(lattice, state, action, policy)
                )
            ),
            "The sign is reversed: a potential loss is never negative.": (
                lambda lattice, state, action, policy: (
                    -potential_loss(lattice, state, action, policy)
                )
            ),
        },
    ),
    "2.5": Question(
        partial(loss_with_potential, 0.9),
        {
            "r(1, 1→3) does rise. What happens to the rewards that leave state 3?": lambda: 0.0,
        },
    ),
}

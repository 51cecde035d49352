"""Exercises on SEARN's composite policy and its costs."""

from collections.abc import Iterator

from numpy.random import Generator

from l2s_teach.exercises.checker import Case, Exercise, Question
from l2s_teach.search import (
    EXPERT,
    BetaMixture,
    ExactLearner,
    Policy,
    Separator,
    collect,
    exact_collect,
    one_step,
    survey_lattice,
    training_cost,
)
from l2s_teach.search.policies import share_steps


def draws(rng: Generator) -> Iterator[Case]:
    """The steps that up to six classifiers drew, and the horizon."""
    for count in range(1, 7):
        for horizon in (2, 3, 4, 6):
            yield rng.integers(horizon, size=count).tolist(), horizon
    yield [], 3


def first_wins(steps: list[int], horizon: int) -> list[int]:
    """The sharing in which an older classifier keeps its step."""
    return [steps.index(t) + 1 if t in steps else 0 for t in range(horizon)]


def chances(beta: float, iterations: int) -> list[float]:
    """The chance that the expert, τ_1, …, τ_N decides a step of the β mixture."""
    mixture = BetaMixture(beta)(EXPERT, Separator(0))
    for _ in range(iterations - 1):
        mixture = BetaMixture(beta)(mixture, Separator(0))
    return list(mixture.chances)


def cost_of_making(roll_out: Policy) -> float:
    """ℓ(1, 1→3; roll_out) on the survey's lattice."""
    situation = exact_collect([survey_lattice()], EXPERT, roll_out)[0]
    return situation.costs[situation.actions.index(3)]


def red() -> Separator:
    """The separator fitted on the expert's path."""
    return ExactLearner().fit(collect([survey_lattice()], EXPERT, EXPERT))


def cost_on_expert_path(angle: float) -> float:
    """A separator's training cost on states 1 and 20."""
    return training_cost(collect([survey_lattice()], EXPERT, EXPERT), Separator(angle))


EXERCISES = {
    "6.1": Exercise(
        share_steps,
        draws,
        {
            "When two classifiers draw the same step, the newer one takes it.": first_wins,
            "Classifiers count from 1, since 0 stands for the expert.": lambda steps, horizon: [
                max(n - 1, 0) for n in share_steps(steps, horizon)
            ],
        },
    ),
    "6.2": Question(
        lambda: cost_of_making(one_step(EXPERT, red())),
        {
            "That is the cost if the expert does all the rest.": lambda: cost_of_making(EXPERT),
            "That is the cost if τ₁ does all the rest. It decides only one step in six.": (
                lambda: cost_of_making(red())
            ),
            "τ₁ draws among all six steps, even the one at which we force the action.": (
                lambda: (4 * cost_of_making(EXPERT) + cost_of_making(red())) / 5
            ),
        },
    ),
    "6.3": Question(
        lambda: cost_on_expert_path(190),
        {
            "That is the cost of 10°. Turn it round.": lambda: cost_on_expert_path(10),
            "That would be 1→2. Which action of state 1 lies furthest to the left?": (
                lambda: survey_lattice().loss(2)
            ),
        },
    ),
    "6.4": Exercise(
        chances,
        lambda rng: [(beta, iterations) for iterations in range(1, 6) for beta in (0.1, 0.5, 0.8)],
        {
            "The list starts with the expert, and ends with the newest classifier.": (
                lambda beta, iterations: chances(beta, iterations)[::-1]
            ),
            "The newest classifier gets β, and all the older chances shrink by 1 − β.": (
                lambda beta, iterations: chances(1 - beta, iterations)
            ),
        },
    ),
}

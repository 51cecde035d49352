"""The online algorithms: the classifier changes after every episode, and nothing is stored."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator

from l2s_teach.compiling import COMPILABLE, compiled
from l2s_teach.linear import Weights
from l2s_teach.progress import progress_bar
from l2s_teach.search.episodes import as_situations, episode, first, mean_loss, planned
from l2s_teach.search.perceptron import StepRule, update
from l2s_teach.search.plans import Plan
from l2s_teach.search.policies import Classifier, Policy
from l2s_teach.search.runs import (
    Collector,
    Iteration,
    RollOutRule,
    Rule,
    Run,
    best_of,
    expert,
    learned,
    mixed,
    rounds,
)
from l2s_teach.search.task import Seed, Situation, Task


class Pupil(Protocol):
    """A learner in the middle of online learning."""

    policy: Policy

    def learn(self, situations: Sequence[Situation]) -> None:
        """Take in one episode, and update `policy`."""

    def result(self) -> Classifier:
        """The classifier to keep, if learning stopped now."""


class OnlineLearner(Protocol):
    """A learner that can learn one episode at a time."""

    def start(self) -> Pupil:
        """Begin, knowing nothing."""


def online_aggrevate(
    tasks: Sequence[Task],
    learner: OnlineLearner,
    passes: int = 5,
    *,
    validation: Sequence[Task] | None = None,
    roll_in: Rule = learned,
    roll_out: RollOutRule = expert,
    collect: Collector | None = None,
    seed: Seed = 0,
    progress: bool = False,
) -> Run:
    """AggreVaTe with an update after each episode. The rules give any other pairing.

    It returns the last pass's classifier, or the best one on `validation`. The history holds
    situations only if `collect` is given; otherwise each episode is learned and then forgotten.
    """
    rng, pupil = np.random.default_rng(seed), learner.start()
    history: list[Iteration] = []
    seen: list[Situation] = []
    practise = practice(first(tasks), pupil, roll_in, roll_out, collect)
    for n in rounds(passes):
        walker, situations = roll_in(history[-1].classifier if history else pupil.policy), []
        for i in progress_bar(rng.permutation(len(tasks)), f"Pass {n} of {passes}", progress):
            situations += practise(tasks[i], rng)
        classifier, seen = pupil.result(), seen + situations
        loss = mean_loss(validation, classifier) if validation else None
        history.append(Iteration(walker, situations, seen, classifier, loss, classifier))
    return best_of(history)


def lols(tasks: Sequence[Task], learner: OnlineLearner, passes: int = 5, **options: Any) -> Run:
    """LOLS (Chang et al., 2015): online, with the learned roll-in and a mixed roll-out."""
    return online_aggrevate(tasks, learner, passes, roll_in=learned, roll_out=mixed, **options)


def practice(
    like: Task, pupil: Any, roll_in: Rule, roll_out: RollOutRule, collect: Collector | None
) -> Callable[[Task, Generator], list[Situation]]:
    """A function that runs one episode, has the pupil learn it, and returns what is to be kept."""
    policy, episodes = None, None

    def practise(task: Task, rng: Generator) -> list[Situation]:
        nonlocal policy, episodes
        if collect:
            situations = collect([task], roll_in(pupil.policy), roll_out(pupil.policy), rng)
            pupil.learn(situations)
            return situations
        if policy is not pupil.policy or episodes is None:  # a perceptron's changes in place
            policy = pupil.policy
            episodes = planned(like, roll_in(policy), roll_out(policy))
        for plan_in, plan_out, imitate, weight in episodes(task, rng):
            plans = plan_in, plan_out, imitate
            if type(task) in COMPILABLE:
                compiled(learn_episode)(task, *plans, pupil.weights, pupil.rule)
            else:
                pupil.learn(as_situations(episode(task, *plans), weight))
        return []

    return practise


def learn_episode(
    task: Task, roll_in: Plan, roll_out: Plan, imitate: bool, weights: Weights, rule: StepRule
) -> None:
    """An episode and its updates in one compiled call, so that no situation returns to Python."""
    for _, actions, features, costs in episode(task, roll_in, roll_out, imitate):
        update(weights, rule, features, actions, costs, 1.0)

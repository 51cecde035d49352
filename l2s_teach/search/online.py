"""The online algorithms: the classifier changes after every episode, and nothing is stored."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator

from l2s_teach.progress import shuffled_passes
from l2s_teach.search.algorithms import RollOutRule, Rule, expert, learned
from l2s_teach.search.collecting import plan_episode
from l2s_teach.search.episodes import episode
from l2s_teach.search.fast import fastest
from l2s_teach.search.inputs import (
    as_policy,
    as_roll_out,
    check_learner,
    checked_tasks,
    explains_options,
    passes_for,
)
from l2s_teach.search.mixtures import mixed
from l2s_teach.search.outcomes import mean_loss
from l2s_teach.search.policies import Classifier, Draw, Policy
from l2s_teach.search.pricing import Pricing
from l2s_teach.search.runs import Iteration, Run, best_of, copy_for_history
from l2s_teach.search.task import Seed, Situation, Task
from l2s_teach.search.training_data import Collector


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


@explains_options
def online_aggrevate(
    tasks: Sequence[Task],
    learner: OnlineLearner,
    passes: int | None = None,
    *,
    validation: Sequence[Task] | None = None,
    roll_in: Rule = learned,
    roll_out: RollOutRule = expert,
    collect: Collector | None = None,
    seed: Seed = 0,
    progress: bool = True,
) -> Run:
    """AggreVaTe with an update after each episode. The rules give any other pairing.

    By default it makes as many passes as the learner's batch fit, so that the two compare fairly.
    It returns the last pass's classifier, or the best one on `validation`. The history holds
    situations only if `collect` is given; otherwise each episode is learned and then forgotten.
    """
    check_learner(learner, "start")
    rng, pupil = np.random.default_rng(seed), learner.start()
    if not all(hasattr(pupil, name) for name in ("policy", "learn", "result")):
        raise TypeError("`start` must return an object with `policy`, `learn` and `result`.")
    history: list[Iteration] = []
    seen: list[Situation] = []
    checked_tasks(tasks, roll_in(pupil.policy), roll_out(pupil.policy))
    for shuffled in shuffled_passes(tasks, passes_for(learner, passes), rng, progress):
        # The pupil's policy changes as it learns, so the history needs one that does not.
        walker = roll_in(history[-1].classifier if history else deepcopy(pupil.policy))
        situations: list[Situation] = []
        with fastest(learn_from_episode, tasks) as run:
            for task in shuffled:
                policies = as_policy(roll_in(pupil.policy)), as_roll_out(roll_out(pupil.policy))
                if collect:
                    pupil.learn(found := collect([task], *policies, rng))
                    situations += found
                else:
                    run(task, *plan_episode(task, *policies, rng), pupil, rng)
        classifier, seen = copy_for_history(pupil.result(), tasks), seen + situations
        loss = mean_loss(validation, classifier) if validation else None
        history.append(Iteration(walker, situations, seen, classifier, loss, classifier))
    return best_of(history)


def lols(
    tasks: Sequence[Task], learner: OnlineLearner, passes: int | None = None, **options: Any
) -> Run:
    """LOLS (Chang et al., 2015): online, with the learned roll-in and a mixed roll-out."""
    return online_aggrevate(tasks, learner, passes, roll_in=learned, roll_out=mixed, **options)


def learn_from_episode(
    task: Task, roll_in: Draw, pricing: Pricing, pupil: Pupil, rng: Generator
) -> None:
    """Run an episode and learn from it. As one compiled call, it passes no situation to Python."""
    pupil.learn(episode(task, roll_in, pricing, rng))

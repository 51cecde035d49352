"""The batch algorithms: collect situations, fit a classifier, and perhaps start again.

You need not open the other files that this one imports. Here is what they give:

    data.collect(π_in, π_out)   Clf_Prob(π_in, π_out): the situations of an episode on each task
    data.fit(situations)        the learner's classifier
    data.loss(classifier)       its mean loss on the validation tasks
    one_step(π, τ)              equation 8: τ decides at one random step, and π at the others
    Iteration, Run, best_of     a record of each round, and the choice of the best classifier

A classifier that has memorised a task makes no mistake on it, and so meets no new state there.
Given ten tasks or more, `data` therefore splits them in two, and rolls in on each half with a
classifier that was fitted on the other. `held_out=False` runs the algorithms just as printed.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from l2s_teach.progress import progress_bar
from l2s_teach.search.collecting import collect
from l2s_teach.search.inputs import explains_options, rounds
from l2s_teach.search.mixtures import Composite, one_step
from l2s_teach.search.policies import EXPERT, RANDOM, Classifier, Learner, Policy
from l2s_teach.search.pricing import Imitation, Pricing
from l2s_teach.search.runs import Iteration, Run, best_of
from l2s_teach.search.task import Seed, Situation, Task
from l2s_teach.search.training_data import Collector, training_data

# A rule says which policy rolls in or out, given the policy learned so far.
Rule = Callable[[Policy], Policy]
RollOutRule = Callable[[Policy], Policy | Pricing]


def expert(policy: Policy) -> Policy:
    """The expert, whatever has been learned."""
    return EXPERT


def learned(policy: Policy) -> Policy:
    """The policy learned so far."""
    return policy


def no_roll_out(policy: Policy) -> Pricing:
    """No roll-out: the expert's action costs 0, and any other costs 1."""
    return Imitation()


@explains_options
def aggrevate(
    tasks: Sequence[Task],
    learner: Learner,
    iterations: int = 5,
    *,
    validation: Sequence[Task] | None = None,
    roll_in: Rule = learned,
    roll_out: RollOutRule = expert,
    initial: Policy = EXPERT,
    held_out: bool = True,
    collect: Collector = collect,
    seed: Seed = 0,
    progress: bool = True,
) -> Run:
    """AggreVaTe (the survey's Algorithm 1): π_n is fitted on ⋃_{k<n} Clf_Prob(π_k, π_exp)."""
    rng, policy, history = np.random.default_rng(seed), initial, []
    data = training_data(tasks, validation, learner, collect, rng, held_out and iterations != 1)
    aggregate: list[Situation] = []
    for _ in progress_bar(rounds(iterations), "AggreVaTe", progress):
        walker = roll_in(policy)
        situations = data.collect(walker, roll_out(policy))
        aggregate = aggregate + situations
        policy = classifier = data.fit(aggregate)
        loss = data.loss(classifier)
        history.append(Iteration(walker, situations, aggregate, classifier, loss, policy))
    return best_of(history)


@explains_options
def searn(
    tasks: Sequence[Task],
    learner: Learner,
    iterations: int = 5,
    *,
    interpolate: Callable[[Policy, Classifier], Composite] = one_step,
    validation: Sequence[Task] | None = None,
    held_out: bool = True,
    collect: Collector = collect,
    seed: Seed = 0,
    progress: bool = True,
) -> Run:
    """SEARN (Algorithm 2): τ_n is fitted on Clf_Prob(π_{n−1}, π_{n−1}), then blended into π_n.

    At test time there is no expert, so the best classifier takes the steps that are still the
    expert's. Theorem 3.2 gives them to chance: that is `run.history[-1].policy.without_expert()`.
    """
    rng, history = np.random.default_rng(seed), []
    data = training_data(tasks, validation, learner, collect, rng, held_out and iterations != 1)
    policy: Policy = EXPERT
    for _ in progress_bar(rounds(iterations), "SEARN", progress):
        situations = data.collect(policy, policy)
        classifier = data.fit(situations)
        blend = interpolate(policy, classifier)
        loss = data.loss(classifier)
        history.append(Iteration(policy, situations, situations, classifier, loss, blend))
        policy = blend
    return Run(blend.replace_expert(best_of(history).policy), history)


def dagger(tasks: Sequence[Task], learner: Learner, iterations: int = 5, **options: Any) -> Run:
    """DAgger: AggreVaTe in which every action but the expert's costs 1."""
    return aggrevate(tasks, learner, iterations, roll_out=no_roll_out, **options)


def train_on_expert_path(tasks: Sequence[Task], learner: Learner, **options: Any) -> Run:
    """Fit once, on Clf_Prob(π_exp, π_exp): the survey's objective [3]."""
    return aggrevate(tasks, learner, 1, initial=EXPERT, **options)


def train_on_whole_space(tasks: Sequence[Task], learner: Learner, **options: Any) -> Run:
    """Fit once, on the states of random walks: objective [5], sampled.

    For lattices, `collect=every_situation` enumerates the states instead.
    """
    return aggrevate(tasks, learner, 1, initial=RANDOM, **options)

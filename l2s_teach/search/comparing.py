"""The comparison to make on any new task."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from inspect import signature
from typing import Any

from numpy.random import Generator

from l2s_teach.search.algorithms import aggrevate, no_roll_out, searn, train_on_expert_path
from l2s_teach.search.collecting import collect
from l2s_teach.search.inputs import check_learner, checked_tasks, passes_for
from l2s_teach.search.learners.training import LinearLearner
from l2s_teach.search.mixtures import BetaMixture
from l2s_teach.search.online import lols, online_aggrevate
from l2s_teach.search.outcomes import mean_loss, predict
from l2s_teach.search.policies import EXPERT, RANDOM, Policy
from l2s_teach.search.pricing import IllegalAction
from l2s_teach.search.runs import Run
from l2s_teach.search.task import Action, Situation, State, Task
from l2s_teach.stats import Scores, over_seeds

Method = Callable[..., Run]  # train(tasks, learner, seed=…)
AGGREVATE_ROUNDS = 3
CHANCE_ROW, EXPERT_ROW = "Random", "The expert, which sees the answer"


@dataclass(frozen=True, repr=False)
class Result(Scores):
    """A method's score under each seed, and the policy that earned it. It prints as Scores do."""

    policies: tuple[Policy, ...]


def compare_methods(
    train: Sequence[Task],
    held_out: Sequence[Task],
    learner: Any,
    metric: Callable[[Sequence[Any], Policy, int], float] = mean_loss,
    seeds: int = 3,
    *,
    methods: Mapping[str, Method] | None = None,
    leave_out: Collection[str] = (),
) -> dict[str, Result]:
    """metric(held_out, policy, seed) for each algorithm and its fair baselines, over seeds.

    Every row learns from the same tasks, and its classifier gets the same number of updates.
    `methods` adds rows of your own: each is a function train(tasks, learner, seed=) that returns a
    Run. `leave_out=["SEARN", "LOLS"]` saves the time of the two rows that roll out a classifier.
    Nothing needs training again: found["DAgger, online"].policies[0] is the policy of seed 0.
    """
    rows = rows_for(learner, methods or {}, leave_out)
    check_data(train, held_out)
    policies: dict[str, list[Policy]] = {CHANCE_ROW: [], EXPERT_ROW: []}
    policies |= {name: [] for name in rows}
    untrained = {CHANCE_ROW: RANDOM, EXPERT_ROW: expert_for(held_out)}

    def score(name: str, seed: int) -> float:
        policy = untrained.get(name) or policy_of(name, rows[name](train, learner, seed=seed))
        policies[name].append(policy)
        return metric(held_out, policy, seed)

    # The rows that need no training come first, so a faulty metric is found at once.
    found = over_seeds(score, {name: name for name in policies}, seeds)
    order = [CHANCE_ROW, *rows, EXPERT_ROW]
    return {name: Result(found[name].values, tuple(policies[name])) for name in order}


def fair_methods(learner: Any) -> dict[str, tuple[str, Method]]:
    """Each standard row: the method that its learner must have, and how it trains.

    Batch AggreVaTe ends with three rounds' situations. So the library's learners make a third of
    their passes over them. We cannot shorten another learner's fit, so then the other rows get
    three times as much: each situation three times, or three times the passes.
    """
    ours = isinstance(learner, LinearLearner)
    copies = 1 if ours else AGGREVATE_ROUNDS

    def repeated(*arguments: Any) -> list[Situation]:
        return collect(*arguments) * copies

    def batch_aggrevate(tasks: Sequence[Task], learner: Any, seed: int) -> Run:
        shorter = replace(learner, passes=learner.passes / AGGREVATE_ROUNDS) if ours else learner
        history = aggrevate(tasks, shorter, AGGREVATE_ROUNDS, seed=seed).history
        return Run(history[-1].classifier, history)  # the other rows do not pick a best round

    on_path = partial(train_on_expert_path, collect=repeated)
    beta_searn = partial(searn, interpolate=BetaMixture(0.5))
    passes = copies * passes_for(learner, None)
    return {
        "Expert's path, its action only": ("fit", partial(on_path, roll_out=no_roll_out)),
        "Expert's path, with costs": ("fit", on_path),
        "DAgger, online": ("start", partial(online_aggrevate, passes=passes, roll_out=no_roll_out)),
        "AggreVaTe, online": ("start", partial(online_aggrevate, passes=passes)),
        "AggreVaTe, batch": ("fit", batch_aggrevate),
        "SEARN": ("fit", partial(beta_searn, collect=repeated)),
        "LOLS": ("start", partial(lols, passes=passes)),
    }


def rows_for(
    learner: Any, own: Mapping[str, Method], leave_out: Collection[str]
) -> dict[str, Method]:
    """The standard rows that suit the learner and are not left out, and then the student's own."""
    if not (hasattr(learner, "fit") or hasattr(learner, "start")):
        raise TypeError("The third argument must be a learner, such as Perceptron().")
    check_learner(learner, "fit" if hasattr(learner, "fit") else "start")
    standard = fair_methods(learner)
    unwanted = {leave_out} if isinstance(leave_out, str) else set(leave_out)
    if unknown := unwanted - standard.keys():
        raise ValueError(f"There is no row {min(unknown)!r} to leave out: only {[*standard]}.")
    if not isinstance(own, Mapping) or not all(map(callable, own.values())):
        raise TypeError("methods is a dictionary of functions, such as {'Mine': aggrevate}.")
    rows = {
        name: method
        for name, (needed, method) in standard.items()
        if hasattr(learner, needed) and name not in unwanted
    }
    for name, method in own.items():
        if name in (*rows, CHANCE_ROW, EXPERT_ROW):
            raise ValueError(f"There is a row {name!r} already. Give yours another name.")
        try:
            signature(method).bind([], learner, seed=0)
        except TypeError as error:
            raise TypeError(f"{name!r} must be a function train(tasks, learner, seed=).") from error
    return rows | dict(own)


def check_data(train: Sequence[Task], held_out: Sequence[Task]) -> None:
    """Refuse tasks that no comparison could use. In training, the expert must obey `actions`."""
    checked_tasks([*checked_tasks(train), *checked_tasks(held_out)])
    best = [outcome.loss for outcome in predict(train, EXPERT)]
    if all([outcome.loss for outcome in predict(train, RANDOM, k)] == best for k in range(20)):
        raise ValueError(
            "On every training task, random actions get the same loss as the expert's, so there is"
            " nothing to learn. The loss must compare the output in the state with the reference."
        )


def policy_of(name: str, run: Any) -> Policy:
    """The policy of what a method returned."""
    if not isinstance(run, Run):
        raise TypeError(f"{name!r} must return a Run, such as Run(policy, []), not {run!r:.60}.")
    return run.policy


class ExpertWhereAllowed(Policy):
    """The expert, except that it takes the first action where its own is not allowed."""

    def act(self, task: Task, state: State, rng: Generator) -> Action:
        action, actions = task.expert(state), task.actions(state)
        return action if action in actions else actions[0]


def expert_for(tasks: Sequence[Task]) -> Policy:
    """The expert for held-out tasks. There, an answer that no action reaches is just a mistake."""
    try:
        predict(tasks, EXPERT)
    except IllegalAction:
        return ExpertWhereAllowed()
    return EXPERT

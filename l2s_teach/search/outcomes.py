"""Use a policy: what it makes of each task, and at what loss."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from l2s_teach.progress import progress_bar
from l2s_teach.search.fast import fastest
from l2s_teach.search.inputs import PolicyLike, as_policy, checked_tasks, horizon_of
from l2s_teach.search.policies import Draw
from l2s_teach.search.pricing import finish
from l2s_teach.search.task import Action, Seed, State, Task


@dataclass(frozen=True, slots=True)
class Outcome:
    """A complete path: its actions, its final state, and the loss there."""

    actions: list[Action]
    state: State
    task: Task = field(repr=False, compare=False)

    @property
    def loss(self) -> float:
        """It is computed only if you ask, since a task may have no reference."""
        return self.task.loss(self.state)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.actions, self.state, self.loss))


def walk(task: Task, draw: Draw, rng: Generator) -> tuple[list[Action], State]:
    return finish(task, task.start(), 0, draw, rng)


def predict(tasks: Sequence[Task], policy: PolicyLike, seed: Seed = 0) -> list[Outcome]:
    """What a policy makes of each task, from its start to its end."""
    rng, walker, outcomes = np.random.default_rng(seed), as_policy(policy), []
    with fastest(walk, checked_tasks(tasks, walker, least=0)) as run:
        for task in progress_bar(tasks, "Predicting"):
            actions, final = run(task, walker.draw(horizon_of(task), rng), rng)
            outcomes.append(Outcome(actions, final, task))
    return outcomes


def mean_loss(tasks: Sequence[Task], policy: PolicyLike, seed: Seed = 0) -> float:
    """L(π), from one path through each task."""
    outcomes = predict(checked_tasks(tasks), policy, seed)
    return sum(outcome.loss for outcome in outcomes) / len(tasks)

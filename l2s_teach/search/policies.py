"""Policies (the expert, chance and classifiers), and the learner that makes a classifier.

`@savable` only lets an object be written to a file, and `@jitable` only makes a function fast.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan, prod
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator

from l2s_teach.compiling import jitable
from l2s_teach.saving import savable
from l2s_teach.search.task import Action, Seed, Situation, State, Task

Draw = list["Policy"]  # for one path, the policy that decides at each step
Decisions = Sequence[tuple[State, Action]]  # taken at different steps of one path


class Policy:
    """π: a way of choosing actions. To make your own, subclass this and write `act`."""

    def act(self, task: Task, state: State, rng: Generator) -> Action:
        """One of task.actions(state). Take any random numbers from `rng`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method act(task, state, rng).")

    def draw(self, horizon: int, rng: Generator) -> Draw:
        """Who decides at each step of one path: usually this policy, at every step."""
        return [self] * horizon

    def probability(self, task: Task, decisions: Decisions) -> float:
        """The chance that it takes all these actions. Only exact sums on a lattice need this."""
        rng: Any = NoRandomNumbers()
        return float(all(self.act(task, state, rng) == action for state, action in decisions))


@savable
@dataclass(frozen=True)
class Expert(Policy):
    """π_exp. It reads the reference, so it exists only in training."""

    def act(self, task: Task, state: State, rng: Generator) -> Action:
        return task.expert(state)

    def __repr__(self) -> str:
        return "EXPERT"


@savable
@dataclass(frozen=True)
class Chance(Policy):
    """The policy that picks any allowed action with the same probability."""

    def act(self, task: Task, state: State, rng: Generator) -> Action:
        return RandomNumber(rng.random()).act(task, state, rng)

    def draw(self, horizon: int, rng: Generator) -> Draw:
        """Each step gets its random number in advance, so that roll-outs can share them."""
        return list(map(RandomNumber, rng.random(horizon).tolist()))

    def probability(self, task: Task, decisions: Decisions) -> float:
        return prod(1 / len(task.actions(state)) for state, _ in decisions)

    def __repr__(self) -> str:
        return "RANDOM"


class RandomNumber(float, Policy):
    """A random choice made in advance: near 0 it takes the first action, near 1 the last."""

    def act(self, task: Task, state: State, rng: Generator) -> Action:
        return action_at(self, task.actions(state))


@jitable
def action_at(fraction: float, actions: Any) -> Action:
    """The action that lies this fraction of the way through the list."""
    return actions[int(fraction * len(actions))]


class Classifier(Policy):
    """τ: what a learner returns. To make your own, subclass this and write `scores`."""

    def scores(self, state: State, actions: Any, features: Any) -> Any:
        """One number for each action. The higher it is, the better the action seems."""
        raise NotImplementedError(f"{type(self).__name__} needs scores(state, actions, features).")

    def choose(self, state: State, actions: Any, features: Any) -> int:
        """The index of the action with the highest score. The first one wins a tie."""
        scores = np.asarray(self.scores(state, actions, features))
        numbers = scores.shape == (len(actions),) and scores.dtype.kind in "biuf"
        if not numbers or isnan(scores[best := scores.argmax()]):
            raise ValueError(f"scores must give {len(actions)} numbers here, but gave {scores}.")
        return int(best)

    def action(self, task: Task, state: State) -> Action:
        """τ(s)."""
        actions = task.actions(state)
        return actions[self.choose(state, actions, task.features(state))]

    def act(self, task: Task, state: State, rng: Generator) -> Action:
        return self.action(task, state)


class Learner(Protocol):
    """A cost-sensitive learner, such as the Perceptron."""

    def fit(self, situations: Sequence[Situation], seed: Seed = 0) -> Classifier:
        """The classifier that makes Σ weight × cost of its choice as small as it can."""


class NoRandomNumbers:
    """Stands in for `rng` where a policy is taken to be deterministic."""

    def __getattr__(self, name: str) -> Any:
        raise TypeError("Exact sums need the method `probability` of a policy that acts at random.")


EXPERT, RANDOM = Expert(), Chance()

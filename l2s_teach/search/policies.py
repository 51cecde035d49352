"""Policies for the engine: who decides at each step of a trajectory.

A simple policy (the expert, chance, a classifier) takes every decision itself. A composite one
shares the decisions out among its parts. Each can `draw` one such sharing, for sampling, and give
the `probability` of some decisions, for exact sums.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import Any

import numpy as np
from numpy.random import Generator

from l2s_teach.search.task import Action, State, Task

Decisions = Sequence[tuple[State, Action]]  # taken at different steps of one trajectory
MOST_EXACT_DECISIONS = 14


class Policy:
    """π. As it stands, this base class is a simple policy."""

    def deciders(self) -> list["Policy"]:
        """The simple policies that this one may call on."""
        return [self]

    def draw(self, horizon: int, rng: Generator) -> list["Policy"]:
        """The simple policy that decides at each step of one trajectory."""
        return [self] * horizon

    def probability(self, task: Task, decisions: Decisions) -> float:
        """The probability that the policy takes all these actions, if brought to these states."""
        raise NotImplementedError


class Expert(Policy):
    """π_exp. It reads the reference, so it exists only in training."""

    def probability(self, task: Task, decisions: Decisions) -> float:
        return float(all(task.expert(state) == action for state, action in decisions))

    def __repr__(self) -> str:
        return "EXPERT"


class Chance(Policy):
    """The policy that picks uniformly among the allowed actions."""

    def probability(self, task: Task, decisions: Decisions) -> float:
        return prod(1 / len(task.actions(state)) for state, _ in decisions)

    def __repr__(self) -> str:
        return "RANDOM"


EXPERT, RANDOM = Expert(), Chance()


class Classifier(Policy):
    """τ: a deterministic policy that a learner returns."""

    def choose(self, state: State, actions: Any, features: Any) -> int:
        """The index of the action to take."""
        raise NotImplementedError

    def action(self, task: Task, state: State) -> Action:
        """τ(s)."""
        actions = task.actions(state)
        return actions[self.choose(state, actions, task.features(state))]

    def probability(self, task: Task, decisions: Decisions) -> float:
        return float(all(self.action(task, state) == action for state, action in decisions))


@dataclass(eq=False)
class Lookup(Classifier):
    """A policy written out as a dictionary from states to actions."""

    table: Mapping[State, Action]

    def choose(self, state: State, actions: Any, features: Any) -> int:
        if len(actions) > 1 and self.table.get(state) not in actions:
            raise ValueError(f"The table gives no legal action for state {state!r}.")
        return list(actions).index(self.table[state]) if len(actions) > 1 else 0


@dataclass(frozen=True)
class Composite(Policy):
    """A policy whose parts take turns."""

    parts: tuple[Policy, ...]

    def turns(self, horizon: int, rng: Generator) -> list[int]:
        """The index of the part that decides at each step."""
        raise NotImplementedError

    def without_expert(self) -> "Composite":
        """π̄: the policy to use at test time."""
        raise NotImplementedError

    def deciders(self) -> list[Policy]:
        return [decider for part in self.parts for decider in part.deciders()]

    def draw(self, horizon: int, rng: Generator) -> list[Policy]:
        turns = self.turns(horizon, rng)
        drawn = {k: self.parts[k].draw(horizon, rng) for k in sorted(set(turns))}
        return [drawn[k][t] for t, k in enumerate(turns)]


@dataclass(frozen=True)
class Mixture(Composite):
    """Part k decides with probability chances[k], drawn at each step or once per trajectory."""

    chances: tuple[float, ...]
    each_step: bool = True

    def __post_init__(self) -> None:
        if min(self.chances) < 0 or not np.isclose(sum(self.chances), 1):
            raise ValueError(f"The chances {self.chances} are not probabilities that sum to 1.")

    def turns(self, horizon: int, rng: Generator) -> list[int]:
        dice = rng.random(horizon) if self.each_step else np.full(horizon, rng.random())
        return np.searchsorted(np.cumsum(self.chances[:-1]), dice, side="right").tolist()

    def probability(self, task: Task, decisions: Decisions) -> float:
        """Exact as long as the parts of a step-by-step mixture draw each step independently."""
        groups = [[decision] for decision in decisions] if self.each_step else [decisions]
        options = list(zip(self.chances, self.parts))
        return prod(sum(p * part.probability(task, g) for p, part in options) for g in groups)

    def without_expert(self) -> "Mixture":
        """The classifiers share the expert's chance, as in the original SEARN."""
        kept = [k for k, part in enumerate(self.parts) if EXPERT not in part.deciders()]
        total = sum(self.chances[k] for k in kept)
        parts = tuple(self.parts[k] for k in kept)
        return Mixture(parts, tuple(self.chances[k] / total for k in kept), self.each_step)


@dataclass(frozen=True)
class Interpolation(Composite):
    """Equation 8 of the survey, unrolled: parts = (π_0, τ_1, …, τ_n).

    Each τ draws one step of the trajectory. Where several draw the same step, the latest decides.
    π_0 decides at the steps that none drew.
    """

    def turns(self, horizon: int, rng: Generator) -> list[int]:
        steps = rng.integers(max(horizon, 1), size=len(self.parts) - 1).tolist()
        return share_steps(steps, horizon)

    def probability(self, task: Task, decisions: Decisions) -> float:
        """From τ_n back to τ_1, follow the set of decisions that no classifier has drawn yet."""
        if len(decisions) > MOST_EXACT_DECISIONS:
            raise ValueError(f"Exact sums allow {MOST_EXACT_DECISIONS} choices on a path at most.")
        agrees = cache(lambda part, k: part.probability(task, [decisions[k]]))
        horizon, pending = task.horizon(), {frozenset(range(len(decisions))): 1.0}
        for classifier in reversed(self.parts[1:]):
            before, pending = pending, defaultdict(float)
            for undrawn, chance in before.items():
                pending[undrawn] += chance * (1 - len(undrawn) / horizon)
                for k in undrawn:
                    if agrees(classifier, k):
                        pending[undrawn - {k}] += chance * agrees(classifier, k) / horizon
        return sum(
            chance * self.parts[0].probability(task, [decisions[k] for k in undrawn])
            for undrawn, chance in pending.items()
        )

    def without_expert(self) -> "Interpolation":
        """Chance decides in place of the expert, as in Theorem 3.2."""
        return Interpolation((RANDOM, *self.parts[1:]))


def share_one_draw(roll_in: Policy, roll_out: Policy | None) -> bool:
    """Whether roll-in and roll-out are one trajectory of equation 8, which draws once for both."""
    return roll_out is roll_in and isinstance(roll_in, Interpolation)


def share_steps(steps: list[int], horizon: int) -> list[int]:
    """For each step t, the last n such that τ_n drew t, or 0 if none did."""
    latest = {step: n for n, step in enumerate(steps, start=1)}
    return [latest.get(t, 0) for t in range(horizon)]


def one_step(policy: Policy, classifier: Classifier) -> Composite:
    """Interpol(π, τ): τ decides at one random step, and π at all the others."""
    earlier = policy.parts if isinstance(policy, Interpolation) else (policy,)
    return Interpolation((*earlier, classifier))


@dataclass(frozen=True)
class BetaMixture:
    """The original SEARN's interpolation: at each step, τ decides with probability β."""

    beta: float

    def __post_init__(self) -> None:
        if not 0 < self.beta <= 1:
            raise ValueError(f"β must be above 0 and at most 1, not {self.beta}.")

    def __call__(self, policy: Policy, classifier: Classifier) -> Mixture:
        old = policy if isinstance(policy, Mixture) and policy.each_step else None
        parts, chances = (old.parts, old.chances) if old else ((policy,), (1.0,))
        return Mixture((*parts, classifier), (*(p * (1 - self.beta) for p in chances), self.beta))


def noisy_expert(rate: float) -> Policy:
    """A worse expert: at each step, it acts at random with this probability."""
    return Mixture((EXPERT, RANDOM), (1 - rate, rate)) if rate else EXPERT

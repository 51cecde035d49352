"""Composite policies, whose parts take turns: SEARN's, LOLS's, and a noisy expert."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from math import isclose, prod
from typing import Self

from numpy.random import Generator

from l2s_teach.saving import savable
from l2s_teach.search.inputs import as_policy
from l2s_teach.search.policies import EXPERT, RANDOM, Classifier, Decisions, Draw, Policy
from l2s_teach.search.schema import Schema, schema_of
from l2s_teach.search.task import Action, State, Task

MOST_EXACT_DECISIONS = 14


@dataclass(frozen=True)
class Composite(Policy):
    """A policy made of several. Before a path is walked, `draw` gives each step to one of them."""

    parts: tuple[Policy, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "parts", tuple(map(as_policy, self.parts)))

    def turns(self, horizon: int, rng: Generator) -> list[int]:
        """The index of the part that decides at each step."""
        raise NotImplementedError

    def draw(self, horizon: int, rng: Generator) -> Draw:
        turns = self.turns(horizon, rng)
        drawn = {k: self.parts[k].draw(horizon, rng) for k in sorted(set(turns))}
        return [drawn[k][t] for t, k in enumerate(turns)]

    def act(self, task: Task, state: State, rng: Generator) -> Action:
        """One decision on its own, with a new draw. The engine draws once for a whole path."""
        return self.draw(task.horizon(), rng)[0].act(task, state, rng)

    @property
    def schema(self) -> Schema | None:
        return schema_of(self.parts)

    def replace_expert(self, stand_in: Policy) -> Self:
        """The same policy for test time, with a stand-in at the steps that were the expert's."""
        parts = [p.replace_expert(stand_in) if isinstance(p, Composite) else p for p in self.parts]
        return replace(self, parts=tuple(stand_in if p == EXPERT else p for p in parts))


@savable
@dataclass(frozen=True)
class Mixture(Composite):
    """Part k decides with probability chances[k], drawn at each step or once for the whole path."""

    chances: tuple[float, ...]
    each_step: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "chances", chances := tuple(map(float, self.chances)))
        if len(chances) != len(self.parts) or min(chances) < 0 or not isclose(sum(chances), 1):
            raise ValueError(f"{chances} are not probabilities that sum to 1, one for each part.")

    def turns(self, horizon: int, rng: Generator) -> list[int]:
        edges = list(accumulate(self.chances[:-1]))
        numbers = rng.random(horizon).tolist() if self.each_step else [rng.random()] * horizon
        return [bisect(edges, number) for number in numbers]

    def probability(self, task: Task, decisions: Decisions) -> float:
        """Exact as long as the parts of a step-by-step mixture draw each step independently."""
        groups = [[decision] for decision in decisions] if self.each_step else [decisions]
        options = list(zip(self.chances, self.parts))
        return prod(sum(p * part.probability(task, g) for p, part in options) for g in groups)

    def without_expert(self) -> "Mixture":
        """The other parts share the expert's chance, as in the original SEARN."""
        others = [(part, p) for part, p in zip(self.parts, self.chances) if part != EXPERT]
        total = sum(p for _, p in others)
        parts, chances = zip(*((part, p / total) for part, p in others))
        return Mixture(parts, chances, self.each_step)


@savable
@dataclass(frozen=True)
class Interpolation(Composite):
    """Equation 8 of the survey, applied n times: parts = (π_0, τ_1, …, τ_n).

    Each τ draws one step of the path. Where several draw the same step, the latest decides.
    π_0 decides at the steps that none drew.
    """

    def turns(self, horizon: int, rng: Generator) -> list[int]:
        steps = rng.integers(max(horizon, 1), size=len(self.parts) - 1).tolist()
        latest = {step: n for n, step in enumerate(steps, start=1)}
        return [latest.get(t, 0) for t in range(horizon)]

    def probability(self, task: Task, decisions: Decisions) -> float:
        """Go from τ_n back to τ_1. Each takes one decision that no later τ has taken, or none.

        `pending` gives, for each set of decisions that are still free, the chance that exactly
        these are free and that all the others were taken as required. π_0 takes what is left.
        """
        if len(decisions) > MOST_EXACT_DECISIONS:
            raise ValueError(f"Exact sums allow {MOST_EXACT_DECISIONS} choices on a path at most.")
        agrees = cache(lambda n, k: self.parts[n].probability(task, [decisions[k]]))
        horizon, pending = task.horizon(), {frozenset(range(len(decisions))): 1.0}
        for n in range(len(self.parts) - 1, 0, -1):
            before, pending = pending, defaultdict(float)
            for free, chance in before.items():
                pending[free] += chance * (1 - len(free) / horizon)
                for k in free:
                    if agrees(n, k):
                        pending[free - {k}] += chance * agrees(n, k) / horizon
        return sum(
            chance * self.parts[0].probability(task, [decisions[k] for k in free])
            for free, chance in pending.items()
        )

    def without_expert(self) -> "Interpolation":
        """π̄_N, the policy of the survey's Theorem 3.2: chance decides in place of the expert."""
        return self.replace_expert(RANDOM)


def share_one_draw(roll_in: Policy, roll_out: object) -> bool:
    """Whether the roll-outs go on with the roll-in's Draw, as they do under equation 8.

    A τ that has used its one step during the roll-in does not get another in a roll-out.
    """
    return isinstance(roll_out, Interpolation) and roll_out == roll_in


def one_step(policy: Policy, classifier: Classifier) -> Interpolation:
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


def mixed(policy: Policy, reference: Policy = EXPERT) -> Policy:
    """LOLS's rule for roll-outs: the expert or the learned policy, by a coin for each episode."""
    return Mixture((reference, policy), (0.5, 0.5), each_step=False)


def noisy_expert(rate: float) -> Policy:
    """A worse expert: at each step, it acts at random with this probability."""
    return Mixture((EXPERT, RANDOM), (1 - rate, rate)) if rate else EXPERT

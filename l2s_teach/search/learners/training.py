"""What the linear learners share: they take one step on each situation, in a batch or online.

Each has a *trainer*: a @compilable tuple with the `weights`, and a method `update` for that step.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from l2s_teach.compiling import compiled, jitable
from l2s_teach.linear import Floats, Ints, action_codes, check_hashed, with_values
from l2s_teach.progress import progress_bar
from l2s_teach.search.learners.packing import Packed, pack, rows_at
from l2s_teach.search.learners.scoring import Linear
from l2s_teach.search.policies import Policy
from l2s_teach.search.task import Seed, Situation

BATCH = 20_000  # situations in one compiled call. Stop takes effect between calls.


@dataclass(frozen=True)
class LinearLearner:
    """The settings that all share: the passes over the data, and 2^bits weights.

    In a batch fit, `passes` can be a fraction. The last pass then stops early.
    """

    passes: float = 10
    bits: int = 20

    def new_trainer(self) -> Any:
        """A trainer whose weights are all zero."""
        raise NotImplementedError

    def start(self) -> "OnlineLinear":
        """Begin online learning."""
        return OnlineLinear(self.new_trainer())

    def fit(self, situations: Sequence[Situation], seed: Seed = 0) -> Linear:
        """Learn from scratch, shuffling the situations before each pass."""
        rng, pupil = np.random.default_rng(seed), self.start()
        if count := len(situations):
            (packed, places), updates = pack(situations), round(self.passes * count)
            for done in progress_bar(range(0, updates, count), "Fitting"):
                order = rng.permutation(count)[: updates - done]
                for start in range(0, len(order), BATCH):
                    update_each(pupil.trainer, packed, places.take(order[start : start + BATCH]))
        return pupil.result()


class OnlineLinear:
    """A linear learner in the middle of online learning."""

    def __init__(self, trainer: Any) -> None:
        self.trainer = trainer
        self.policy: Policy = Linear(trainer.weights.current)  # it changes with each update

    def learn(self, situations: Sequence[Situation]) -> None:
        """Take in one episode."""
        update_in_turn(self.trainer, situations)

    def result(self) -> Linear:
        """The averaged classifier so far."""
        return Linear(self.trainer.weights.average())


@jitable
def update_in_turn(trainer: Any, situations: Sequence[Any]) -> None:
    """Update on each situation of an episode."""
    for _, actions, features, costs, importance in situations:  # importance: Situation.weight
        features, values = with_values(features)
        codes, costs = action_codes(actions), np.asarray(costs, np.float64)
        trainer.update(features, codes, values, costs, float(importance))
    if len(situations) > 0:
        check_hashed(features)


@compiled
def update_each(trainer: Any, packed: Packed, places: np.ndarray) -> None:
    """Update on the packed situations at these places, in turn."""
    for place in places:
        features, values = rows_at(packed.features, place), rows_at(packed.values, place)
        codes = packed.codes[place["first_code"] : place["first_code"] + place["actions"]]
        costs = packed.costs[place["first_cost"] : place["first_cost"] + place["actions"]]
        trainer.update(features, codes, values, costs, place["importance"])


@jitable
def least_cost(costs: Floats, codes: Ints) -> float:
    """The least of a situation's costs, which should be 0, once they have been checked."""
    if len(costs) != len(codes):
        raise ValueError("A situation needs exactly one cost for each action.")
    least = np.inf
    for cost in costs:
        if not np.isfinite(cost):
            raise ValueError("Every loss and every cost must be a finite number.")
        least = min(least, cost)
    return least

"""A cost-sensitive linear learner: the averaged perceptron, with a margin that grows with cost."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from l2s_teach.compiling import compilable, unchecked
from l2s_teach.linear import Floats, Ints, Weights, zero_weights
from l2s_teach.search.learners.scoring import action_scores, add_action
from l2s_teach.search.learners.training import LinearLearner, least_cost


@dataclass(frozen=True)
class Perceptron(LinearLearner):
    """The learner's settings: passes over the data, 2^bits weights, margin per unit of cost.

    A cost above `cap` counts as `cap`. That gives up some sensitivity to cost for steadier steps.
    """

    margin: float = 20.0
    cap: float = np.inf

    def __post_init__(self) -> None:
        if not (self.passes > 0 and self.margin >= 0 and self.cap > 0):
            raise ValueError(f"{self} needs passes > 0, margin ≥ 0 and cap > 0.")

    def new_trainer(self) -> "PerceptronTrainer":
        return PerceptronTrainer(zero_weights(self.bits), float(self.margin), float(self.cap))


@compilable
class PerceptronTrainer(NamedTuple):
    """Weights in training, and the settings of an update."""

    weights: Weights
    margin: float
    cap: float

    def update(
        self, features: Ints, codes: Ints, values: Any, costs: Floats, importance: float
    ) -> None:
        perceptron_step(self, features, codes, values, costs, importance)


@unchecked
def perceptron_step(
    trainer: PerceptronTrainer,
    features: Ints,
    codes: Ints,
    values: Any,
    costs: Floats,
    importance: float,
) -> None:
    """One subgradient step on max_a [w·φ(a) + margin × cost(a)] − max_{cost(a) = 0} w·φ(a).

    The step is in proportion to the rival's cost, so costly mistakes outweigh cheap ones.
    """
    (weights, margin, cap), least = trainer, least_cost(costs, codes)
    scores = action_scores(weights.current, features, codes, values)
    good, good_score, rival, rival_score = 0, -np.inf, 0, -np.inf
    for k in range(len(codes)):
        cost = min(costs[k] - least, cap)
        score = scores[k] + margin * cost
        if cost == 0:
            if score > good_score:
                good, good_score = k, score
        elif score > rival_score:
            rival, rival_score = k, score
    if rival_score >= good_score:
        step = importance * min(costs[rival] - least, cap)
        add_action(weights, features, codes, values, good, step)
        add_action(weights, features, codes, values, rival, -step)
    weights.tick()

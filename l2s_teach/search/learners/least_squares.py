"""A linear learner that predicts each action's cost, and takes the action that seems cheapest.

The perceptron always moves towards an action of cost 0. So it cannot learn an action that is never
the best, but is the best on average, such as asking for help. Regression learns the averages.
"""

from dataclasses import dataclass
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from l2s_teach.compiling import compilable, unchecked
from l2s_teach.linear import Floats, Ints, Weights, slot, value_of, zero_weights
from l2s_teach.search.learners.scoring import action_scores, row_and_code
from l2s_teach.search.learners.training import LinearLearner, least_cost


@dataclass(frozen=True)
class LeastSquares(LinearLearner):
    """It makes Σ weight × (w·φ(s, a) + cost(a))² small, so a score is minus the expected cost.

    The settings are the passes over the data, 2^bits weights, and the learning rate.
    """

    rate: float = 1.0

    def __post_init__(self) -> None:
        if not (self.passes > 0 and 0 < self.rate < np.inf):
            raise ValueError(f"{self} needs passes > 0 and a finite rate > 0.")

    def new_trainer(self) -> "LeastSquaresTrainer":
        weights = zero_weights(self.bits)
        return LeastSquaresTrainer(weights, np.zeros(len(weights.current)), float(self.rate))


@compilable
class LeastSquaresTrainer(NamedTuple):
    """Weights in training, and what sets the size of their steps."""

    weights: Weights
    squares: Floats  # for each weight, the sum of the squared values of its feature so far
    rate: float

    def update(
        self, features: Ints, codes: Ints, values: Any, costs: Floats, importance: float
    ) -> None:
        regression_step(self, features, codes, values, costs, importance)


@unchecked
def regression_step(
    trainer: LeastSquaresTrainer,
    features: Ints,
    codes: Ints,
    values: Any,
    costs: Floats,
    importance: float,
) -> None:
    """For each action, w_j ← w_j + η × error × φ_j / √squares_j, where error = −cost − w·φ.

    So a rare feature takes longer steps than a common one, as in AdaGrad. η is rate × importance,
    but no more than would bring the error to 0, so a step never overshoots.
    """
    (weights, squares, rate), rows = trainer, np.atleast_2d(features)
    targets = least_cost(costs, codes) - costs
    errors = targets - action_scores(weights.current, features, codes, values)
    direction = np.empty(rows.shape[1])
    for k in range(len(codes)):
        row, code = row_and_code(len(rows), k, codes[k])
        change = 0.0  # in the score, if η × error were 1
        for j in range(len(direction)):
            place, value = slot(rows[row, j], code, len(squares)), value_of(values, row, j)
            squares[place] += importance * value * value
            direction[j] = value / sqrt(squares[place]) if squares[place] > 0 else 0.0
            change += direction[j] * value
        if change > 0:
            weights.add(rows[row], code, min(rate * importance, 1 / change) * errors[k], direction)
    weights.tick()

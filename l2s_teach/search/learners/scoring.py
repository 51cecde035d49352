"""The linear classifier, which both the Perceptron and LeastSquares return."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from l2s_teach.compiling import jitable, unchecked
from l2s_teach.linear import Floats, Ints, Weights, action_codes, slot, value_of, with_values
from l2s_teach.saving import savable
from l2s_teach.search.policies import Classifier
from l2s_teach.search.schema import Schema
from l2s_teach.search.task import State


@jitable
def row_and_code(row_count: int, k: int, code: int) -> tuple[int, int]:
    """φ(s, a_k): which row of features it reads, and the code that it adds to each of them.

    If the state has one row, all actions share it, and their codes lead to different weights.
    If each action has its own row, the features already say which action they are about.
    """
    return (0, code) if row_count == 1 else (k, 0)


@unchecked
def action_scores(weights: Floats, features: Ints, codes: Ints, values: Any = None) -> Floats:
    """w · φ(s, a) for each action a: the sum, over a's features, of value × weight.

    If `values` is None, as it usually is, every value is 1.
    """
    rows, scores = np.atleast_2d(features), np.zeros(len(codes))
    if len(rows) != 1 and len(rows) != len(codes):
        raise ValueError("features must give one row for the state, or one for each action.")
    # The order does not matter. With the last action first, the weights load faster from memory.
    for k in range(-1, len(codes) - 1):
        (row, code), total = row_and_code(len(rows), k, codes[k]), 0.0
        for j in range(rows.shape[1]):
            weight = float(weights[slot(rows[row, j], code, len(weights))])
            total += value_of(values, row, j) * weight
        scores[k] = total
    return scores


@jitable
def add_action(
    weights: Weights, features: Ints, codes: Ints, values: Any, k: int, amount: float
) -> None:
    """w ← w + amount × φ(s, a_k)."""
    rows = np.atleast_2d(features)
    row, code = row_and_code(len(rows), k, codes[k])
    weights.add(rows[row], code, amount, None if values is None else values[row])


@savable
@dataclass(frozen=True, eq=False, repr=False)
class Linear(Classifier):
    """τ(s) = argmax_a w · φ(s, a), over hashed features."""

    weights: Floats
    schema: Schema | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", np.ascontiguousarray(self.weights, np.float32))
        if self.weights.ndim != 1 or len(self.weights).bit_count() != 1:
            raise ValueError(f"The weights must be one row of 2^bits, not {self.weights.shape}.")

    def scores(self, state: State, actions: Any, features: Any) -> Floats:
        features, values = with_values(features)
        return action_scores(self.weights, features, action_codes(actions), values)

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and np.array_equal(self.weights, other.weights)

    def __hash__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({np.count_nonzero(self.weights):,} non-zero weights)"

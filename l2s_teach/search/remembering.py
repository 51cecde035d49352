"""Quicker roll-outs for a task in plain Python. The results are the same without this file.

The roll-outs of one episode meet the same features again and again. The weights do not change
during an episode, so a Linear classifier needs to score each set of features only once.
"""

from typing import Any

import numpy as np

from l2s_teach.compiling.patches import dependencies
from l2s_teach.linear import action_codes
from l2s_teach.search.learners.scoring import Linear
from l2s_teach.search.policies import Classifier, Policy
from l2s_teach.search.pricing import RollOuts
from l2s_teach.search.task import State


class Remembering(Classifier):
    """A Linear classifier that remembers its choices."""

    def __init__(self, linear: Linear) -> None:
        self.linear = linear
        self.choices: dict[tuple, int] = {}

    def choose(self, state: State, actions: Any, features: Any) -> int:
        if type(features) is not np.ndarray:
            return self.linear.choose(state, actions, features)
        key = features.shape, features.tobytes(), action_codes(actions).tobytes()
        if (found := self.choices.get(key)) is None:
            found = self.choices[key] = self.linear.choose(state, actions, features)
        return found


def with_memory(pricing: RollOuts) -> RollOuts:
    """The same roll-outs, for one episode. If Linear has been patched, it is asked every time."""
    used: dict[int, Policy] = {id(policy): policy for draw in pricing.draws for policy in draw}
    quicker = {key: Remembering(own) for key, own in used.items() if type(own) is Linear}
    if not quicker or dependencies(Linear, frozenset()).first_change():
        return pricing
    return RollOuts(
        [[quicker.get(id(policy), policy) for policy in draw] for draw in pricing.draws]
    )

"""The tightrope: a task built so that one mistake can cause all the later ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from l2s_teach.linear import Ints, hashed
from l2s_teach.search.task import Seed


class Walker(NamedTuple):
    """A state of the tightrope task."""

    t: int
    on_rope: bool
    mistakes: int


@dataclass(frozen=True)
class Tightrope:
    """Lean the right way at each step, or fall. Once down, climb back. A wrong action costs 1."""

    needed: list[str]  # the way to lean at each step: "left" or "right"
    cues: list[str]  # what the walker feels: nearly always equal to `needed`

    def horizon(self) -> int:
        return len(self.needed)

    def start(self) -> Walker:
        return Walker(t=0, on_rope=True, mistakes=0)

    def actions(self, state: Walker) -> list[str]:
        return ["left", "right", "climb"] if state.t < len(self.needed) else []

    def expert(self, state: Walker) -> str:
        return self.needed[state.t] if state.on_rope else "climb"

    def step(self, state: Walker, action: str) -> Walker:
        correct = action == self.expert(state)
        return Walker(state.t + 1, on_rope=correct, mistakes=state.mistakes + (not correct))

    def features(self, state: Walker) -> Ints:
        return hashed([f"cue={self.cues[state.t]}" if state.on_rope else "on the ground"])

    def loss(self, state: Walker) -> float:
        return state.mistakes

    def costs(self, state: Walker) -> list[int]:
        best = self.expert(state)  # the expert repairs any fall at once, so a mistake costs just 1
        return [int(action != best) for action in self.actions(state)]


def tightropes(count: int, length: int, epsilon: float, seed: Seed = 0) -> list[Tightrope]:
    """Ropes of this length on which each cue is wrong with probability ε."""
    rng, sides = np.random.default_rng(seed), np.array(["left", "right"], dtype=object)
    needed = rng.integers(2, size=(count, length))
    cues = needed ^ (rng.random((count, length)) < epsilon)
    return list(map(Tightrope, sides[needed].tolist(), sides[cues].tolist()))

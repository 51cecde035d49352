"""What a task must provide, and what a learner receives from it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from numpy.random import Generator

from l2s_teach.linear import Floats

State = Any
Action = Any
Seed = int | Generator


class Task(Protocol):
    """The search space of one input: one sentence to tag, one sentence to translate.

    A task may also define `costs(state)`, the potential loss of each action under the expert, in
    closed form. It then replaces the expert's roll-outs. A `@compilable` task must define it, and
    must give its actions, features and costs as arrays (int64, int64, float64).
    """

    def horizon(self) -> int:
        """T: no path has more actions."""

    def start(self) -> State:
        """The initial state."""

    def actions(self, state: State) -> Any:
        """The sequence of actions allowed in a state. A state with none is final."""

    def step(self, state: State, action: Action) -> State:
        """The next state. It leaves `state` as it was, since roll-outs start from it again."""

    def features(self, state: State) -> Any:
        """All that a learned policy sees: one row for the state, or one row for each action."""

    def loss(self, state: State) -> float:
        """L, at a final state."""

    def expert(self, state: State) -> Action:
        """The action that starts the best path from this state."""


class Situation(NamedTuple):
    """One example for a cost-sensitive classifier: a choice, and what each option costs."""

    state: State
    actions: Sequence[Action]
    features: Any
    costs: Floats  # one for each action; the least is 0
    weight: float = 1.0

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

    Only `loss` and `expert` read the reference, so a task that is only predicted can omit them.
    A task may also define `costs(state)`: a formula for the cost of each action, in the order of
    `actions`, if the expert does the rest. The least is 0. It replaces the expert's roll-outs.
    And it may have an attribute `schema`, which names its features and actions (schema.py).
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
        """All that a classifier sees: one row for the state, or one row for each action."""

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
    weight: float = 1.0  # how much this example counts

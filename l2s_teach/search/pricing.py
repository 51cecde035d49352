"""Three ways to put a cost on each action of a state: roll out, ask the task, or imitate.

`@jitable` and `@compilable` do not change what the code means. They only make it fast.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.random import Generator

from l2s_teach.compiling import compilable, jitable
from l2s_teach.linear import Floats
from l2s_teach.search.policies import Classifier, Draw, Policy
from l2s_teach.search.task import Action, Situation, State, Task


class Pricing(Protocol):
    """A way of pricing actions."""

    def costs(self, task: Task, state: State, actions: Any, t: int, rng: Generator) -> Floats:
        """The cost of each of the actions of a state, which was reached after t steps."""


@compilable
class RollOuts(NamedTuple):
    """Take the action, let the roll-out policy finish the path, and look at the loss.

    ℓ(s, a; π_out) = mean L(s ∘ a ∘ π_out*) − the least such mean over the actions of s.
    """

    draws: Any  # several Draws of π_out. Every action meets the same ones, which lowers the noise.

    def costs(self, task: Task, state: State, actions: Any, t: int, rng: Generator) -> Floats:
        losses = np.zeros(len(actions))
        for k, action in enumerate(actions):
            after = task.step(state, action)
            for draw in self.draws:
                _, final = finish(task, after, t + 1, draw, rng)
                losses[k] += task.loss(final) / len(self.draws)
        return losses - losses.min()


@compilable
class ClosedForm(NamedTuple):
    """Ask the task, whose formula gives at once what the expert's roll-outs would find."""

    def costs(self, task: Any, state: State, actions: Any, t: int, rng: Generator) -> Floats:
        return np.asarray(task.costs(state), np.float64)


@compilable
class Imitation(NamedTuple):
    """No roll-out, as in DAgger: the expert's action costs 0, and any other costs 1."""

    def costs(self, task: Task, state: State, actions: Any, t: int, rng: Generator) -> Floats:
        best, costs = expert_choice(task, state, actions), np.empty(len(actions))
        for k, action in enumerate(actions):
            costs[k] = action != best
        return costs


@jitable
def finish(task: Task, state: State, t: int, draw: Draw, rng: Generator) -> tuple[list, State]:
    """Walk to the end from a state that was reached after t steps: the actions, the final state."""
    taken: list[Action] = []
    actions = task.actions(state)
    while len(actions) > 0:
        policy = policy_at(draw, t + len(taken), state)
        action = choice(policy, task, state, actions, rng) if len(actions) > 1 else actions[0]
        taken.append(action)
        state = task.step(state, action)
        actions = task.actions(state)
    return taken, state


# Only the functions below use a Draw or a policy. Compiled code has its own versions of them.


def policy_at(draw: Draw, t: int, state: State) -> Policy:
    """The policy that decides at step t."""
    if t >= len(draw):
        raise ValueError(
            f"After {t} steps, which is the task's horizon, state {state!r:.200} still has actions."
            " Make `horizon` larger, or see that each `step` comes nearer to the end."
        )
    return draw[t]


def choice(policy: Policy, task: Task, state: State, actions: Any, rng: Generator) -> Action:
    """The action that a policy takes in a state."""
    if (action := policy.act(task, state, rng)) not in actions:
        raise IllegalAction(type(policy).__name__, action, state, actions)
    return action


def choice_in(policy: Any, task: Task, situation: Situation, rng: Generator) -> Action:
    """The same in a situation. Its features are known, so a classifier need not ask for them."""
    state, actions, features, _, _ = situation
    if type(policy).act is Classifier.act:  # it is a classifier, and acts by its scores
        return actions[policy.choose(state, actions, features)]
    return choice(policy, task, state, actions, rng)


def expert_choice(task: Task, state: State, actions: Any) -> Action:
    """The action that the expert takes in a state."""
    if (action := task.expert(state)) not in actions:
        raise IllegalAction("Expert", action, state, actions)
    return action


class IllegalAction(ValueError):
    """Its arguments are who chose, the action, the state, and the actions that were allowed."""

    def __str__(self) -> str:
        who, action, state, actions = self.args
        return (
            f"{who} chose {action!r:.80} in state {state!r:.200}, but that is not in"
            f" actions(state): {actions!r:.200}. Add it to the actions, or else choose the best"
            " action that is allowed."
        )

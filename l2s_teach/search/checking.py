"""Try a task out before training on it, and name its first mistake."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from math import isfinite
from numbers import Integral, Real
from textwrap import fill, shorten
from typing import Any

import numpy as np
from numpy.random import Generator

from l2s_teach.linear import action_codes, check_hashed, with_values
from l2s_teach.search.task import Action, Seed, State, Task

METHODS = ("horizon", "start", "actions", "step", "features", "loss", "expert")
ROLL_OUT_STATES = 6  # on each walk


@dataclass(frozen=True, repr=False)
class Report:
    """What check_task found. It is true if there was no mistake, and it displays itself."""

    mistake: str | None
    details: str

    def __bool__(self) -> bool:
        return self.mistake is None

    def __repr__(self) -> str:
        verdict = "✓ No mistake found." if self else f"✗ {self.mistake}."
        return "\n".join([verdict, *(fill(line, 100) for line in self.details.splitlines())])


class Mistake(Exception):
    """The name of a mistake, and its details."""


def check_task(task: Task, walks: int = 12, seed: Seed = 0, any_features: bool = False) -> Report:
    """Walk through a task, along the expert's path and then further and further from it.

    It sees only the states that it visits, and cannot tell whether features read the reference.
    The features must suit a learner of the library. For your own learner, set `any_features`.
    """
    rng, states, remark = np.random.default_rng(seed), 0, ""
    ends: list[tuple[State, float]] = []  # of the walks; the first is the expert's
    uneven = False  # whether any choice has changed the loss
    try:
        if isinstance(task, type | list):
            raise Mistake("Not a task", "Pass one instance of your class, such as tasks[0].")
        if missing := [name for name in METHODS if not callable(getattr(task, name, None))]:
            raise Mistake("A method is missing", f"A task needs {', '.join(missing)}.")
        for chance in np.linspace(0, 1, max(walks, 2)):
            *choices, end = walk(task, call(task, "start"), 0, chance, rng)
            ends.append((end, task.loss(end)))
            for state in choices:
                check_features(task, state, any_features)
            for t in sorted(rng.permutation(len(choices))[:ROLL_OUT_STATES]):
                costs = check_costs(task, choices[t], t, rng)
                remark = remark or remark_on_expert(task, choices[t], costs)
                uneven = uneven or bool(costs.any())
            states += len(choices)
        check_losses(task, ends, states)
        remark += remark_on_even_losses(ends, uneven)
        remark += remark_on_delay(task, rng)
    except Mistake as mistake:
        return Report(*mistake.args)
    return Report(None, f"{len(ends)} walks went through {states} states.{remark}")


def check_losses(task: Task, ends: list[tuple[State, float]], states: int) -> None:
    """The faults that show only in the losses of whole walks."""
    expert, *others = (loss for _, loss in ends)
    if states == 0:
        raise Mistake("There is nothing to decide", "actions(start()) is empty.")
    if any(call(task, "loss", end) != loss for end, loss in ends):
        raise Mistake(
            "The loss of a state changes",
            "It seems to read an output that the task keeps. Keep the output in the state.",
        )
    if expert > np.mean(others) + 1e-9:
        raise Mistake(
            "The expert loses to chance",
            f"Its loss is {expert:.3g}, and with random actions the mean is {np.mean(others):.3g}."
            " A loss must count what is wrong, not what is right.",
        )


def walk(task: Task, state: State, t: int, chance: float, rng: Generator) -> list[State]:
    """The states from this one, at step t, to the end. Each action is random with this chance."""
    states, horizon = [state], call(task, "horizon")
    if not isinstance(horizon, Integral):
        raise Mistake("The horizon is not a whole number", f"It is {brief(horizon)}.")
    while len(actions := legal_actions(task, state)) > 0:
        if t >= horizon:
            raise Mistake(
                "An episode does not end",
                f"After {t} steps, the horizon, state {brief(state)} still has actions. Either"
                " step makes no progress, or actions is never empty, or the horizon is too short.",
            )
        action = call(task, "expert", state)
        if frozen(action) not in map(frozen, actions):
            raise Mistake(
                "The expert's action is illegal",
                f"In state {brief(state)} it chose {brief(action)}, not one of {brief(actions)}.",
            )
        if rng.random() < chance:
            action = actions[rng.integers(len(actions))]
        state, t = next_state(task, state, action), t + 1
        states.append(state)
    loss = call(task, "loss", state)
    if not is_number(loss):
        raise Mistake("The loss is not a number", f"In state {brief(state)} it is {brief(loss)}.")
    return states


def legal_actions(task: Task, state: State) -> Any:
    """task.actions(state), which the engine must be able to index."""
    actions = call(task, "actions", state)
    if not (isinstance(actions, Sequence) or getattr(actions, "ndim", None) == 1):
        details = f"In state {brief(state)} they are a {type(actions).__name__}."
        raise Mistake("The actions are not a list", f"{details} A final state has [].")
    return actions


def next_state(task: Task, state: State, action: Action) -> State:
    """task.step(state, action), which must be the same every time."""
    after = call(task, "step", state, action)
    if after is None:
        raise Mistake("step returns None", "It must return the next state.")
    if frozen(after) != frozen(call(task, "step", state, action)):
        raise Mistake(
            "step is not repeatable",
            f"Action {brief(action)} in state {brief(state)} gave two different states."
            " Keep all that changes in the state, not in the task.",
        )
    return after


def check_features(task: Task, state: State, any_features: bool) -> None:
    """Features are hashed, in one row or one for each action. Or they are points in the plane."""
    features, count = call(task, "features", state), len(task.actions(state))
    if any_features or getattr(features, "shape", None) == (count, 2) and features.dtype == float:
        return
    try:
        check_hashed(features := with_values(features)[0])
        action_codes(task.actions(state))
    except (TypeError, ValueError) as error:
        raise Mistake("The features or the actions are not hashed", str(error)) from error
    if features.ndim == 2 and len(features) not in (1, count):
        details = f"State {brief(state)} has {len(features)} rows for {count} actions."
        raise Mistake("The features do not match the actions", details)


def check_costs(task: Task, state: State, t: int, rng: Generator) -> np.ndarray:
    """The costs that the expert's roll-outs give, if the task's closed form agrees with them."""
    actions = task.actions(state)
    ends = [walk(task, next_state(task, state, a), t + 1, 0, rng)[-1] for a in actions]
    losses = np.array([task.loss(end) for end in ends], float)
    costs = losses - losses.min()
    if hasattr(task, "costs"):
        stated = call(task, "costs", state)
        numbers = isinstance(stated, Sequence | np.ndarray) and all(map(is_number, stated))
        if not (numbers and len(stated) == len(costs) and np.allclose(stated, costs, atol=1e-6)):
            raise Mistake(
                "The costs disagree with the roll-outs",
                f"In state {brief(state)}, actions {brief(actions)} cost {brief(costs.round(3))}"
                f" when the expert finishes, but costs gives {brief(stated)}.",
            )
    return costs


def remark_on_expert(task: Task, state: State, costs: np.ndarray) -> str:
    """A few lines if another action costs less than the expert's, and otherwise none."""
    actions, choice = task.actions(state), task.expert(state)
    if costs[[*map(frozen, actions)].index(frozen(choice))] > 1e-9:
        return (
            f"\nThe expert is approximate.\n  In state: {brief(state)}"
            f"\n  it takes: {brief(choice)}"
            f"\n  but this ends better: {brief(actions[costs.argmin()])}"
        )
    return ""


def remark_on_even_losses(ends: list[tuple[State, float]], uneven: bool) -> str:
    """A few lines if no choice changed the loss. One input may well have no wrong answer."""
    if uneven or len({loss for _, loss in ends}) > 1:
        return ""
    return (
        f"\nEvery path has the same loss, {ends[0][1]}, so this input teaches nothing. If that is"
        " so for all your inputs, the loss does not compare the output with the reference."
    )


def remark_on_delay(task: Task, rng: Generator) -> str:
    """A warning if one action, taken as often as possible, costs nothing but makes the path longer.

    Such an action only puts the work off, as a deletion does if the letter can be written again.
    """
    start = task.start()
    paths = [walk(task, next_state(task, start, a), 1, 0, rng) for a in task.actions(start)]
    least, shortest = min((round(float(task.loss(path[-1])), 9), len(path)) for path in paths)
    for action in task.actions(start):
        state, t = start, 0
        while t < task.horizon() and frozen(action) in map(frozen, legal_actions(task, state)):
            state, t = next_state(task, state, action), t + 1
        *rest, end = walk(task, state, t, 0, rng)
        put_off = t > 1 and len(rest) > 1 and t + len(rest) > shortest
        if put_off and abs(task.loss(end) - least) < 1e-6:
            return (
                f"\nWarning: the action {brief(action)} seems to put the work off for free."
                f"\n  A path can start with it {t} times, and the expert still reaches the least"
                f" loss, in {t + len(rest)} steps instead of {shortest}. If an action never costs"
                " anything, a policy learns to take it always. Try a small price in the loss."
            )
    return ""


def call(task: Task, method: str, *arguments: Any) -> Any:
    """Call a method, which must neither raise nor change its arguments."""
    before = frozen(arguments)
    try:
        result = getattr(task, method)(*arguments)
    except Exception as error:
        details = f"{method}({', '.join(map(brief, before))}) raised {error!r}."
        raise Mistake(f"{method} raises an error", details) from error
    if frozen(arguments) != before:
        raise Mistake(
            "A state is changed in place",
            f"{method} turned {brief(before[0])} into {brief(arguments[0])}."
            " Roll-outs start from the old state again, so build a new one.",
        )
    return result


def is_number(value: Any) -> bool:
    """Whether a value is one finite number."""
    return isinstance(value, Real | np.bool_) and isfinite(value)


def frozen(value: Any) -> Any:
    """A copy in plain Python that can be compared, whatever arrays and objects it holds."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: frozen(item) for key, item in value.items()}
    if isinstance(value, set):
        return set(value)
    if isinstance(value, Sequence) and not isinstance(value, str):
        return (tuple if isinstance(value, tuple) else list)(map(frozen, value))
    if isinstance(value, Enum) or callable(value) or not hasattr(value, "__dict__"):
        return value
    return frozen(vars(value))


def brief(value: Any) -> str:
    """A value, short enough for a message."""
    return shorten(repr(frozen(value)), 160, placeholder=" …")

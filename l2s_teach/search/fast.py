"""Run the engine as machine code when the task, the policies and the learner all allow it.

You can understand the engine without this file. Compiled code holds only numbers, arrays and
tuples of them. So `fastest` replaces each argument with its *form*, which is such a description:

    a Draw, the list of who decides at each step   →  a Schedule
    a Linear classifier                            →  its weights
    a @compilable task                             →  its fields
    the random generator                           →  None, as a Draw holds its random numbers

`decider`, `choice` and `choice_in` of pricing.py have stand-ins here, which read a Schedule. Two
helpers in linear.py have theirs beside them. All else is the same source. If an argument has no
form, that source is interpreted. That is so for any policy of your own, even a subclass of Linear.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import repeat
from operator import is_
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from l2s_teach.compiling import bridge, can_compile, compilable, compiled, stands_in_for
from l2s_teach.compiling.constants import changed_global
from l2s_teach.compiling.notes import COMPILABLE
from l2s_teach.linear import Floats, Ints, Weights
from l2s_teach.search.learners.perceptron import Linear, OnlinePerceptron, action_scores
from l2s_teach.search.policies import Die, Draw, Expert, legal, thrown
from l2s_teach.search.pricing import (
    PAST_HORIZON,
    ClosedForm,
    Imitation,
    RollOuts,
    choice,
    choice_in,
    decider,
)
from l2s_teach.search.task import Schema, Situation, State, Task
from l2s_teach.stop import listening

Function = Callable[..., Any]

BY_EXPERT, BY_DIE, BY_WEIGHTS = range(3)
TURN = np.dtype([("by", np.int64), ("die", np.float64), ("classifier", np.int64)])
NO_WEIGHTS = np.zeros(1, np.float32)
FAILED: set[tuple[Function, type]] = set()


class NoForm(Exception):
    """An object cannot be described by numbers: a student's own policy, for example."""


class Schedule(NamedTuple):
    """The form of a Draw."""

    turns: np.ndarray  # a TURN for each step: who decides, and with which die or classifier
    classifiers: tuple[Floats, ...]  # the weights of each


def as_turn(policy: Any, classifiers: list[Floats]) -> tuple[int, float, int]:
    """A policy as a TURN. A classifier's weights join the list, if they are not yet in it."""
    if type(policy) is Linear:
        for place, weights in enumerate(classifiers):
            if weights is policy.weights:
                return BY_WEIGHTS, 0.0, place
        classifiers.append(policy.weights)
        return BY_WEIGHTS, 0.0, len(classifiers) - 1
    if type(policy) is Expert:
        return BY_EXPERT, 0.0, 0
    if type(policy) is Die:
        return BY_DIE, policy, 0
    raise NoForm


def as_turns(draw: Draw, classifiers: list[Floats]) -> np.ndarray:
    """A TURN for each step. Usually one policy decides at all of them."""
    if draw and all(map(is_, draw, repeat(draw[0]))):
        return repeated(as_turn(draw[0], classifiers), len(draw))
    return np.array([as_turn(policy, classifiers) for policy in draw], TURN)


@lru_cache(maxsize=1024)
def repeated(turn: tuple, steps: int) -> np.ndarray:
    return np.array([turn] * steps, TURN)


def padded(classifiers: list[Floats]) -> tuple[Floats, ...]:
    """numba compiles again for each length of a tuple, so we allow only 1, 16, 32, 48…"""
    if len(classifiers) <= 1:
        return tuple(classifiers) or (NO_WEIGHTS,)
    return (*classifiers, *[NO_WEIGHTS] * (-len(classifiers) % 16))


def draw_form(draw: Draw) -> Schedule:
    """No weights are copied, so a Schedule follows a classifier that is still learning."""
    classifiers: list[Floats] = []
    return Schedule(as_turns(draw, classifiers), padded(classifiers))


def roll_outs_form(pricing: RollOuts) -> RollOuts:
    """The Schedules share one tuple of classifiers, so that numba gives them all one type."""
    classifiers: list[Floats] = []
    turns = [as_turns(draw, classifiers) for draw in pricing.draws]
    return RollOuts(tuple(Schedule(own, padded(classifiers)) for own in turns))


@stands_in_for(decider)
def scheduled_decider(draw: Schedule, t: int) -> tuple[int, float, Floats]:
    if t >= len(draw.turns):
        raise ValueError(PAST_HORIZON)
    turn = draw.turns[t]
    return turn["by"], turn["die"], draw.classifiers[turn["classifier"]]


@stands_in_for(choice)
def scheduled_choice(policy: tuple, task: Task, state: State, actions: Ints, rng: None) -> int:
    by, die, weights = policy
    if by == BY_WEIGHTS:
        return actions[action_scores(weights, task.features(state), actions).argmax()]
    return legal(task.expert(state), actions) if by == BY_EXPERT else thrown(die, actions)


@stands_in_for(choice_in)
def scheduled_choice_in(policy: Any, task: Task, situation: Situation, rng: Any) -> int:
    (by, _, weights), actions = policy, situation.actions
    if by == BY_WEIGHTS:  # the features are known already
        return actions[action_scores(weights, situation.features, actions).argmax()]
    return choice(policy, task, situation.state, actions, rng)


@compilable
class Scorer(NamedTuple):
    """The form of a Linear classifier on its own. A beam asks only for its scores."""

    weights: Floats

    def scores(self, state: State, actions: Ints, features: Ints) -> Floats:
        return action_scores(self.weights, features, actions)


FORMS: dict[type, Function] = {
    list: draw_form,
    RollOuts: roll_outs_form,
    Linear: lambda linear: Scorer(linear.weights),
    OnlinePerceptron: lambda pupil: pupil.trainer,
    Generator: lambda rng: None,
    **dict.fromkeys([ClosedForm, Imitation, Weights, int, float, np.ndarray], lambda same: same),
}


def form(argument: Any) -> Any:
    """What compiled code gets in place of one of the engine's arguments."""
    if type(argument) in FORMS:
        return FORMS[type(argument)](argument)
    if type(argument) not in COMPILABLE:
        raise NoForm
    # The same fields, under the class that numba knows. A Schema stays in Python.
    fields = [
        None if type(own) is Schema else form(own) if type(own) in COMPILABLE else own
        for own in argument
    ]
    return tuple.__new__(bridge().known_as(type(argument)), fields)


@contextmanager
def fastest(function: Function, tasks: Sequence[Task]) -> Iterator[Function]:
    """function(task, …) for these tasks, compiled if it can be. The results are the same."""
    classes = set(map(type, tasks))

    def run(task: Task, *arguments: Any) -> Any:
        if (function, type(task)) in FAILED:
            return function(task, *arguments)
        try:
            return machine_code(form(task), *map(form, arguments))
        except NoForm:
            return function(task, *arguments)
        except Exception as error:
            problem = str(error).split("specific error:")[-1]
        result = function(task, *arguments)  # if the task has a mistake, Python now shows the line
        FAILED.add((function, type(task)))
        warn(type(task), f"numba says:\n{problem[:900]}")
        return result

    with listening():
        if classes and classes <= COMPILABLE and can_compile() and all(map(is_current, classes)):
            machine_code = compiled(function)
            yield run
        else:
            yield function


def is_current(cls: type) -> bool:
    """Whether the machine code of a class would do what its methods now do in Python."""
    if name := changed_global(cls):
        warn(cls, f"It reads {name}, which has changed. Make that a field of the task.")
    return not name


def warn(cls: type, reason: str) -> None:
    warnings.warn(f"{cls.__name__} runs uncompiled. {reason}", stacklevel=2)

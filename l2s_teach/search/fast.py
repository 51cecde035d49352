"""Run the engine as machine code when the task, the policies and the learner all allow it.

You can understand the engine without this file. Compiled code holds only numbers, arrays and
tuples of them. So `fastest` replaces each argument with its *form*, which is such a description:

    a Draw, the list of who decides at each step   →  a Schedule
    a Linear classifier                            →  its weights
    a @compilable task                             →  its fields
    the random generator                           →  None, as a Draw holds its random numbers

The last functions of pricing.py have stand-ins here, which read a Schedule. Two helpers in
linear.py have theirs beside them. All else is the same source. If an argument has no form, that
source is interpreted. That is so for any policy of your own, even a subclass of Linear.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import repeat
from operator import is_
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from l2s_teach.compiling import (
    bridge,
    can_compile,
    compilable,
    machine_code,
    stands_in_for,
    warn_uncompiled,
)
from l2s_teach.compiling.notes import COMPILABLE
from l2s_teach.linear import Floats, Ints, Weights
from l2s_teach.search.inputs import where_it_happened
from l2s_teach.search.learners.scoring import Linear, action_scores
from l2s_teach.search.learners.training import OnlineLinear, update_in_turn
from l2s_teach.search.policies import Draw, Expert, RandomNumber, action_at
from l2s_teach.search.pricing import (
    ClosedForm,
    Imitation,
    RollOuts,
    choice,
    choice_in,
    expert_choice,
    policy_at,
)
from l2s_teach.search.remembering import with_memory
from l2s_teach.search.schema import Schema
from l2s_teach.search.task import Situation, State, Task
from l2s_teach.stop import holding_stop, listening

Function = Callable[..., Any]

BY_EXPERT, BY_CHANCE, BY_WEIGHTS = range(3)
TURN = np.dtype([("by", np.int64), ("number", np.float64), ("classifier", np.int64)])
NUMBERS = set(map(np.dtype, "?bhilqBHILQfd"))  # truth values, whole numbers and real numbers
NO_WEIGHTS = np.zeros(1, np.float32)
REPLACED = Expert, RandomNumber, Linear, OnlineLinear  # forms do the work of their methods
FAILED: set[tuple[Function, type]] = set()


class NoForm(Exception):
    """An object cannot be described by numbers: a student's own policy, for example."""


class Schedule(NamedTuple):
    """The form of a Draw."""

    turns: np.ndarray  # a TURN for each step: who decides, with which random number or classifier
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
    if type(policy) is RandomNumber:
        return BY_CHANCE, policy, 0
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


# After an error in compiled code, Python runs the same call again. So these messages are not shown.


@stands_in_for(policy_at)
def scheduled_policy(draw: Schedule, t: int, state: State) -> tuple[int, float, Floats]:
    turn = draw.turns[t]
    return turn["by"], turn["number"], draw.classifiers[turn["classifier"]]


@stands_in_for(expert_choice)
def compiled_expert_choice(task: Task, state: State, actions: Ints) -> int:
    action = task.expert(state)
    if action not in actions:
        raise ValueError("This action is not allowed.")
    return action


@stands_in_for(choice)
def scheduled_choice(policy: tuple, task: Task, state: State, actions: Ints, rng: None) -> int:
    by, number, weights = policy
    if by == BY_WEIGHTS:
        return actions[action_scores(weights, task.features(state), actions).argmax()]
    return expert_choice(task, state, actions) if by == BY_EXPERT else action_at(number, actions)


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


@compilable
class Updater(NamedTuple):
    """The form of a linear learner in the middle of online learning."""

    trainer: Any

    def learn(self, situations: Sequence[Situation]) -> None:
        update_in_turn(self.trainer, situations)


FORMS: dict[type, Function] = {
    list: draw_form,
    RollOuts: roll_outs_form,
    Linear: lambda linear: Scorer(linear.weights),
    OnlineLinear: lambda pupil: Updater(pupil.trainer),
    Generator: lambda rng: None,
    **dict.fromkeys([ClosedForm, Imitation, Weights, int, float, np.ndarray], lambda same: same),
}


def form(argument: Any) -> Any:
    """What compiled code gets in place of one of the engine's arguments."""
    return FORMS.get(type(argument), tuple_form)(argument)


def tuple_form(own: Any) -> Any:
    """The form of a @compilable tuple: the same fields, under the class that numba knows."""
    if type(own) not in COMPILABLE:
        raise NoForm
    return tuple.__new__(bridge().class_for_numba(type(own)), map(field_form, own))


def field_form(field: Any) -> Any:
    """A number or an array of numbers. numba misreads some other things, and crashes on others."""
    if type(field) is np.ndarray and field.dtype in NUMBERS:
        return field
    if field is None or type(field) is Schema:  # a Schema stays in Python
        return None
    if type(field) in (bool, float) or isinstance(field, np.number | np.bool_):
        return field
    if type(field) is int and abs(field) < 2**63:
        return field
    if type(field) not in COMPILABLE:
        warn_uncompiled(
            f"It has a field of type {type(field).__name__}, which is not a plain number or an"
            " array of numbers. To compile the task, make every field one of those.",
            "A @compilable task",
        )
    return tuple_form(field)


@contextmanager
def fastest(function: Function, tasks: Sequence[Task]) -> Iterator[Function]:
    """function(task, …) for these tasks, compiled if it can be. The results are the same."""

    def interpreted(task: Task, *arguments: Any) -> Any:
        try:
            return function(
                task, *[with_memory(x) if type(x) is RollOuts else x for x in arguments]
            )
        except Exception as error:
            error.add_note(where_it_happened(error, task, tasks))
            raise

    def compiled(task: Task, *arguments: Any) -> Any:
        problem = None
        try:
            if (function, type(task)) not in FAILED:
                forms = tuple(map(form, (task, *arguments)))
                if kernel := machine_code(function, forms, stands_for=REPLACED):
                    return holding_stop(kernel, forms)
        except NoForm:
            pass
        except Exception as error:
            problem = f"numba says:\n{str(error).split('specific error:')[-1][:900]}"
        result = interpreted(task, *arguments)  # if the task has a mistake, Python shows the line
        if problem:
            FAILED.add((function, type(task)))
            warn_uncompiled(problem, type(task).__name__)
        return result

    classes = set(map(type, tasks))
    with listening():
        yield compiled if classes and classes <= COMPILABLE and can_compile() else interpreted

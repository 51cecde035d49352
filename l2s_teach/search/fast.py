"""Run the engine as machine code when the task, the policies and the learner all allow it.

You can understand the engine without this file. Compiled code cannot hold Python objects, so here
the library's own policies are described by numbers. With any other, the same source is interpreted.
"""

import warnings
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, repeat
from operator import is_
from typing import Any

import numba
import numpy as np
from numba.core.cgutils import voidptr_t
from numba.extending import intrinsic, overload
from numpy.random import Generator

from l2s_teach.compiling import COMPILABLE, add_method, compiled, jitable
from l2s_teach.linear import Floats, Ints, action_codes
from l2s_teach.search.learners.perceptron import (
    Linear,
    OnlinePerceptron,
    action_scores,
    as_features,
)
from l2s_teach.search.policies import Die, Draw, Expert, legal
from l2s_teach.search.pricing import ClosedForm, Imitation, RollOuts

# A policy becomes a row of three numbers. The first tells its class. The others are a die's throw,
# or the address and the length of the weights. So one compiled episode serves every mixture, and no
# weights are ever copied.
IS_EXPERT, IS_DIE, IS_LINEAR = range(3)
ROWS: dict[type, Callable[[Any], tuple]] = {
    Expert: lambda _: (IS_EXPERT, 0, 0),
    Die: lambda die: (IS_DIE, die, 0),
    Linear: lambda linear: (IS_LINEAR, id(linear.weights), len(linear.weights)),
}
HEADER = object.__basicsize__  # after it, a numpy array holds the address of its numbers
FAILED: set[tuple[Callable, type]] = set()
expert_act, die_act = jitable(Expert.act), jitable(Die.act)


def fastest(function: Callable[..., Any], task: Any, *arguments: Any) -> Any:
    """function(task, *arguments), compiled if it can be. The result is the same either way."""
    if type(task) not in COMPILABLE or (function, type(task)) in FAILED or numba.config.DISABLE_JIT:
        return function(task, *arguments)
    try:
        forms = [FORMS[type(argument)](argument) for argument in arguments]
    except KeyError:
        return function(task, *arguments)
    try:
        return compiled(function)(task, *forms)
    except Exception as error:
        problem = str(error).split("specific error:")[-1]
    result = function(task, *arguments)  # if the task has a mistake, Python now shows the line
    FAILED.add((function, type(task)))
    warnings.warn(
        f"{type(task).__name__} runs uncompiled. numba says:\n{problem[:900]}", stacklevel=3
    )
    return result


@lru_cache(maxsize=1024)
def repeated(row: tuple, count: int) -> Floats:
    return np.tile(np.array(row, float), (count, 1))


def as_rows(draw: Draw) -> Floats:
    """One row for each step. There is a KeyError if a policy's class is not in ROWS."""
    if draw and all(map(is_, draw, repeat(first := draw[0]))):
        return repeated(ROWS[type(first)](first), len(draw))
    return np.fromiter(chain(*[ROWS[type(p)](p) for p in draw]), float).reshape(-1, 3)


@intrinsic
def pointer(typing: Any, address: Any) -> Any:
    """The memory at an address. It stays valid because `fastest` holds on to its owner."""
    return numba.types.voidptr(address), lambda _, llvm, __, x: llvm.inttoptr(x[0], voidptr_t)


@jitable
def linear_act(row: Floats, actions: Ints, features: Ints) -> int:
    numbers = numba.carray(pointer(int(row[1]) + HEADER), 1, np.intp)[0]
    weights = numba.carray(pointer(numbers), int(row[2]), np.float32)
    return actions[action_scores(weights, features, actions).argmax()]


def act(row: Any, task: Any, state: Any, rng: Any) -> int:
    if row[0] == IS_LINEAR:
        return linear_act(row, task.actions(state), task.features(state))
    if row[0] == IS_EXPERT:
        return expert_act(row, task, state, rng)
    return die_act(row[1], task, state, rng)


def act_in(row: Any, task: Any, situation: Any, rng: Any) -> int:
    if row[0] == IS_LINEAR:
        return linear_act(row, situation.actions, situation.features)
    return legal(row.act(task, situation.state, rng), situation.actions)


def scores(weights: Any, state: Any, actions: Any, features: Any) -> Any:
    return action_scores(weights, features, actions)


for method in (act, act_in, scores):
    add_method(numba.types.Array, method.__name__, method)
overload(as_features)(lambda features: lambda features: features)  # these are arrays already
overload(action_codes)(lambda actions: lambda actions: actions)

FORMS: dict[type, Callable[[Any], Any]] = {
    list: as_rows,
    RollOuts: lambda pricing: RollOuts(np.array([as_rows(draw) for draw in pricing.draws])),
    OnlinePerceptron: lambda pupil: pupil.trainer,
    Generator: lambda rng: None,  # the dice of these policies have been thrown already
    Linear: lambda linear: linear.weights,  # for a beam, which only asks for its `scores`
    **dict.fromkeys([ClosedForm, Imitation, int, np.ndarray], lambda same: same),
}

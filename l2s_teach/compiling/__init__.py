"""One source that runs interpreted or compiled by numba, with the same results.

- `@compiled`: a function that runs as machine code, if numba is installed.
- `@jitable`, and the methods of a `@compilable` NamedTuple: ordinary Python when Python calls
  them, and machine code when compiled code calls them.

The decorators only take a note. numba is imported, and reads the notes, at the first call of a
compiled function. Every array index is checked, as it is in Python, except under `@unchecked`.
"""

import warnings
from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

from l2s_teach.compiling import notes
from l2s_teach.stop import holding_stop, stop_held

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])


def jitable(function: Function) -> Function:
    """Let compiled code call this plain function."""
    notes.add(notes.Call(function, function))
    return function


def stands_in_for(function: Callable[..., Any]) -> Callable[[Function], Function]:
    """When compiled code calls `function`, it runs the decorated function instead."""

    def note(stand_in: Function) -> Function:
        notes.add(notes.Call(function, stand_in))
        return stand_in

    return note


def compilable(cls: Class) -> Class:
    """Let compiled code call the methods of this NamedTuple of numbers and arrays."""
    notes.COMPILABLE.add(cls)
    notes.add(cls)
    return cls


@cache
def compiled(function: Callable[..., Any], boundscheck: bool = True) -> Any:
    """The function as machine code, which is made or loaded at its first call."""
    kernel = cache(lambda: holding_stop(bridge().kernel, [function, boundscheck]))

    @wraps(function)
    def run(*arguments: Any) -> Any:
        return holding_stop(kernel(), arguments) if can_compile() else function(*arguments)

    notes.add(notes.Call(run, function, boundscheck))
    return run


def unchecked(function: Callable[..., Any]) -> Any:
    """`compiled` with no checks of indices, for inner loops whose callers have checked them."""
    return compiled(function, boundscheck=False)


@cache
def can_compile() -> bool:
    """False where there is no numba, as in a browser, and under NUMBA_DISABLE_JIT=1."""
    try:
        with stop_held():
            return not import_module("numba").config.DISABLE_JIT
    except ModuleNotFoundError:
        return False
    except ImportError as error:
        warnings.warn(f"Nothing is compiled, so training is slower: {error}", stacklevel=2)
        return False


@cache
def bridge() -> ModuleType:
    """The module that speaks to numba."""
    with stop_held():
        return import_module("l2s_teach.compiling.numba_bridge")

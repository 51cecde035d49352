"""One source that runs interpreted or compiled by numba, with the same results.

- `@compiled`: a function that runs as machine code, if numba is installed.
- `@jitable`, and the methods of a `@compilable` NamedTuple: ordinary Python when Python calls
  them, and machine code when compiled code calls them.

The decorators only take a note. numba is imported, and reads the notes, at the first call of a
compiled function. Every array index is checked, as it is in Python, except under `@unchecked`.
After a patch or a reload of something that a function uses, it is interpreted: see patches.py.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, wraps
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

from l2s_teach.compiling import notes
from l2s_teach.compiling.patches import OURS, dependencies
from l2s_teach.stop import STATE, holding_stop, listening, stop_held

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])


def jitable(function: Function) -> Function:
    """Let compiled code call this plain function."""
    notes.CALLEES[function] = notes.Callee(function)
    return function


def stands_in_for(function: Callable[..., Any]) -> Callable[[Function], Function]:
    """When compiled code calls `function`, it runs the decorated function instead."""

    def note(stand_in: Function) -> Function:
        notes.CALLEES[function] = notes.Callee(stand_in)
        return stand_in

    return note


def compilable(cls: Class) -> Class:
    """Let compiled code call the methods of this NamedTuple of numbers and arrays."""
    notes.COMPILABLE.add(cls)
    return cls


def compiled(function: Callable[..., Any], boundscheck: bool = True) -> Any:
    """The function as machine code, which is made or loaded at its first call.

    A loop of many short calls is much quicker inside `with listening():`.
    """

    @wraps(function)
    def run(*arguments: Any) -> Any:
        if kernel := STATE.memory.get((function, *map(type, arguments))):  # see machine_code
            return holding_stop(kernel, arguments)
        source = run.__wrapped__  # %autoreload replaces this one, and not `function`
        if not can_compile():
            return source(*arguments)
        with listening():
            kernel = machine_code(source, arguments, boundscheck)
            return holding_stop(kernel, arguments) if kernel else source(*arguments)

    notes.CALLEES[run] = notes.Callee(function, boundscheck)
    return run


def unchecked(function: Callable[..., Any]) -> Any:
    """`compiled` with no checks of indices, for inner loops whose callers have checked them."""
    return compiled(function, boundscheck=False)


def machine_code(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    boundscheck: bool = True,
    stands_for: Iterable[type] = (),
) -> Callable[..., Any] | None:
    """The function's machine code for these arguments, if it does what the live Python would do.

    That also depends on any classes that the arguments stand for. Call this inside `listening`:
    we look for changes once in each such block.
    """
    key = (function, *map(type, arguments))
    if key not in STATE.memory:
        given = set(classes_with_methods(arguments))
        classes = frozenset(given.union(stands_for))
        needed = dependencies(function, classes)
        if name := needed.first_change():
            cure = "put the change in the library's source" if needed.all_ours else "keep it fixed"
            warn_uncompiled(f"It uses {name}, which has changed. For speed, {cure} and restart.")
        # numba would take a subclass that it does not know for its parent.
        usable = not name and all(cls in OURS or "numba_type" in vars(cls) for cls in given)
        kernel = holding_stop(bridge().kernel, [function, classes, boundscheck]) if usable else None
        STATE.memory[key] = kernel
    return STATE.memory[key]


def classes_with_methods(values: Iterable[Any]) -> Iterator[type]:
    """The classes of these values and of their fields that are @compilable, or inherit from one."""
    for value in values:
        if isinstance(value, tuple):
            if not notes.COMPILABLE.isdisjoint(type(value).__mro__):
                yield type(value)
            yield from classes_with_methods(value)


def warn_uncompiled(reason: str, what: str = "This code") -> None:
    """Say why something is slower than usual. Python shows each such warning once."""
    warnings.warn(f"{what} runs uncompiled, and so more slowly. {reason}", stacklevel=1)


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

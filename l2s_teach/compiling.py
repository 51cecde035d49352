"""One source that runs interpreted or compiled by numba, with the same results.

- `@compiled`: a function that always runs as machine code.
- `@jitable`, and the methods of a `@compilable` NamedTuple: ordinary Python when Python calls
  them, and machine code when compiled code calls them.

Nothing is compiled before its first call. Every array index is checked, as it is in Python.
"""

import inspect
from collections.abc import Callable
from functools import cache, partial, wraps
from typing import Any, TypeVar

import numba
from numba.extending import (
    models,
    overload,
    overload_method,
    register_jitable,
    register_model,
    typeof_impl,
)

from l2s_teach.code_cache import CodeCache
from l2s_teach.counting import WithoutLocks
from l2s_teach.interrupts import WATCHED, hides_an_interrupt, in_another_thread

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])

COMPILABLE: set[type] = set()
OPTIONS = {"boundscheck": True, "forceinline": True}


def jitable(function: Function) -> Function:
    """Let compiled code call this plain function."""
    WATCHED.add(function)
    return register_jitable(**OPTIONS)(function)


class TupleWithMethods(numba.types.NamedTuple):
    def __bool__(self) -> bool:
        return True  # or numba would not pass `self` to the methods of a class with no fields


def compilable(cls: Class) -> Class:
    """Let compiled code call the methods of this NamedTuple of numbers and arrays."""
    # numba tells named tuples apart by name: a class defined again must not pass for the old one.
    while cls.__name__ in {other.__name__ for other in COMPILABLE}:
        cls.__name__ += "_"
    COMPILABLE.add(cls)

    # numba's type for this class alone. The cache finds it again by its module and name.
    home = {"__module__": cls.__module__, "__qualname__": f"{cls.__qualname__}.numba_type"}
    own = type(f"{cls.__module__}.{cls.__name__}", (TupleWithMethods,), home)
    cls.numba_type = own  # type: ignore[attr-defined]
    register_model(own)(models.TupleModel)
    typeof_impl.register(cls, lambda value, _: own([numba.typeof(field) for field in value], cls))
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("__"):
            add_method(own, name, method)
    return cls


def add_method(numba_type: type, name: str, method: Callable[..., Any]) -> None:
    """Let compiled code call a plain function as a method of the values of this type."""
    WATCHED.add(method)
    overload_method(numba_type, name, jit_options=OPTIONS)(wraps(method)(lambda *_: method))


@cache
def compiled(function: Callable[..., Any], boundscheck: bool = True) -> Any:
    """The function as machine code, which is made or loaded at its first call."""
    if numba.config.DISABLE_JIT:
        return function
    kernel = numba.njit(function, boundscheck=boundscheck, pipeline_class=WithoutLocks)
    kernel._cache = CodeCache(function)
    kernel.compile = partial(in_another_thread, kernel.compile)

    @wraps(function)
    def run(*arguments: Any) -> Any:
        try:
            return kernel(*arguments)
        except (SystemError, ValueError) as error:
            if hides_an_interrupt(error):
                raise KeyboardInterrupt from None
            raise

    source = wraps(function)(lambda *_: function)  # for other compiled code that calls `run`
    overload(run, jit_options=OPTIONS | {"boundscheck": boundscheck})(source)
    return run


def unchecked(function: Callable[..., Any]) -> Any:
    """`compiled` with no checks of indices, for inner loops whose callers have checked them."""
    return compiled(function, boundscheck=False)

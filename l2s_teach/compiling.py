"""One source that runs interpreted or compiled.

A function marked `@jitable`, or a method of a NamedTuple marked `@compilable`, is ordinary Python
when Python calls it, and is compiled by numba when compiled code calls it. Nothing is compiled at
import, and nothing is cached on disk, where it could outlive an edit.
"""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar

from numba import njit, typeof, types
from numba.extending import models, overload_method, register_jitable, register_model, typeof_impl

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])

COMPILABLE: set[type] = set()


def jitable(function: Function) -> Function:
    """Let compiled code call this plain function."""
    return register_jitable(function)


def compilable(cls: Class) -> Class:
    """Let compiled code call the methods of this NamedTuple of numbers and arrays."""
    # numba tells named tuples apart by name: a class defined again must not pass for the old one.
    while cls.__name__ in {other.__name__ for other in COMPILABLE}:
        cls.__name__ += "_"
    COMPILABLE.add(cls)

    class Type(types.NamedTuple):
        """numba's type for this class alone, to which the methods are attached."""

    register_model(Type)(models.TupleModel)
    typeof_impl.register(cls, lambda value, _: Type([typeof(field) for field in value], cls))
    for name, method in vars(cls).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            overload_method(Type, name)(wraps(method)(lambda *_, method=method: method))
    return cls


@cache
def compiled(function: Callable[..., Any]) -> Any:
    """The compiled form of a function. It compiles at its first call with each set of types."""
    kernel = njit(function)

    def run(*arguments: Any) -> Any:
        try:
            return kernel(*arguments)
        except SystemError as error:
            # numba runs Python code to return arrays, and wraps an interrupt that lands there.
            cause: BaseException | None = error
            while isinstance(cause, SystemError):
                cause = cause.__cause__
            if isinstance(cause, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise

    return run


def suited_to(task: object, function: Function) -> Function:
    """The function compiled if the task is compilable, and the function itself otherwise."""
    return compiled(function) if type(task) in COMPILABLE else function

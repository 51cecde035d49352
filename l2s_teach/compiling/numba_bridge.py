"""Tell numba what the decorators have marked.

This uses `njit` and `numba.extending`. It also needs two classes that numba exports but does not
document: `types.NamedTuple` and `models.TupleModel`, which describe a named tuple.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from itertools import count
from typing import Any

import numba
from numba.extending import models, overload, overload_method, register_model, typeof_impl

from l2s_teach.compiling.notes import CALLEES, COMPILABLE
from l2s_teach.compiling.patches import OURS, dependencies, parts_of
from l2s_teach.stop import holding_stop

OPTIONS = {"boundscheck": True, "forceinline": True}
NUMBERS = count(1)


@cache
def kernel(function: Callable[..., Any], classes: frozenset[type], boundscheck: bool) -> Any:
    """The function, which numba will compile for the types that it is called with."""
    for callee in CALLEES:
        add_function(callee)
    for cls in COMPILABLE & OURS:
        add_class(cls)
    dispatcher, needed = (
        numba.njit(function, boundscheck=boundscheck),
        dependencies(function, classes),
    )
    if needed.all_ours:
        with suppress(ImportError, AttributeError):  # numba's internals have moved: do without them
            from l2s_teach.compiling.disk_cache import keep_on_disk

            keep_on_disk(dispatcher, needed)
    return dispatcher


def for_any_types(source: Callable[..., Any]) -> Callable[..., Any]:
    """numba asks which source suits the types of a call's arguments. Ours suits them all."""
    return wraps(source)(lambda *_, **__: source)


@cache
def add_function(function: Callable[..., Any]) -> None:
    """Let compiled code call a function."""
    source, boundscheck = CALLEES[function]
    overload(function, jit_options=OPTIONS | {"boundscheck": boundscheck})(for_any_types(source))


class TupleWithMethods(numba.types.NamedTuple):
    def __bool__(self) -> bool:
        return True  # or numba would not pass `self` to the methods of a class with no fields


@cache
def add_class(cls: type) -> None:
    """Give a NamedTuple a numba type of its own, so that no other tuple gets its methods."""
    # The disk cache finds that type again by its module and name.
    home = {"__module__": cls.__module__, "__qualname__": f"{cls.__qualname__}.numba_type"}
    own = type(f"{cls.__module__}.{cls.__name__}", (TupleWithMethods,), home)
    cls.numba_type = own  # type: ignore[attr-defined]
    register_model(own)(models.TupleModel)
    typeof_impl.register(cls, lambda value, _: own([numba.typeof(field) for field in value], cls))
    for method in parts_of(cls):  # as they were recorded, even if one has been patched since
        name = method.name.rpartition(".")[2]
        overload_method(own, name, jit_options=OPTIONS)(for_any_types(method.value))


@cache
def class_for_numba(cls: type) -> type:
    """The class under which numba knows a @compilable one.

    numba tells named tuples apart by name, and a student defines a class again and again. So it
    gets a subclass with a name of its own, and the student's class stays as it is.
    """
    if cls in OURS:
        return cls
    renamed = type(f"{cls.__name__}{next(NUMBERS)}", (cls,), {"__module__": cls.__module__})
    holding_stop(add_class, [renamed])
    return renamed

"""Tell numba what the decorators have marked, through its documented interface."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from itertools import count
from typing import Any

import numba
from numba.extending import models, overload, overload_method, register_model, typeof_impl

from l2s_teach.compiling import notes
from l2s_teach.stop import holding_stop

OPTIONS = {"boundscheck": True, "forceinline": True}
NUMBERS = count(1)


def kernel(function: Callable[..., Any], boundscheck: bool) -> Callable[..., Any]:
    """The function, which numba will compile for the types that it is called with."""
    dispatcher = numba.njit(function, boundscheck=boundscheck)
    with suppress(ImportError, AttributeError):  # numba's internals have moved: do without them
        from l2s_teach.compiling.disk_cache import keep_on_disk

        keep_on_disk(dispatcher)
    return dispatcher


def always(source: Callable[..., Any]) -> Callable[..., Any]:
    """numba asks which source suits the types of a call's arguments. Ours suits them all."""
    return wraps(source)(lambda *_, **__: source)


class TupleWithMethods(numba.types.NamedTuple):
    def __bool__(self) -> bool:
        return True  # or numba would not pass `self` to the methods of a class with no fields


def add_class(cls: type) -> None:
    """Give a NamedTuple a numba type of its own, so that no other tuple gets its methods."""
    # The disk cache finds that type again by its module and name.
    home = {"__module__": cls.__module__, "__qualname__": f"{cls.__qualname__}.numba_type"}
    own = type(f"{cls.__module__}.{cls.__name__}", (TupleWithMethods,), home)
    cls.numba_type = own  # type: ignore[attr-defined]
    register_model(own)(models.TupleModel)
    typeof_impl.register(cls, lambda value, _: own([numba.typeof(field) for field in value], cls))
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("__"):
            overload_method(own, name, jit_options=OPTIONS)(always(method))


@cache
def known_as(cls: type) -> type:
    """The class under which numba knows a @compilable one.

    numba tells named tuples apart by name, and a student defines a class again and again. So it
    gets a subclass with a name of its own, and the student's class stays as it is.
    """
    if notes.is_ours(cls):
        return cls
    twin = type(f"{cls.__name__}{next(NUMBERS)}", (cls,), {"__module__": cls.__module__})
    holding_stop(add_class, [twin])
    return twin


def read(note: notes.Note) -> None:
    """Tell numba of one function or class."""
    if isinstance(note, notes.Call):
        options = OPTIONS | {"boundscheck": note.boundscheck}
        overload(note.function, jit_options=options)(always(note.source))
    elif notes.is_ours(note):
        add_class(note)


notes.add = read
for unread in notes.UNREAD:
    read(unread)

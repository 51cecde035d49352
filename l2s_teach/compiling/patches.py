"""Notice when machine code would no longer do what the live Python does.

numba reads a function, and each global that it names, only once. So we record all that each
function and class is made of: the library's when they are imported, and a student's at their
first use. Machine code is made, loaded or run only while every such record is still true.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from l2s_teach.compiling.notes import CALLEES

Definition = Any  # a function or a class
NOT_FOLLOWED = (*sys.stdlib_module_names, "numba", "numpy")  # numba has its own versions of these
SCALARS = bool, int, float, complex, str, bytes, np.generic, np.dtype, type(None), type(...)


class Part(NamedTuple):
    """One thing that a definition is made of: its code, a global that it reads, or a method."""

    name: str
    read: Callable[[], Any]  # its value now
    value: Any  # its value when it was recorded
    copy: Any  # the `content` of that value, if it holds an array, which can change in place

    def has_changed(self) -> bool:
        now = self.read()
        if self.copy is not None:
            return content(now) != self.copy
        return now is not self.value and (content(now) or id(now)) != content(self.value)


PARTS: dict[Definition, list[Part]] = {}
OURS: set[Definition] = set()  # a patch or a reload makes new definitions, which are not in here


def record_library(package: str) -> None:
    """Record the definitions of a part of the library, and of the modules inside it."""
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(f"{package}."):
            found = [x for x in vars(module).values() if isinstance(x, type | FunctionType)]
            while found:
                if (own := found.pop()).__module__ == name and own not in OURS:
                    OURS.add(own)
                    found += [part.value for part in parts_of(own) if is_followed(part.value)]


def parts_of(definition: Definition) -> list[Part]:
    """What a definition was made of, when this was first asked."""
    if definition not in PARTS:
        readers = methods_of if isinstance(definition, type) else code_and_globals_of
        found = [(name, read, read()) for name, read in readers(definition)]
        PARTS[definition] = [
            Part(name, read, value, content(value) if holds_array(value) else None)
            for name, read, value in found
        ]
    return PARTS[definition]


def methods_of(cls: type) -> Iterator[tuple[str, Callable[[], Any]]]:
    """The name of each method, and a way to read it."""
    for name in dir(cls):
        if not name.startswith("__") and isinstance(getattr(cls, name, None), FunctionType):
            yield f"{cls.__name__}.{name}", partial(getattr, cls, name, None)


def code_and_globals_of(function: Any) -> Iterator[tuple[str, Callable[[], Any]]]:
    """The same for a function. Globals include those of other modules, such as settings.PRICE."""
    code, scope = function.__code__, function.__globals__
    if scope.get("__name__") == "l2s_teach.compiling":  # what @compiled puts around a function
        yield function.__name__, partial(getattr, function, "__wrapped__")
        return
    for attribute in ("__code__", "__defaults__"):
        yield function.__qualname__, partial(getattr, function, attribute)
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        yield name, partial(getattr, cell, "cell_contents")
    names = set(names_in(code))
    for name in sorted(names & scope.keys()):
        yield name, partial(scope.get, name)
        if isinstance(module := scope[name], ModuleType):
            for inner in sorted(names & vars(module).keys()):
                yield f"{name}.{inner}", partial(vars(module).get, inner)


def names_in(code: CodeType) -> Iterator[str]:
    """The names in some code, and in its comprehensions and inner functions."""
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from names_in(inner)


def is_followed(value: Any) -> bool:
    """Whether a value is a definition whose own parts matter too."""
    is_definition = isinstance(value, type | FunctionType)
    return is_definition and str(value.__module__).partition(".")[0] not in NOT_FOLLOWED


def holds_array(value: Any) -> bool:
    return any(map(holds_array, value)) if isinstance(value, tuple) else type(value) is np.ndarray


def content(value: Any) -> Any:
    """Code or data in a form that can be compared, and is the same in every process. Else None."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, content(value.co_consts)
    if isinstance(value, frozenset):
        return repr(sorted(map(repr, value)))
    if isinstance(value, tuple):
        items = ("tuple", *map(content, value))
        return items if all(items) else None
    return repr(value) if isinstance(value, SCALARS) else None


class Dependencies(NamedTuple):
    """All that some machine code is made from."""

    parts: list[Part]
    all_ours: bool

    def first_change(self) -> str | None:
        """The name of a part that is no longer as it was recorded, if there is one."""
        for part in self.parts:
            if (part.copy is not None or part.read() is not part.value) and part.has_changed():
                return part.name
        return None


@cache
def dependencies(function: Definition, classes: frozenset[type]) -> Dependencies:
    """The parts of a function, of these classes, and of all the definitions that they lead to."""
    found = [function, *sorted(classes, key=repr)]
    for definition in found:  # the list grows as we go
        leads_to = [part.value for part in parts_of(definition)]
        leads_to += [CALLEES[definition].source] if definition in CALLEES else []
        found += [x for x in dict.fromkeys(filter(is_followed, leads_to)) if x not in found]
    return Dependencies([part for own in found for part in PARTS[own]], OURS.issuperset(found))

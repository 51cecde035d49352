"""The visible tests of a marked assignment. Each says passed, failed or not answered."""

import ast
import inspect
import linecache
import os
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from textwrap import dedent
from types import FrameType
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython

from l2s_teach.exercises.checker import FAILED, NOT_ATTEMPTED, PASSED, Verdict
from l2s_teach.exercises.values import shown

WORDS = {PASSED: "passed", FAILED: "failed", NOT_ATTEMPTED: "not answered"}
LAST_RESULTS: dict[str, str] = {}  # by each test's title


class Mismatch(AssertionError):
    """A value is not the one that a test expects."""


@dataclass(frozen=True)
class Expected:
    """Stands for all the values that a test accepts."""

    description: str
    accepts: Callable[[Any], Any]


def close_to(target: Any, within: float = 1e-8) -> Expected:
    """A number or an array, up to rounding."""

    margin = f", give or take {within}" if within > 1e-5 else ""
    return Expected(shown(target) + margin, lambda value: np.allclose(value, target, atol=within))


def at_least(bound: float) -> Expected:
    return Expected(f"at least {bound}", lambda value: value >= bound)


def at_most(bound: float) -> Expected:
    return Expected(f"at most {bound}", lambda value: value <= bound)


def one_of(values: Any) -> Expected:
    return Expected(f"one of {shown(values)}", lambda value: value in values)


def expect(yours: Any, expected: Any, **case: Any) -> None:
    """Like `assert yours == expected`, but a failure shows the case and both values."""
    if not isinstance(wanted := expected, Expected):
        wanted = Expected(shown(expected), lambda value: value == expected)
    with suppress(TypeError, ValueError):  # it has the wrong type, or the wrong shape
        if wanted.accepts(yours):
            return
    code, variables = first_argument(inspect.stack(0)[1])
    lines = [f"Case:     {code}"]
    lines += [f"  where {name} = {shown(value)}" for name, value in (variables | case).items()]
    lines += [f"Expected: {wanted.description}", f"Yours:    {shown(yours)}"]
    raise Mismatch("\n".join(lines))


def first_argument(call: inspect.FrameInfo) -> tuple[str, dict[str, Any]]:
    """The code of a call's first argument, and its local variables that can be shown."""
    last = call.positions and call.positions.end_lineno
    source = dedent("".join(linecache.getlines(call.filename)[call.lineno - 1 : last]))
    argument = next(n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Call)).args[0]
    names = {node.id for node in ast.walk(argument) if isinstance(node, ast.Name)}
    local = {name: value for name, value in call.frame.f_locals.items() if name in names}
    return ast.unparse(argument), {k: v for k, v in local.items() if " at 0x" not in shown(v)}


class Result(Verdict):
    """How a test did. Its `number` is the test's title."""

    def title(self) -> str:
        return f"{WORDS[self.status].capitalize()} · {self.number}"


def run_test(test: Callable[[], None]) -> Verdict:
    """Run a test, whose docstring is its title. A failure is shown, and does not stop Run All."""
    title, status, details = inspect.getdoc(test) or test.__name__, PASSED, ""
    if "NBGRADER_EXECUTION" in os.environ:  # nbgrader takes any cell with no error for a pass
        test()
        return Result(title, PASSED)
    try:
        test()
    except Mismatch as error:
        status, details = FAILED, str(error)
    except (Exception, SystemExit) as error:
        status, details = FAILED, where_raised(error, test)
        if isinstance(cause := error.__cause__ or error, NotImplementedError):
            function = traceback.extract_tb(cause.__traceback__)[-1].name
            status, details = NOT_ATTEMPTED, f"It needs {function}."
    LAST_RESULTS[title] = status
    return Result(title, status, details)


def where_raised(error: BaseException, test: Callable[[], None]) -> str:
    """The test's line, the last few lines of the notebook that it led to, and the error."""

    def line(frame: FrameType, number: int) -> str:
        code = linecache.getline(frame.f_code.co_filename, number).strip()
        return f"In {frame.f_code.co_name}, line {number}: {code}"

    steps = traceback.walk_tb(error.__traceback__)
    lines = [line(frame, number) for frame, number in steps if frame.f_globals is test.__globals__]
    return "\n".join([*lines[:1], *lines[1:][-3:], f"{type(error).__name__}: {error}"])


def tally(tests: int) -> None:
    """Print how each of the notebook's tests did when it last ran."""
    counts = Counter(LAST_RESULTS.values())
    print(f"{counts[PASSED]} of {tests} visible tests passed.")
    for status in (FAILED, NOT_ATTEMPTED):
        if counts[status]:
            print(f"{counts[status]} {WORDS[status]}:")
            print(*(f"    {t}" for t in LAST_RESULTS if LAST_RESULTS[t] == status), sep="\n")
    if tests > len(LAST_RESULTS):
        print(f"{tests - len(LAST_RESULTS)} not run. Choose Run → Run All Cells.")
    print("Hidden tests remain: a test earns its marks only if its hidden cases pass too.")


class OldDefinitions:
    """When a cell runs again, forget each function and class that it no longer defines.

    Or else a test would still pass, on the old version, after a syntax error in an answer.
    """

    def __init__(self, names: dict[str, Any]) -> None:
        self.names, self.before = names, dict(names)
        self.by_cell: dict[str, dict[str, Any]] = {}

    def before_cell(self, _: object) -> None:
        self.before = dict(self.names)

    def after_cell(self, result: Any) -> None:
        if cell := result and result.info and result.info.cell_id:  # not every editor sends it
            for name, old in self.by_cell.get(cell, {}).items():
                if self.names.get(name) is old:
                    del self.names[name]
            self.by_cell[cell] = {
                name: value
                for name, value in self.names.items()
                if value is not self.before.get(name) and is_own_definition(name, value)
            }


def is_own_definition(name: str, value: object) -> bool:
    """Whether `def` or `class` made this name in the notebook."""
    parts = (getattr(value, part, None) for part in ("__module__", "__name__"))
    return callable(value) and tuple(parts) == ("__main__", name)


if shell := get_ipython():
    definitions = OldDefinitions(shell.user_ns)
    shell.events.register("pre_run_cell", definitions.before_cell)
    shell.events.register("post_run_cell", definitions.after_cell)

"""Judge an answer against a reference, and explain the smallest case on which it fails."""

import inspect
import io
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from l2s_teach.exercises.running import MOST_LINES, Stopped, attempt, limited
from l2s_teach.exercises.values import Convert, as_code, plain, same, shown
from l2s_teach.files import MATERIAL
from l2s_teach.views.svg import GREEN, GREY, RED, safe

CHECKS = MATERIAL / "notebooks" / "checks"  # the cases of each lesson
OUR_FOLDERS = Path(__file__).parent, CHECKS
PASSED, FAILED, NOT_ATTEMPTED = "passed", "not right yet", "not attempted yet"
CASE_HEADING = "The smallest case that fails, as code that you can paste into a new cell:"
Case = tuple[Any, ...]  # the arguments of one call
Cases = Iterable[Case]
Function = Callable[..., Any]


class Wrong(Exception):
    """An exercise's `agree` raises this to tell the student why a result is wrong."""


@dataclass(frozen=True, repr=False)
class Verdict:
    """What the checker says. It displays itself, and is true only if the answer passed."""

    number: str
    status: str
    details: str = ""
    shown_in: int | None = field(default=None, compare=False)  # the count of the cell that shows it

    def __bool__(self) -> bool:
        return self.status == PASSED

    def title(self) -> str:
        return f"Exercise {self.number}".strip() + f": {self.status}."

    def __repr__(self) -> str:
        return f"{self.title()}\n{self.details}".strip()

    def _repr_html_(self) -> str:
        mark, colour = {PASSED: ("✓", GREEN), FAILED: ("✗", RED)}.get(self.status, ("○", GREY))
        title = f"<b>{mark} {safe(self.title())}</b>"
        wrap = "white-space:pre-wrap;word-break:normal;overflow-wrap:anywhere"
        details = f'<pre style="{wrap};margin:4px 0">{safe(self.details)}</pre>'
        style = f"border-left:4px solid {colour};padding:4px 10px"
        return f'<div style="{style}">{title}{details if self.details else ""}</div>'

    def _ipython_display_(self) -> None:
        """IPython calls this for a cell's last value, which `check` has often just shown."""
        if self.shown_in is None or self.shown_in != running_cell():
            self.show()

    def show(self) -> None:
        """Display the verdict under the running cell."""
        from IPython.display import display

        display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)


def running_cell() -> int | None:
    """The execution count of the notebook's running cell, or None outside a notebook."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell.execution_count if shell else None


@dataclass(frozen=True)
class Exercise:
    """The answer is a function. It must agree with `reference` on every case.

    cases: tuples of arguments, smallest first, or a function from a random generator to them.
    mistakes: for each piece of advice, a typical wrong function. An answer that behaves like it on
        every case gets that advice. If its first parameter is `solve`, it names only the arguments
        that it needs, and `solve(name=value)` is the reference's result with that argument changed.
    agree(yours, expected, *case): replaces `same` where several results are right.
    budget(*case): how many lines the answer may run, if it has to be efficient.
    call(answer, *case): gets the result from the answer, if that takes more than one plain call.
    name: what the verdict calls the exercise. The default is the name of `reference`.
    """

    reference: Function
    cases: Cases | Callable[[np.random.Generator], Cases]
    mistakes: Mapping[str, Function] = field(default_factory=dict)
    agree: Callable[..., bool] = lambda yours, expected, *case: same(yours, expected)
    budget: Callable[..., int] | None = None
    call: Function = lambda answer, *case: answer(*case)
    name: str = ""

    @cached_property
    def all_cases(self) -> list[Case]:
        """The cases, which are the same every time."""
        cases = list(self.cases(np.random.default_rng(0)) if callable(self.cases) else self.cases)
        if not cases or not all(isinstance(case, tuple) for case in cases):
            raise ValueError("An exercise needs cases, each a tuple of arguments, such as (3,).")
        return cases

    def judge(self, answer: Any, arrays: Convert = None) -> tuple[str, str]:
        """A status and its details."""
        if answer is ...:
            return NOT_ATTEMPTED, ""
        if not callable(answer):
            return FAILED, "Pass the function itself to check, without calling it."
        result = cache(lambda k: attempt(self.run, answer, self.all_cases[k], arrays))
        for k, case in enumerate(self.all_cases):
            expected, yours = self.reference(*deepcopy(case)), result(k)
            if isinstance(yours, NotImplementedError):
                return NOT_ATTEMPTED, ""
            if (objection := self.objection(yours, expected, case)) is not None:
                code = as_code(answer, self.named(case), arrays)
                results = f"yours:    {outcome(yours)}\nexpected: {shown(expected)}"
                advice = "" if isinstance(yours, KeyboardInterrupt) else self.diagnose(result)
                parts = CASE_HEADING, code, results, objection, advice
                return FAILED, "\n\n".join(filter(None, parts))
        return PASSED, f"It is right on all {len(self.all_cases)} cases."

    def named(self, case: Case) -> dict[str, Any]:
        """A case's arguments by name."""
        return inspect.signature(self.reference).bind(*case).arguments

    def run(self, answer: Function, case: Case, arrays: Convert) -> Any:
        """The answer's result on its own copy of a case, within the budget."""

        def attempted(*arguments: Any, **named: Any) -> Any:
            if (result := answer(*arguments, **named)) is ...:
                raise NotImplementedError
            return result

        given = [arrays(x) if arrays and isinstance(x, np.ndarray) else x for x in deepcopy(case)]
        with limited(answer, self.budget(*case) if self.budget else MOST_LINES):
            return self.call(attempted, *given)

    def objection(self, yours: Any, expected: Any, case: Case) -> str | None:
        """None if a result is right. Otherwise what can be said against it, if anything."""
        if isinstance(yours, Stopped | KeyboardInterrupt):
            slow = " If not, find a method that does less work." if self.budget else ""
            return f"{where_raised(yours)}\nIs there a loop that never ends?{slow}".strip()
        if isinstance(yours, BaseException):
            return str(yours) if isinstance(yours, Wrong) else where_raised(yours)
        try:
            return None if self.agree(yours, expected, *case) else ""
        except Exception as error:  # a result that cannot even be compared is not right
            return str(error) if isinstance(error, Wrong) else ""

    def typical(self, mistake: Function, case: Case) -> Any:
        """The result of one of the `mistakes` on a case."""
        names, given = list(inspect.signature(mistake).parameters), self.named(deepcopy(case))
        if names[:1] != ["solve"]:
            return mistake(*given.values())
        return mistake(partial(self.reference, **given), *(given[name] for name in names[1:]))

    def diagnose(self, result: Callable[[int], Any]) -> str:
        """The advice for the known mistake that gives the answer's result on every case, if any."""

        def alike(yours: Any, typical: Any, case: Case) -> bool:
            if isinstance(typical, BaseException):
                return type(yours) is type(typical) and str(yours) == str(typical)
            # `agree` is for right answers, and may refuse what a mistake returns.
            equal = attempt(same, yours, typical) is True
            return equal or self.objection(yours, typical, case) is None

        with redirect_stdout(io.StringIO()):  # the reader's own prints have been seen once
            for advice, mistake in self.mistakes.items():
                if all(
                    alike(result(k), attempt(self.typical, mistake, case), case)
                    for k, case in enumerate(self.all_cases)
                ):
                    return advice
        return ""


@dataclass(frozen=True)
class Question:
    """The answer is a value. The verdict does not give it away.

    `expected`, and each typical wrong answer in `mistakes`, is a value or a function that computes
    one. The default tolerance suits "to two decimals". Capitals and outer spaces do not matter.
    `name` is what the verdict calls the question.
    """

    expected: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    tolerance: float = 0.005
    name: str = ""

    def judge(self, answer: Any, arrays: Convert = None) -> tuple[str, str]:
        """A status and its details."""
        if answer is ...:
            return NOT_ATTEMPTED, ""
        if self.equal(answer, expected := computed(self.expected)):
            return PASSED, ""
        known = [text for text, v in self.mistakes.items() if self.equal(answer, computed(v))]
        advice = known or [self.general_advice(plain(answer), plain(expected))]
        return FAILED, "\n".join([f"yours: {shown(answer)}", *advice])

    def equal(self, answer: Any, value: Any) -> bool:
        """Whether an answer, as a student types it, is this value."""
        return attempt(lambda: same(folded(answer), folded(value), self.tolerance + 1e-12)) is True

    def general_advice(self, answer: Any, expected: Any) -> str:
        """What can be said of a wrong value that is no known mistake."""
        if isinstance(expected, Real) and not isinstance(answer, Real):
            return "Give one number, with a decimal point if it needs one, and no quotes or commas."
        if isinstance(expected, list):
            if not isinstance(answer, list | tuple) or len(answer) != len(expected):
                return f"Give a list of {len(expected)} items."
            right = sum(map(self.equal, answer, expected))
            return f"Right answers in your list: {right} of {len(expected)}."
        return "A hint may help."


def computed(value: Any) -> Any:
    """The value itself, or the one that a function computes."""
    return value() if callable(value) else value


def folded(value: Any) -> Any:
    """The value with its words in lower case, and single spaces between them."""
    if isinstance(value, str):
        return " ".join(value.casefold().split())
    return [folded(item) for item in value] if isinstance(value, list | tuple) else value


def outcome(yours: Any) -> str:
    """What an answer did on a case."""
    if isinstance(yours, Stopped | KeyboardInterrupt):
        return str(yours) or "was interrupted"
    if isinstance(yours, BaseException):
        return "is not usable" if isinstance(yours, Wrong) else f"raised {shown(yours)}"
    return shown(yours) + (" (is a `return` missing?)" if yours is None else "")


def where_raised(error: BaseException) -> str:
    """The line of the answer at which an exception was raised, or left for the library."""
    stack = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in stack if Path(frame.filename).parent not in OUR_FOLDERS]
    own = [frame for frame in frames if frame.filename == frames[0].filename and frame.line]
    return f"It stopped at line {own[-1].lineno}: {own[-1].line}" if own else ""

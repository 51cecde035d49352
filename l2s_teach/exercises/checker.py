"""Judge an answer against a reference, and explain the smallest case on which it fails."""

import inspect
import io
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from l2s_teach.views.svg import GREEN, GREY, RED, safe

PASSED, FAILED, NOT_ATTEMPTED = "passed", "not right yet", "not attempted yet"
Case = tuple[Any, ...]


@dataclass(frozen=True, repr=False)
class Verdict:
    """What the checker says. It displays itself."""

    number: str
    status: str
    details: str = ""

    def __repr__(self) -> str:
        return f"Exercise {self.number}: {self.status}.\n{self.details}".strip()

    def _repr_html_(self) -> str:
        mark, colour = {PASSED: ("✓", GREEN), FAILED: ("✗", RED)}.get(self.status, ("○", GREY))
        title = f"<b>{mark} Exercise {safe(self.number)}: {self.status}.</b>"
        details = f'<pre style="white-space:pre-wrap;margin:4px 0">{safe(self.details)}</pre>'
        style = f"border-left:4px solid {colour};padding:4px 10px"
        return f'<div style="{style}">{title}{details if self.details else ""}</div>'


def same(yours: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Equality up to rounding. Lists, tuples and arrays count alike, but shapes must match."""
    yours, expected = (
        value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        for value in (yours, expected)
    )
    if isinstance(expected, Real):
        close = isinstance(yours, Real) and abs(yours - expected) <= tolerance  # type: ignore[operator]
        return close or (isinstance(yours, Real) and yours == expected)
    if isinstance(expected, Mapping):
        return (
            isinstance(yours, Mapping)
            and yours.keys() == expected.keys()
            and all(same(yours[key], expected[key], tolerance) for key in expected)
        )
    if isinstance(expected, list | tuple):
        return (
            isinstance(yours, list | tuple)
            and len(yours) == len(expected)
            and all(same(*pair, tolerance) for pair in zip(yours, expected))
        )
    if isinstance(expected, str) and isinstance(yours, str):
        return yours.casefold().split() == expected.casefold().split()
    return bool(yours == expected)


def shown(value: object) -> str:
    """A value as the reader would write it, cut to a readable length."""
    try:
        with np.printoptions(precision=4, suppress=True, legacy="1.25"):
            written = repr(round(value, 6) if isinstance(value, float) else value)
    except Exception:
        written = f"a {type(value).__name__} that cannot be printed"
    return written if len(written) <= 700 else written[:700] + " …"


@dataclass(frozen=True)
class Exercise:
    """The answer is a function. It must agree with `reference` on every case.

    `cases(rng)` yields tuples of arguments, smallest first. `mistakes` maps an explanation to a
    typical wrong function; an answer that behaves like it on all cases gets that explanation.
    `agree(yours, expected, *case)` replaces `same` where several results are right.
    """

    reference: Callable[..., Any]
    cases: Callable[[np.random.Generator], Iterable[Case]]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    agree: Callable[..., bool] = lambda yours, expected, *case: same(yours, expected)

    def judge(self, answer: Any) -> tuple[str, str]:
        """A status and its details."""
        if answer is ...:
            return NOT_ATTEMPTED, ""
        if not callable(answer):
            return FAILED, "Pass the function itself to check, without calling it."
        cases = list(self.cases(np.random.default_rng(0)))
        for case in cases:
            yours, expected = attempt(answer, case), self.reference(*deepcopy(case))
            if yours is ... or isinstance(yours, NotImplementedError):
                return NOT_ATTEMPTED, ""
            if not self.accepts(yours, expected, case):
                raised = isinstance(yours, BaseException)
                advice = where_raised(yours) if raised else self.diagnose(answer, cases)
                return FAILED, "\n".join([*self.describe(case, yours, expected), *advice])
        return PASSED, f"It agrees with the library on {len(cases)} cases."

    def accepts(self, yours: Any, expected: Any, case: Case) -> bool:
        """Whether a result is right. One that cannot even be compared is not."""
        try:
            return not isinstance(yours, BaseException) and bool(self.agree(yours, expected, *case))
        except Exception:
            return False

    def describe(self, case: Case, yours: Any, expected: Any) -> list[str]:
        """The lines that show a failing case."""
        names = inspect.signature(self.reference).parameters
        if isinstance(yours, KeyboardInterrupt):
            outcome = "was interrupted. Does it loop for ever on this case?"
        elif isinstance(yours, BaseException):
            outcome = f"raised {shown(yours)}"
        else:
            outcome = shown(yours) + (" (is a `return` missing?)" if yours is None else "")
        arguments = [f"  {name} = {shown(value)}" for name, value in zip(names, case)]
        results = [f"yours:    {outcome}", f"expected: {shown(expected)}"]
        return ["The smallest case that fails:", *arguments, *results]

    def diagnose(self, answer: Callable[..., Any], cases: list[Case]) -> list[str]:
        """The explanation of the known mistake that the answer makes, if any."""

        def alike(mistake: Callable[..., Any], case: Case) -> bool:
            yours, typical = attempt(answer, case), attempt(mistake, case)
            if isinstance(typical, BaseException):
                return type(yours) is type(typical)
            # `agree` is for right answers, and may refuse what a mistake returns.
            return self.accepts(yours, typical, case) or attempt(same, (yours, typical)) is True

        with redirect_stdout(io.StringIO()):  # the reader's own prints have been seen once
            for advice, mistake in self.mistakes.items():
                if all(alike(mistake, case) for case in cases):
                    return ["", advice]
        return []


@dataclass(frozen=True)
class Question:
    """The answer is a value, which `expected()` computes. The verdict does not give it away.

    `mistakes` maps an explanation to a function that computes a typical wrong value.
    """

    expected: Callable[[], Any]
    mistakes: Mapping[str, Callable[[], Any]] = field(default_factory=dict)
    tolerance: float = 0.006

    def judge(self, answer: Any) -> tuple[str, str]:
        """A status and its details."""

        def equals(value: Any) -> bool:
            return attempt(same, (answer, value, self.tolerance)) is True

        if answer is ...:
            return NOT_ATTEMPTED, ""
        if equals(expected := self.expected()):
            return PASSED, ""
        advice = [advice for advice, mistake in self.mistakes.items() if equals(mistake())]
        advice = advice or [general_advice(answer, expected)]
        return FAILED, "\n".join([f"yours: {shown(answer)}", *advice])


def general_advice(answer: Any, expected: Any) -> str:
    """What can be said of a wrong value that is no known mistake."""
    if isinstance(expected, Real) and not isinstance(answer, Real):
        return "Give one number, with a decimal point if it needs one, and no quotes or commas."
    if isinstance(expected, list):
        if not isinstance(answer, list | tuple) or len(answer) != len(expected):
            return f"Give a list of {len(expected)} items."
        right = sum(attempt(same, pair) is True for pair in zip(answer, expected))
        return f"Right answers in your list: {right} of {len(expected)}."
    return "A hint may help."


def where_raised(error: BaseException) -> list[str]:
    """The line of the answer at which an exception was raised, or left for the library."""
    frames = traceback.extract_tb(error.__traceback__)[1:]  # the first is `attempt`
    own = [frame for frame in frames if frame.filename == frames[0].filename and frame.line]
    return ["", f"It stopped at line {own[-1].lineno}: {own[-1].line}"] if own else []


def attempt(function: Callable[..., Any], case: Case) -> Any:
    """What a function returns on its own copy of a case, or the exception that it raises."""
    try:
        return function(*deepcopy(case))
    except BaseException as error:
        return error

"""Checked exercises. Those of lesson NN are in the EXERCISES of notebooks/checks/lessonNN.py."""

import re
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from io import StringIO
from typing import Any

from l2s_teach.exercises.checker import (
    CHECKS,
    Convert,
    Exercise,
    Question,
    Verdict,
    Wrong,
    running_cell,
)
from l2s_teach.exercises.values import same

__all__ = ["Exercise", "Question", "Wrong", "check", "same", "solved"]
__path__.append(str(CHECKS))  # so those files can be imported as modules of this package

NUMBER = re.compile(r"0?(\d\d?)\.(\d+)")
# Each exercise with its last answer, under its `id` and also under its name
LAST_CHECKED: dict[int | str, tuple[Exercise | Question, object, Convert]] = {}


def find_exercise(number: str) -> Exercise | Question | None:
    """The exercise with a number such as "3.2" or "03.2" (lesson 03, second exercise), if any."""
    if not (found := NUMBER.fullmatch(number.strip())):
        return None
    lesson, index = map(int, found.groups())
    module = f"{__name__}.lesson{lesson:02}"
    return import_module(module).EXERCISES.get(f"{lesson}.{index}") if find_spec(module) else None


def name_of(exercise: Exercise | Question) -> str:
    """What a verdict calls an exercise of your own."""
    function = getattr(getattr(exercise, "reference", None), "__name__", "")
    return exercise.name or (function if function.isidentifier() else "")


def check(number: str | Exercise | Question, answer: object, arrays: Convert = None) -> Verdict:
    """Judge an answer, a function or a value. The verdict is true only if the answer passed.

    `number` is that of an exercise of the course, or else an exercise of your own. With
    `arrays=torch.tensor`, the answer gets tensors in place of numpy arrays. No answer makes
    `check` raise an exception. In a notebook, it also shows the verdict.
    """
    if isinstance(number, Exercise | Question):
        name, exercise = name_of(number), number
    elif found := find_exercise(str(number)):
        name, exercise = number, found
    else:
        return displayed(number, "not checked", "The course has no exercise with this number.")
    LAST_CHECKED[id(exercise)] = LAST_CHECKED[str(name)] = exercise, answer, arrays
    return displayed(name, *exercise.judge(answer, arrays))


def displayed(name: str, status: str, details: str) -> Verdict:
    """A verdict, which is displayed at once if a notebook is running."""
    verdict = Verdict(name, status, details, shown_in=running_cell())
    if verdict.shown_in is not None:
        verdict.show()
    return verdict


def solved(number: str | Exercise | Question) -> Any:
    """Your answer to an exercise, if it is right. If not, one line says so, and the result is None.

    `number` is that of an exercise of the course, or else an exercise of your own, or its name.
    It takes the answer that `check` saw last, and judges it again, because a function that the
    answer calls may have changed since then.
    """
    if isinstance(number, Exercise | Question):
        name, checked = name_of(number), LAST_CHECKED.get(id(number))
    else:
        name, ours = number, find_exercise(number)
        checked = LAST_CHECKED.get(number) or LAST_CHECKED.get(id(ours))
        if not (ours or checked) and NUMBER.fullmatch(number):
            raise ValueError(f"The course has no exercise {number}.")
    if checked:
        exercise, answer, arrays = checked
        with redirect_stdout(StringIO()):  # the answer's own prints have been seen once
            if Verdict(name, *exercise.judge(answer, arrays)):
                return answer
    which = f"exercise {name}" if name else "the exercise"
    print(f"Waiting for {which}. When its check passes, run this cell again.")
    return None

"""Checked exercises. Those of lesson NN are in the EXERCISES of the module `lessonNN`."""

from importlib import import_module
from importlib.util import find_spec

from l2s_teach.exercises.checker import Exercise, Question, Verdict

__all__ = ["check", "find_exercise"]


def find_exercise(number: str) -> Exercise | Question | None:
    """The exercise with a number such as "3.2" (lesson 03, second exercise), if there is one."""
    lesson = number.partition(".")[0]
    module = f"{__name__}.lesson{lesson:0>2}"
    return import_module(module).EXERCISES.get(number) if find_spec(module) else None


def check(number: str, answer: object) -> Verdict:
    """Compare an answer, a function or a value, with the library's. Never raises."""
    exercise = find_exercise(str(number))
    if exercise is None:
        return Verdict(number, "not checked", "The course has no exercise with this number.")
    return Verdict(number, *exercise.judge(answer))

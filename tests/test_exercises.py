"""Every exercise, as the notebooks state it, against the checker."""

import os
import re
import runpy
import subprocess
import sys
from copy import deepcopy
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from l2s_teach.commands import course
from l2s_teach.commands.course import tagged
from l2s_teach.exercises import check, find_exercise
from l2s_teach.exercises.checker import FAILED, NOT_ATTEMPTED, PASSED, Question, computed
from l2s_teach.exercises.running import attempt
from l2s_teach.exercises.values import as_code
from tests.skipping import skip_or_fail

CHECK_CALL = re.compile(r'^check\("(\d+\.\d+)", .*\)\Z', re.MULTILINE)
IMPORT = re.compile(r"^(?:from \S+ import \([^)]*\)|from \S+ import .*|import .*)$", re.MULTILINE)
ANSWER_NAME = re.compile(r"^(?:def |class )?((?:right|wrong)_(\d+)_(\d+)_\w+)", re.MULTILINE)
EXTRAS = {"torch": "neural", "transformers": "neural"}


def exercises_of(path):
    """(number, the imports above it, its stub, its solution) for each numbered exercise."""
    cells, imports = course.read(path).cells, []
    for index, cell in enumerate(cells):
        if tagged(cell, "exercise") and CHECK_CALL.search(cell.source):
            hints, solution = cells[index + 1 : index + 3]
            assert tagged(hints, "hint") and tagged(solution, "solution"), cell.source
            code = re.search(r"```python\n(.*?)```", solution.source, re.DOTALL)[1]
            yield CHECK_CALL.search(cell.source)[1], "\n".join(imports), cell.source, code
        elif cell.cell_type == "code":
            imports += IMPORT.findall(cell.source)


EXERCISES = {found[0]: found[1:] for path in course.lessons() for found in exercises_of(path)}
every_exercise = pytest.mark.parametrize("number", EXERCISES)
DOCS = Path(__file__).parents[1] / "docs" / "exercises.md"
ANSWERS = Path(__file__).with_name("answers")
ANSWER_NAMES = [
    (f"{lesson}.{index}", name)
    for path in sorted(ANSWERS.glob("lesson*.py"))
    for name, lesson, index in ANSWER_NAME.findall(path.read_text(encoding="utf-8"))
    if f"{lesson}.{index}" in EXERCISES or not find_exercise(f"{lesson}.{index}")  # not if cut
]


def run_imports(imports, namespace):
    """Without an extra that they need, the test is skipped, or fails under CI=true."""
    try:
        exec(imports, namespace)
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        skip_or_fail(f"needs {error.name}, from the {EXTRAS[error.name]} extra")


def namespace_of(number, *sources):
    """What is defined once the lesson's imports, the stub and these sources have run."""
    imports, stub, _ = EXERCISES[number]
    namespace = {"__name__": "notebook"}
    run_imports(imports, namespace)
    for source in (CHECK_CALL.sub("", stub), *sources):
        exec(source, namespace)
    return namespace


def verdict_after(number, *sources):
    return eval(CHECK_CALL.search(EXERCISES[number][1])[0], namespace_of(number, *sources))


def verdict_on(number, answer):
    """The verdict of the notebook's own call to `check`, with another answer."""
    namespace = namespace_of(number)
    namespace["check"] = lambda number, _, **options: check(number, answer, **options)
    return eval(CHECK_CALL.search(EXERCISES[number][1])[0], namespace)


@every_exercise
def test_the_stub_is_not_attempted(number):
    verdict = verdict_after(number)
    assert verdict.status == NOT_ATTEMPTED and not verdict


@every_exercise
def test_the_solution_in_the_notebook_passes(number):
    verdict = verdict_after(number, EXERCISES[number][2])
    assert verdict.status == PASSED, verdict


@cache
def answers_of(lesson):
    """The answers in answers/lessonNN.py, by name."""
    return runpy.run_path(str(ANSWERS / f"lesson{lesson:0>2}.py"))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # some wrong answers divide by zero
@pytest.mark.parametrize(("number", "name"), ANSWER_NAMES, ids=[n for _, n in ANSWER_NAMES])
def test_other_answers_get_the_right_verdict(number, name):
    namespace_of(number)  # skips, if the lesson needs a missing extra
    answers = answers_of(number.split(".")[0])
    verdict = verdict_on(number, answers[name])
    assert verdict.status == (PASSED if name.startswith("right") else FAILED), verdict
    assert bool(verdict) == name.startswith("right")
    assert answers.get("ADVICE", {}).get(name, "") in verdict.details


@every_exercise
def test_the_table_of_mistakes_is_sound(number):
    """The checker hides a fault in a table: the student would just never get that advice."""
    exercise = find_exercise(number)
    assert exercise.mistakes
    for advice, mistake in exercise.mistakes.items():
        if isinstance(exercise, Question):
            assert not check(exercise, computed(mistake)), advice
            continue
        results = [attempt(exercise.typical, mistake, case) for case in exercise.all_cases]
        assert not any(isinstance(result, NameError) for result in results), advice
        if all(isinstance(result, Exception) for result in results):
            # It is broken itself, unless a wrong answer shows that it raises the student's error.
            tested = answers_of(number.split(".")[0]).get("ADVICE", {}).values()
            assert any(words in advice for words in tested), f"It always raises: {advice}"
        assert exercise.diagnose(results.__getitem__) == advice, "An earlier mistake hides it."


@every_exercise
def test_a_failing_case_can_be_pasted_and_run_with_the_stubs_names(number):
    exercise = find_exercise(number)
    if isinstance(exercise, Question):
        return
    for case in exercise.all_cases[:: -max(1, len(exercise.all_cases) // 4)]:
        lesson, names = {"your_function": exercise.reference}, list(exercise.named(case))
        definition, call = as_code(None, exercise.named(case)).rsplit("\n", 1)
        exec(definition, lesson)
        again = eval(call, lesson)
        assert lesson.keys() == {"your_function", "failing_case", "__builtins__"}
        assert exercise.agree(again, exercise.reference(*deepcopy(case)), *case)
    assert f"({', '.join(names)}" in EXERCISES[number][1], "The stub has other names."


class Unprintable:
    def __repr__(self):
        raise RuntimeError

    def __eq__(self, other):
        raise RuntimeError


def thrower(error):
    def answer(*arguments):
        raise error

    return answer


@every_exercise
def test_nonsense_is_rejected_without_an_exception(number):
    values = [None, "<b>", float("nan"), np.zeros((3, 2, 2)), Unprintable(), [[1], 2], iter([])]
    errors = [ZeroDivisionError(), SystemExit(), KeyboardInterrupt(), RecursionError()]
    for answer in [*values, *(lambda *_, v=v: v for v in values), *map(thrower, errors)]:
        verdict = verdict_on(number, answer)
        assert verdict.status == FAILED
        assert "<b></" not in verdict._repr_html_()


@pytest.mark.parametrize("path", course.lessons(), ids=lambda path: path.stem)
def test_a_lessons_exercises_are_numbered_in_order(path):
    numbers = [tuple(map(int, number.split("."))) for number, *_ in exercises_of(path)]
    assert numbers == sorted(set(numbers))
    assert {lesson for lesson, _ in numbers} <= {int(path.name[:2])}


@every_exercise
def test_a_number_may_be_written_in_several_ways(number):
    exercise = find_exercise(number)
    assert find_exercise(f"0{number}") is find_exercise(f" {number}") is exercise
    assert check(float(number), ...).status == NOT_ATTEMPTED


@pytest.mark.parametrize("number", ["99.1", "1.99", "1", "", "a.b.c", None])
def test_an_unknown_number_is_reported(number):
    verdict = check(number, 0)
    assert not verdict and "no exercise" in verdict.details


@pytest.mark.slow
@pytest.mark.skipif("8.5" not in EXERCISES, reason="this course lacks lesson 08's last exercises")
def test_exercises_need_neither_the_compiler_nor_torch():
    script = f"""
import pkgutil, runpy, sys
from l2s_teach import exercises
for module in pkgutil.iter_modules(exercises.__path__):
    __import__("l2s_teach.exercises." + module.name)
answers = runpy.run_path({str(ANSWERS / "lesson08.py")!r})
assert exercises.check("8.4", answers["right_8_4_window"])
assert exercises.check("8.5", answers["right_8_5_three_cuts"])
assert "torch" not in sys.modules
"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)


@pytest.mark.parametrize("heading", ["An exercise of your own", "Answers in torch"])
def test_the_examples_in_the_docs_run(heading):
    example = re.search(rf"## {heading}.*?```python\n(.*?)```", DOCS.read_text("utf-8"), re.S)[1]
    run_imports("\n".join(IMPORT.findall(example)), {})
    exec(example, {"__name__": "notebook"})

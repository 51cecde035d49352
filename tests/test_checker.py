"""The checker itself, on exercises that are not the course's."""

import itertools
import json
import sys
from functools import cache, partial

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from l2s_teach import exercises
from l2s_teach.commands.course import execute
from l2s_teach.exercises import Exercise, Question, Wrong, check, running, same, solved


def total(numbers):
    return sum(numbers)


TOTAL = Exercise(total, [([1],), ([1, 2],), ([1, 2, 3],)])


def fibonacci(n):
    older, newer = 0, 1
    for _ in range(n):
        older, newer = newer, older + newer
    return older


def slow_fibonacci(n):
    return n if n < 2 else slow_fibonacci(n - 1) + slow_fibonacci(n - 2)


FIBONACCI = Exercise(fibonacci, [(n,) for n in range(40)], budget=lambda n: 20 + 10 * n)


def endless(numbers, *unused):
    while True:
        pass


def paste(verdict, namespace):
    """Run the code of a verdict as a cell would, and return the value of its last line."""
    _, definition, call, *_ = verdict.details.split("\n\n")
    exec(definition, namespace)
    return eval(call, namespace)


def test_the_first_failing_case_is_shown_as_it_was_before_the_answer_changed_it():
    lines = check(TOTAL, lambda numbers: numbers.pop()).details.splitlines()
    assert lines[3] == "    numbers = [1, 2]" and lines[-2:] == ["yours:    2", "expected: 3"]


def test_a_case_is_shown_whole_and_exactly():
    x = np.random.default_rng(0).normal(size=(40, 40)).astype(np.float32)
    verdict = check(Exercise(lambda x: 0, [(x,)]), lambda x: 1)
    again = paste(verdict, {"your_function": lambda x: x})
    assert again.dtype == x.dtype and (again == x).all()


def test_pasting_a_case_calls_the_answer_and_rebinds_none_of_the_lessons_variables():
    def largest(values):  # the student may rename a parameter
        return values.max()

    verdict = check(Exercise(total, [(np.array([1, 2]),)]), largest)
    lesson = {"largest": largest, "numbers": "the lesson's", "array": "not numpy's"}
    after = dict(lesson)
    assert paste(verdict, after) == 2
    assert after.items() >= lesson.items()
    assert after.keys() - lesson.keys() == {"failing_case", "__builtins__"}


def test_a_budget_gives_the_same_verdict_whatever_the_clock_says(monkeypatch):
    verdicts = []
    for tick in (0, 0.01):
        monkeypatch.setattr(running.time, "process_time", itertools.count(0, tick).__next__)
        assert check(FIBONACCI, fibonacci)
        verdicts.append(check(FIBONACCI, slow_fibonacci))
    assert verdicts[0] == verdicts[1] and not verdicts[0]
    assert "does less work" in verdicts[0].details


@pytest.mark.parametrize("answer", [endless, partial(endless, 0), lambda n: cache(endless)(0)])
def test_an_endless_loop_is_stopped(answer):
    before = sys.gettrace()
    verdict = check(TOTAL, answer)
    assert "stopped after running 1,000,000 lines" in verdict.details
    assert sys.gettrace() is before


def test_an_endless_loop_of_slow_steps_is_stopped_by_the_clock(monkeypatch):
    monkeypatch.setattr(running.time, "process_time", itertools.count(0, 10).__next__)
    assert "stopped after 60 seconds" in check(TOTAL, endless).details


def test_catching_the_stop_does_not_pass():
    def answer(n):
        try:
            return slow_fibonacci(n)
        except BaseException:
            return fibonacci(n)

    assert not check(FIBONACCI, answer)


def test_agree_can_say_why():
    def agree(yours, expected, numbers):
        raise Wrong(f"{yours} <is> odd")

    verdict = check(Exercise(total, TOTAL.cases, agree=agree), total)
    assert not verdict and "1 &lt;is&gt; odd" in verdict._repr_html_()


def test_advice_for_an_error_needs_the_same_error():
    exercise = Exercise(total, TOTAL.cases, {"A list has no sum.": lambda numbers: numbers.sum()})
    alike, other = check(exercise, lambda xs: xs.sum()), check(exercise, lambda xs: xs.add())
    assert "A list has no sum." in alike.details and "A list has no sum." not in other.details


def test_cases_from_an_iterator_last_for_more_than_one_check():
    exercise = Exercise(total, iter(TOTAL.cases))
    assert check(exercise, total) and not check(exercise, len)


@pytest.mark.parametrize("cases", [[], [1, 2], [[1, 2]]])
def test_an_author_is_told_of_cases_that_are_not_tuples(cases):
    with pytest.raises(ValueError, match="tuple of arguments"):
        check(Exercise(total, cases), total)


def test_a_question_ignores_capitals_and_keeps_its_secret():
    question = Question("Viterbi")
    assert check(question, " viterbi ")
    assert "viterbi" not in repr(check(question, "Eisner")).lower()


def test_comparison_allows_for_rounding_but_does_not_broadcast():
    assert same(np.array([1.0, 1.0]), [1, 1 + 1e-9])
    assert same(np.float32(2000 / 3), 2000 / 3)
    assert same(-np.inf, -np.inf)
    assert not same(10**7 + 1, 10**7)
    assert not same(1.0, [1.0, 1.0])
    assert not same([[1.0, 1.0]], [1.0, 1.0])


@pytest.fixture
def course(monkeypatch):
    """A course whose one exercise, 1.1, is TOTAL, and in which nothing has been checked yet."""
    monkeypatch.setattr(exercises, "find_exercise", {"1.1": TOTAL}.get)
    monkeypatch.setattr(exercises, "LAST_CHECKED", {})


@pytest.mark.parametrize("checked", [[], [lambda numbers: ...], [len], [total, len]])
def test_solved_waits_in_one_line_unless_the_last_answer_passed(course, capsys, checked):
    for answer in checked:
        check("1.1", answer)
    assert solved("1.1") is None
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("Waiting for exercise 1.1.")


def test_solved_gives_the_answer_that_passed_and_prints_nothing(course, capsys):
    def answer(numbers):
        print(numbers)
        return sum(numbers)

    assert not check("1.1", len) and check("1.1", answer) and capsys.readouterr().out
    assert solved("1.1") is answer and capsys.readouterr().out == ""


def test_solved_notices_that_a_helper_has_changed_since_the_check(course):
    helper = sum
    assert check("1.1", lambda numbers: helper(numbers))
    helper = len
    assert solved("1.1") is None


def test_solved_converts_arrays_as_the_check_did(monkeypatch):
    exercise = Exercise(total, [(np.array([1, 2]),)])
    monkeypatch.setattr(exercises, "find_exercise", lambda number: exercise)
    assert check("1.1", lambda numbers: sum([0] + numbers), arrays=list) and solved("1.1")


def test_solved_tells_an_author_of_an_unknown_number(course):
    with pytest.raises(ValueError, match="no exercise 1.2"):
        solved("1.2")


def test_an_exception_is_traced_to_the_last_line_of_the_answer_that_ran():
    def helper(numbers):
        return json.loads("no JSON")  # a library raises, but this line is the cause

    verdict = check(TOTAL, lambda numbers: helper(numbers))
    assert 'return json.loads("no JSON")' in verdict.details.splitlines()[-1]


@pytest.mark.parametrize(
    ("expected", "answer", "advice"),
    [
        (0.51, "0.51", "Give one number"),
        (0.51, (0, 51), "Give one number"),  # typed with a decimal comma
        (["a", "b", "c"], "a b c", "Give a list of 3 items"),
        (["a", "b", "c"], ["a", None, "c"], "in your list: 2 of 3"),
    ],
)
def test_a_value_that_is_no_known_mistake_still_gets_advice(expected, answer, advice):
    verdict = check(Question(expected), answer)
    assert not verdict and advice in verdict.details


def test_an_exercise_of_ones_own_has_a_name():
    assert check(Question(2, name="Pairs"), 2).title() == "Exercise Pairs: passed."
    assert check(TOTAL, total).title() == "Exercise total: passed."
    assert check(Exercise(lambda x: x, [(1,)]), abs).title() == "Exercise: passed."


def test_solved_takes_an_exercise_of_ones_own_or_its_name(course, capsys):
    mine, other = (Exercise(total, TOTAL.cases, name=name) for name in ("Sum", "Other"))
    assert solved(mine) is solved("Sum") is None
    assert capsys.readouterr().out.count("Waiting for exercise Sum.") == 2
    check(mine, sum)
    assert solved(mine) is solved("Sum") is sum and solved(other) is None


def test_an_exercise_that_is_named_after_one_of_ours_takes_its_place(course):
    check(Exercise(lambda numbers: len(numbers), TOTAL.cases, name="1.1"), len)
    assert solved("1.1") is len


@pytest.mark.slow
def test_each_check_shows_its_verdict_once_wherever_it_stands():
    right, wrong = "Exercise Q: passed.", "Exercise Q: not right yet."
    cells = {
        "from l2s_teach.exercises import *\nQ = Question(2, name='Q')": [],
        "check(Q, 2)": [right],
        "check(Q, 3)\nprint('between')\ncheck(Q, 2)": [wrong, "between", right],
        "for n in (3, 2):\n    verdict = check(Q, n)": [wrong, right],
        "verdict": [right],
        "assert solved(Q) == 2": [],
    }
    notebook = execute(new_notebook(cells=[new_code_cell(source) for source in cells]))
    for cell, expected in zip(notebook.cells, cells.values()):
        texts = [output.get("text") or output.data["text/plain"] for output in cell.outputs]
        assert [text.splitlines()[0] for text in texts] == expected
    assert "✓" in notebook.cells[1].outputs[0].data["text/html"]

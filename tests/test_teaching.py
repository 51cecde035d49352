"""The lab plans of docs/teaching.md, against the lessons that they are for."""

import re
from functools import cache
from pathlib import Path

import pytest

from l2s_teach.commands import course

PAGE = (Path(__file__).parents[1] / "docs" / "teaching.md").read_text(encoding="utf-8")
LABS = re.findall(r"^## Lab (\d+): [^\n]*\(([\d, ]+)\)\n(.*?)(?=^## |\Z)", PAGE, re.M | re.S)
LAB_MINUTES, DISCUSSION_MINUTES = 120, 10
every_lab = pytest.mark.parametrize(
    "lessons, plan", [lab[1:] for lab in LABS], ids=[lab[0] for lab in LABS]
)


@cache
def prose(lesson):
    (path,) = (path for path in course.lessons() if path.name.startswith(lesson))
    return "\n".join(c.source for c in course.read(path).cells if c.cell_type == "markdown")


def test_the_labs_are_numbered_in_order_and_hold_each_lesson_once():
    assert [int(number) for number, _, _ in LABS] == list(range(1, len(LABS) + 1))
    assert [lab[:2] for lab in LABS] == re.findall(r"^\| (\d+) \| ([\d, ]+) \|", PAGE, re.M)
    taught = sorted(lesson for _, lessons, _ in LABS for lesson in lessons.split(", "))
    assert ["00", *taught] == sorted(path.name[:2] for path in course.lessons())


@every_lab
def test_the_rows_fill_two_hours_and_there_is_a_catch_up_point(lessons, plan):
    starts, ends = zip(*re.findall(r"^\| (\d+)–(\d+) \|", plan, re.M))
    assert ("0", *ends) == (*starts, str(LAB_MINUTES))
    assert all(int(start) < int(end) for start, end in zip(starts, ends))
    assert re.search(r"\*\*Catch-up point:\*\* (\d\d )?§\d", plan)


@every_lab
def test_the_times_that_the_lessons_state_fit_in_the_lab(lessons, plan):
    stated = [re.search(r"\*\*Time:\*\* about (\d+)", prose(n))[1] for n in lessons.split(", ")]
    at_home = re.findall(r"\*\*At home, about (\d+) minutes", plan)
    assert sum(map(int, stated)) - sum(map(int, at_home)) <= LAB_MINUTES - DISCUSSION_MINUTES


@every_lab
def test_the_rows_name_every_section_and_exercise_and_no_others(lessons, plan):
    rows, named = "\n".join(re.findall(r"^\| \d+–\d+ (.*)", plan, re.M)), set()
    lesson = lessons[:2]
    for other, first, last in re.findall(r"(?:\b(\d\d) )?§(\d)(?:–(\d))?", rows):
        lesson = other or lesson
        named |= {f"{lesson} §{k}" for k in range(int(first), int(last or first) + 1)}
    for number, first, last in re.findall(r"(\d+)\.(\d)(?:–\d+\.(\d))?", rows):
        named |= {f"{number}.{k}" for k in range(int(first), int(last or first) + 1)}
    found = set()
    for lesson in lessons.split(", "):
        found |= {f"{lesson} §{k}" for k in re.findall(r"^## (\d)\. ", prose(lesson), re.M)}
        found |= set(re.findall(r"^### Exercise (\S+)", prose(lesson), re.M))
    assert named == found

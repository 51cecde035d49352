"""Lesson 18's task, as the notebook defines it, and its widget."""

import re
from itertools import permutations

import pytest

from l2s_teach.commands import course
from l2s_teach.corpus import Sentence
from l2s_teach.views.bag import BagOfWords, best_sentence, finished, score, word_costs

FIRST = "paul and marie sing well ."


@pytest.fixture(scope="module")
def lesson():
    """What the cells define, up to the one that makes the sample's tasks."""
    (path,) = (path for path in course.lessons() if path.name.startswith("18_"))
    cells, names = (c.source for c in course.read(path).cells if c.cell_type == "code"), {}
    while "sample" not in names:
        exec(next(cells), names)
    return names


@pytest.fixture
def sample(lesson):
    return lesson["sample"]


def texts(widget):
    return re.findall(r">([^<]+)</text>", widget.canvas.svg)


def click(widget, word):
    widget.canvas.clicked = {"key": word, "stamp": widget.canvas.clicked.get("stamp", 0) + 1}


def test_the_score_is_smoothed_bleu_as_worked_by_hand(sample):
    found = score(sample[FIRST], "marie and paul sing well .".split())
    assert found == pytest.approx(100 * (3 / 6 * 2 / 5 * 1 / 4) ** (1 / 4))


@pytest.mark.parametrize("written", [["marie"], ["marie", "."], ["well", "paul"]])
def test_the_costs_are_those_of_the_best_endings(sample, written):
    task, best = sample[FIRST], {}
    for ending in permutations(set(FIRST.split()) - set(written)):
        best[ending[0]] = max(best.get(ending[0], 0), score(task, [*written, *ending]))
    lost = {word: max(best.values()) - points for word, points in best.items()}
    assert word_costs(task, written) == pytest.approx(lost)


def test_hidden_answers_come_back_with_the_last_word_and_a_stale_click_does_nothing(sample):
    widget = BagOfWords([sample[FIRST]], {"Sorted": lambda task: task.start()[1]}, ["paul"])
    widget.hide.value = True
    for word in FIRST.split()[:-1]:
        click(widget, word)
        assert not {FIRST, "free", "100"} & set(texts(widget))
    click(widget, ".")
    assert widget.written == FIRST.split() and texts(widget).count(FIRST) == 2
    assert widget.error is None


def test_a_finished_sentence_asks_for_no_more_words(sample):
    widget = BagOfWords([sample[FIRST]], {}, FIRST.split())
    assert "Your sentence is finished" in texts(widget) and "Click" not in widget.canvas.svg
    assert widget.put.disabled and not widget.undo.disabled
    widget.go_to([])
    assert widget.undo.disabled and not widget.put.disabled


def test_a_word_lowers_the_bleu_within_reach_by_its_cost_even_if_a_word_occurs_twice(lesson):
    task = lesson["WordOrder"](Sentence("the cat sees the dog".split(), ["X"] * 5))
    missed = 0
    for written in set(permutations(task.reference, 2)):
        reach = score(task, best_sentence(task, *written))
        missed += score(task, finished(task, written)) < reach
        for word, cost in word_costs(task, written).items():
            assert score(task, best_sentence(task, *written, word)) == pytest.approx(reach - cost)
    assert missed, "the expert alone would have passed this test"


def test_a_long_bag_with_a_word_twice_is_refused(lesson):
    task = lesson["WordOrder"](Sentence([*"abcdefgha"], ["X"] * 9))
    with pytest.raises(ValueError, match="8 words at most"):
        word_costs(task, [])

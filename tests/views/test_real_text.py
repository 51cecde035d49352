"""Lesson 07's pictures and widgets, without a browser."""

from xml.etree import ElementTree

import pytest

from l2s_teach.corpus import Sentence, load_sample
from l2s_teach.search import Classifier
from l2s_teach.tasks import Tagger
from l2s_teach.tasks.parsing import LEFT, RIGHT, SHIFT
from l2s_teach.views.svg import WIDTH
from l2s_teach.views.tags import TaggerWidget, labels_picture, typed_words
from l2s_teach.views.transitions import ParseWidget, parse_picture
from l2s_teach.views.widget import InputProblem
from tests.views.pictures import texts

DOGS = Sentence(["big", "dogs", "<bark>"], ["ADJ", "NOUN", "VERB"], [2, 3, 0])


@pytest.mark.parametrize(
    "typed, words",
    [
        ("I don’t know, it's $3.50...", "I do n't know , it 's $ 3.50 ..."),
        ("I'd say I'm well-read", "I 'd say I 'm well - read"),
        ("Dr. O'Brien's in the U.S. at 5 o'clock.", "Dr. O'Brien 's in the U.S. at 5 o'clock ."),
        ("Jusqu'à aujourd'hui, 'oui'.", "Jusqu' à aujourd'hui , ' oui ' ."),
        ("L'e\u0301tudiant qu'il voit", "L' étudiant qu' il voit"),
        ("\u00a0 नमस्ते\tदुनिया ", "नमस्ते दुनिया"),
    ],
)
def test_typed_text_is_split_as_in_the_treebanks(typed, words):
    assert typed_words(typed) == words.split()


def test_labels_wrap_within_the_page_and_wrong_ones_are_marked():
    picture = labels_picture(["<b>"] * 40, {"row": ["French", "Czech"] * 20}, "French")
    assert texts(picture).count("<b>") == 40 and texts(picture).count("✗ Czech") == 20
    assert float(ElementTree.fromstring(picture).get("width")) <= WIDTH


class Echo(Tagger):
    def tag(self, words):
        return [word.upper() for word in words]


@pytest.mark.parametrize("typed", ["", "  ", "a " * 200, "a" * 100, "a" * 10**6], ids=len)
def test_too_much_or_too_little_text_gets_a_message_and_the_widget_recovers(typed):
    widget = TaggerWidget({"echo": Echo(Classifier())}, "one")
    widget.sentence.value = typed
    assert widget.error is None and widget.message.value
    widget.sentence.value = "two"
    assert not widget.message.value and "TWO" in texts(widget.canvas.svg)


def test_a_wrong_action_shows_its_cost_before_and_the_lost_arc_after():
    before = texts(parse_picture(DOGS, [SHIFT]))
    assert {"cost 0 · the oracle's move", "not allowed", "cost 1"} <= set(before)
    after = parse_picture(DOGS, [SHIFT, SHIFT])
    assert texts(after).count("lost") == 1 and "2 of 3 heads" in after.description


def test_the_oracle_recovers_from_a_forced_mistake():
    widget = ParseWidget([DOGS])
    for action in (SHIFT, SHIFT):
        widget.canvas.clicked = {"key": str(action), "count": len(widget.taken)}
    widget.handle(widget.follow_oracle)
    assert widget.taken[:3] == [SHIFT, SHIFT, LEFT]
    assert "The finished tree has 2 of 3" in widget.canvas.svg


def test_an_illegal_action_is_explained_and_not_taken():
    widget = ParseWidget(load_sample("en"))
    widget.handle(widget.take, RIGHT)
    assert widget.taken == [] and "choose SHIFT" in widget.message.value


def test_trees_with_crossing_arcs_are_left_out_of_the_picker():
    crossing = Sentence(list("abcd"), ["X"] * 4, [3, 4, 0, 3])
    assert ParseWidget([crossing, DOGS]).sentences == [DOGS]
    with pytest.raises(InputProblem, match="no crossing arcs"):
        ParseWidget([crossing])


def test_the_widget_does_not_open_after_an_illegal_action():
    assert ParseWidget([DOGS], taken=[SHIFT, LEFT]).taken == [SHIFT, LEFT]
    with pytest.raises(InputProblem, match="LEFT is not allowed here"):
        ParseWidget([DOGS], taken=[LEFT])

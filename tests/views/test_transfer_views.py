"""The pictures and widgets of lessons 10 and 11, without a browser."""

import re
from xml.etree import ElementTree

import pytest

from l2s_teach.corpus import Sentence, load_sample
from l2s_teach.transfer import train_graph_parser
from l2s_teach.views.bias import BiasWidget, gain_bar
from l2s_teach.views.inversion_cost import CostWidget
from l2s_teach.views.transfer import TransferWidget, judged_arcs, right_heads, transfer_picture
from tests.views.pictures import texts

GOLD = load_sample("fr")[1]  # heads 3 3 0 3


@pytest.fixture(scope="module")
def parser():
    return train_graph_parser(load_sample("en"))


def test_fixed_and_broken_arcs_are_marked_by_more_than_colour():
    before, after = GOLD.with_tree([2, 3, 0, 3]), GOLD.with_tree([3, 3, 0, 2])
    arcs = judged_arcs(GOLD, before, after)
    assert [arc.label.strip() for arc in arcs] == ["✓", "", "", "✗"]
    assert arcs[0].dashes != arcs[3].dashes
    picture = transfer_picture(GOLD, before, [0, 2, 1, 3], after)
    assert picture.description.count("3 of 4 heads right") == 2


@pytest.mark.parametrize("words", [["x"], ["<script>", "$x$", "🙂"], ["قط", "أسود"], ["w"] * 201])
def test_any_words_without_a_tree_are_drawn_in_every_space(parser, words):
    sentence = Sentence(words, (["NOUN", "ADJ"] * 101)[: len(words)])
    widget = TransferWidget(parser, {"mine": [sentence]}, source=load_sample("en"))
    for space in widget.space.options:
        widget.space.value = space
        assert widget.error is None
        assert set(words) <= set(texts(widget.canvas.svg))
    assert ("too long" in widget.canvas.svg) == (len(words) > 200)
    widget.handle(widget.seek, 1)
    assert "no gold trees" in widget.message.value and widget.error is None


@pytest.mark.parametrize("sign", [1, -1])
def test_the_buttons_find_a_sentence_that_changes_that_way(parser, sign):
    widget = TransferWidget(parser)
    widget.space.value = "itg"
    widget.handle(widget.seek, sign)
    gold, before, _, after = widget.parses(widget.number.value - 1)
    change = right_heads(gold, after).count(True) - right_heads(gold, before).count(True)
    assert sign * change > 0


def test_a_shorter_text_pulls_the_sentence_number_back(parser):
    widget = TransferWidget(parser, {"long": load_sample("fr"), "short": [GOLD]}, sentence=30)
    widget.language.value = "short"
    assert widget.number.value == 1 and "envoie" in texts(widget.canvas.svg)


def test_the_bias_slider_moves_our_gains_and_not_the_published_ones():
    row = "graph", "FTB"
    slides = {row: {"itg": -10.0, "swaps": 1.0}}
    ours = {0: {row: {"itg": -24.0, "swaps": 0.0}}, 1: {row: {"itg": -12.0, "swaps": 2.0}}}
    widget = BiasWidget(slides, ours)
    assert {"−10.0", "−24.0"} <= set(texts(widget.canvas.svg)) and "7.5 points" in widget.canvas.svg
    widget.bias.value = 1
    assert {"−10.0", "−12.0"} <= set(texts(widget.canvas.svg)) and "1.5 points" in widget.canvas.svg


@pytest.mark.parametrize("gain", [-24, -0.2, 0, 9])
def test_a_gain_is_written_beside_its_own_bar(gain):
    drawn = ElementTree.fromstring(f"<g>{gain_bar(gain, -24, 9, 'blue').shapes}</g>")
    zero = float(drawn.find("line").get("x1"))
    number = float(re.search(r"translate\(([-\d.]+)", drawn.find("g").get("transform"))[1])
    assert 0 < (number - zero if gain < 0 else zero - number) < 10


def test_the_cost_slider_reads_the_curves_and_restrains_the_decoder(parser):
    widget = CostWidget(parser, {"itg": {0: 35.0, 50: 57.5}}, baseline=58.0)
    assert "itg: 35.0" in texts(widget.canvas.svg)
    assert widget.canvas.svg.count("inverted pairs: 0;") == 1
    widget.cost.value = 50
    assert "itg: 57.5" in texts(widget.canvas.svg)
    assert widget.canvas.svg.count("inverted pairs: 0;") == 2

"""The figures that the course promises, on the real treebanks."""

import numpy as np
import pytest

from l2s_teach.corpus import PUD20, attachment_scores, load_treebank
from l2s_teach.transfer import make_reorderer, train_graph_parser, transfer


@pytest.fixture(scope="module")
def uas(treebanks):
    source = load_treebank("en_ewt", "train")
    parser = train_graph_parser(source)

    def measure(name, *reorderers):
        target = load_treebank(name)
        parses = (transfer(parser, make_reorderer(r, source, target), target) for r in reorderers)
        return [attachment_scores(target, parsed).uas for parsed in parses]

    return measure


def test_the_graph_parser_on_english(uas):
    assert uas("en_ewt", "none")[0] >= 83


def test_on_french_questions_swaps_win_and_the_larger_spaces_lose(uas):
    none, swaps, segments, itg, gated = uas("fr_fqb", "none", "swaps", "segments", "itg", "gated")
    assert swaps >= none + 3
    assert max(segments, itg) < none
    assert gated >= none + 9


def test_gated_swaps_on_french_news(uas):
    none, gated = uas("fr_ftb", "none", "gated")
    assert gated >= none + 2.5


def test_gated_swaps_on_twenty_languages(uas):
    gains = np.diff([uas(name, "none", "gated") for name in PUD20])
    assert gains.mean() >= 2
    assert gains.min() >= -1

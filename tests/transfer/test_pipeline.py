"""Reorder, parse, restore: on the bundled sample."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from l2s_teach.corpus import TAGS, Sentence, attachment_scores, load_sample
from l2s_teach.transfer import (
    PARSERS,
    REORDERERS,
    Reorderer,
    bigram_counts,
    excess,
    gain,
    make_reorderer,
    parse_in_order,
    train_source_parser,
    transfer,
)

ENGLISH, FRENCH, JAPANESE = map(load_sample, ("en", "fr", "ja"))


@pytest.fixture(scope="module", params=PARSERS)
def parser(request):
    return train_source_parser(request.param, ENGLISH)


def tagged(tags):
    return Sentence(tags.lower().split(), tags.split())


class KnowsTheTree:
    """Finds each word's gold head by its spelling, wherever the two stand."""

    def __init__(self, gold):
        heads = [("", *gold.words)[head] for head in gold.heads]
        self.arcs = dict(zip(gold.words, zip(heads, gold.labels)))

    def parse(self, sentence):
        assert sentence.heads is None and not sentence.lines
        heads, labels = zip(*map(self.arcs.get, sentence.words))
        return sentence.with_tree([("", *sentence.words).index(head) for head in heads], labels)


@given(st.permutations(range(6)))
def test_a_perfect_parse_in_any_order_restores_to_the_gold_tree(order):
    assert parse_in_order(KnowsTheTree(FRENCH[0]), FRENCH[0], order) == FRENCH[0]


@pytest.mark.parametrize("name", REORDERERS)
def test_blanking_the_target_trees_changes_no_prediction(parser, name):
    target = FRENCH + JAPANESE
    blank = [sentence.without_tree() for sentence in target]
    parsed = transfer(parser, make_reorderer(name, ENGLISH, target), target)
    assert parsed == transfer(parser, make_reorderer(name, ENGLISH, blank), blank)
    assert [s.words for s in parsed] == [s.words for s in target]
    assert 0 < attachment_scores(target, parsed).las < 100


def test_gain_is_the_difference_of_the_scores(parser):
    before, after = (transfer(parser, Reorderer(space), FRENCH) for space in ("none", "itg"))
    differences = np.subtract(attachment_scores(FRENCH, after), attachment_scores(FRENCH, before))
    gains = [gain(FRENCH, before, after, labelled).estimate for labelled in (False, True)]
    assert gains == pytest.approx(differences)


def test_excess_on_a_worked_example():
    # The source has NOUN first with frequency (0 + 1) / (8 + 2), so 1 of 10 pairs is expected.
    source = bigram_counts([tagged("ADJ NOUN")] * 8)
    target = bigram_counts([tagged("NOUN ADJ")] * 7 + [tagged("ADJ NOUN")] * 3)
    noun, adjective = TAGS.index("NOUN"), TAGS.index("ADJ")
    assert excess(source, target)[noun, adjective] == pytest.approx((7 - 1) / 12)
    assert excess(source, target)[adjective, noun] == pytest.approx((3 - 9) / 12)


def test_the_gate_moves_french_adjectives_and_nothing_else():
    gated = make_reorderer("gated", ENGLISH, FRENCH)
    assert gated.order(FRENCH[0]) == [0, 2, 1, 3, 4, 5]
    for sentence in FRENCH:
        moved = {sentence.tags[i] for place, i in enumerate(gated.order(sentence)) if place != i}
        assert moved <= {"NOUN", "ADJ"}


@pytest.mark.parametrize(
    "target",
    [ENGLISH, FRENCH[:1], [tagged("PUNCT NOUN")] * 50],
    ids=["the source itself", "one odd pair", "punctuation"],
)
def test_the_gate_stays_shut(target):
    gated = make_reorderer("gated", ENGLISH, target)
    assert all(gated.order(s) == list(range(len(s))) for s in target)


def test_a_sentence_past_the_limit_keeps_its_order():
    long = tagged("NOUN ADJ DET " * 70)
    assert Reorderer("itg").too_long(long) and not Reorderer("swaps").too_long(long)
    assert Reorderer("itg").order(long) == list(range(210)) != Reorderer("swaps").order(long)


def test_unknown_names_are_refused():
    with pytest.raises(ValueError, match="gated"):
        make_reorderer("best", ENGLISH, FRENCH)
    with pytest.raises(ValueError, match="graph"):
        train_source_parser("neural", ENGLISH)

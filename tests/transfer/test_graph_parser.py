"""The graph parser, and its decoder against brute force."""

from functools import cache
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from l2s_teach.corpus import attachment_scores, load_sample
from l2s_teach.transfer import best_tree, train_graph_parser
from l2s_teach.transfer.graph_parser import _arc_features, describe


@cache
def projective_trees(n):
    """Every head list that makes a tree with one root and no crossing arcs."""
    trees = []
    for heads in product(range(n + 1), repeat=n):
        arcs = [(head, word) for word, head in enumerate(heads, 1)]
        spans = sorted(map(sorted, arcs))
        if heads.count(0) == 1 and not any(
            a < c < b < d for (a, b), (c, d) in combinations(spans, 2)
        ):
            trees += [heads] * nx.is_arborescence(nx.DiGraph(arcs))
    return trees


def test_brute_force_finds_the_known_numbers_of_trees():
    assert [len(projective_trees(n)) for n in range(1, 7)] == [1, 2, 7, 30, 143, 728]  # A006013


@given(st.integers(1, 6), st.integers(0, 2**32), st.booleans())
def test_the_decoder_equals_brute_force(n, seed, ties):
    scores = np.random.default_rng(seed).normal(size=(n + 1, n + 1))
    scores = scores.round() if ties else scores
    totals = {heads: scores[heads, range(1, n + 1)].sum() for heads in projective_trees(n)}
    assert totals[tuple(best_tree(scores))] == pytest.approx(max(totals.values()))


def test_the_decoder_finds_every_tree_of_five_words():
    for heads in projective_trees(5):
        scores = np.zeros((6, 6))
        scores[heads, range(1, 6)] = 1
        assert tuple(best_tree(scores)) == heads


@pytest.mark.parametrize("shape", [(1, 1), (3, 2), (4,)])
def test_the_decoder_refuses_other_shapes(shape):
    with pytest.raises(ValueError, match="shape"):
        best_tree(np.zeros(shape))


def named_features(tags, h, d):
    """φ(h → d) in words, as McDonald et al. would list it."""
    tag = dict(enumerate(["root", *tags])).get
    heads, dependents = (
        [(0, tag(i)), (-1, tag(i - 1), tag(i)), (1, tag(i), tag(i + 1))] for i in (h, d)
    )
    pairs = [(heads[0], None), (None, dependents[0]), *product(heads, dependents)]
    length = abs(h - d) if abs(h - d) < 6 else "6-10" if abs(h - d) <= 10 else "long"
    between = {(tag(h), tag(i), tag(d), h < d) for i in range(min(h, d) + 1, max(h, d))}
    return between | {(pair, h < d, far) for pair in pairs for far in (None, length)}


def test_two_arcs_share_as_many_hashed_features_as_named_ones():
    tags = np.random.default_rng(0).choice(["NOUN", "VERB", "DET"], 13).tolist()
    arcs, room = [(h, d) for h in range(14) for d in range(1, 14) if h != d], np.empty(99, np.int64)
    numbers = [room[: _arc_features(describe(tags), h, d, room)].tolist() for h, d in arcs]
    names = [named_features(tags, h, d) for h, d in arcs]
    assert list(map(len, numbers)) == list(map(len, names))
    shared = [len(a & b) for a, b in combinations(map(set, numbers), 2)]
    assert shared == [len(a & b) for a, b in combinations(names, 2)]


def test_training_fits_the_sample_and_depends_only_on_the_seed():
    english = load_sample("en")
    parser, twin, other = (train_graph_parser(english, seed, passes=8) for seed in (0, 0, 1))
    assert attachment_scores(english, [parser.parse(s) for s in english]).uas > 95
    assert np.array_equal(parser.weights, twin.weights)
    assert not np.array_equal(parser.weights, other.weights)


def test_training_needs_trees():
    with pytest.raises(ValueError, match="sentence 1 has no tree"):
        train_graph_parser([load_sample("en")[0].without_tree()])

"""Each decoder against brute force over its own space, which is enumerated here by definition."""

import tracemalloc
from functools import cache
from itertools import combinations, permutations, product

import numpy as np
import pytest

from l2s_teach.corpus import load_treebank
from l2s_teach.ordering import (
    SPACES,
    SYMBOLS,
    OrderScores,
    TooLong,
    best_order,
    derivation,
    english_table,
    reorder,
    word_limit,
)
from l2s_teach.ordering.inversions import apply_inversions

every_space = pytest.mark.parametrize("space", SPACES)
SIZES = {
    "swaps": [1, 2, 3, 5, 8, 13, 21, 34],
    "segments": [1, 2, 5, 12, 28, 65, 151, 351],
    "itg": [1, 2, 6, 22, 90, 394, 1806, 8558],
}


@cache
def orders_of(words, space):
    if len(words) < 2:
        return {words}
    if space == "itg":
        return {
            joined
            for k in range(1, len(words))
            for left in orders_of(words[:k], space)
            for right in orders_of(words[k:], space)
            for joined in (left + right, right + left)
        }
    longest = 2 if space == "swaps" else len(words)
    blocks = [words[:1]] + [
        words[k:j] + words[:k] for k, j in combinations(range(1, longest + 1), 2)
    ]
    return {block + rest for block in blocks for rest in orders_of(words[len(block) :], space)}


def judged(orders, scores, cost, bias):
    """For each order, its score plus its bias minus its costs, and how many pairs it inverts."""
    orders = np.array(orders)
    total = scores.first[orders[:, 0]] + scores.last[orders[:, -1]]
    total += scores.follows[orders[:, :-1], orders[:, 1:]].sum(axis=1)
    total += bias * (np.diff(orders) == 1).sum(axis=1)
    place = orders.argsort(axis=1)
    inverted = np.triu(place[:, :, None] > place[:, None, :])
    return total - np.where(inverted, cost, 0).sum(axis=(1, 2)), inverted.sum(axis=(1, 2))


def fixed_words(fixed):
    """The cost under which nothing crosses the words marked True."""
    return np.where(np.logical_or.outer(fixed, fixed), np.inf, 0.0)


def random_problem(rng, n, ties, tagged, costs):
    def draw(*shape):
        return rng.integers(-2, 3, shape) / 10 if ties else rng.normal(size=shape)

    tags = rng.integers(3, size=n) if tagged else np.arange(n)
    parts = draw(n + 3)[tags], draw(n + 3)[tags], draw(n + 3, n + 3)[tags][:, tags]
    cost = {
        "none": np.zeros((n, n)),
        "signed": draw(n, n),
        "forbidden": np.where(rng.random((n, n)) < 0.2, np.inf, abs(draw(n, n)) / 4),
        "fixed": fixed_words(rng.random(n) < 0.2),
    }[costs]
    return OrderScores(*parts, classes=tags if tagged else None), cost


@every_space
@pytest.mark.parametrize("costs", ["none", "signed", "forbidden", "fixed"])
@pytest.mark.parametrize("tagged", [False, True])
@pytest.mark.parametrize("ties", [False, True])
def test_a_decoder_equals_brute_force_and_breaks_ties_by_moving_least(space, ties, tagged, costs):
    rng = np.random.default_rng(0)
    for bias, n in product([0, 0, 0.1, 0.2, 0.5, 1], range(1, 9)):
        scores, cost = random_problem(rng, n, ties, tagged, costs)
        members = orders_of(tuple(range(n)), space)
        totals, moved = judged(list(members), scores, cost, bias)
        found = reorder(scores, space, cost, bias)
        [total], [pairs] = judged([found.order], scores, cost, bias)
        assert tuple(found.order) in members
        assert total == pytest.approx(totals.max(), abs=1e-9)
        assert pairs == moved[totals > totals.max() - 1e-9].min()
        assert pairs == sum((k - i) * (j - k) for i, k, j in found.inversions)


@every_space
def test_the_spaces_have_their_known_sizes(space):
    assert [len(orders_of(tuple(range(n)), space)) for n in range(1, 9)] == SIZES[space]


@every_space
def test_exactly_the_orders_of_a_space_have_a_derivation(space):
    for n in range(7):
        for order in permutations(range(n)):
            inversions = derivation(order, space)
            assert (inversions is not None) == (order in orders_of(tuple(range(n)), space))
            assert inversions is None or apply_inversions(n, inversions) == list(order)


def test_itg_lacks_two_orders_of_four_words():
    lacking = [order for order in permutations(range(4)) if derivation(order, "itg") is None]
    assert lacking == [(1, 3, 0, 2), (2, 0, 3, 1)]


@every_space
@pytest.mark.parametrize("scale", [0, 1e-12, 1, 1e4])
def test_when_all_orders_tie_up_to_rounding_nothing_moves(space, scale):
    leave, enter = np.random.default_rng(1).normal(size=(2, 31)) * scale
    scores = OrderScores.from_matrix(leave[:, None] + enter)
    assert best_order(scores, space) == list(range(30))


@every_space
def test_the_scale_of_the_scores_does_not_matter(space):
    scores, _ = random_problem(np.random.default_rng(2), 12, False, False, "none")
    for temperature in (1e-12, 1e12):
        assert best_order(scores.at_temperature(temperature), space) == best_order(scores, space)


@every_space
def test_huge_finite_costs_act_like_infinite_ones(space):
    scores, cost = random_problem(np.random.default_rng(3), 14, False, False, "forbidden")
    assert best_order(scores, space, np.minimum(cost, 1e30)) == best_order(scores, space, cost)


@every_space
def test_nothing_crosses_a_fixed_word(space):
    scores, _ = random_problem(np.random.default_rng(4), 20, False, False, "none")
    order = best_order(scores, space, fixed_words(np.arange(20) == 9))
    assert order[9] == 9 and sorted(order[:9]) == list(range(9)) and order != list(range(20))


@every_space
def test_no_words_one_word_and_two_words(space):
    assert best_order(OrderScores([], [], []), space) == []
    assert best_order(english_table().scores([]), space, fixed_words([])) == []
    assert best_order(OrderScores([1], [2], [[3]]), space) == [0]
    two = OrderScores([0, 0], [0, 0], [[0, 0], [1, 0]])
    assert best_order(two, space) == [1, 0]
    assert best_order(two, space, cost=1) == [0, 1]


def test_tag_classes_change_the_speed_but_not_the_score():
    tags = np.random.default_rng(5).choice(SYMBOLS[:-1], 35)
    by_tag = english_table().scores(tags)
    by_word = OrderScores.from_matrix(by_tag.matrix)
    totals = [by_tag.score(best_order(scores, "itg")) for scores in (by_tag, by_word)]
    assert totals[0] == pytest.approx(totals[1])


@pytest.mark.parametrize("bias", [0.3, 1, 2])
@every_space
def test_a_bias_is_the_same_as_raising_the_original_bigrams_of_each_word(space, bias):
    scores = english_table().scores(np.random.default_rng(6).choice(SYMBOLS[:-1], 25))
    raised = OrderScores(scores.first, scores.last, scores.follows + bias * np.eye(25, k=1))
    order = best_order(scores, space, bias=bias)
    assert raised.score(order) == pytest.approx(raised.score(best_order(raised, space)))


@pytest.mark.parametrize("bias", [-1, np.nan, np.inf])
def test_a_bad_bias_is_refused(bias):
    with pytest.raises(ValueError, match="bias"):
        best_order(english_table().scores(["DET", "NOUN"]), "itg", bias=bias)


@every_space
@pytest.mark.parametrize("cost", [np.nan, -np.inf, np.zeros(3), np.zeros((2, 2))])
def test_a_bad_cost_is_refused(space, cost):
    with pytest.raises(ValueError, match="cost"):
        best_order(english_table().scores(["DET", "ADJ", "NOUN"]), space, cost)


def test_an_unknown_space_is_refused():
    with pytest.raises(ValueError, match="swaps"):
        best_order(OrderScores([], [], []), "ITG")


@pytest.mark.parametrize("space, classes", [("segments", 1), ("itg", 17), ("itg", 100)])
def test_one_word_past_the_limit_is_refused(space, classes):
    n = word_limit(space, classes) + 1
    scores = OrderScores.from_matrix(np.zeros((n + 1, n + 1)), np.arange(n) % classes)
    with pytest.raises(TooLong, match=f"limited to {n - 1} words"):
        best_order(scores, space)


def test_the_longest_ftb_sentence_is_decoded_and_larger_spaces_score_higher(treebanks):
    tags = max((sentence.tags for sentence in load_treebank("fr_ftb")), key=len)
    scores = english_table().scores(tags)
    totals = [scores.score(best_order(scores, space)) for space in SPACES]
    assert len(tags) == 150
    assert scores.score(range(150)) < totals[0] < totals[1] < totals[2]


def test_swaps_with_one_cost_make_nothing_of_size_n_squared():
    n = 1000
    scores = OrderScores.from_matrix(np.random.default_rng(0).normal(size=(n + 1, n + 1)))
    best_order(scores, "swaps", 1.0)  # compile
    tracemalloc.start()
    best_order(scores, "swaps", 1.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n

"""Inverted pairs, crossing arcs and leave-one-out."""

from itertools import permutations

import numpy as np

from l2s_teach.transfer import crossing_arcs, inverted_pairs, leave_one_out


def test_inverted_pairs_follow_the_mahonian_numbers():
    counts = np.bincount([inverted_pairs(order) for order in permutations(range(4))])
    assert counts.tolist() == [1, 3, 5, 6, 5, 3, 1]


def test_crossing_arcs():
    assert crossing_arcs([2, 6, 2, 6, 6, 0]) == 0
    assert crossing_arcs([3, 0, 2]) == 2  # 3 → 1 passes over the root
    assert crossing_arcs([0, 4, 1, 1]) == 2  # 4 → 2 and 1 → 3


def test_a_language_has_no_say_in_its_own_setting():
    assert leave_one_out(np.array([[9.0, 0.0, 0.0], [1.0, 2.0, 3.0]])) == [1, 0, 0]

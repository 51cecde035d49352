"""Answers to the exercises of lesson 09, written and labelled by language models."""

from functools import cache
from itertools import combinations, pairwise, permutations

import numpy as np

right_9_1_from_a_generator = [s.lower() for s in ("Segments", "ITG", "Swaps", "None")]
right_9_1_numpy_strings = list(np.array(["segments", "itg", "swaps", "none"]))
wrong_9_1_reversal_as_segment = ["segments", "segments", "swaps", "none"]
wrong_9_1_misses_inside_out = ["segments", "itg", "swaps", "itg"]
wrong_9_1_not_the_smallest = ["itg", "itg", "segments", "none"]
wrong_9_1_swap_at_a_distance = ["segments", "swaps", "swaps", "none"]
wrong_9_1_only_one_swap = ["segments", "itg", "segments", "none"]


@cache
def right_9_2_cached_recursion(n):
    count = right_9_2_cached_recursion
    return 1 if n < 2 else count(n - 1) + sum((w - 1) * count(n - w) for w in range(2, n + 1))


def right_9_2_numpy_dot(n):
    counts, blocks = np.ones(n + 1, dtype=np.int64), np.maximum(np.arange(n), 1)
    for j in range(2, n + 1):
        counts[j] = counts[:j][::-1] @ blocks[:j]
    return counts[n]


def wrong_9_2_one_inversion_per_width(n):
    return 2 ** max(n - 1, 0)


def wrong_9_2_copies_the_table(n):
    return [1, 1, 2, 5, 12, 28, 65, 151, 351][n]


def wrong_9_2_omits_the_whole_sentence_block(n):
    counts = [1, 1, 2]
    for j in range(3, n + 1):
        counts.append(counts[-1] + sum((w - 1) * counts[j - w] for w in range(2, j)))
    return counts[n]


def wrong_9_2_lists_the_orders(n):
    @cache
    def orders(words):
        if not words:
            return {()}
        cuts = combinations(range(1, len(words) + 1), 2)
        blocks = [words[:1]] + [words[k:j] + words[:k] for k, j in cuts]
        return {block + rest for block in blocks for rest in orders(words[len(block) :])}

    return len(orders(tuple(range(n))))


def right_9_3_shift_reduce(order):
    stack = []
    for word in order:
        low = high = word
        while stack and (stack[-1][1] + 1 == low or high + 1 == stack[-1][0]):
            other = stack.pop()
            low, high = min(low, other[0]), max(high, other[1])
        stack.append((low, high))
    return len(stack) <= 1


def right_9_3_patterns_numpy_bool(order):
    return np.all([not (c < a < d < b or b < d < a < c) for a, b, c, d in combinations(order, 4)])


def wrong_9_3_adjacent_patterns_only(order):
    fours = zip(order, order[1:], order[2:], order[3:])
    return not any(c < a < d < b or b < d < a < c for a, b, c, d in fours)


def wrong_9_3_one_pattern_only(order):
    return not any(c < a < d < b for a, b, c, d in combinations(order, 4))


def wrong_9_3_top_cut_only(order):
    halves = [(order[:k], order[k:]) for k in range(1, len(order))]
    return not halves or any(max(x) < min(y) or min(x) > max(y) for x, y in halves)


def wrong_9_3_lists_the_space(order):
    @cache
    def orders(words):
        if len(words) == 1:
            return {words}
        halves = [(orders(words[:k]), orders(words[k:])) for k in range(1, len(words))]
        return {o for xs, ys in halves for x in xs for y in ys for o in (x + y, y + x)}

    return tuple(order) in orders(tuple(range(len(order))))


def right_9_4_cached_recursion(a, b, D):
    @cache
    def rest(j, last):
        if j == len(a):
            return b[last], ()
        row = a if last is None else D[last]
        score, order = rest(j + 1, j)
        options = [(row[j] + score, (j, *order))]
        if j + 1 < len(a):
            score, order = rest(j + 2, j)
            options.append((row[j + 1] + D[j + 1][j] + score, (j + 1, j, *order)))
        return max(options)

    return list(rest(0, None)[1])


def right_9_4_back_pointers_numpy_ints(a, b, D):
    n, rows = len(a), [*D, a]
    chart = [{-1: (0, None)}] + [{} for _ in a]
    for j in range(1, n + 1):
        for w in range(1, min(j, 2) + 1):
            inside = D[j - 1][j - 2] if w == 2 else 0
            options = [(s + rows[p][j - 1] + inside, p) for p, (s, _) in chart[j - w].items()]
            chart[j][j - w] = max(options)
    order, j, last = [], n, max(chart[n], key=lambda p: chart[n][p][0] + b[p])
    while j:
        order.extend(np.arange(last, j))
        j, last = last, chart[j][last][1]
    return order[::-1]


def wrong_9_4_forgets_b(a, b, D):
    return right_9_4_back_pointers_numpy_ints(a, [0] * len(a), D)


def wrong_9_4_one_cell_per_prefix(a, b, D):
    def score(order):
        end = b[order[-1]] if len(order) == len(a) else 0
        return a[order[0]] + sum(D[i][j] for i, j in pairwise(order)) + end

    best = [[], [0]]
    for j in range(2, len(a) + 1):
        best.append(max(best[j - 1] + [j - 1], best[j - 2] + [j - 1, j - 2], key=score))
    return best[-1]


def wrong_9_4_lists_the_space(a, b, D):
    older, orders = [[]], [[0]]
    for j in range(1, len(a)):
        older, orders = orders, [o + [j] for o in orders] + [o + [j, j - 1] for o in older]
    return max(orders, key=lambda o: a[o[0]] + sum(D[i][j] for i, j in pairwise(o)) + b[o[-1]])


def right_9_4_chart_that_scores_its_orders_again(a, b, D):
    def score(order):
        return a[order[0]] + sum(D[i][j] for i, j in pairwise(order))

    chart = [[[]], [[0]]]
    for j in range(1, len(a)):
        copied, swapped = [o + [j] for o in chart[j]], [o + [j, j - 1] for o in chart[j - 1]]
        chart.append([max(copied, key=score), max(swapped, key=score)])
    return max(chart[-1], key=lambda order: score(order) + b[order[-1]])


def right_9_2_recursion_with_no_cache(n):
    if n == 0:
        return 1
    total = right_9_2_recursion_with_no_cache(n - 1)
    for width in range(2, n + 1):
        cuts = width - 1
        total += cuts * right_9_2_recursion_with_no_cache(n - width)
    return total


def right_9_3_tries_every_cut(order):
    return len(order) == 1 or any(
        (max(order[:k]) < min(order[k:]) or min(order[:k]) > max(order[k:]))
        and right_9_3_tries_every_cut(order[:k])
        and right_9_3_tries_every_cut(order[k:])
        for k in range(1, len(order))
    )


def _score(order, a, b, D):
    return a[order[0]] + sum(D[i][j] for i, j in pairwise(order)) + b[order[-1]]


def wrong_9_4_filters_every_order(a, b, D):
    orders = [
        o for o in permutations(range(len(a))) if all(abs(w - k) < 2 for k, w in enumerate(o))
    ]
    return list(max(orders, key=lambda order: _score(order, a, b, D)))


def wrong_9_4_best_of_every_order(a, b, D):
    return list(max(permutations(range(len(a))), key=lambda order: _score(order, a, b, D)))


def wrong_9_4_forgets_a(a, b, D):
    return right_9_4_cached_recursion([0] * len(a), b, D)


def wrong_9_4_returns_the_score_too(a, b, D):
    order = right_9_4_cached_recursion(a, b, D)
    return _score(order, a, b, D), order


ADVICE = {
    "wrong_9_1_not_the_smallest": "Name the smallest",
    "wrong_9_1_swap_at_a_distance": "A swap exchanges two neighbours",
    "wrong_9_1_only_one_swap": "may have several swaps",
    "wrong_9_1_reversal_as_segment": "In the segments space, each of the two",
    "wrong_9_1_misses_inside_out": "Look at the last four words of the last",
    "wrong_9_2_one_inversion_per_width": "A block of w words can be cut into two",
    "wrong_9_3_adjacent_patterns_only": "The four words of a forbidden pattern need",
    "wrong_9_3_top_cut_only": "One cut is not enough: both parts must be",
    "wrong_9_4_forgets_b": "Add b for the last word before you choose",
    "wrong_9_4_forgets_a": "The first word of the output earns its a.",
    "wrong_9_4_best_of_every_order": "outside the swaps space",
    "wrong_9_4_one_cell_per_prefix": "and the best one scores",
    "wrong_9_4_returns_the_score_too": "Return just the order",
    "wrong_9_4_filters_every_order": "does less work",
}

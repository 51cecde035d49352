"""Answers to the exercises of lesson 18, written and labelled by language models."""

from fractions import Fraction
from itertools import groupby, permutations
from math import inf

import numpy as np

from l2s_teach.search import bleu


def runs(reference, written):
    return [list(run) for used, run in groupby(reference, written.__contains__) if not used]


def continuation(reference, written):
    after = reference[reference.index(written[-1]) + 1 :][:1] if written else []
    return set(after) - set(written)


def right_18_1_groups(reference, written):
    return continuation(reference, written) or {run[0] for run in runs(reference, written)}


def right_18_1_every_ending_under_smoothed_bleu_4(reference, written):
    def score(words):
        found = [
            sum(
                " ".join(["", *words[i : i + n], ""]) in " ".join(["", *reference, ""])
                for i in range(len(words) - n + 1)
            )
            for n in (2, 3, 4)
        ]
        return np.prod(np.add(found, 1))

    scores = {e: score([*written, *e]) for e in permutations(set(reference) - set(written))}
    best = max(scores.values())
    return frozenset(ending[0] for ending in scores if scores[ending] == best)


def wrong_18_1_never_continues(reference, written):
    return {run[0] for run in runs(reference, written)}


def wrong_18_1_one_word(reference, written):
    return continuation(reference, written) or {runs(reference, written)[0][0]}


def wrong_18_1_any_word_when_stuck(reference, written):
    return continuation(reference, written) or {w for w in reference if w not in written}


def wrong_18_1_index_wraps_round(reference, written):
    starts = {w for i, w in enumerate(reference) if reference[i - 1] in written}
    return continuation(reference, written) or starts - set(written)


def wrong_18_1_by_position(reference, written):
    return {reference[len(written)]}


def right_18_2_matrix(references):
    scores = [[bleu(order, r) for r in references] for order in permutations(references[-1])]
    return np.mean(scores, axis=1).max()


def wrong_18_2_only_the_references(references):
    return max(np.mean([bleu(order, r) for r in references]) for order in references)


def wrong_18_2_maximum_inside_the_mean(references):
    return np.mean([max(bleu(order, r) for order in permutations(r)) for r in references])


def wrong_18_2_sum(references):
    return max(sum(bleu(order, r) for r in references) for order in permutations(references[0]))


def wrong_18_2_each_reference_once(references):
    return right_18_2_matrix(list(set(map(tuple, references))))


def right_18_3_totals(choices):
    totals = {}
    for costs in choices:
        for action, cost in costs.items():
            totals[action] = totals.get(action, 0) + cost
    return {action for action, total in totals.items() if not total}


def wrong_18_3_free_somewhere(choices):
    return {action for costs in choices for action, cost in costs.items() if not cost}


def wrong_18_3_intersection(choices):
    return set.intersection(*({a for a in costs if costs[a] == 0} for costs in choices))


def wrong_18_3_last_one_counts(choices):
    latest = {}
    for costs in choices:
        latest.update(costs)
    return {action for action in latest if latest[action] == 0}


def wrong_18_3_only_a_cost_of_one_counts(choices):
    return set().union(*choices) - {a for costs in choices for a in costs if costs[a] == 1}


def wrong_18_3_a_list(choices):
    return list(right_18_3_totals(choices))


def limits(right, others):
    ties = [(Fraction(s - right[0], right[1] - n), n) for s, n in others if n != right[1]]
    low = max([-inf, *(b for b, n in ties if n < right[1])])
    return low, min([inf, *(b for b, n in ties if n > right[1])])


def right_18_4_fractions_in_a_list(right, others):
    low, high = limits(right, others)
    if low < high and all(s < right[0] for s, n in others if n == right[1]):
        return [low, high]


def wrong_18_4_skips_equal_lengths(right, others):
    low, high = limits(right, others)
    return (low, high) if low < high else None


def wrong_18_4_empty_range(right, others):
    return limits(right, others) if all(s < right[0] for s, n in others if n == right[1]) else None


def wrong_18_4_sign(right, others):
    if all(s < right[0] for s, n in others if n == right[1]):
        low, high = limits((-right[0], right[1]), [(-s, n) for s, n in others])
        return (low, high) if low < high else None


def wrong_18_4_a_tie_is_enough(right, others):
    low, high = limits(right, others)
    if low <= high and all(s <= right[0] for s, n in others if n == right[1]):
        return low, high


def one_by_one(right, others, low=-inf, up=max, down=min, shorter=lambda n, m: n < m):
    high = inf
    for s, n in others:
        if n == right[1]:
            if s >= right[0]:
                return None
        elif shorter(n, right[1]):
            low = up(low, (s - right[0]) / (right[1] - n))
        else:
            high = down(high, (s - right[0]) / (right[1] - n))
    return (low, high) if low < high else None


def wrong_18_4_last_rival_counts(right, others):
    return one_by_one(right, others, up=lambda old, new: new, down=lambda old, new: new)


def wrong_18_4_starts_from_zero(right, others):
    return one_by_one(right, others, low=0)


def wrong_18_4_limits_exchanged(right, others):
    return one_by_one(right, others, shorter=lambda n, m: n > m)


def wrong_18_4_divides_first(right, others):
    ties = [(s - right[0]) / (right[1] - n) for s, n in others]
    return ties and one_by_one(right, others)


ADVICE = {
    "wrong_18_1_never_continues": "If the last word written can be continued",
    "wrong_18_1_one_word": "Every run may come first",
    "wrong_18_1_any_word_when_stuck": "from the middle of a run",
    "wrong_18_1_index_wraps_round": "The first word of the reference also starts",
    "wrong_18_2_only_the_references": "may be none of the references",
    "wrong_18_2_maximum_inside_the_mean": "That is the expert's score",
    "wrong_18_2_sum": "not the sum",
    "wrong_18_3_free_somewhere": "free in some situation",
    "wrong_18_3_intersection": "need not be allowed everywhere",
    "wrong_18_3_last_one_counts": "A later situation",
    "wrong_18_4_skips_equal_lengths": "two paths of the same length",
    "wrong_18_4_empty_range": "no bonus works",
    "wrong_18_3_a_list": "Return a set, not a list",
    "wrong_18_4_last_rival_counts": "Keep the tighter one",
    "wrong_18_4_starts_from_zero": "may be negative",
    "wrong_18_4_limits_exchanged": "A shorter rival gives a lower limit",
    "wrong_18_4_divides_first": "do not divide",
    "wrong_18_4_sign": "Check the sign",
    "wrong_18_4_a_tie_is_enough": "A tie is not a win",
}

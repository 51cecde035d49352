"""Answers to the exercises of lesson 01, written and labelled by language models."""

import numpy as np

from l2s_teach.search.bleu import ngrams


def right_1_1_breadth_first(lattice, state):
    queue = [state]
    for s in queue:
        queue.extend(lattice.step(s, a) for a in lattice.actions(s))
    return [lattice.translation(s) for s in queue if not lattice.actions(s)]


def right_1_1_filters_finals_in_reverse(lattice, state):
    found = [lattice.translation(s) for s in lattice.finals if state in lattice.path(s)]
    return sorted(found, reverse=True)


def wrong_1_1_ignores_state(lattice, state):
    return [lattice.translation(s) for s in lattice.finals]


def wrong_1_1_empty_from_a_final_state(lattice, state):
    found = []
    for action in lattice.actions(state):
        child = lattice.step(state, action)
        found += wrong_1_1_empty_from_a_final_state(lattice, child) or [lattice.translation(child)]
    return found


def wrong_1_1_matches_by_text_prefix(lattice, state):
    texts = [lattice.translation(s) for s in lattice.finals]
    return [text for text in texts if text.startswith(lattice.translation(state))]


def wrong_1_1_mutable_default(lattice, state, found=[]):  # noqa: B006
    if not lattice.actions(state):
        found.append(lattice.translation(state))
    for action in lattice.actions(state):
        wrong_1_1_mutable_default(lattice, lattice.step(state, action), found)
    return found


def right_1_2_crosses_off_matches(hypothesis, reference, n):
    left, hits = list(ngrams(reference, n).elements()), []
    for gram in ngrams(hypothesis, n).elements():
        hits.append(gram in left)
        if hits[-1]:
            left.remove(gram)
    return np.mean(hits)


def right_1_2_one_minus_surplus(hypothesis, reference, n):
    ours = ngrams(hypothesis, n)
    return 1 - (ours - ngrams(reference, n)).total() / ours.total()


def wrong_1_2_divides_by_reference_length(hypothesis, reference, n):
    hits = (ngrams(hypothesis, n) & ngrams(reference, n)).total()
    return hits / max(1, len(reference) - n + 1)


def wrong_1_2_clips_at_one(hypothesis, reference, n):
    ours = ngrams(hypothesis, n)
    return len(set(ours) & set(ngrams(reference, n))) / ours.total()


def wrong_1_2_divides_by_distinct_ngrams(hypothesis, reference, n):
    ours = ngrams(hypothesis, n)
    return (ours & ngrams(reference, n)).total() / len(ours)


def wrong_1_2_takes_reference_count(hypothesis, reference, n):
    ours, theirs = ngrams(hypothesis, n), ngrams(reference, n)
    return sum(theirs[gram] for gram in ours) / ours.total()


right_1_3_numpy_unrounded = np.exp(1 - 5 / 3)
right_1_3_rounded = 0.51
wrong_1_3_no_brevity_penalty = 1.0
wrong_1_3_penalty_under_the_root = 0.72
wrong_1_3_penalty_is_the_ratio = 0.6
wrong_1_3_ratio_upside_down = 1.49
wrong_1_3_gives_the_loss = 0.49
wrong_1_3_rounds_the_ratio_to_1_7 = 0.50


def right_1_4_recursive_argmax(lattice, state=None):
    state = lattice.start() if state is None else state
    if not (actions := lattice.actions(state)):
        return state
    index = np.argmax([lattice.reward(state, a) for a in actions])
    return right_1_4_recursive_argmax(lattice, lattice.step(state, actions[index]))


def right_1_4_sorts_the_actions(lattice):
    state = lattice.start()
    while state not in lattice.finals:
        state, *_ = sorted(lattice.actions(state), key=lambda a: -lattice.reward(state, a))
    return state


def wrong_1_4_returns_the_best_final(lattice):
    return min(lattice.finals, key=lattice.loss)


def wrong_1_4_best_reward_starts_at_zero(lattice):
    state = lattice.start()
    while actions := lattice.actions(state):
        best, top = actions[0], 0
        for action in actions:
            if lattice.reward(state, action) > top:
                best, top = action, lattice.reward(state, action)
        state = lattice.step(state, best)
    return state


def wrong_1_4_starts_at_zero(lattice):
    state = 0
    while actions := lattice.actions(state):
        state = max(actions, key=lambda a: lattice.reward(state, a))
    return state


def wrong_1_4_uses_scores_for_rewards(lattice):
    state = lattice.start()
    while actions := lattice.actions(state):
        state = max(actions, key=lattice.scores.get)
    return state


def wrong_1_2_divides_by_reference_length_minus_n(hypothesis, reference, n):
    return (ngrams(hypothesis, n) & ngrams(reference, n)).total() / (len(reference) - n)


ADVICE = {
    "wrong_1_1_ignores_state": "You list every translation of the lattice.",
    "wrong_1_2_divides_by_reference_length": "That is recall. Divide by the number of",
    "wrong_1_2_clips_at_one": "A set forgets repeats. An n-gram that is",
    "wrong_1_3_no_brevity_penalty": "Both precisions are 1, but the translation",
    "wrong_1_3_penalty_under_the_root": "The square root covers the two precisions",
    "wrong_1_3_penalty_is_the_ratio": "That is only the ratio of the lengths.",
    "wrong_1_3_ratio_upside_down": "In the brevity penalty, divide the reference's",
    "wrong_1_3_gives_the_loss": "That is the loss",
    "wrong_1_4_returns_the_best_final": "That is the best translation. Greedy search",
}

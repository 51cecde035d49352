"""Answers to the exercises of lesson 07, written and labelled by language models."""

import numpy as np


def right_7_1_numpy_masks(scores, costs, margin):
    costs = np.asarray(costs)
    boosted, moves = np.asarray(scores) + margin * costs, np.zeros(len(costs))
    good = np.where(costs == 0, boosted, -np.inf).argmax()
    rival = np.where(costs > 0, boosted, -np.inf).argmax()
    if costs.any() and boosted[rival] >= boosted[good]:
        moves[good], moves[rival] = costs[rival], -costs[rival]
    return list(moves)


def right_7_1_sorted_pairs_last_tie(scores, costs, margin):
    ranked = sorted((s + margin * c, a) for a, (s, c) in enumerate(zip(scores, costs)))
    good, dear = ([p for p in ranked if (costs[p[1]] == 0) == free] for free in (True, False))
    moves = [0] * len(costs)
    if dear and dear[-1][0] >= good[-1][0]:
        rival = dear[-1][1]
        moves[good[-1][1]], moves[rival] = costs[rival], -costs[rival]
    return moves


def wrong_7_1_no_update_on_a_tie(scores, costs, margin):
    boosted, moves = [s + margin * c for s, c in zip(scores, costs)], [0] * len(costs)
    good = max((a for a, c in enumerate(costs) if c == 0), key=boosted.__getitem__)
    rival = max((a for a, c in enumerate(costs) if c), key=boosted.__getitem__, default=good)
    if boosted[rival] > boosted[good]:
        moves[good], moves[rival] = costs[rival], -costs[rival]
    return moves


def wrong_7_1_step_of_one(scores, costs, margin):
    return [int(np.sign(move)) for move in right_7_1_numpy_masks(scores, costs, margin)]


def wrong_7_1_rival_chosen_before_head_start(scores, costs, margin):
    moves = [0] * len(costs)
    good = max((a for a, c in enumerate(costs) if c == 0), key=scores.__getitem__)
    rival = max((a for a, c in enumerate(costs) if c), key=scores.__getitem__, default=good)
    if scores[rival] + margin * costs[rival] >= scores[good]:
        moves[good], moves[rival] = costs[rival], -costs[rival]
    return moves


def wrong_7_1_first_free_action(scores, costs, margin):
    boosted, moves = [s + margin * c for s, c in zip(scores, costs)], [0] * len(costs)
    good = int(np.argmin(costs))
    rival = max((a for a, c in enumerate(costs) if c), key=boosted.__getitem__, default=good)
    if boosted[rival] >= boosted[good]:
        moves[good], moves[rival] = costs[rival], -costs[rival]
    return moves


def right_7_2_recursive(words, gold, guess, previous="start"):
    if not words:
        return []
    return [guess[previous, words[0]], *right_7_2_recursive(words[1:], gold[1:], guess, gold[0])]


def right_7_2_tuple(words, gold, guess):
    return tuple(map(guess.get, zip(("start", *gold), words)))


def wrong_7_2_feeds_back_its_own_labels(words, gold, guess):
    labels = ["start"]
    for word in words:
        labels.append(guess[labels[-1], word])
    return labels[1:]


def wrong_7_2_current_gold_as_history(words, gold, guess):
    return [guess[gold[i] if i else "start", word] for i, word in enumerate(words)]


def wrong_7_2_pairs_each_word_with_its_own_gold(words, gold, guess):
    return [guess[label, word] for word, label in zip(words, gold)]


def wrong_7_2_returns_the_corrections(words, gold, guess):
    return list(gold)


def wrong_7_2_wraps_round_at_the_start(words, gold, guess):
    return [guess[gold[i - 1], word] for i, word in enumerate(words)]


def wrong_7_2_first_gold_label_throughout(words, gold, guess):
    return [guess[gold[0] if i else "start", word] for i, word in enumerate(words)]


def right_7_3_recursive(n, actions, stack=(), b0=1):
    if not actions:
        return {}
    if actions[0] == "SHIFT":
        return right_7_3_recursive(n, actions[1:], (*stack, b0), b0 + 1)
    head = b0 if actions[0] == "LEFT" else stack[-2]
    return right_7_3_recursive(n, actions[1:], stack[:-1], b0) | {stack[-1]: head}


def right_7_3_numpy_buffer(n, actions):
    stack, buffer, heads = [], list(np.arange(1, n + 2)), {}
    for action in actions:
        if action == "SHIFT":
            stack.append(buffer.pop(0))
        else:
            word = stack.pop()
            heads[word] = buffer[0] if action == "LEFT" else stack[-1]
    return heads


def wrong_7_3_right_arc_reversed(n, actions):
    stack, b0, heads = [], 1, {}
    for action in actions:
        if action == "SHIFT":
            stack.append(b0)
            b0 += 1
        elif action == "LEFT":
            heads[stack.pop()] = b0
        else:
            head = stack[-2]
            heads[head] = stack.pop()
    return heads


def wrong_7_3_reads_the_top_before_the_pop(n, actions):
    stack, b0, heads = [], 1, {}
    for action in actions:
        if action == "SHIFT":
            stack.append(b0)
            b0 += 1
        else:
            heads[stack.pop()] = b0 if action == "LEFT" else stack[-1]
    return heads


def wrong_7_3_right_head_is_the_previous_word(n, actions):
    stack, b0, heads = [], 1, {}
    for action in actions:
        if action == "SHIFT":
            stack.append(b0)
            b0 += 1
        else:
            word = stack.pop()
            heads[word] = b0 if action == "LEFT" else word - 1
    return heads


def wrong_7_3_left_head_is_the_next_word(n, actions):
    stack, buffer, heads = [], list(range(1, n + 2)), {}
    for action in actions:
        if action == "SHIFT":
            stack.append(buffer.pop(0))
        else:
            word = stack.pop()
            heads[word] = word + 1 if action == "LEFT" else stack[-1]
    return heads


def right_7_4_reach_before_minus_after(stack, buffer, gold):
    def reach(stack):
        under = dict(zip(stack[1:], stack))
        stacked = {w for w in stack if gold[w] in buffer or (w in under and under[w] == gold[w])}
        return stacked | {w for w in buffer if gold[w] in buffer or gold[w] in stack}

    built = {stack[-1]} if gold[stack[-1]] == buffer[0] else set()
    return len(reach(stack) - reach(stack[:-1]) - built)


def right_7_4_numpy_scalar(stack, buffer, gold):
    dependents = np.sum(np.array([gold[w] for w in buffer]) == stack[-1])
    return dependents + np.isin(gold[stack[-1]], [*stack[-2:-1], *buffer[1:]]).sum()


def wrong_7_4_head_anywhere_in_the_stack(stack, buffer, gold):
    s0 = stack[-1]
    return sum(gold[w] == s0 for w in buffer) + (gold[s0] in [*stack, *buffer[1:]])


def wrong_7_4_forgets_b0_as_a_dependent(stack, buffer, gold):
    s0, rest = stack[-1], buffer[1:]
    return sum(gold[w] == s0 for w in rest) + (gold[s0] in [*stack[-2:-1], *rest])


def wrong_7_4_counts_dependents_in_the_stack(stack, buffer, gold):
    s0 = stack[-1]
    lost = sum(gold[w] == s0 for w in [*stack, *buffer])
    return lost + (gold[s0] in [*stack[-2:-1], *buffer[1:]])


def wrong_7_4_assumes_an_s1(stack, buffer, gold):
    s0 = stack[-1]
    return sum(gold[w] == s0 for w in buffer) + (gold[s0] in [stack[-2], *buffer[1:]])


ADVICE = {
    "wrong_7_1_step_of_one": "The step is the rival's cost, not 1.",
    "wrong_7_2_feeds_back_its_own_labels": "The previous label must be the gold one,",
    "wrong_7_2_current_gold_as_history": "not that of the word itself",
    "wrong_7_2_pairs_each_word_with_its_own_gold": "The first word has none",
    "wrong_7_2_returns_the_corrections": "Return the classifier's own labels.",
    "wrong_7_2_wraps_round_at_the_start": "gold[-1] is the last label",
    "wrong_7_3_right_head_is_the_previous_word": "RIGHT's head is the word under s0 in the",
    "wrong_7_3_left_head_is_the_next_word": "LEFT's head is the first word of the",
}

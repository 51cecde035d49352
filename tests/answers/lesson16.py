"""Answers to the exercises of lesson 16, written and labelled by language models."""

import numpy as np


def right_16_1_sort_by_path(heads, after):
    def path(word):
        if not heads[word]:
            return []
        return [*path(heads[word] - 1), (1 if after[word] else -1, word)]

    return sorted(range(len(heads)), key=lambda word: [*path(word), (0, 0)])


def wrong_16_1_words_without_their_phrases(heads, after):
    order = list(range(len(heads)))
    for word, head in enumerate(heads):
        if head:
            order.remove(word)
            order.insert(order.index(head - 1) + after[word], word)
    return order


def _table(text):
    symbols, counts = ["#", "NOUN", "VERB", "ADJ", "ADP"], np.zeros((18, 18))
    for tags in text:
        codes = [0, *map(symbols.index, tags), 0]
        np.add.at(counts, (codes[:-1], codes[1:]), 1)
    return counts


def right_16_2_matrices(invented, target):
    model = _table(invented) + 1
    return np.average(np.log(model / model.sum(axis=1, keepdims=True)), weights=_table(target))


def wrong_16_2_joint_probability(invented, target):
    model = _table(invented) + 1
    return np.average(np.log(model / model.sum()), weights=_table(target))


def wrong_16_2_cross_entropy(invented, target):
    return -right_16_2_matrices(invented, target)


def wrong_16_2_mean_of_means(invented, target):
    return np.mean([right_16_2_matrices(invented, [tags]) for tags in target])


def wrong_16_2_counts_symbols(invented, target):
    counts = _table(invented)
    symbols = counts.sum(axis=1, keepdims=True)
    symbols[0] *= 2
    return np.average(np.log((counts + 1) / (symbols + 18)), weights=_table(target))


def right_16_3_in_logs(height, start, flips, draws):
    state, total = np.array(start), 0
    for k, draw in zip(flips, draws):
        other = state ^ (np.arange(len(state)) == k)
        if np.log(draw + 1e-300) < height[tuple(other)] - height[tuple(state)]:
            state = other
        total = total + state
    return total / len(flips)


def wrong_16_3_compares_with_the_start(height, start, flips, draws):
    state, total = np.array(start), 0
    for k, draw in zip(flips, draws):
        other = state ^ (np.arange(len(state)) == k)
        if draw < np.exp(height[tuple(other)] - height[start]):
            state = other
        total = total + state
    return total / len(flips)


def wrong_16_3_old_minus_new(height, start, flips, draws):
    return right_16_3_in_logs({g: -h for g, h in height.items()}, start, flips, draws)


def right_16_4_sentence_by_sentence(treebanks, language, tested):
    kept = set(range(len(treebanks[language]))) - set(tested)
    return [treebanks[name][k] for k in kept for name in treebanks if name != language]


def wrong_16_4_keeps_the_rest_of_the_target(treebanks, language, tested):
    return [s for own in treebanks.values() for k, s in enumerate(own) if k not in tested]


def wrong_16_4_one_test_for_both(treebanks, language, tested):
    rows = [(name, k, s) for name, own in treebanks.items() for k, s in enumerate(own)]
    return [s for name, k, s in rows if not (name == language and k in tested)]


def wrong_16_4_a_list_of_lists(treebanks, language, tested):
    others = [own for name, own in treebanks.items() if name != language]
    return [[s for k, s in enumerate(own) if k not in tested] for own in others]


def wrong_16_4_keeps_the_tested(treebanks, language, tested):
    return [treebanks[name][k] for name in treebanks if name != language for k in tested]


ADVICE = {
    "wrong_16_3_compares_with_the_start": "not with the start",
    "wrong_16_3_old_minus_new": "the other way round",
}

"""A graph-based parser that sees tags alone: score every arc, then find the best tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit

from l2s_teach.corpus import TAGS, Sentence
from l2s_teach.linear import Floats, Ints, Weights, combine, score, zero_weights
from l2s_teach.progress import progress_bar
from l2s_teach.transfer.eisner import best_tree

CODES = {tag: code for code, tag in enumerate(TAGS)}
ROOT, EDGE, ANY = range(len(TAGS), len(TAGS) + 3)  # word 0; beyond the sentence; not looked at
MAX_FEATURES = 64
MARGIN = 50.0  # about what one update changes between two arcs


@dataclass(frozen=True, repr=False)
class GraphParser:
    """An arc-factored model: a tree scores the sum of its arcs, and an arc scores w · φ(arc)."""

    weights: Floats

    def arc_scores(self, tags: Sequence[str]) -> np.ndarray:
        """scores[head, dependent], with words counted from 1 and head 0 for the root."""
        return _arc_scores(self.weights, _codes(tags))

    def parse(self, sentence: Sentence) -> Sentence:
        """The sentence under its best tree. A Labeller adds the labels."""
        return sentence.with_tree(best_tree(self.arc_scores(sentence.tags)))


def train_graph_parser(
    sentences: Sequence[Sentence], seed: int = 0, passes: int = 3
) -> GraphParser:
    """The averaged structured perceptron: parse, then move the weights towards the gold tree.

    Gold arcs are handicapped by MARGIN in training, so they must learn to win by that much.
    """
    if not sentences or any(sentence.heads is None for sentence in sentences):
        raise ValueError("Training needs sentences, each with its tree.")
    examples = [(_codes(s.tags), np.array(s.heads, dtype=np.int64)) for s in sentences]
    rng, weights = np.random.default_rng(seed), zero_weights(bits=20)
    visits = np.concatenate([rng.permutation(len(examples)) for _ in range(passes)])
    for visit in progress_bar(visits, "Training the graph parser"):
        codes, gold = examples[visit]
        scores = _arc_scores(weights.current, codes)
        scores[gold, np.arange(1, len(gold) + 1)] -= MARGIN
        _update(weights, codes, gold, np.array(best_tree(scores), dtype=np.int64))
    return GraphParser(weights.average())


def _codes(tags: Sequence[str]) -> Ints:
    """Word i has codes[i]. EDGE comes last, so it is also at index −1, before the root."""
    return np.array([ROOT, *(CODES[tag] for tag in tags), EDGE], dtype=np.int64)


@njit
def arc_features(codes: Ints, head: int, dependent: int, room: Ints) -> Ints:
    """φ(arc), written into `room`: the tags at both ends, beside them and between them."""
    h, before_h, after_h = codes[head], codes[head - 1], codes[head + 1]
    d, before_d, after_d = codes[dependent], codes[dependent - 1], codes[dependent + 1]
    length, side = abs(head - dependent), int(head < dependent)
    reach = 2 * (min(length, 6) + (length > 10)) + side  # 1, 2, 3, 4, 5, 6–10 or more; which way
    count = 0
    for pattern in (
        (ANY, h, ANY, ANY, ANY, ANY),
        (ANY, ANY, ANY, ANY, d, ANY),
        (ANY, h, ANY, ANY, d, ANY),
        (before_h, h, ANY, ANY, d, ANY),
        (ANY, h, after_h, ANY, d, ANY),
        (ANY, h, ANY, before_d, d, ANY),
        (ANY, h, ANY, ANY, d, after_d),
        (before_h, h, ANY, before_d, d, ANY),
        (before_h, h, ANY, ANY, d, after_d),
        (ANY, h, after_h, before_d, d, ANY),
        (ANY, h, after_h, ANY, d, after_d),
    ):
        name = 0
        for code in pattern:
            name = 20 * name + code
        room[count], room[count + 1] = combine(name, side), combine(name, reach)
        count += 2
    pair, seen = combine(20 * h + d, 99 + side), 0  # bit t of `seen`: tag t has been met
    for between in codes[min(head, dependent) + 1 : max(head, dependent)]:
        if not seen >> between & 1:
            room[count] = combine(pair, between)
            count, seen = count + 1, seen | 1 << between
    return room[:count]


@njit
def _arc_scores(weights: Floats, codes: Ints) -> np.ndarray:
    size, room = len(codes) - 1, np.empty(MAX_FEATURES, np.int64)
    scores = np.zeros((size, size))
    for head in range(size):
        for dependent in range(1, size):
            scores[head, dependent] = score(weights, arc_features(codes, head, dependent, room), 0)
    return scores


@njit
def _update(weights: Weights, codes: Ints, gold: Ints, predicted: Ints) -> None:
    """w ← w + φ(gold tree) − φ(predicted tree). The arcs that they share cancel."""
    room = np.empty(MAX_FEATURES, np.int64)
    for i in range(len(gold)):
        if gold[i] != predicted[i]:
            weights.add(arc_features(codes, gold[i], i + 1, room), 0, 1.0)
            weights.add(arc_features(codes, predicted[i], i + 1, room), 0, -1.0)
    weights.tick()

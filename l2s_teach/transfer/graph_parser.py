"""A graph-based parser that sees tags alone: score every arc, then find the best tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from l2s_teach.compiling import unchecked
from l2s_teach.corpus import TAGS, Sentence, check_trees
from l2s_teach.linear import Floats, Ints, Weights, combine, zero_weights
from l2s_teach.progress import progress_bar
from l2s_teach.tasks.parser import universal
from l2s_teach.transfer.eisner import best_tree

CODES = {tag: code for code, tag in enumerate(TAGS)}
ROOT, EDGE, ANY = range(len(TAGS), len(TAGS) + 3)  # word 0; beyond the sentence; not looked at
# Which tags a template reads: before, at and after the head; before, at and after the dependent.
PATTERNS = "-h---- ----d- -h--d- hh--d- -hh-d- -h-dd- -h--dd hh-dd- hh--dd -hhdd- -hh-dd"
TEMPLATES = np.array([[place != "-" for place in pattern] for pattern in PATTERNS.split()])
MOST_FEATURES = 2 * len(TEMPLATES) + len(TAGS)  # of one arc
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
    if not sentences:
        raise ValueError("Training needs sentences, each with its tree.")
    check_trees(sentences)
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
    return np.array([ROOT, *(CODES[tag] for tag in universal(tags)), EDGE], dtype=np.int64)


@unchecked
def _ends(codes: Ints) -> Ints:
    """ends[k, end, word]: the tags that template k reads around a word, as digits in base 20."""
    ends = np.zeros((len(TEMPLATES), 2, len(codes) - 1), np.int64)
    for k in range(len(TEMPLATES)):
        for place in range(6):
            end, offset = place // 3, place % 3 - 1
            for word in range(len(codes) - 1):
                code = codes[word + offset] if TEMPLATES[k, place] else ANY
                ends[k, end, word] = 20 * ends[k, end, word] + code
    return ends


@unchecked
def arc_features(codes: Ints, ends: Ints, d: int) -> tuple[Ints, Ints]:
    """φ(h → d) for all heads h at once: a list of features, and the head that each belongs to."""
    size, count = len(codes) - 1, 0
    features = np.empty(MOST_FEATURES * size, np.int64)
    heads = np.empty_like(features)
    for k in range(2 * len(TEMPLATES)):  # each is read with the arc's side, then with its reach
        of_dependent = ends[k // 2, 1, d]
        for h in range(size):
            length, side, i = abs(h - d), int(h < d), np.uint64(count + h)
            reach = 2 * (min(length, 6) + (length > 10)) + side  # 1, 2, 3, 4, 5, 6–10 or more
            name = 20**3 * ends[k // 2, 0, h] + of_dependent
            features[i], heads[i] = combine(name, reach if k % 2 else side), h
        count += size
    for side, step, edge in ((1, -1, 0), (0, 1, size - 1)):  # the tags between h and d
        seen, of_dependent = np.zeros(len(TAGS), np.bool_), codes[d]
        for word in range(d + step, edge, step):
            tag = codes[word]
            if not seen[tag]:  # all the heads beyond this word have its tag between
                seen[tag] = True
                for h in range(0 if side else word + 1, word if side else size):
                    pair = combine(20 * codes[np.uint64(h)] + of_dependent, 99 + side)
                    features[np.uint64(count)], heads[np.uint64(count)] = combine(pair, tag), h
                    count += 1
    return features[:count], heads[:count]


@unchecked
def _arc_scores(weights: Floats, codes: Ints) -> np.ndarray:
    size, ends, mask = len(codes) - 1, _ends(codes), len(weights) - 1
    scores = np.zeros((size, size))
    for d in range(1, size):
        features, heads = arc_features(codes, ends, d)
        for k in range(len(features)):
            scores[np.uint64(heads[k]), d] += weights[np.uint64(features[k] & mask)]
    return scores


@unchecked
def _update(weights: Weights, codes: Ints, gold: Ints, predicted: Ints) -> None:
    """w ← w + φ(gold tree) − φ(predicted tree). The arcs that they share cancel."""
    ends = _ends(codes)
    for i in range(len(gold)):
        if gold[i] != predicted[i]:
            features, heads = arc_features(codes, ends, i + 1)
            weights.add(features[heads == gold[i]], 0, 1.0)
            weights.add(features[heads == predicted[i]], 0, -1.0)
    weights.tick()

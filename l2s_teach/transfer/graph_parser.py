"""A graph-based parser: score every arc, then find the best tree (McDonald et al., 2005).

The arc h → d goes from a head h to its dependent d. Words count from 1, and word 0 is the root.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from l2s_teach.compiling import jitable, unchecked
from l2s_teach.corpus import TAGS, Sentence, check_trees
from l2s_teach.corpus.sentence import checked_tags
from l2s_teach.linear import Floats, Ints, Weights, combine, hashed, slot, zero_weights
from l2s_teach.progress import progress_bar
from l2s_teach.saving import savable
from l2s_teach.stop import listening
from l2s_teach.transfer.eisner import best_heads, best_tree

# A view is one way to describe a word. A template is a view of h and a view of d.
TAG_VIEWS = ("tag", "previous tag and tag", "tag and next tag")
TEMPLATES = [("tag", "nothing"), ("nothing", "tag"), *product(TAG_VIEWS, TAG_VIEWS)]
# A lexicalised parser also reads words. It has these templates after the others.
WORD_VIEWS = ("word", "tag and ending", "previous word and tag", "tag and next word")
WORD_TEMPLATES = [*product(WORD_VIEWS, ["tag"]), *product(["tag"], WORD_VIEWS)]
TAG_NUMBERS = {tag: number for number, tag in enumerate([*TAGS, "root"])}
MARGIN = 50.0  # about what one update changes between two arcs


class Described(NamedTuple):
    """What the features read of a sentence."""

    as_head: Ints  # [word, k]: the word as template k sees a head, hashed
    as_dependent: Ints  # [word, k]: the word as template k sees a dependent, hashed
    tags: Ints  # [word]: the number of its tag
    last_same: Ints  # [word]: the last word before it that has the same tag, or 0


def tag_views(tags: Sequence[str]) -> dict[str, Ints]:
    """Each word under each view that reads only tags, hashed."""
    return {
        "nothing": hashed([""] * len(tags)),
        "tag": hashed(tags),
        "previous tag and tag": hashed(list(zip(["edge", *tags], tags))),
        "tag and next tag": hashed(list(zip(tags, [*tags[1:], "edge"]))),
    }


def word_views(tags: Sequence[str], words: Sequence[str]) -> dict[str, Ints]:
    """The same for the views that read words."""
    return {
        "word": hashed(words),
        "tag and ending": hashed([(tag, word[-2:]) for tag, word in zip(tags, words)]),
        "previous word and tag": hashed(list(zip(["", *words], tags))),
        "tag and next word": hashed(list(zip(tags, [*words[1:], ""]))),
    }


def both_ends(views: dict[str, Ints], templates: list[tuple[str, str]]) -> Ints:
    """[word, 0, k] is the word as template k sees a head, and [word, 1, k] as a dependent."""
    ends = np.array([[views[head], views[dependent]] for head, dependent in templates]).T
    ends[:, 0] = combine(ends[:, 0], np.arange(len(templates)))  # no two templates share a feature
    return ends


@cache
def ends_in_context(previous: str, tag: str, following: str) -> Ints:
    """`both_ends` of a word, if only tags are read. There are few contexts, so we remember them."""
    return both_ends(tag_views([previous, tag, following]), TEMPLATES)[1].copy()


def describe(tags: Sequence[str], words: Sequence[str] | None = None) -> Described:
    """Take every view of every word once, so that an arc only has to pair them."""
    tags = ["root", *checked_tags(tags)]
    if words is None:
        ends = np.array(list(map(ends_in_context, ["edge", *tags], tags, [*tags[1:], "edge"])))
    else:
        views = tag_views(tags) | word_views(tags, ["", *(word.lower() for word in words)])
        ends = both_ends(views, TEMPLATES + WORD_TEMPLATES)
    last_same, last_seen = [], dict.fromkeys(TAG_NUMBERS, 0)
    for word, tag in enumerate(tags):
        last_same.append(last_seen[tag])
        last_seen[tag] = word
    numbers = np.array([TAG_NUMBERS[tag] for tag in tags], np.int64)
    return Described(ends[:, 0].copy(), ends[:, 1].copy(), numbers, np.array(last_same, np.int64))


@unchecked
def _arc_features(sentence: Described, h: int, d: int, features: Ints) -> int:
    """Write φ(h → d) at the start of `features`, and return how many features it has.

    Each template gives two: with the arc's direction, and with its direction and its length.
    Each different tag between h and d gives one more: that tag, h's, d's and the direction.
    For "a very old house", the arc house → a has the features, among others:

        h is a NOUN, d is a DET, d comes first
        h is a NOUN, d is a DET, d comes first, the length is 3
        h is a NOUN, d is a DET, d comes first, an ADV stands between them

    A feature is a number. `combine` hashes two numbers into one. Small facts are simply added to
    that hash, with another amount for each: 0 or 1 for a direction, 2 to 15 for one with a length.
    """
    as_head, as_dependent, tags, last_same = sentence
    left, right, direction = min(h, d), max(h, d), int(h < d)
    length = min(right - left, 6) if right - left <= 10 else 7  # 6 stands for 6–10, 7 for more
    template_count = as_head.shape[1]
    for k in range(template_count):
        pair = combine(as_head[h, k], as_dependent[d, k])
        features[k] = pair + direction
        features[template_count + k] = pair + 2 * length + direction
    count, ends = 2 * template_count, combine(combine(tags[h], tags[d]), direction)
    for word in range(left + 1, right):
        features[count] = ends + tags[word]
        count += int(last_same[word] <= left)  # keep it if no earlier word in between has this tag
    return count


@jitable
def _feature_buffer(sentence: Described) -> Ints:
    return np.empty(2 * sentence.as_head.shape[1] + len(sentence.tags), np.int64)


@unchecked
def _arc_scores(weights: Floats, sentence: Described) -> np.ndarray:
    """scores[h, d] = w · φ(h → d), which is the sum of the weights of the arc's features."""
    size, features = len(sentence.tags), _feature_buffer(sentence)
    scores = np.zeros((size, size))
    for h in range(size):
        for d in range(1, size):
            score = 0.0
            for k in range(_arc_features(sentence, h, d, features)):
                score += float(weights[slot(features[k], 0, len(weights))])
            scores[h, d] = score
    return scores


@unchecked
def _learn(weights: Weights, sentence: Described, gold: Ints, margin: float) -> None:
    """Parse, then w ← w + φ(gold tree) − φ(predicted tree). The arcs that they share cancel."""
    scores = _arc_scores(weights.current, sentence)
    for d in range(1, len(gold) + 1):
        scores[gold[d - 1], d] -= margin
    predicted, features = best_heads(scores), _feature_buffer(sentence)
    for d in range(1, len(gold) + 1):
        if gold[d - 1] != predicted[d - 1]:
            for h, amount in ((gold[d - 1], 1.0), (predicted[d - 1], -1.0)):
                count = _arc_features(sentence, h, d, features)
                weights.add(features[:count], 0, amount)
    weights.tick()


@savable
@dataclass(frozen=True, repr=False)
class GraphParser:
    """An arc-factored model: a tree scores the sum of its arcs, and an arc scores w · φ(arc)."""

    weights: Floats
    lexicalised: bool = False

    def arc_scores(self, tags: Sequence[str], words: Sequence[str] | None = None) -> np.ndarray:
        """scores[head, dependent], with words counted from 1 and head 0 for the root."""
        if self.lexicalised and words is None:
            raise ValueError("This parser also reads words: call arc_scores(tags, words).")
        return _arc_scores(self.weights, describe(tags, words if self.lexicalised else None))

    def parse(self, sentence: Sentence) -> Sentence:
        """The sentence under its best tree. A Labeller adds the labels."""
        return self.parse_all([sentence])[0]

    def parse_all(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """`parse` for many sentences, which is quicker than one call for each."""
        with listening():
            return [s.with_tree(best_tree(self.arc_scores(s.tags, s.words))) for s in sentences]


def train_graph_parser(
    sentences: Sequence[Sentence],
    seed: int = 0,
    passes: int = 3,
    *,
    lexicalised: bool = False,
    margin: float = MARGIN,
    start: Floats | float = 0.0,
) -> GraphParser:
    """The averaged structured perceptron: parse, then move the weights towards the gold tree.

    In training, `margin` is subtracted from each gold arc, so it must learn to win by that much.
    The weights begin at `start`, which may be those of another parser.
    """
    if not sentences:
        raise ValueError("Training needs sentences, each with its tree.")
    check_trees(sentences)
    described = [describe(s.tags, s.words if lexicalised else None) for s in sentences]
    gold = [np.array(s.heads, np.int64) for s in sentences]
    rng, weights = np.random.default_rng(seed), zero_weights(bits=20)
    weights.current[:] = start
    visits = np.concatenate([rng.permutation(len(sentences)) for _ in range(passes)])
    with listening():
        for visit in progress_bar(visits.tolist(), "Training the graph parser"):
            _learn(weights, described[visit], gold[visit], float(margin))
    return GraphParser(weights.average(), lexicalised)

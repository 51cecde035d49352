"""Reorderers: they make a target sentence look like the source language, and never see a tree."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from l2s_teach.corpus import TAGS, Sentence
from l2s_teach.ordering import (
    SPACES,
    Scorer,
    TagTable,
    TooLong,
    best_order,
    english_table,
    train,
    word_limit,
)
from l2s_teach.ordering.decoding import check_bias
from l2s_teach.ordering.table import symbol_numbers
from l2s_teach.saving import savable

REORDERERS = ("gated", "none", *SPACES)
PUNCT = TAGS.index("PUNCT")
LOWEST_LIMIT = 100  # words: no model and no decoder has a lower limit
EWT_TAGS = "e4957b48b0b48caf"  # the `_digest` of the tags that `english_table` was learned from


@savable
@dataclass(frozen=True, repr=False)
class Reorderer:
    """Finds the order of a space that a model of the source language scores highest.

    To take a word tagged Y in front of an earlier one tagged X costs cost[X, Y], with the tags
    numbered as in TAGS. One number stands for every pair, and infinity forbids the move.
    `bias` is a bonus for each pair of neighbours that stays as it was.
    """

    space: str  # "none", "swaps", "segments" or "itg"
    cost: np.ndarray | float = 0.0
    model: Scorer = field(default_factory=english_table)
    bias: float = 0.0

    def order(self, sentence: Sentence) -> list[int]:
        """Word indices in their new order. A sentence that is too long keeps its own."""
        if self.space == "none" or self.too_long(sentence):
            return list(range(len(sentence)))
        tags = symbol_numbers(sentence.tags)[:-1]
        cost = np.full((len(TAGS), len(TAGS)), self.cost).take(tags, 0).take(tags, 1)
        scores = self.model.scores(sentence.tags, sentence.words)
        return best_order(scores, self.space, cost, self.bias)

    def too_long(self, sentence: Sentence) -> bool:
        """Whether a sentence is past the limit of the model, or of the decoder with this model."""
        if self.space == "none" or len(sentence) <= LOWEST_LIMIT:
            return False
        try:
            classes = self.model.scores(sentence.tags, sentence.words).classes
        except TooLong:
            return True
        return len(sentence) > word_limit(self.space, len(set(classes)))


def make_reorderer(
    name: str,
    source: Sequence[Sentence],
    target: Sequence[Sentence],
    model: Scorer | None = None,
    seed: int = 0,
    bias: float = 0.0,
) -> Reorderer:
    """One of REORDERERS. It reads only tags. The default model is the source's own table."""
    if name not in REORDERERS:
        raise ValueError(f"The reorderer must be one of {REORDERERS}, not {name!r}.")
    check_bias(bias)
    if name == "none":
        return Reorderer(name)
    model = model or TagTable(_table_weights(tuple(sentence.tags for sentence in source), seed))
    if name == "gated":
        gated = gated_swaps(bigram_counts(source), bigram_counts(target), model=model)
        return replace(gated, bias=bias)
    return Reorderer(name, model=model, bias=bias)


@lru_cache(maxsize=1)
def _table_weights(tags: tuple[tuple[str, ...], ...], seed: int) -> np.ndarray:
    """The table of a source language. That of English EWT comes with the package."""
    if _digest(tags) == EWT_TAGS:
        return english_table().weights
    return train(TagTable(), tags, np.random.default_rng(seed)).weights


def _digest(tags: Iterable[Sequence[str]]) -> str:
    """A short name for a text, which changes if any tag changes or moves."""
    return hashlib.sha256("\n".join(map(" ".join, tags)).encode()).hexdigest()[:16]


def bigram_counts(sentences: Iterable[Sentence]) -> np.ndarray:
    """counts[X, Y]: how often a word tagged X is directly followed by one tagged Y."""
    counts = np.zeros((len(TAGS), len(TAGS)), dtype=np.int64)
    for sentence in sentences:
        tags = symbol_numbers(sentence.tags)[:-1]
        np.add.at(counts, (tags[:-1], tags[1:]), 1)
    return counts


def excess(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """What share of the target's neighbours X and Y stand as XY where the source would have YX.

    From bigram counts: if the source puts X first with frequency p, it would give p·n of the
    target's n = c(XY) + c(YX) pairs that order. The excess is (c(XY) − p·n) / (n + 2).
    Adding 2, to n and to the source's total, keeps a few chance pairs from counting for much.
    """
    p = (source + 1) / (source + source.T + 2)
    n = target + target.T
    return (target - p * n) / (n + 2)


def gated_swaps(
    source: np.ndarray, target: np.ndarray, threshold: float = 0.5, model: Scorer | None = None
) -> Reorderer:
    """Swaps that turn XY into YX only if XY is in excess in the target. Punctuation stays put.

    `source` and `target` are bigram counts. For a source other than English, give its `model`.
    """
    allowed = excess(source, target) > threshold
    allowed[PUNCT, :] = allowed[:, PUNCT] = False
    return Reorderer("swaps", np.where(allowed, 0.0, np.inf), model or english_table())

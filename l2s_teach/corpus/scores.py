"""How good a predicted tree is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from l2s_teach.corpus.sentence import Sentence


class AttachmentScores(NamedTuple):
    """Percentages of words with the right head (UAS), and the right head and label (LAS)."""

    uas: float
    las: float


def attachment_counts(
    gold: Sequence[Sentence], predicted: Sequence[Sentence], punctuation: bool = False
) -> np.ndarray:
    """One row a sentence: words scored, right heads, right heads with the right label.

    Words tagged PUNCT in `gold` count only if `punctuation` is set. Label subtypes are ignored,
    and a missing label is never right.
    """
    if len(gold) != len(predicted):
        raise ValueError(f"{len(gold)} gold sentences but {len(predicted)} predicted ones")
    counts, ignored = np.zeros((len(gold), 3), dtype=np.int64), None if punctuation else "PUNCT"
    for k, (truth, guess) in enumerate(zip(gold, predicted)):
        if truth.heads is None or guess.heads is None or len(truth) != len(guess):
            raise ValueError(f"sentence {k + 1} needs two trees over the same words")
        words = zip(truth.tags, truth.heads, guess.heads, truth.relations, guess.relations)
        scored = [(h == g, a == b != "_") for tag, h, g, a, b in words if tag != ignored]
        labelled = scored.count((True, True))
        counts[k] = len(scored), labelled + scored.count((True, False)), labelled
    return counts


def attachment_scores(
    gold: Sequence[Sentence], predicted: Sequence[Sentence], punctuation: bool = False
) -> AttachmentScores:
    """UAS and LAS over all the words, from 0 to 100. By default punctuation is not scored.

    If some of the gold labels are missing, LAS is not known, and is nan ("not a number").
    """
    words, heads, labels = attachment_counts(gold, predicted, punctuation).sum(axis=0).tolist()
    if not words:
        raise ValueError("there are no words to score")
    labelled = all("_" not in sentence.relations for sentence in gold)
    return AttachmentScores(100 * heads / words, 100 * labels / words if labelled else np.nan)

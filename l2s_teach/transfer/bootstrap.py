"""The paired bootstrap: how much a gain depends on the choice of test sentences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Interval(NamedTuple):
    """An estimate and its 95% interval."""

    estimate: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.estimate:+z.1f} [{self.low:+z.1f}, {self.high:+z.1f}]"


def paired_bootstrap(
    before: ArrayLike, after: ArrayLike, words: ArrayLike, seed: int = 0, samples: int = 2000
) -> Interval:
    """The gain 100 · Σ (after − before) / Σ words, from counts for each sentence.

    `before` and `after` count the words that two systems got right. Each sample draws as many
    sentences as there are, with replacement, and scores both systems on that same draw.
    """
    before, after, words = np.asarray(before), np.asarray(after), np.asarray(words)
    if not (before.shape == after.shape == words.shape and words.ndim == 1 and words.any()):
        raise ValueError("expected three counts for each sentence, and some words to score")
    gains, words = (after - before)[words > 0], words[words > 0]
    rng = np.random.default_rng(seed)
    draws = (rng.integers(len(words), size=len(words)) for _ in range(samples))
    low, high = np.percentile([100 * gains[d].sum() / words[d].sum() for d in draws], [2.5, 97.5])
    return Interval(float(100 * gains.sum() / words.sum()), float(low), float(high))

"""The warm-up exercise."""

from collections.abc import Iterator
from itertools import pairwise

from numpy.random import Generator

from l2s_teach.exercises.checker import Case, Exercise, same


def bigrams(words: list[str]) -> list[tuple[str, str]]:
    """Each pair of neighbours, in order."""
    return list(pairwise(words))


def sentences(rng: Generator) -> Iterator[Case]:
    """From two words to seven, then the two edge cases."""
    for length in (*range(2, 8), 1, 0):
        yield (rng.permutation(["the", "cat", "sat", "on", "a", "red", "mat"])[:length].tolist(),)


def alike(yours: object, expected: object, words: list[str]) -> bool:
    """Equal, or both iterators: that is how a forgotten list(...) is recognised."""
    return same(yours, expected) or all(isinstance(it, Iterator) for it in (yours, expected))


EXERCISES = {
    "0.1": Exercise(
        bigrams,
        sentences,
        {
            "Bigrams overlap: the second word of one is the first word of the next.": (
                lambda words: list(zip(words[::2], words[1::2]))
            ),
            "Return a list. A `zip` has to be put in `list(...)`.": lambda words: pairwise(words),
            "Return each bigram as a pair of words, not as one string.": (
                lambda words: [" ".join(pair) for pair in bigrams(words)]
            ),
        },
        agree=alike,
    )
}

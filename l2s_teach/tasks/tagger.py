"""A greedy tagger for words: its features, and the way from sentences to tasks and back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import Any

import numpy as np

from l2s_teach.corpus import TAGS, Sentence
from l2s_teach.linear import Ints, combine, hashed_strings
from l2s_teach.search import (
    EXPERT,
    Classifier,
    Perceptron,
    Policy,
    collect,
    online_aggrevate,
    predict,
)
from l2s_teach.tasks.tagging import UNKNOWN, Tagging

Words = Sequence[str]

SPELLINGS = ["lower", "form", "prefix1", "prefix2", "prefix3"]
SPELLINGS += ["suffix1", "suffix2", "suffix3", "suffix4", "shape", "bias"]
# A template is the offset of a word from the one being tagged, and what to read of it.
TEMPLATES = [(0, spelling) for spelling in SPELLINGS]
TEMPLATES += [(offset, "lower") for offset in (-2, -1, 1, 2)]
TEMPLATES += [(offset, spelling) for offset in (-1, 1) for spelling in ("suffix3", "shape")]
MARGIN = max(abs(offset) for offset, _ in TEMPLATES)

SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "X" * 26 + "x" * 26 + "9" * 10
)
without_repeats = lru_cache(maxsize=4096)(partial(re.compile(r"(.)(?=\1)").sub, ""))


def shape(word: str) -> str:
    """The shape of "McCoy-2" is "XxXx-9"."""
    return without_repeats(word.translate(SHAPES))


def spellings(words: Words) -> dict[str, Ints]:
    """Each of SPELLINGS, hashed, for each word. Prefixes and suffixes are in lower case."""
    lower, shapes = [word.lower() for word in words], [shape(word) for word in words]
    whole = {"lower": lower, "form": words, "shape": shapes, "bias": [""] * len(words)}
    views = {name: hashed_strings(strings) for name, strings in whole.items()}
    views |= {f"prefix{n}": hashed_strings(lower, slice(n)) for n in (1, 2, 3)}
    return views | {f"suffix{n}": hashed_strings(lower, slice(-n, None)) for n in (1, 2, 3, 4)}


def word_features(sentences: Sequence[Words]) -> list[Ints]:
    """For each sentence, a row of features for each word. Strings are hashed once per word type."""
    gap = [""] * MARGIN  # between sentences, so that no word sees into the next one
    text = [*gap, *chain.from_iterable([*words, *gap] for words in sentences)]
    types = {word: k for k, word in enumerate(dict.fromkeys(text))}
    views, tokens = spellings(list(types)), np.fromiter(map(types.get, text), np.int64)
    features = np.empty((len(text), len(TEMPLATES)), np.int64)
    for k, (offset, spelling) in enumerate(TEMPLATES):
        features[:, k] = combine(views[spelling], k)[np.roll(tokens, -offset)]
    starts = np.cumsum([MARGIN, *(len(words) + MARGIN for words in sentences)]).tolist()
    return [features[start : end - MARGIN] for start, end in pairwise(starts)]


def labelling_tasks(
    sentences: Sequence[Words], gold: Sequence[Sequence[str]] | None, labels: Sequence[str]
) -> list[Tagging]:
    """Tasks that give each word one of `labels`. With no gold, they serve only to predict."""
    codes, actions = {label: k for k, label in enumerate(labels)}, np.arange(len(labels))
    if gold is None:
        unknown = np.full(max(map(len, sentences), default=0), UNKNOWN)
        answers = [unknown[: len(words)].copy() for words in sentences]
    elif list(map(len, gold)) != list(map(len, sentences)):
        raise ValueError("Every word needs exactly one gold label.")
    elif strangers := set(chain.from_iterable(gold)) - set(labels):
        raise ValueError(f"The gold label {min(strangers)!r} is not one of the labels.")
    else:
        answers = [np.array([codes[label] for label in row], np.int64) for row in gold]
    return [Tagging(*pair, actions) for pair in zip(word_features(sentences), answers)]


def tagging_tasks(sentences: Sequence[Sentence]) -> list[Tagging]:
    """Tasks that give each word its part of speech."""
    return labelling_tasks([s.words for s in sentences], [s.tags for s in sentences], TAGS)


@dataclass(frozen=True)
class Tagger:
    """A trained policy, with the names of its labels."""

    policy: Policy
    labels: Sequence[str] = TAGS

    def tag_all(self, sentences: Sequence[Words]) -> list[list[str]]:
        """The labels of each sentence's words."""
        if any(isinstance(words, str) for words in sentences):
            raise TypeError("A sentence is a list of words, not a string: use sentence.split().")
        outcomes = predict(labelling_tasks(sentences, None, self.labels), self.policy)
        return [[self.labels[action] for action in outcome.actions] for outcome in outcomes]

    def tag(self, words: Words) -> list[str]:
        """The labels of one sentence's words."""
        return self.tag_all([words])[0]


def train_tagger(sentences: Sequence[Sentence], passes: int = 5, **options: Any) -> Tagger:
    """Train by online AggreVaTe, which takes the options."""
    tasks = tagging_tasks(sentences)
    return Tagger(online_aggrevate(tasks, Perceptron(bits=22), passes, **options).policy)


def accuracy(tasks: Sequence[Tagging], policy: Policy, seed: int = 0) -> float:
    """The percentage of words that a policy labels correctly."""
    errors = sum(outcome.loss for outcome in predict(tasks, policy, seed))
    return 100 * (1 - errors / sum(len(task.observed) for task in tasks))


def with_gold_history(task: Tagging, classifier: Classifier) -> list[int]:
    """The label chosen for each word when every earlier mistake has been corrected."""
    path = collect([task], EXPERT, EXPERT)
    return [classifier.choose(s.state, s.actions, s.features) for s in path]

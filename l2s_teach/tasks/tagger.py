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
from l2s_teach.saving import savable
from l2s_teach.search import (
    EXPERT,
    Classifier,
    Perceptron,
    Policy,
    Schema,
    collect,
    online_aggrevate,
    predict,
)
from l2s_teach.search.inputs import as_policy
from l2s_teach.search.schema import check_schema, schema_of
from l2s_teach.tasks.tagging import Tagging, tagging_over

Words = Sequence[str]

SPELLINGS = ["lower", "form", "prefix1", "prefix2", "prefix3"]
SPELLINGS += ["suffix1", "suffix2", "suffix3", "suffix4", "shape", "bias"]
# A template is the offset of a word from the one being tagged, and what to read of it.
TEMPLATES = [(0, spelling) for spelling in SPELLINGS]
TEMPLATES += [(offset, "lower") for offset in (-2, -1, 1, 2)]
TEMPLATES += [(offset, spelling) for offset in (-1, 1) for spelling in ("suffix3", "shape")]
MARGIN = max(abs(offset) for offset, _ in TEMPLATES)

WORDS = "a word and its neighbours"  # the name of these features, in a Schema

SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "X" * 26 + "x" * 26 + "9" * 10
)
without_repeats = lru_cache(maxsize=4096)(partial(re.compile(r"(.)(?=\1)").sub, ""))


def shape(word: str) -> str:
    """The shape of "McCoy-2" is "XxXx-9"."""
    return without_repeats(word.translate(SHAPES))


def spellings(word: str) -> tuple[str, ...]:
    """Each of SPELLINGS, for one word. Prefixes and suffixes are in lower case."""
    low = word.lower()
    suffixes = low[-1:], low[-2:], low[-3:], low[-4:]
    return low, word, low[:1], low[:2], low[:3], *suffixes, shape(word), ""


def word_features(sentences: Sequence[Words]) -> list[Ints]:
    """For each sentence, a row of features for each word. Strings are hashed once per word type."""
    gap = [""] * MARGIN  # between sentences, so that no word sees into the next one
    text = [*gap, *chain.from_iterable([*words, *gap] for words in sentences)]
    types = {word: k for k, word in enumerate(dict.fromkeys(text))}
    hashes = hashed_strings(chain.from_iterable(map(spellings, types)))
    views = dict(zip(SPELLINGS, hashes.reshape(len(types), len(SPELLINGS)).T))
    tokens = np.fromiter(map(types.get, text), np.int64)
    features = np.empty((len(text), len(TEMPLATES)), np.int64)
    for k, (offset, spelling) in enumerate(TEMPLATES):
        features[:, k] = combine(views[spelling], k)[np.roll(tokens, -offset)]
    starts = np.cumsum([MARGIN, *(len(words) + MARGIN for words in sentences)]).tolist()
    return [features[start : end - MARGIN] for start, end in pairwise(starts)]


def labelling_tasks(
    sentences: Sequence[Words], gold: Sequence[Sequence[str]] | None, labels: Sequence[str]
) -> list[Tagging]:
    """Tasks that give each word one of `labels`. With no gold, they serve only to predict."""
    return tagging_over(word_features(sentences), gold, Schema(WORDS, tuple(labels)))


def tagging_tasks(sentences: Sequence[Sentence]) -> list[Tagging]:
    """Tasks that give each word its part of speech."""
    return labelling_tasks([s.words for s in sentences], [s.tags for s in sentences], TAGS)


@savable
@dataclass(frozen=True)
class Tagger:
    """A trained policy, with the names of its labels.

    A policy from one of the library's algorithms knows them. For any other, they default to TAGS.
    """

    policy: Policy
    labels: Sequence[str] = ()

    def __post_init__(self) -> None:
        schema = schema_of([as_policy(self.policy)])
        labels = tuple(self.labels) or (schema.actions if schema else tuple(TAGS))
        object.__setattr__(self, "labels", labels)
        check_schema(self.policy, Schema(WORDS, labels))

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

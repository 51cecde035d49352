"""Label the arcs of any parser's tree: tagging again, with one decision for each arc."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from l2s_teach.compiling import compiled
from l2s_teach.corpus import Sentence, check_trees
from l2s_teach.corpus.sentence import checked_tags
from l2s_teach.linear import Ints, combine, hashed
from l2s_teach.saving import savable
from l2s_teach.search import Perceptron, Policy, Schema, online_aggrevate, predict
from l2s_teach.stop import listening
from l2s_teach.tasks.tagging import Tagging, tagging_over


def relation_features(sentence: Sentence, lexicalised: bool) -> Ints:
    """A row of features for each word that is not the root, about the arc that leads to it."""
    if sentence.heads is None:
        raise ValueError("Only a sentence with a tree can be labelled: parse it first.")
    heads = np.array([0, *sentence.heads], np.int64)
    tags = hashed(["", *checked_tags(sentence.tags), ""])
    words = hashed(["", *(w.lower() for w in sentence.words), ""]) if lexicalised else None
    return features_of_arcs(heads, tags, words)


@compiled
def features_of_arcs(heads: Ints, tag: Ints, word: Ints | None) -> Ints:
    """The features of each arc h → d: 12 that read tags, and 7 more if there are words to read."""
    arcs = np.flatnonzero(heads)
    first, last = np.zeros_like(heads), np.zeros_like(heads)  # each word's outermost dependents
    for d in arcs:
        first[heads[d]] = first[heads[d]] or d
        last[heads[d]] = d
    rows = np.empty((len(arcs), 12 if word is None else 19), np.int64)
    for row, d in enumerate(arcs):
        h = heads[d]
        pair = combine(combine(tag[d], tag[h]), h < d)
        features = [combine(pair, seen) for seen in (0, min(abs(h - d), 5), tag[d - 1], tag[d + 1])]
        for place in (heads[h], first[d], last[d], first[h], last[h]):
            features.append(combine(pair, tag[place]))
        features += [tag[d], combine(tag[d], tag[first[d]]), combine(tag[h], h < d)]
        if word is not None:
            features += [word[d], word[h], word[first[d]], word[d - 1]]
            features += [combine(pair, word[place]) for place in (d, h, first[d])]
        for k, feature in enumerate(features):
            rows[row, k] = combine(feature, k)
    return rows


def relation_tasks(
    sentences: Sequence[Sentence],
    gold: Sequence[Sequence[str]] | None,
    relations: Sequence[str],
    lexicalised: bool,
) -> list[Tagging]:
    """Tasks that give each arc one of the relations."""
    schema = Schema("an arc's words and tags" if lexicalised else "an arc's tags", tuple(relations))
    with listening():
        return tagging_over([relation_features(s, lexicalised) for s in sentences], gold, schema)


@savable
@dataclass(frozen=True)
class Labeller:
    """A trained policy, the relations that it chooses from, and whether it reads words."""

    policy: Policy
    relations: Sequence[str]
    lexicalised: bool = True

    def label_all(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The same trees with predicted labels. The root, and no other word, is labelled root."""
        tasks = relation_tasks(sentences, None, self.relations, self.lexicalised)
        labelled = []
        for sentence, outcome in zip(sentences, predict(tasks, self.policy)):
            heads, chosen = sentence.heads or (), iter(outcome.actions)
            labels = [self.relations[next(chosen)] if head else "root" for head in heads]
            labelled.append(sentence.with_tree(heads, labels))
        return labelled

    def label(self, sentence: Sentence) -> Sentence:
        """One tree with predicted labels."""
        return self.label_all([sentence])[0]


def train_labeller(
    sentences: Sequence[Sentence],
    lexicalised: bool = True,
    seed: int = 0,
    passes: int = 3,
    **options: Any,
) -> Labeller:
    """Learn the relations, without subtypes, by online AggreVaTe, which takes the options."""
    check_trees(sentences)
    if any(sentence.labels is None for sentence in sentences):
        raise ValueError("A labeller learns from trees with labels, and some of these have none.")
    gold = [[name for name, head in zip(s.relations, s.heads or ()) if head] for s in sentences]
    relations = sorted({name for names in gold for name in names}) or ["dep"]
    tasks = relation_tasks(sentences, gold, relations, lexicalised)
    run = online_aggrevate(tasks, Perceptron(), passes, seed=seed, **options)
    return Labeller(run.policy, relations, lexicalised)

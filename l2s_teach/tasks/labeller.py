"""Label the arcs of any parser's tree: tagging again, with one decision for each arc."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from l2s_teach.corpus import Sentence
from l2s_teach.linear import Ints, combine, hashed
from l2s_teach.search import Perceptron, Policy, online_aggrevate, predict
from l2s_teach.tasks.tagging import UNKNOWN, Tagging


def arc_features(sentence: Sentence, lexicalised: bool) -> Ints:
    """A row of features for each word that is not the root, about the arc that leads to it."""
    if sentence.heads is None:
        raise ValueError("Only a sentence with a tree can be labelled: parse it first.")
    heads = np.array([0, *sentence.heads], np.int64)
    arcs = np.flatnonzero(heads)
    first, last = np.zeros_like(heads), np.zeros_like(heads)  # each word's outermost dependents
    for dependent in arcs.tolist():
        first[heads[dependent]] = first[heads[dependent]] or dependent
        last[heads[dependent]] = dependent
    tag, head = hashed(["", *sentence.tags, ""]), heads[arcs]
    pair = combine(combine(tag[arcs], tag[head]), head < arcs)
    context = [0, np.minimum(abs(head - arcs), 5), tag[arcs - 1], tag[arcs + 1], tag[heads[head]]]
    context += [tag[first[arcs]], tag[last[arcs]], tag[first[head]], tag[last[head]]]
    columns = [combine(pair, seen) for seen in context]
    columns += [tag[arcs], combine(tag[arcs], tag[first[arcs]]), combine(tag[head], head < arcs)]
    if lexicalised:
        word = hashed(["", *(word.lower() for word in sentence.words), ""])
        columns += [word[arcs], word[head], word[first[arcs]], word[arcs - 1]]
        columns += [combine(pair, word[place]) for place in (arcs, head, first[arcs])]
    return combine(np.stack(columns, axis=1), np.arange(len(columns)))


@dataclass(frozen=True)
class Labeller:
    """A trained policy, the relations that it chooses from, and whether it reads words."""

    policy: Policy
    relations: Sequence[str]
    lexicalised: bool = True

    def label_all(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The same trees with predicted labels. The root, and no other word, is labelled root."""
        rows = [arc_features(sentence, self.lexicalised) for sentence in sentences]
        actions = np.arange(len(self.relations))
        tasks = [Tagging(row, np.full(len(row), UNKNOWN), actions) for row in rows]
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
    rows = [arc_features(sentence, lexicalised) for sentence in sentences]
    gold = [[name for name, head in zip(s.relations, s.heads or ()) if head] for s in sentences]
    relations = sorted({name for names in gold for name in names}) or ["dep"]
    codes, actions = {name: k for k, name in enumerate(relations)}, np.arange(len(relations))
    answers = [np.array([codes[name] for name in names], np.int64) for names in gold]
    tasks = [Tagging(row, answer, actions) for row, answer in zip(rows, answers)]
    run = online_aggrevate(tasks, Perceptron(), passes, seed=seed, **options)
    return Labeller(run.policy, relations, lexicalised)

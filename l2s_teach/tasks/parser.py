"""A greedy transition parser: its features, and the way from sentences to tasks and back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from l2s_teach.corpus import Sentence, check_trees
from l2s_teach.corpus.sentence import checked_tags
from l2s_teach.linear import Ints, hashed
from l2s_teach.saving import savable
from l2s_teach.search import Perceptron, Policy, Schema, online_aggrevate, predict
from l2s_teach.tasks.configuration import ATOMS
from l2s_teach.tasks.parsing import ACTION_NAMES, Parsing, heads_of

# A template names up to four atoms. A bare place, such as s0, stands for its tag.
TEMPLATES = """
    s0; s1; b0; s0 b0; s1 s0; b0 b1; s1 s0 b0; s0 b0 b1; s2 s1 s0; b0 b1 b2;
    s1 s0 b0 b1; s2 s1 s0 b0; s0 b0 b1 b2;
    s0 b0 s0l; s0 b0 s0r; s0 b0 b0l; s1 s0 s0l; s1 s0 s0r; s1 s0 s1l; s1 s0 s1r;
    s0 s0l s0l2; s0 s0r s0r2; b0 b0l b0l2; s1 s1r s1r2; s1 s1l s1l2;
    s0 s0l b0 b0l; s1 s1l s0 s0l; s1 s0 s0l b0; s0 b0 b0l b0l2; s1 s0 s0l s0l2; s1 s0 b0 b0l;
    s0 b0 s0-b0; s1 s0 s1-s0;
    s0.word; s1.word; b0.word; b1.word; s0.word s0; s1.word s1; b0.word b0; b1.word b1 b0;
    s0.word b0.word; s1.word s0.word; b0.word b1.word;
    s0.word s0 b0; s0 b0.word b0; s1.word s1 s0; s1 s0.word s0; s1 s0 b0.word; s0 b0.word b1;
    s0 b0 b1.word; s0.word s0l; s0.word s0r; b0.word b0l;
    s1 s0 s0l.word; s1.word s0l.word; s0 s0l.word b0; s0 b0 b0l.word; s0.word b0l.word;
    s1 s1l.word s0; s1 s0 s0l2.word; s0 s0r.word b0; s0.word s0-b0; b0.word s0-b0
"""
SCHEMAS = {  # by whether the parser is lexicalised
    True: Schema("the words and tags of a stack and a buffer", ACTION_NAMES),
    False: Schema("the tags of a stack and a buffer", ACTION_NAMES),
}


@cache
def template_table(lexicalised: bool) -> Ints:
    """The templates as rows of indices into ATOMS: all, or those that read no word."""
    chosen = [t.split() for t in TEMPLATES.split(";") if lexicalised or ".word" not in t]
    named = [[name if name in ATOMS else f"{name}.tag" for name in names] for names in chosen]
    padded = [names + ["nothing"] * (4 - len(names)) for names in named]
    return np.array([[ATOMS.index(name) for name in names] for names in padded], np.int64)


def parsing_task(sentence: Sentence, lexicalised: bool = True) -> Parsing:
    """The task of finding a sentence's tree. If it has none, the task serves only to predict."""
    words = hashed(["", *(word.lower() for word in sentence.words), "ROOT", "", ""])
    tags = hashed(["", *checked_tags(sentence.tags), "ROOT", "", ""])
    root = len(sentence) + 1
    heads = [head or root for head in sentence.heads or [-1] * len(sentence)]
    gold = np.array([-1, *heads], np.int64)
    return Parsing(words, tags, gold, template_table(lexicalised), SCHEMAS[bool(lexicalised)])


def parsing_tasks(sentences: Sequence[Sentence], lexicalised: bool = True) -> list[Parsing]:
    """Tasks to train or score a parser on. One that is not lexicalised sees tags alone."""
    check_trees(sentences)
    return [parsing_task(sentence, lexicalised) for sentence in sentences]


@savable
@dataclass(frozen=True)
class Parser:
    """A trained policy, and whether it reads words."""

    policy: Policy
    lexicalised: bool = True

    def parse_all(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The tagged sentences under their predicted trees. A Labeller adds the labels."""
        tasks = [parsing_task(sentence.without_tree(), self.lexicalised) for sentence in sentences]
        trees: list[Any] = [heads_of(outcome.state) for outcome in predict(tasks, self.policy)]
        return [sentence.with_tree(heads) for sentence, heads in zip(sentences, trees)]

    def parse(self, sentence: Sentence) -> Sentence:
        """One tagged sentence under its predicted tree."""
        return self.parse_all([sentence])[0]


def train_parser(
    sentences: Sequence[Sentence],
    lexicalised: bool = True,
    seed: int = 0,
    passes: int = 10,
    **options: Any,
) -> Parser:
    """Train by online AggreVaTe, which takes the options."""
    tasks, learner = parsing_tasks(sentences, lexicalised), Perceptron(bits=22, cap=1)
    return Parser(
        online_aggrevate(tasks, learner, passes, seed=seed, **options).policy, lexicalised
    )


def uas(tasks: Sequence[Parsing], policy: Policy, seed: int = 0) -> float:
    """The percentage of words, punctuation included, to which a policy gives the right head."""
    errors = sum(outcome.loss for outcome in predict(tasks, policy, seed))
    return 100 * (1 - errors / sum(task.length() for task in tasks))

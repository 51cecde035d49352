"""Lemmatising as a search task: edit a word, from left to right, into its dictionary form."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from l2s_teach.corpus import Sentence
from l2s_teach.linear import Floats, Ints, hashed
from l2s_teach.search import Policy, predict

COPY, DELETE, STOP = "COPY", "DELETE", "STOP"  # any other action is a letter to write


class Draft(NamedTuple):
    """A state of the lemmatiser."""

    rest: str  # the letters of the word that are still to be read
    output: str
    writes: int  # how many more letters may be written, so that every path ends
    edits: int = 0  # how many letters have been deleted or written
    stopped: bool = False


class Lemmatise(NamedTuple):
    """The loss is the edit distance from the output to the lemma, plus a price for each edit."""

    word: str
    tag: str
    lemma: str  # the reference
    price: float = 0.0

    def horizon(self) -> int:
        return len(self.word) + self.start().writes + 1

    def start(self) -> Draft:
        return Draft(self.word, "", writes=len(self.word) + 2)

    def actions(self, state: Draft) -> list[str]:
        if state.stopped:
            return []
        letters = ascii_lowercase if state.writes else ""
        return [COPY, DELETE, *letters] if state.rest else [STOP, *letters]

    def step(self, state: Draft, action: str) -> Draft:
        rest, output, writes, edits, _ = state
        if action == COPY:
            return Draft(rest[1:], output + rest[0], writes, edits)
        if action == DELETE:
            return Draft(rest[1:], output, writes, edits + 1)
        if action == STOP:
            return Draft(rest, output, writes, edits, stopped=True)
        return Draft(rest, output + action, writes - 1, edits + 1)

    def loss(self, state: Draft) -> float:
        return distances(state.output, self.lemma)[-1] + self.price * state.edits

    def least_loss(self, state: Draft) -> float:
        """The least loss that can still be reached.

        The output so far stands for a beginning of the lemma, and the rest of the word must give
        the rest of the lemma. So we try each place to cut the lemma in two.
        """
        if state.stopped:
            return self.loss(state)
        return self.price * state.edits + min(
            distance + loss_to_go(state.rest, self.lemma[cut:], state.writes, self.price)
            for cut, distance in enumerate(distances(state.output, self.lemma))
        )

    def costs(self, state: Draft) -> Floats:
        losses = np.array([self.least_loss(self.step(state, a)) for a in self.actions(state)])
        return (losses - losses.min()).round(9)  # so that actions which tie all cost exactly 0

    def expert(self, state: Draft) -> str:
        """The first action of cost 0. So it copies whenever that is as good as anything else."""
        least = self.least_loss(state) + 1e-9
        return next(a for a in self.actions(state) if self.least_loss(self.step(state, a)) <= least)

    def features(self, state: Draft) -> Ints:
        """The next letter, or all that are left if they are few, alone and with five clues."""
        rest, output = state.rest, state.output
        ahead = rest if len(rest) < 5 else rest[0] + "…"
        clues = [
            self.tag,
            output[-1:],
            (self.tag, output[-2:]),
            (self.tag, self.word[-3:], output[-1:]),
            min(state.edits, 3),
        ]
        pairs = [(k, clue, ahead) for k, clue in enumerate(clues)]
        return hashed(["bias", ("ahead", ahead), ("left", min(len(rest), 5)), *pairs])


@lru_cache(maxsize=1 << 16)
def distances(output: str, lemma: str) -> tuple[int, ...]:
    """The edit distance from the output to lemma[:0], to lemma[:1], and so on."""
    if not output:
        return tuple(range(len(lemma) + 1))
    above, row = distances(output[:-1], lemma), [len(output)]
    for j, letter in enumerate(lemma):
        row.append(min(above[j] + (letter != output[-1]), above[j + 1] + 1, row[j] + 1))
    return tuple(row)


@lru_cache(maxsize=1 << 16)
def loss_to_go(rest: str, wanted: str, writes: int, price: float) -> float:
    """The least loss of turning `rest` into `wanted`, if we may write so many letters."""
    options = []
    if rest:  # delete a letter, or copy it and have one too many
        options.append(min(price, 1) + loss_to_go(rest[1:], wanted, writes, price))
    if wanted:  # leave a letter out
        options.append(1 + loss_to_go(rest, wanted[1:], writes, price))
    if wanted and writes and wanted[0] in ascii_lowercase:  # write it
        options.append(price + loss_to_go(rest, wanted[1:], writes - 1, price))
    if rest and wanted:  # copy
        options.append((rest[0] != wanted[0]) + loss_to_go(rest[1:], wanted[1:], writes, price))
    return min(options, default=0)


def lemma_tasks(
    sentences: Iterable[Sentence], price: float = 0.0, without: Iterable[Lemmatise] = ()
) -> list[Lemmatise]:
    """Each noun and verb that is spelled with a to z, once, in a fixed random order.

    The words of the tasks in `without` are left out, so that a held-out set has only new words.
    """
    seen = {task.word for task in without}
    found = {
        (word.lower(), tag, lemma.lower())
        for sentence in sentences
        for word, tag, lemma in zip(sentence.words, sentence.tags, sentence.lemmas or ())
        if tag in ("NOUN", "VERB") and (word + lemma).isascii() and (word + lemma).isalpha()
    }
    shuffled = np.random.default_rng(0).permutation(sorted(found)).tolist()
    return [Lemmatise(word, tag, lemma, price) for word, tag, lemma in shuffled if word not in seen]


def lemma_accuracy(tasks: Sequence[Lemmatise], policy: Policy) -> float:
    """The percentage of lemmas that are exactly right."""
    outcomes = predict(tasks, policy)
    return 100 * sum(o.state.output == task.lemma for o, task in zip(outcomes, tasks)) / len(tasks)

"""Read until you are sure: a sentence arrives word by word, and we must name its language."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from l2s_teach.linear import Floats, Ints, hashed
from l2s_teach.search import Policy, predict
from l2s_teach.tasks.languages import pud_texts

READ, ANSWER = "READ", "ANSWER"
MOST_WORDS = 12


class Reading(NamedTuple):
    """A state is the number of words read, and whether we have answered."""

    words: Sequence[str]
    language: str  # the reference
    guesses: Sequence[str]  # the best guess after 1 word, after 2 words, and so on
    leads: Sequence[float]  # how far each of these guesses is ahead of the second best
    price: float = 0.02  # of each word after the first

    def horizon(self) -> int:
        return len(self.words)

    def start(self) -> tuple[int, bool]:
        return 1, False

    def actions(self, state: tuple[int, bool]) -> list[str]:
        read, answered = state
        if answered:
            return []
        return [READ, ANSWER] if read < len(self.words) else [ANSWER]

    def step(self, state: tuple[int, bool], action: str) -> tuple[int, bool]:
        read, _ = state
        return (read + 1, False) if action == READ else (read, True)

    def loss(self, state: tuple[int, bool]) -> float:
        read, _ = state
        return (self.guesses[read - 1] != self.language) + self.price * (read - 1)

    def expert(self, state: tuple[int, bool]) -> str:
        read, _ = state
        losses = [self.loss((stop, True)) for stop in range(read, len(self.words) + 1)]
        return ANSWER if losses[0] == min(losses) else READ

    def features(self, state: tuple[int, bool]) -> Ints:
        read, _ = state
        return hashed([("lead at least", k) for k in range(11) if self.leads[read - 1] >= k])


def trigrams(word: str) -> list[str]:
    """Each three letters in a row, with a space at both ends: " th", "the" and "he "."""
    spaced = f" {word.lower()} "
    return [spaced[k : k + 3] for k in range(len(spaced) - 2)]


class Guesser:
    """Naive Bayes: a language scores Σ log P(trigram | language), over the trigrams of the words.

    P is the trigram's share of the language's text, once every count has been raised by 1.
    """

    def __init__(self, texts: Mapping[str, Sequence[str]]) -> None:
        """Count the trigrams in the words of each language."""
        self.languages = list(texts)
        counts = [Counter(t for word in words for t in trigrams(word)) for words in texts.values()]
        known = set().union(*counts)
        totals = np.array([count.total() + len(known) for count in counts])
        self.log_p = {t: np.log([count[t] + 1 for count in counts] / totals) for t in known}

    def scores(self, words: Sequence[str]) -> Floats:
        """Each language's score after each word. A trigram that was never counted is skipped."""
        zero = np.zeros(len(self.languages))
        rows = [sum((self.log_p.get(t, zero) for t in trigrams(word)), zero) for word in words]
        return np.cumsum(rows, axis=0)

    def task(self, words: Sequence[str], language: str) -> Reading:
        """The task of reading the first words of a sentence."""
        if isinstance(words, str) or not words or language not in self.languages:
            raise ValueError(f"Give a list of words, and one of {', '.join(self.languages)}.")
        scores = self.scores(words := words[:MOST_WORDS])
        second, best = np.sort(scores)[:, -2:].T
        guesses = [self.languages[k] for k in scores.argmax(axis=1)]
        return Reading(words, language, guesses, (best - second).tolist())


def pud_guesser(span: range) -> Guesser:
    """A guesser that has counted these sentences of PUD, in each language."""
    return Guesser({name: [w for k in span for w in text[k]] for name, text in pud_texts().items()})


def reading_tasks(guesser: Guesser, span: range) -> list[Reading]:
    """These sentences of PUD, in each language. Choose some that the guesser has not counted."""
    return [guesser.task(text[k], name) for k in span for name, text in pud_texts().items()]


def at_price(tasks: Sequence[Reading], price: float) -> list[Reading]:
    """The same tasks, with another price for each word."""
    return [task._replace(price=price) for task in tasks]


def reading_scores(tasks: Sequence[Reading], policy: Policy) -> tuple[float, float, float]:
    """The mean loss, the percentage of right answers, and the mean number of words read."""
    rows = []
    for task, outcome in zip(tasks, predict(tasks, policy)):
        read, _ = outcome.state
        rows.append((outcome.loss, 100 * (task.guesses[read - 1] == task.language), read))
    loss, right, words = np.mean(rows, axis=0).tolist()
    return loss, right, words

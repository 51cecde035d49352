"""Exercises of lesson 16: inventing a language."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from math import exp, log

import numpy as np

from l2s_teach.exercises.checker import Cases, Exercise, Function
from l2s_teach.exercises.values import any_order

from .lesson10 import random_heads

Text = Sequence[Sequence[str]]
Switches = tuple[int, ...]


def write_out(heads: Sequence[int], after: Sequence[bool]) -> list[int]:
    def phrase(head: int) -> list[int]:
        dependents = [word for word, own in enumerate(heads) if own == head + 1]
        left, right = (
            [word for d in dependents if after[d] == side for word in phrase(d)]
            for side in (False, True)
        )
        return [*left, head, *right]

    return phrase(heads.index(0))


def tree_cases(rng: np.random.Generator) -> Cases:
    yield from [([2, 0], [True, False]), ([0, 3, 1], [False, False, False])]
    for n in sorted(rng.integers(3, 9, 40)):
        yield random_heads(n, rng), (rng.random(n) < 0.5).tolist()


def starting_with(x: str, pairs: Sequence[tuple[str, str]]) -> int:
    return sum(first == x for first, _ in pairs)


def bigram_likeness(
    invented: Text,
    target: Text,
    symbols: int = 18,
    padded: Function = lambda tags: ["#", *tags, "#"],
    context: Function = lambda invented, pairs, x: starting_with(x, pairs),
    mean: Function = lambda logs: sum(map(sum, logs)) / max(1, sum(map(len, logs))),
) -> float:
    """The mistakes pad in another way, count another N(x, anything), or take another mean."""
    pairs = [pair for tags in invented for pair in pairwise(padded(tags))]

    def log_chance(x: str, y: str) -> float:
        return log((pairs.count((x, y)) + 1) / (context(invented, pairs, x) + symbols))

    return float(mean([[log_chance(*pair) for pair in pairwise(padded(t))] for t in target]))


def text_cases(rng: np.random.Generator) -> Cases:
    def text(size: int) -> Text:
        tags = ["NOUN", "VERB", "ADJ", "ADP"]
        return [rng.choice(tags, rng.integers(1, 6)).tolist() for _ in range(size)]

    yield [["ADJ", "NOUN"]], [["ADJ", "NOUN"]]
    yield [["ADJ", "NOUN"]], [["NOUN", "ADJ"]]
    for size in sorted(rng.integers(1, 7, 20)):
        yield text(size), text(int(rng.integers(1, 4)))


def mean_grammar(
    height: Mapping[Switches, float],
    start: Switches,
    flips: Sequence[int],
    draws: Sequence[float],
    counted: Function = lambda states: states[1:],
    old: int = -1,
) -> list[float]:
    """The mean of the state after each step. The mistakes count, or compare with, other states."""
    states = [start]
    for k, draw in zip(flips, draws):
        grammar = states[-1]
        proposal = (*grammar[:k], 1 - grammar[k], *grammar[k + 1 :])
        states.append(proposal if draw < exp(height[proposal] - height[states[old]]) else grammar)
    return np.mean(counted(states), axis=0).tolist()


def accepted(states: list[Switches]) -> list[Switches]:
    """The states that the chain moved to, or its start if it never moved."""
    return [new for old, new in pairwise(states) if new != old] or states[:1]


def chain_cases(rng: np.random.Generator) -> Cases:
    yield {(0,): 0.0, (1,): 1.0}, (0,), [0, 0, 0], [0.5, 0.9, 0.1]
    for n in sorted(rng.integers(2, 4, 20)):
        height = {grammar: round(rng.normal(-3, 1), 2) for grammar in product((0, 1), repeat=n)}
        start, steps = tuple(rng.integers(2, size=n).tolist()), rng.integers(4, 11)
        flips, draws = rng.integers(n, size=steps), rng.random(steps).round(3)
        yield height, start, flips.tolist(), draws.tolist()


def fair_training_set(
    treebanks: Mapping[str, Sequence[str]], language: str, tested: Sequence[int]
) -> list[str]:
    others = (own for name, own in treebanks.items() if name != language)
    return [sentence for own in others for k, sentence in enumerate(own) if k not in tested]


def treebank_cases(rng: np.random.Generator) -> Cases:
    yield {"fr": ["fr0", "fr1"], "ja": ["ja0", "ja1"]}, "ja", [0]
    for size in sorted(rng.integers(3, 7, 12).tolist()):
        names = rng.permutation(["ar", "fr", "hi", "ja"])[: rng.integers(3, 5)].tolist()
        treebanks = {name: [f"{name}{k}" for k in range(size)] for name in names}
        yield treebanks, str(rng.choice(names)), sorted(rng.permutation(size)[:2].tolist())


EXERCISES = {
    "16.1": Exercise(
        write_out,
        tree_cases,
        {
            "Return indices, which count from 0. Only `heads` counts from 1.": (
                lambda solve: [word + 1 for word in solve()]
            ),
            "The sides are exchanged: True puts a word after its head.": (
                lambda solve, after: solve(after=[not side for side in after])
            ),
            "You give each word's new place. Give the word that stands in each place.": (
                lambda solve: np.argsort(solve()).tolist()
            ),
        },
    ),
    "16.2": Exercise(
        bigram_likeness,
        text_cases,
        {
            "Divide by the number of the target's pairs.": (
                lambda solve: solve(mean=lambda logs: sum(map(sum, logs)))
            ),
            "Divide by the number of the target's pairs, not by the number of its sentences.": (
                lambda solve: solve(mean=lambda logs: sum(map(sum, logs)) / len(logs))
            ),
            "Divide by the number of pairs. A sentence has one more pair than it has tags.": (
                lambda solve, target: solve(
                    mean=lambda logs: sum(map(sum, logs)) / sum(map(len, target))
                )
            ),
            "Take one mean over all the pairs, not a mean of each sentence's mean.": (
                lambda solve: solve(mean=lambda logs: np.mean([np.mean(own) for own in logs]))
            ),
            "Take the logarithm of each probability, and then the mean.": (
                lambda solve: solve(mean=lambda logs: np.exp(np.concatenate(logs)).mean())
            ),
            "That is the cross-entropy. The likeness has no minus sign.": lambda solve: -solve(),
            "Use the natural logarithm, `np.log`.": lambda solve: solve() / log(2),
            "N(x, anything) counts only the pairs that start with x, not all the pairs.": (
                lambda solve: solve(context=lambda invented, pairs, x: len(pairs))
            ),
            'N(x, anything) counts pairs that start with x. The last "#" starts no pair.': (
                lambda solve: solve(
                    context=lambda invented, pairs, x: sum(
                        ["#", *t, "#"].count(x) for t in invented
                    )
                )
            ),
            "Count on the invented text, and score the target.": (
                lambda invented, target: bigram_likeness(target, invented)
            ),
            'Put "#" at both ends of each sentence.': lambda solve: solve(padded=list),
            'Put "#" at the end of each sentence too.': (
                lambda solve: solve(padded=lambda tags: ["#", *tags])
            ),
            'There are 18 symbols: 17 tags and "#".': lambda solve: solve(symbols=17),
        },
    ),
    "16.3": Exercise(
        mean_grammar,
        chain_cases,
        {
            "Return the mean of the states, not the last one.": (
                lambda solve: solve(counted=lambda states: states[-1:])
            ),
            "Count the state after each step, and so not the start.": (
                lambda solve: solve(counted=lambda states: states)
            ),
            "After a rejection, the old grammar counts once more.": (
                lambda solve: solve(counted=accepted)
            ),
            "Δ compares the proposal with the grammar that you hold now, not with the start.": (
                lambda solve: solve(old=0)
            ),
            "Δ is the new height minus the old one. You subtract them the other way round.": (
                lambda solve, height: solve(height={g: -h for g, h in height.items()})
            ),
            "A worse grammar is accepted too, if the draw is small enough.": (
                lambda solve, draws: solve(draws=[0.999999] * len(draws))
            ),
        },
    ),
    "16.4": Exercise(
        fair_training_set,
        treebank_cases,
        {
            "Translations of the test sentences are in your training set.": (
                lambda solve: solve(tested=[])
            ),
            "The target language is in your training set.": lambda solve: solve(language=""),
            "Leave out the target language, and also the tested indices of the other languages.": (
                lambda solve, treebanks, language, tested: [
                    *solve(tested=[]),
                    *(s for k, s in enumerate(treebanks[language]) if k not in tested),
                ]
            ),
            "You keep the tested indices. Keep all the others.": (
                lambda solve: sorted(set(solve(tested=[])) - set(solve()))
            ),
            "Return one list of sentences, not a list for each language.": (
                lambda solve, treebanks, language: [
                    solve(treebanks={name: own})
                    for name, own in treebanks.items()
                    if name != language
                ]
            ),
            "Train on the other languages. We pretend that the target has no trees.": (
                lambda solve, treebanks, language: solve(treebanks={"": treebanks[language]})
            ),
        },
        agree=any_order,
    ),
}

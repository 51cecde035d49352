"""Exercises on the lattice, BLEU and rewards."""

from collections.abc import Iterator
from functools import partial

from numpy.random import Generator

from l2s_teach.exercises.checker import Case, Exercise, Question
from l2s_teach.exercises.lattices import lattices
from l2s_teach.search import Lattice, bleu, survey_lattice
from l2s_teach.search.bleu import Tokens, brevity_penalty, matches, ngrams, precision
from l2s_teach.search.task import State


def translations(lattice: Lattice, state: State) -> list[str]:
    """The complete translations that a state can lead to."""
    return [lattice.translation(f) for f in lattice.finals if state in lattice.path(f)]


def states(rng: Generator) -> Iterator[Case]:
    """Each lattice from its start, and from another state."""
    for lattice in lattices(rng):
        yield lattice, 0
        yield lattice, int(rng.choice(lattice.states[1:]))


def sentence_pairs(rng: Generator) -> Iterator[Case]:
    """Few different words, so that repeats are common."""
    for length in range(2, 8):
        for n in (1, 2) * 4:
            words = [
                rng.choice(["a", "queue", "in"], size).tolist() for size in (length, length + 1)
            ]
            yield *words, n


def unclipped(hypothesis: Tokens, reference: Tokens, n: int) -> float:
    """Precision in which a repeated n-gram scores every time."""
    found = ngrams(hypothesis, n)
    return sum(found[gram] for gram in ngrams(reference, n)) / found.total()


def greedy(lattice: Lattice) -> State:
    """Where taking the largest reward at every step leads."""
    state = lattice.start()
    while actions := lattice.actions(state):
        state = max(actions, key=partial(lattice.reward, state))
    return state


def untied_lattices(rng: Generator) -> Iterator[Case]:
    """Lattices on which no two actions of a state have the same reward."""
    for lattice in lattices(rng, each=12):
        rewards = [[lattice.reward(s, a) for a in lattice.actions(s)] for s in lattice.branching]
        if all(row.count(max(row)) == 1 for row in rewards):
            yield (lattice,)


SHORT, REFERENCE = ["in", "a", "queue"], survey_lattice().reference

EXERCISES = {
    "1.1": Exercise(
        translations,
        states,
        {
            "You list every translation of the lattice. Keep those that go through `state`.": (
                lambda lattice, state: translations(lattice, lattice.start())
            ),
            "Some of these are unfinished. Only a state with no actions holds a translation.": (
                lambda lattice, state: [
                    lattice.translation(s) for s in lattice.states if state in lattice.path(s)
                ]
            ),
            "In a final state, return a list of one translation, not the string itself.": (
                lambda lattice, state: list("".join(translations(lattice, state)))
            ),
        },
        agree=lambda yours, expected, *case: sorted(yours) == sorted(expected),
    ),
    "1.2": Exercise(
        precision,
        sentence_pairs,
        {
            "Clip: an n-gram counts at most as often as it occurs in the reference.": unclipped,
            "That is recall. Divide by the number of n-grams in the hypothesis.": (
                lambda hypothesis, reference, n: precision(reference, hypothesis, n)
            ),
            "A sentence of k words has k − n + 1 n-grams, not k.": (
                lambda hypothesis, reference, n: matches(hypothesis, reference, n) / len(hypothesis)
            ),
            "A set forgets repeats. An n-gram that is twice in both sentences counts twice.": (
                lambda hypothesis, reference, n: (
                    len(set(ngrams(hypothesis, n)) & set(ngrams(reference, n)))
                    / (len(hypothesis) - n + 1)
                )
            ),
        },
    ),
    "1.3": Question(
        lambda: bleu(SHORT, REFERENCE),
        {
            "Both precisions are 1, but the translation is shorter than the reference.": lambda: 1,
            "The square root covers the two precisions only.": (
                lambda: brevity_penalty(SHORT, REFERENCE) ** 0.5
            ),
        },
    ),
    "1.4": Exercise(
        greedy,
        untied_lattices,
        {
            "That is the best translation. Greedy search sees only the next reward.": (
                lambda lattice: max(lattice.finals, key=lattice.scores.__getitem__)
            ),
            "Return the final state, not its translation.": (
                lambda lattice: lattice.translation(greedy(lattice))
            ),
        },
    ),
}

"""Exercises on the lattice, BLEU and rewards."""

from functools import partial
from itertools import product
from math import exp

from numpy.random import Generator

from l2s_teach.exercises.checker import Cases, Exercise, Question
from l2s_teach.exercises.values import any_order
from l2s_teach.search import Lattice, bleu, survey_lattice
from l2s_teach.search.bleu import Tokens, brevity_penalty, ngrams, precision
from l2s_teach.search.task import State

from .lattices import lattices, uneven_lattice


def translations(lattice: Lattice, state: State) -> list[str]:
    """The complete translations that a state can lead to."""
    return [lattice.translation(f) for f in lattice.finals if state in lattice.path(f)]


def states(rng: Generator) -> Cases:
    """Each lattice, from each of its states."""
    return ((lattice, state) for lattice in lattices(rng, each=1) for state in lattice.states)


def sentence_pairs(rng: Generator) -> Cases:
    """Few different words, so that repeats are common. Either sentence may be the longer."""
    for length in range(2, 9):
        for n, extra in product(range(1, min(length, 4)), (1, 0, -1, 3)):
            sizes = length, length + extra
            yield *(rng.choice(["a", "queue", "in"], size).tolist() for size in sizes), n


def unclipped(hypothesis: Tokens, reference: Tokens, n: int) -> float:
    """Precision in which a repeated n-gram scores every time."""
    found = ngrams(hypothesis, n)
    return sum(found[gram] for gram in ngrams(reference, n)) / found.total()


def without_repeats(hypothesis: Tokens, reference: Tokens, n: int) -> float:
    """Precision in which a repeated n-gram scores only once."""
    found = ngrams(hypothesis, n)
    return len(found & ngrams(reference, n)) / found.total()


def greedy(lattice: Lattice) -> State:
    """Where taking the largest reward at every step leads."""
    state = lattice.start()
    while actions := lattice.actions(state):
        state = max(actions, key=partial(lattice.reward, state))
    return state


def untied_lattices(rng: Generator) -> Cases:
    """Lattices on which no two actions of a state have the same reward."""
    renumbered = [uneven_lattice(rng, 3, start=10) for _ in range(5)]
    for lattice in [*lattices(rng, each=10), *renumbered]:
        rewards = [[lattice.reward(s, a) for a in lattice.actions(s)] for s in lattice.branching]
        if all(row.count(max(row)) == 1 for row in rewards):
            yield (lattice,)


SHORT, REFERENCE = ["in", "a", "queue"], survey_lattice().reference

# fmt: off
EXERCISES = {
    "1.1": Exercise(
        translations,
        states,
        {
            "You list every translation of the lattice. Keep those that go through `state`.":
                lambda solve, lattice: solve(state=lattice.start()),
            "Some of these are unfinished. Only a state with no actions holds a translation.":
                lambda lattice, state: [
                    lattice.translation(s) for s in lattice.states if state in lattice.path(s)
                ],
            "In a final state, return a list of one translation, not the string itself.":
                lambda solve: list("".join(solve())),
        },
        agree=any_order,
    ),
    "1.2": Exercise(
        precision,
        sentence_pairs,
        {
            "Clip: an n-gram counts at most as often as it occurs in the reference.":
                unclipped,
            "That is recall. Divide by the number of n-grams in the hypothesis.":
                lambda hypothesis, reference, n: precision(reference, hypothesis, n),
            "A sentence of k words has k − n + 1 n-grams, not k.":
                lambda solve, hypothesis, n: solve() * (len(hypothesis) - n + 1) / len(hypothesis),
            "A set forgets repeats. An n-gram that is twice in both sentences counts twice.":
                without_repeats,
        },
    ),
    "1.3": Question(
        lambda: bleu(SHORT, REFERENCE),
        {
            "Both precisions are 1, but the translation is shorter than the reference.":
                1,
            "The square root covers the two precisions only.":
                brevity_penalty(SHORT, REFERENCE) ** 0.5,
            "That is only the ratio of the lengths. The brevity penalty is an exponential.":
                len(SHORT) / len(REFERENCE),
            "In the brevity penalty, divide the reference's length by the translation's.":
                exp(1 - len(SHORT) / len(REFERENCE)),
            "That is the loss, which is one minus the 2-BLEU.":
                lambda: 1 - bleu(SHORT, REFERENCE),
        },
    ),
    "1.4": Exercise(
        greedy,
        untied_lattices,
        {
            "That is the best translation. Greedy search sees only the next reward.":
                lambda lattice: min(lattice.finals, key=lattice.loss),
            "Return the final state, not its translation.":
                lambda solve, lattice: lattice.translation(solve()),
        },
    ),
}

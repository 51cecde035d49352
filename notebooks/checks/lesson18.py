"""Lesson 18: free words, one order for several references, free actions, a bonus for length."""

from collections.abc import Callable
from itertools import permutations
from math import inf
from operator import ge, gt, itemgetter
from statistics import fmean

from numpy.random import Generator

from l2s_teach.exercises.checker import Cases, Exercise, Wrong
from l2s_teach.search.bleu import bleu

Path = tuple[float, int]  # a score, and a number of actions
Pick = Callable[[list[float]], float]  # chooses one of several limits


def same_set(yours: object, expected: set[str], *case: object) -> bool:
    if isinstance(yours, list | tuple | str):
        raise Wrong(f"Return a set, not a {type(yours).__name__}. A set is written in {{braces}}.")
    return yours == expected


def free_words(reference: list[str], written: list[str]) -> set[str]:
    """By trying every ending. Whoever keeps the most bigrams also keeps the most longer n-grams."""
    bigrams = set(zip(reference, reference[1:]))
    best: dict[str, int] = {}
    for ending in permutations(word for word in reference if word not in written):
        sentence = [*written, *ending]
        kept = len(bigrams.intersection(zip(sentence, sentence[1:])))
        best[ending[0]] = max(kept, best.get(ending[0], 0))
    return {word for word, kept in best.items() if kept == max(best.values())}


def run_starts(reference: list[str], written: list[str], first: bool = True) -> set[str]:
    """The unused words that start a run. Without `first`, word 0 is said to follow the last."""
    starts = {b for a, b in zip(reference[-1:] + reference, reference) if a in written}
    return (starts | ({reference[0]} if first else set())) - set(written)


def follower(reference: list[str], written: list[str]) -> set[str]:
    """The unused word that follows the last one written, if there is one."""
    return {b for a, b in zip(reference, reference[1:]) if [a] == written[-1:]} - set(written)


def sentence_cases(rng: Generator) -> Cases:
    short = ["we", "sing", "well"]
    yield from ((short, written) for written in ([], ["we"], ["sing"], ["well"], ["we", "well"]))
    for text in ["she often helps us", "you can close the window", "a small bird sleeps on it"]:
        words = text.split()
        for count in sorted([*range(1, len(words))] * 4):
            yield words, rng.permutation(words)[:count].tolist()


def ceiling(references: list[list[str]]) -> float:
    return max(mean_bleu(list(order), references) for order in permutations(references[0]))


def mean_bleu(order: list[str], references: list[list[str]]) -> float:
    return fmean(bleu(order, reference) for reference in references)


def reference_cases(rng: Generator) -> Cases:
    for texts in (["we sing well"], ["we sing now", "now we sing"], ["a b c", "a b c", "c b a"]):
        yield ([text.split() for text in texts],)
    for words, count in [("abc", 3), ("abcd", 2), ("abcd", 3), ("abcd", 4), ("abcde", 3)]:
        for _ in range(2):
            yield ([rng.permutation([*words]).tolist() for _ in range(count)],)


def always_free(choices: list[dict[str, float]], missing: float = 0) -> set[str]:
    actions = set().union(*choices)
    return {a for a in actions if all(costs.get(a, missing) == 0 for costs in choices)}


def choice_cases(rng: Generator) -> Cases:
    yield ([{"COPY": 0, "DELETE": 1}],)
    yield ([{"COPY": 0, "DELETE": 0}, {"COPY": 1, "DELETE": 0}],)
    yield ([{"COPY": 1, "DELETE": 0}, {"STOP": 0, "e": 1}],)
    yield ([{"COPY": 0, "DELETE": 0.4}, {"COPY": 0.8, "DELETE": 0}],)
    for count in sorted([2, 3, 4, 5] * 4):
        choices = []
        for _ in range(count):
            best, *others = rng.permutation(["COPY", "DELETE", "STOP", "e", "y"])[:3].tolist()
            costs = {best: 0} | dict(zip(others, rng.choice([0, 0.4, 1], 2).tolist()))
            choices.append(dict(sorted(costs.items())))
        yield (choices,)


def bonus_range(
    right: Path,
    others: list[Path],
    sign: int = 1,
    equal: bool = True,
    empty: bool = True,
    beats: Callable[[float, float], bool] = ge,
    pick: tuple[Pick, Pick] = (max, min),
) -> tuple[float, float] | None:
    score, steps = right
    lows = [sign * (s - score) / (steps - n) for s, n in others if n < steps]
    highs = [sign * (s - score) / (steps - n) for s, n in others if n > steps]
    low, high = pick[0](lows or [-inf]), pick[1](highs or [inf])
    beaten = equal and any(n == steps and beats(s, score) for s, n in others)
    return None if beaten or (empty and beats(low, high)) else (low, high)


def path_cases(rng: Generator) -> Cases:
    yield (10, 5), [(14, 7)]
    yield (-6, 5), [(-4, 3)]
    yield (10, 5), [(14, 7), (2, 3)]
    yield (10, 5), [(9, 5), (14, 7)]
    yield (10, 5), [(11, 5), (14, 7)]
    yield (10, 5), [(10, 5)]
    yield (10, 5), [(14, 7), (9, 3)]
    yield (10, 5), [(14, 7), (6, 3)]
    for count in sorted([2, 3, 4, 5] * 5):
        yield (0, 5), list(zip(*rng.integers([[-12], [2]], [[3], [9]], (2, count)).tolist()))


# fmt: off
EXERCISES = {
    "18.1": Exercise(
        free_words,
        sentence_cases,
        {
            "If the last word written can be continued, any other word loses that bigram.":
                lambda reference, written: run_starts(reference, written),
            "That is the lesson's expert, which names one free word. Every run may come first.":
                lambda reference, written: follower(reference, written)
                or {next(word for word in reference if word not in written)},
            "A word from the middle of a run is not free: it cuts that run in two.":
                lambda reference, written: follower(reference, written)
                or set(reference) - set(written),
            "The first word of the reference also starts a run, if it is still in the bag.":
                lambda reference, written: follower(reference, written)
                or run_starts(reference, written, first=False),
        },
        agree=same_set,
    ),
    "18.2": Exercise(
        ceiling,
        reference_cases,
        {
            "The best order may be none of the references. Try every order of the words.":
                lambda references: max(mean_bleu(order, references) for order in references),
            "That is the expert's score. A policy must write one order for all the references.":
                lambda references: 1.0,
            "Give the mean over the references, not the sum.":
                lambda solve, references: solve() * len(references),
            "Give BLEU between 0 and 1, as `bleu` does.":
                lambda solve: 100 * solve(),
        },
    ),
    "18.3": Exercise(
        always_free,
        choice_cases,
        {
            "These are free in some situation. They must be free wherever they are allowed.":
                lambda choices: {a for costs in choices for a in costs if costs[a] == 0},
            "An action need not be allowed everywhere. Skip the situations that do not offer it.":
                lambda solve: solve(missing=1),
            "A later situation must not make you forget that an action had a cost.":
                lambda choices: always_free([{a: c[a] for c in choices for a in c}]),
        },
        agree=same_set,
    ),
    "18.4": Exercise(
        bonus_range,
        path_cases,
        {
            "A bonus cannot separate two paths of the same length. The right one must be ahead.":
                lambda solve: solve(equal=False),
            "If the lower limit is not below the upper one, no bonus works: return None.":
                lambda solve: solve(empty=False),
            "Check the sign. Two paths tie when score + b × steps is the same for both.":
                lambda solve: solve(sign=-1),
            "A tie is not a win: the right path must score strictly more than each of the others.":
                lambda solve: solve(beats=gt),
            "The bonus must beat every rival: keep the highest lower limit and the lowest upper.":
                lambda solve: solve(pick=(min, max)),
            "Each rival replaces the limit that you had. Keep the tighter one, with max or min.":
                lambda solve: solve(pick=(itemgetter(-1), itemgetter(-1))),
            "The bonus may be negative, so start the lower limit from -inf, not from 0.":
                lambda solve, right, others: solve(others=[*others, (right[0], right[1] - 1)]),
            "A shorter rival gives a lower limit, and a longer one gives an upper limit.":
                lambda solve, right, others: solve(
                    others=[(2 * right[0] - s, 2 * right[1] - n) if n != right[1] else (s, n)
                            for s, n in others]
                ),
            "A rival of the same length gives no limit. Compare the two sums, and do not divide.":
                lambda solve, right, others: [1 / (right[1] - n) for _, n in others] and solve(),
        },
    ),
}

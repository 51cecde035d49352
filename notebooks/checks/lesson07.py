"""Lesson 07: the perceptron's step, the corrected history, transitions and the dynamic oracle."""

from functools import partial, reduce
from itertools import product

import numpy as np
from numpy.random import Generator

from l2s_teach.corpus import Sentence
from l2s_teach.exercises.checker import Cases, Exercise
from l2s_teach.tasks.parser import parsing_task
from l2s_teach.tasks.parsing import (
    ACTION_NAMES,
    LEFT,
    SHIFT,
    ParserState,
    Parsing,
    heads_of,
    lost_arcs,
    stack_of,
)

Guesses = dict[tuple[str, str], str]


def steps(scores: list[float], costs: list[float], margin: float) -> list[float]:
    """How far the perceptron moves each action's weights."""
    raised = np.add(scores, np.multiply(margin, costs))
    free = np.equal(costs, 0)
    good, rival = (np.where(among, raised, -np.inf).argmax() for among in (free, ~free))
    step = costs[rival] if raised[rival] >= raised[good] else 0
    return [step if a == good else -step if a == rival else 0 for a in range(len(costs))]


def step_cases(rng: Generator) -> Cases:
    yield from [([0, 3], [0, 1], 1), ([5, 0], [0, 1], 1), ([1, 0], [0, 2], 1), ([2, 0], [0, 2], 1)]
    for count in [3] * 20 + [4] * 20:
        costs = np.r_[0, rng.integers(1, 4), rng.integers(0, 4, count - 2)]
        costs = rng.permutation(costs).tolist()
        scores = rng.permutation(12)[:count].tolist()
        if len({score + 2 * cost for score, cost in zip(scores, costs)}) == count:  # no ties
            yield scores, costs, 2


def corrected(words: list[str], gold: list[str], guess: Guesses) -> list[str]:
    return [guess[pair] for pair in zip(["start", *gold], words)]


def uncorrected(words: list[str], gold: list[str], guess: Guesses) -> list[str]:
    labels = ["start"]
    for word in words:
        labels.append(guess[labels[-1], word])
    return labels[1:]


def history_cases(rng: Generator) -> Cases:
    for length in sorted([1, 2, 3, 4, 6] * 6):
        pairs = product(["start", "en", "fr"], ["a", "on"])
        guess = {pair: str(rng.choice(["en", "fr"])) for pair in pairs}
        words, gold = (rng.choice(among, length).tolist() for among in (["a", "on"], ["en", "fr"]))
        yield words, gold, guess


def blank_task(n: int, heads: list[int] | None = None) -> Parsing:
    return parsing_task(Sentence(("",) * n, ("X",) * n, tuple(heads) if heads else None))


def random_path(n: int, rng: Generator) -> tuple[list[str], list[ParserState]]:
    task, taken = blank_task(n), []
    states = [task.start()]
    while len(actions := task.actions(states[-1])) > 0:
        taken.append(int(rng.choice(actions)))
        states.append(task.step(states[-1], taken[-1]))
    return [ACTION_NAMES[action] for action in taken], states


def replay(n: int, actions: list[str]) -> dict[int, int]:
    task = blank_task(n)
    end = reduce(task.step, map(ACTION_NAMES.index, actions), task.start())
    return {word: head or n + 1 for word, head in enumerate(heads_of(end), start=1)}


def replay_cases(rng: Generator) -> Cases:
    for n in sorted([1, 2, 3, 4, 5, 7] * 5):
        yield n, random_path(n, rng)[0]


def left_cost(stack: list[int], buffer: list[int], gold: dict[int, int]) -> int:
    task = blank_task(len(gold), [gold[word] % (len(gold) + 1) for word in sorted(gold)])
    state = task.start()
    for word in range(1, buffer[0]):  # any path to this stack and buffer will do
        state = task.step(state, SHIFT)
        state = state if word in stack else task.step(state, LEFT)
    return lost_arcs(task.gold, state)[LEFT]


def partial_cost(stack: list[int], buffer: list[int], gold: dict[int, int], heads: str) -> int:
    """The lost dependents, and a lost head if it is among these: below, ahead or gone."""
    s0, head = stack[-1], gold[stack[-1]]
    where = "below" if head in stack[-2:] else "ahead" if head in buffer else "gone"
    return sum(gold[word] == s0 for word in buffer) + (head != buffer[0] and where in heads)


def oracle_cases(rng: Generator) -> Cases:
    for n in sorted([3, 4, 5, 7] * 8):
        gold = replay(n, random_path(n, rng)[0])
        for state in random_path(n, rng)[1]:
            if state[0] and state[1] <= n and gold[state[0]] != n + 1:
                yield stack_of(state), list(range(state[1], n + 1)), gold


# fmt: off
EXERCISES = {
    "7.1": Exercise(
        steps,
        step_cases,
        {
            "The step is the rival's cost, not 1.":
                lambda solve: np.sign(solve()),
            "Add margin × cost to each score before you look for the rival and compare.":
                lambda solve: solve(margin=0),
        },
    ),
    "7.2": Exercise(
        corrected,
        history_cases,
        {
            "The previous label must be the gold one, not the tagger's own.":
                uncorrected,
            "Use the gold label of the word before, not that of the word itself.":
                lambda solve, gold: solve(gold=gold[1:]),
            "Use the gold label of the word before. The first word has none, so it gets 'start'.":
                lambda words, gold, guess: [guess[pair] for pair in zip(gold, words)],
            "The first word's previous label is 'start'. In Python, gold[-1] is the last label.":
                lambda words, gold, guess: [guess[gold[i - 1], w] for i, w in enumerate(words)],
            "Return the classifier's own labels. The gold ones go only into its history.":
                lambda words, gold, guess: gold,
        },
    ),
    "7.3": Exercise(
        replay,
        replay_cases,
        {
            "LEFT's head is the first word of the buffer, which need not be the next word.":
                lambda solve: {word: min(head, word + 1) for word, head in solve().items()},
            "RIGHT's head is the word under s0 in the stack, which need not be the previous word.":
                lambda solve: {word: max(head, word - 1) for word, head in solve().items()},
        },
    ),
    "7.4": Exercise(
        left_cost,
        oracle_cases,
        {
            "A head that was already out of reach is not lost by this action.":
                partial(partial_cost, heads="below ahead gone"),
            "s0 could also have got its head from s1, by RIGHT.":
                partial(partial_cost, heads="ahead"),
            "s0 could also have waited for a head further on in the buffer.":
                partial(partial_cost, heads="below"),
        },
    ),
}

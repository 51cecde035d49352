"""Exact search for labelling: a first-order model, and the structured perceptron (Collins, 2002).

First-order means that a label's score depends on no earlier label but the last one:

    score(y) = Σ_i emission[i, y_i] + transition[y_{i−1}, y_i].
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from l2s_teach.compiling import jitable
from l2s_teach.linear import Floats, Ints, Weights, combine
from l2s_teach.progress import progress_bar
from l2s_teach.saving import savable
from l2s_teach.search import Linear, Outcome, Perceptron, Run
from l2s_teach.search.beam import follow
from l2s_teach.search.beam_training import in_passes
from l2s_teach.search.fast import fastest
from l2s_teach.search.inputs import checked_tasks
from l2s_teach.search.learners.scoring import action_scores
from l2s_teach.search.task import Seed, State
from l2s_teach.tasks.tagging import NOTHING, Tagging


@savable
class FirstOrder(Linear):
    """A classifier that leaves out the last two features of a Tagging task, as Viterbi does."""

    def scores(self, state: State, actions: Any, features: Any) -> Floats:
        return super().scores(state, actions, features[:-2])


@jitable
def after(label: int) -> Ints:
    """The one feature of a transition, as Tagging.features names it."""
    return np.full(1, combine(1, label), np.int64)


@jitable
def tables(task: Tagging, weights: Floats) -> tuple[Floats, Floats]:
    """emission[word, label], where the first word's includes the start; transition[last, label]."""
    n, labels = len(task.observed), task.labels
    emission, transition = np.empty((n, len(labels))), np.empty((len(labels), len(labels)))
    for i in range(n):
        emission[i] = action_scores(weights, task.observed[i], labels)
    for last in labels:
        transition[last] = action_scores(weights, after(last), labels)
    if n > 0:
        emission[0] += action_scores(weights, after(NOTHING), labels)
    return emission, transition


@jitable
def viterbi(emission: Floats, transition: Floats) -> Ints:
    """The labels with the highest score. If best[i, y] is that of a path that gives word i label y,

    best[i, y] = emission[i, y] + max_last (best[i − 1, last] + transition[last, y]).
    """
    (n, count), best = emission.shape, emission.copy()
    came_from = np.zeros((n, count), np.int64)
    for i in range(1, n):
        for y in range(count):
            highest = -np.inf
            for last in range(count):
                if best[i - 1, last] + transition[last, y] > highest:
                    highest, came_from[i, y] = best[i - 1, last] + transition[last, y], last
            best[i, y] += highest
    path = np.empty(n, np.int64)
    for i in range(n - 1, -1, -1):
        path[i] = best[i].argmax() if i == n - 1 else came_from[i + 1, path[i + 1]]
    return path


def decode(task: Tagging, weights: Floats) -> tuple[list[int], State]:
    emission, transition = tables(task, weights)
    return follow(task, viterbi(emission, transition))


def learn(task: Tagging, weights: Weights, margin: float, step: float = 1.0) -> None:
    """w ← w + step × (φ(gold) − φ(the best path)). Each wrong label scores `margin` extra."""
    emission, transition = tables(task, weights.current)
    for i, gold in enumerate(task.gold):
        emission[i, task.checked(gold)] -= margin
    found = viterbi(emission, transition)
    for path, amount in ((task.gold, step), (found, -step)):
        for i, label in enumerate(path):
            if found[i] != task.gold[i]:  # elsewhere the two would cancel out
                weights.add(task.observed[i], label, amount)
            weights.add(after(path[i - 1] if i > 0 else NOTHING), label, amount)


def only_tagging(tasks: Sequence[Any], *models: Any) -> Sequence[Tagging]:
    """The tasks, if Viterbi can search them."""
    for task in checked_tasks(tasks, least=0):
        if type(task) is not Tagging:
            raise TypeError(f"Viterbi searches Tagging tasks alone, not {type(task).__name__}.")
    return checked_tasks(tasks, *models, least=0)


def structured_perceptron(
    tasks: Sequence[Tagging],
    learner: Perceptron,
    passes: int | None = None,
    *,
    seed: Seed = 0,
    progress: bool = True,
) -> Run:
    """Learn a first-order model for `viterbi_search`, by default in the learner's passes."""
    with fastest(learn, only_tagging(tasks)) as run:
        return in_passes(tasks, learner, passes, run, FirstOrder, seed, progress)


def viterbi_search(tasks: Sequence[Tagging], model: FirstOrder) -> list[Outcome]:
    """For each task, the path with the highest score of all."""
    if not isinstance(model, FirstOrder):
        raise TypeError("Viterbi needs a first-order model: structured_perceptron(...).policy.")
    with fastest(decode, only_tagging(tasks, model)) as run:
        paths = [run(task, model.weights) for task in progress_bar(tasks, "Searching")]
    return [Outcome(actions, final, task) for (actions, final), task in zip(paths, tasks)]

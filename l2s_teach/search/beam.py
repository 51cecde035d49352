"""Beam search: follow several paths at once, and after each step keep the best few.

A path scores the sum of its actions' scores. Here it is written as its *choices*: for each step,
the index of the action in task.actions(state).
"""

import heapq
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from l2s_teach.compiling import jitable
from l2s_teach.linear import Floats
from l2s_teach.progress import progress_bar
from l2s_teach.search.fast import fastest
from l2s_teach.search.inputs import checked_tasks, horizon_of
from l2s_teach.search.mixtures import Composite
from l2s_teach.search.outcomes import Outcome
from l2s_teach.search.policies import Classifier
from l2s_teach.search.task import Action, State, Task

WAIT = -1  # the choice of a path that has finished. It still competes.
WIDEST = 100_000


class Hypothesis(NamedTuple):
    """A path, as one more step after a path of the previous beam."""

    parent: int  # that path's place in the previous beam
    choice: int
    score: float


Beam = list[Hypothesis]  # the best comes first


@jitable
def advance(
    task: Task, classifier: Any, beam: Beam, states: list[State], width: int, stretch: float
) -> Beam:
    """The next beam: the best `width` ways of taking one more step.

    A finished path's score is multiplied by `stretch`. If that is (t / (t − 1))^α at step t, a path
    of n actions has its sum × (t / n)^α by then, so the whole beam is ranked by sum / n^α.
    """
    candidates = []
    for parent, state in enumerate(states):
        score, actions = beam[parent].score, task.actions(state)
        if len(actions) == 0:
            candidates.append((-score * stretch, parent, 0.0, WAIT))
        else:
            for choice, gain in enumerate(gains(task, classifier, state, actions, width)):
                # Tuples sort item by item, so a tie goes to the better parent, then as in `choose`.
                candidates.append((-(score + gain), parent, -gain, choice))
    best = heapq.nsmallest(width, candidates)
    return [Hypothesis(parent, choice, -minus_score) for minus_score, parent, _, choice in best]


@jitable
def gains(task: Task, classifier: Any, state: State, actions: Any, width: int) -> Floats:
    """The score of each action. As in `predict`, we do not ask when nothing can be compared."""
    if width == 1 and len(actions) == 1:
        return np.zeros(1)
    scores = np.asarray(classifier.scores(state, actions, task.features(state)), np.float64)
    if scores.shape != (len(actions),):
        raise ValueError("scores must give exactly one number for each action.")
    for score in scores:
        if not score < np.inf:
            raise ValueError("Scores are added up, so they cannot be nan or +inf.")
    return scores


@jitable
def beams(task: Task, classifier: Any, width: int, length_penalty: float = 0.0) -> list[Beam]:
    """The beam after 0, 1, 2… steps, until all its paths have finished."""
    found, states = [[Hypothesis(0, WAIT, 0.0)]], [task.start()]
    while unfinished(task, states):
        if len(found) > task.horizon():
            raise ValueError("A path ran past the task's horizon without reaching a final state.")
        stretch = (len(found) / max(len(found) - 1, 1)) ** length_penalty
        beam = advance(task, classifier, found[-1], states, width, stretch)
        if len(beam) > WIDEST:
            raise ValueError("The beam has grown past 100,000 paths. Choose a smaller width.")
        states = [take(task, states[path.parent], path.choice) for path in beam]
        found.append(beam)
    return found


@jitable
def unfinished(task: Task, states: list[State]) -> bool:
    for state in states:  # noqa: SIM110, since numba has no any()
        if len(task.actions(state)) > 0:
            return True
    return False


@jitable
def take(task: Task, state: State, choice: int) -> State:
    """The state after one choice."""
    return state if choice == WAIT else task.step(state, task.actions(state)[choice])


@jitable
def choices_of(found: Any, t: int, place: int) -> list[int]:
    """The path at this place in the beam after t steps. We go back from parent to parent."""
    choices = []
    for step in range(t, 0, -1):
        place, choice = found[step][place][:2]
        if choice != WAIT:
            choices.append(choice)
    return choices[::-1]


@jitable
def follow(task: Task, choices: Any) -> tuple[list[Action], State]:
    """The actions of a path, and the state that they lead to."""
    taken, state = [], task.start()
    for choice in choices:
        taken.append(task.actions(state)[choice])
        state = task.step(state, taken[-1])
    return taken, state


def best_path(
    task: Task, classifier: Any, width: int, length_penalty: float
) -> tuple[list[Action], State]:
    found = beams(task, classifier, width, length_penalty)
    return follow(task, choices_of(found, len(found) - 1, 0))


def beam_search(
    tasks: Sequence[Task], classifier: Classifier, width: int, length_penalty: float = 0.0
) -> list[Outcome]:
    """For each task, the best path that a beam of this width finds. Width 1 is `predict`.

    An action counts even if it was the only one allowed. A path that has finished stays in the
    beam for as long as its score keeps it there.

    Paths are ranked by (the sum of their scores) / (their number of actions)^length_penalty. So 0
    makes no correction for length, and 1 compares the mean score of an action.
    """
    if isinstance(classifier, Composite):
        raise TypeError(
            "beam_search needs one classifier's scores, but this policy, like SEARN's, is made of"
            " several. Pass one of them, such as run.history[-1].classifier."
        )
    if isinstance(classifier, type) or not callable(getattr(classifier, "scores", None)):
        raise TypeError(
            "beam_search needs a classifier, which has `scores`: a run's .policy, or an instance of"
            f" your own subclass of Classifier. It got a {type(classifier).__name__}."
        )
    if not (isinstance(length_penalty, Real) and 0 <= length_penalty <= 10):
        raise ValueError(f"length_penalty must be a number from 0 to 10, not {length_penalty!r}.")
    width, outcomes = checked_width(width), []
    with fastest(best_path, checked_tasks(tasks, classifier, least=0)) as run:
        for task in progress_bar(tasks, "Searching"):
            horizon_of(task)
            actions, final = run(task, classifier, width, float(length_penalty))
            outcomes.append(Outcome(actions, final, task))
    return outcomes


def checked_width(width: Any) -> int:
    """The width as an int that compiled code can hold."""
    if not isinstance(width, Integral) or width < 1:
        raise ValueError(f"The width must be a whole number, 1 or more, not {width!r}.")
    return min(int(width), WIDEST + 1)

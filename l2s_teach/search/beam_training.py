"""A perceptron for whole paths, trained for the beam that will decode with it.

When the beam ends with a path other than the expert's, a rule picks a step t. Then

    w ← w + φ(the expert's path up to t) − φ(the beam's best path up to t),

where φ of a path is the sum of φ(s, a) over its steps.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_teach.compiling import compilable, compiled, jitable
from l2s_teach.linear import (
    Floats,
    Ints,
    Weights,
    action_codes,
    check_hashed,
    with_values,
    zero_weights,
)
from l2s_teach.progress import shuffled_passes
from l2s_teach.search.beam import WAIT, beams, checked_width, choices_of, gains
from l2s_teach.search.fast import fastest
from l2s_teach.search.inputs import checked_tasks, horizon_of, passes_for
from l2s_teach.search.learners.perceptron import Perceptron
from l2s_teach.search.learners.scoring import Linear, action_scores, add_action
from l2s_teach.search.policies import EXPERT
from l2s_teach.search.pricing import expert_choice
from l2s_teach.search.runs import Iteration, Run, best_of
from l2s_teach.search.schema import schema_of
from l2s_teach.search.task import Seed, State, Task

# A rule gets two arrays, with an entry for each step, and returns the index of one step.
#   leads: by how much the beam's best path is ahead of the expert's; −inf if it is the expert's.
#   kept:  whether the expert's path is still in the beam.
Bools = NDArray[np.bool_]
UpdateRule = Callable[[Floats, Bools], int]


def early_update(leads: Floats, kept: Bools) -> int:
    """The step at which the expert's path falls off, or else the last (Collins and Roark, 2004)."""
    return min(int(kept.sum()), len(kept) - 1)


def max_violation(leads: Floats, kept: Bools) -> int:
    """The step at which the expert's path is furthest behind (Huang et al., 2012)."""
    return int(leads.argmax())


def train_for_beam(
    tasks: Sequence[Task],
    learner: Perceptron,
    width: int,
    passes: int | None = None,
    *,
    update: UpdateRule = max_violation,
    seed: Seed = 0,
    progress: bool = True,
) -> Run:
    """Learn scores for `beam_search` at this width. With `predict`, they may do badly.

    It reads none of the task's costs: each action but the expert's costs 1, or the learner's `cap`
    if that is less. By default it makes the learner's number of passes.
    """
    width = checked_width(width)
    if not callable(update):
        raise TypeError("update is a function, such as early_update or max_violation.")

    def learn(task: Task, weights: Weights, margin: float, step: float) -> None:
        horizon_of(task)
        scorer = WithMargin(task, weights, margin, width)
        leads, kept, gold, links = compare(task, scorer)
        if len(leads) > 0 and leads[-1] > -np.inf:
            t = range(len(leads))[update(leads, kept)] + 1
            correct(task, scorer, gold, links, t, step)

    with (
        fastest(compare_with_expert, checked_tasks(tasks)) as compare,
        fastest(update_on_paths, tasks) as correct,
    ):
        return in_passes(tasks, learner, passes, learn, Linear, seed, progress)


def in_passes(
    tasks: Sequence[Any],
    learner: Perceptron,
    passes: int | None,
    learn: Callable[[Any, Weights, float, float], None],
    kind: type[Linear],
    seed: Seed,
    progress: bool,
) -> Run:
    """Call learn(task, weights, margin, step) on each task, in a new order each pass; average."""
    if not isinstance(learner, Perceptron):
        raise TypeError("Only a perceptron learns from whole paths: pass Perceptron().")
    rng, weights, history = np.random.default_rng(seed), zero_weights(learner.bits), []
    schema, cost = schema_of(checked_tasks(tasks)), min(1.0, float(learner.cap))
    for shuffled in shuffled_passes(tasks, passes_for(learner, passes), rng, progress):
        for task in shuffled:
            learn(task, weights, float(learner.margin) * cost, cost)
            weights.tick()
        classifier = kind(weights.average(), schema)
        history.append(Iteration(EXPERT, [], [], classifier, None, classifier))
    return best_of(history)


@compilable
class WithMargin(NamedTuple):
    """The classifier in training. It adds `margin` to the score of all but the expert's action."""

    task: Task
    weights: Weights
    margin: float
    width: int

    def scores(self, state: State, actions: Any, features: Any) -> Floats:
        features, values = with_values(features)
        scores = action_scores(self.weights.current, features, action_codes(actions), values)
        best = self.task.expert(state)
        for k, action in enumerate(actions):
            scores[k] += self.margin * (action != best)
        return scores


@jitable
def expert_path(task: Task, scorer: WithMargin) -> tuple[Ints, Floats]:
    """The expert's choices, and the score of each."""
    choices: list[int] = []
    scores, state = [], task.start()
    actions = task.actions(state)
    while len(actions) > 0:
        if len(choices) == task.horizon():
            raise ValueError("The expert ran past the task's horizon.")
        choices.append(list(actions).index(expert_choice(task, state, actions)))
        scores.append(gains(task, scorer, state, actions, scorer.width)[choices[-1]])
        state = task.step(state, actions[choices[-1]])
        actions = task.actions(state)
    return np.array(choices), np.array(scores)


def compare_with_expert(task: Task, scorer: WithMargin) -> tuple[Floats, Bools, Ints, Ints]:
    """Run the beam beside the expert: leads, kept, the expert's choices, and the beams' links."""
    gold, gold_scores = expert_path(task, scorer)
    found = beams(task, scorer, scorer.width)
    steps = max(len(gold), len(found) - 1)
    leads, kept = np.empty(steps), np.empty(steps, np.bool_)
    links = np.empty((steps + 1, max([len(beam) for beam in found]), 2), np.int64)
    gold_place, gold_score = 0, 0.0  # its place is −1 once it has fallen off
    for t in range(steps):
        beam = found[min(t + 1, len(found) - 1)]
        gold_link, gold_place = (gold_place, gold[t] if t < len(gold) else WAIT), -1
        gold_score += gold_scores[t] if t < len(gold) else 0.0
        for k, path in enumerate(beam):
            link = (path.parent, path.choice) if t + 1 < len(found) else (k, WAIT)
            links[t + 1, k, 0], links[t + 1, k, 1] = link
            if link == gold_link:
                gold_place = k
        leads[t] = -np.inf if gold_place == 0 else beam[0].score - gold_score
        kept[t] = gold_place >= 0
    return leads, kept, gold, links


def update_on_paths(
    task: Task, scorer: WithMargin, gold: Ints, links: Ints, t: int, step: float
) -> None:
    """The update, on the first t steps of the expert's path and of the beam's best path."""
    for choices, amount in ((list(gold[:t]), step), (choices_of(links, t, 0), -step)):
        state = task.start()
        for choice in choices:
            actions = task.actions(state)
            if scorer.width > 1 or len(actions) > 1:  # or else it was not scored: see `gains`
                features, values = with_values(task.features(state))
                add(scorer.weights, features, action_codes(actions), values, choice, amount)
            state = task.step(state, actions[choice])


@compiled
def add(weights: Weights, features: Ints, codes: Ints, values: Any, k: int, amount: float) -> None:
    """`add_action`, for features that no `fit` has checked."""
    check_hashed(features)
    add_action(weights, features, codes, values, k, amount)

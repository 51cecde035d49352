"""A policy's random draws, made before an episode starts, in a form that compiled code can read."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload
from numpy.random import Generator

from l2s_teach.compiling import COMPILABLE, jitable
from l2s_teach.linear import Floats, Ints
from l2s_teach.search.perceptron import Linear, best_action
from l2s_teach.search.policies import EXPERT, RANDOM, Classifier, Policy
from l2s_teach.search.task import Action, State, Task

BY_EXPERT, BY_CHANCE = -1, -2


class Plan(NamedTuple):
    """Who decides at step t of each of several draws of a policy."""

    who: Ints  # [draw, t]: an index into `classifiers`, BY_EXPERT or BY_CHANCE
    dice: Floats  # [draw, t]: uniform in [0, 1), for BY_CHANCE
    classifiers: Any  # a list; for a compilable task, the matrix of their weights


@jitable
def decide(
    plan: Plan, draw: int, t: int, task: Task, state: State, actions: Any, features: Any = None
) -> Action:
    """The action that a draw of a policy takes at step t."""
    if t >= task.horizon():
        raise ValueError("An episode ran past the task's horizon without reaching a final state.")
    column = t % plan.who.shape[1]  # a deterministic policy needs just one column
    who = plan.who[draw, column]
    if who == BY_EXPERT:
        return task.expert(state)
    if who == BY_CHANCE or len(actions) == 1:
        return actions[int(plan.dice[draw, column] * len(actions))]
    seen = task.features(state) if features is None else features
    return actions[choose(plan.classifiers[who], state, actions, seen)]


def choose(classifier: Any, state: State, actions: Any, features: Any) -> int:
    """The index of the classifier's action."""
    return classifier.choose(state, actions, features)


@overload(choose, strict=False)
def choose_when_compiled(classifier: Any, state: State, actions: Any, features: Any) -> Any:
    """In compiled code, a classifier is the weights of a Linear."""
    return lambda classifier, state, actions, features: best_action(classifier, features, actions)


class Planner:
    """Draws plans of one policy, for tasks of one kind."""

    def __init__(self, policy: Policy, task: Task, draws: int = 1) -> None:
        if not isinstance(policy, Policy):
            raise TypeError(f"A {type(policy).__name__} is not a Policy. Wrap a dict in Lookup.")
        self.policy, self.draws = policy, draws
        classifiers = [d for d in dict.fromkeys(policy.deciders()) if isinstance(d, Classifier)]
        self.numbers: dict[Policy, int] = {EXPERT: BY_EXPERT, RANDOM: BY_CHANCE}
        self.numbers |= {classifier: k for k, classifier in enumerate(classifiers)}
        self.classifiers = weight_matrix(classifiers) if type(task) in COMPILABLE else classifiers
        self.constant = None
        if policy is EXPERT or isinstance(policy, Classifier):
            who = np.full((min(draws, 1), 1), self.numbers[policy])
            self.constant = Plan(who, np.zeros(who.shape), self.classifiers)

    def plan(self, task: Task, rng: Generator) -> Plan:
        """New draws, for one episode."""
        if self.constant:
            return self.constant
        horizon = task.horizon()
        drawn = [self.policy.draw(horizon, rng) for _ in range(self.draws)]
        who = np.array([[self.numbers[decider] for decider in draw] for draw in drawn], np.int64)
        return Plan(who, rng.random(who.shape), self.classifiers)


def weight_matrix(classifiers: list[Classifier]) -> Floats:
    """One row of weights for each classifier. A single row is a view, which follows training."""
    rows = [classifier.weights for classifier in classifiers if isinstance(classifier, Linear)]
    if len(rows) < len(classifiers):
        raise TypeError("A compilable task runs only with the Perceptron's classifiers.")
    return rows[0][np.newaxis] if len(rows) == 1 else np.array(rows, np.float32, ndmin=2)

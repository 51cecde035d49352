"""The three steps of a batch algorithm: collect situations, fit a classifier, and validate it.

A strong learner memorises its training tasks. If it then rolls in on those same tasks, it makes no
mistake and never leaves the expert's path, so the algorithm is only imitation. `InHalves` is the
cure: each half of the tasks is rolled in by a classifier that was fitted on the other half.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from l2s_teach.search.inputs import RollOut, check_learner, checked_tasks
from l2s_teach.search.mixtures import share_one_draw
from l2s_teach.search.outcomes import mean_loss
from l2s_teach.search.policies import EXPERT, Classifier, Learner, Policy
from l2s_teach.search.runs import copy_for_history
from l2s_teach.search.task import Seed, Situation, Task

Collector = Callable[[Sequence[Task], Policy, RollOut, Seed], list[Situation]]
FEWEST_TO_SPLIT = 10  # different tasks


@dataclass
class AsPrinted:
    """The three steps, as the survey gives them."""

    tasks: Sequence[Task]
    validation: Sequence[Task] | None
    learner: Learner
    collector: Collector
    rng: Generator

    def collect(self, roll_in: Policy, roll_out: RollOut) -> list[Situation]:
        """Clf_Prob(π_in, π_out)."""
        return self.collector(self.tasks, roll_in, roll_out, self.rng)

    def fit(self, situations: list[Situation]) -> Classifier:
        """The learner's classifier for these situations."""
        return copy_for_history(self.learner.fit(situations, self.rng), self.tasks)

    def loss(self, classifier: Classifier) -> float:
        """Its mean loss on the validation tasks or, if there are none, on the training tasks."""
        return mean_loss(self.validation or self.tasks, classifier)


class Half:
    """Half of the tasks, and for each classifier a substitute that has not learned from them."""

    def __init__(self, tasks: list[Task], learner: Learner) -> None:
        self.tasks = tasks
        self.learner = deepcopy(learner)  # in case it remembers what it has been shown
        self.situations: dict[int, Situation] = {}  # those collected on these tasks, by their id
        self.substitutes: dict[int, Any] = {id(EXPERT): EXPERT}  # by the id of what they replace

    def held_out(self, policy: Policy) -> Policy:
        """The policy, with each classifier in it replaced. deepcopy uses its memo for that."""
        return deepcopy(policy, memo=dict(self.substitutes))


@dataclass
class InHalves(AsPrinted):
    """The same steps, but no classifier rolls in or is validated on a task that it learned from."""

    halves: list[Half]

    def collect(self, roll_in: Policy, roll_out: RollOut) -> list[Situation]:
        """Roll-outs keep the classifiers that learned from all: weaker ones give noisy costs."""
        situations = []
        for half in self.halves:
            held_out = half.held_out(roll_in)
            finisher = held_out if share_one_draw(roll_in, roll_out) else roll_out
            found = self.collector(half.tasks, held_out, finisher, self.rng)
            half.situations |= {id(situation): situation for situation in found}
            situations += found
        return situations

    def fit(self, situations: list[Situation]) -> Classifier:
        """The classifier learns from all the situations, and each substitute from one half."""
        classifier = super().fit(situations)
        for half in self.halves:
            others = [s for s in situations if id(s) not in half.situations]
            substitute = half.learner.fit(others, self.rng)
            half.substitutes[id(classifier)] = copy_for_history(substitute, self.tasks)
        return classifier

    def loss(self, classifier: Classifier) -> float:
        """With no validation tasks, this is the loss of its substitutes on their halves."""
        if self.validation:
            return super().loss(classifier)
        losses = [len(h.tasks) * mean_loss(h.tasks, h.held_out(classifier)) for h in self.halves]
        return sum(losses) / len(self.tasks)


def training_data(
    tasks: Sequence[Task],
    validation: Sequence[Task] | None,
    learner: Learner,
    collect: Collector,
    rng: Generator,
    held_out: bool,
) -> AsPrinted:
    """The tasks in two random halves, if `held_out` asks for that and there are enough."""
    check_learner(learner, "fit")
    checked_tasks([*checked_tasks(tasks), *checked_tasks(validation or [], least=0)])
    different = dict.fromkeys(map(id, tasks))  # a task that is listed twice stays in one half
    if not held_out or len(different) < FEWEST_TO_SPLIT:
        return AsPrinted(tasks, validation, learner, collect, rng)
    side = dict(zip(different, rng.permutation(len(different)) % 2))
    halves = [Half([task for task in tasks if side[id(task)] == k], learner) for k in range(2)]
    return InHalves(tasks, validation, learner, collect, rng, halves)

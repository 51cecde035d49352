"""What an algorithm returns: the policy to use, and a record of each round."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field

from l2s_teach.search.learners.scoring import Linear
from l2s_teach.search.policies import Classifier, Policy
from l2s_teach.search.schema import schema_of
from l2s_teach.search.task import Situation, Task


@dataclass(frozen=True)
class Iteration:
    """One round of an algorithm, or one pass of an online one."""

    roll_in: Policy
    situations: list[Situation] = field(repr=False)  # those collected in this round
    training_set: list[Situation] = field(repr=False)  # all those that the classifier learned from
    classifier: Classifier
    loss: float | None  # the classifier's mean loss on the validation tasks
    policy: Policy  # what the round leaves: the classifier, or SEARN's composite policy


@dataclass(frozen=True)
class Run:
    """The policy to use, and how the algorithm came to it."""

    policy: Policy
    history: list[Iteration] = field(repr=False)


def copy_for_history(classifier: Classifier, tasks: Sequence[Task]) -> Classifier:
    """A copy, since a learner may go on changing what it returned.

    The copy of a Linear classifier remembers the Schema of the tasks that it learned from.
    """
    if not isinstance(classifier, Policy):
        raise TypeError(f"`fit` and `result` must return a Classifier, not {classifier!r:.60}.")
    if isinstance(copied := deepcopy(classifier), Linear):
        object.__setattr__(copied, "schema", schema_of(tasks))
    return copied


def best_of(history: list[Iteration]) -> Run:
    """Keep the classifier with the least validation loss: the latest one, if several tie."""
    return Run(min(reversed(history), key=lambda done: done.loss or 0.0).classifier, history)

"""A batch algorithm never rolls in with a classifier that has learned from the task."""

from dataclasses import dataclass
from functools import partial

import pytest

from l2s_teach.corpus import load_treebank
from l2s_teach.search import (
    EXPERT,
    BetaMixture,
    Classifier,
    Perceptron,
    Policy,
    aggrevate,
    dagger,
    online_aggrevate,
    searn,
)
from l2s_teach.tasks import accuracy, labelling_tasks, language_tasks

beta_searn = partial(searn, interpolate=BetaMixture(0.5))
every_algorithm = pytest.mark.parametrize("train", [aggrevate, dagger, searn, beta_searn])


@dataclass
class Named:
    """Three steps, at which "right" is right. The features are just the task's name."""

    name: int

    def horizon(self):
        return 3

    def start(self):
        return ()

    def actions(self, state):
        return ["wrong", "right"] if len(state) < 3 else []

    def step(self, state, action):
        return (*state, action)

    def features(self, state):
        return self.name

    def loss(self, state):
        return state.count("wrong")

    def expert(self, state):
        return "right"


class Memoriser(Classifier):
    """It is right on the tasks that it has been shown, and on no others. It never forgets."""

    def __init__(self):
        self.seen = set()

    def fit(self, situations, seed=0):
        self.seen |= {s.features for s in situations}
        return self

    def scores(self, state, actions, features):
        return [0.5, features in self.seen]


TASKS = [Named(k) for k in range(20)]


def off_the_path(situations):
    return sum("wrong" in s.state for s in situations)


@every_algorithm
def test_a_learner_that_memorises_still_leaves_the_experts_path(train):
    cured, printed = (train(TASKS, Memoriser(), 3, held_out=h).history for h in (True, False))
    assert [off_the_path(done.situations) > 0 for done in cured] == [False, True, True]
    assert [off_the_path(done.situations) for done in printed] == [0, 0, 0]
    assert all(done.classifier.seen == set(range(20)) for done in cured)


@pytest.mark.parametrize("tasks", [TASKS, TASKS * 3])
def test_no_task_is_rolled_in_or_validated_by_a_classifier_that_knows_it(tasks):
    first, second = aggrevate(tasks, Memoriser(), 2).history
    assert all("right" not in s.state for s in second.situations)
    assert len(second.situations) == 3 * len(tasks)
    assert first.loss == second.loss == 3


def test_validation_tasks_score_the_classifier_itself():
    assert aggrevate(TASKS, Memoriser(), 2, validation=TASKS[:2]).history[-1].loss == 0


def test_roll_outs_use_the_classifier_that_learned_from_everything():
    """So after a first action, the rest is right, and the costs are the expert's."""
    asked = []

    class Watched(Memoriser):
        def scores(self, state, actions, features):
            asked.append(features in self.seen)
            return super().scores(state, actions, features)

    aggrevate(TASKS, Watched(), 2, roll_in=lambda _: EXPERT, roll_out=lambda p: p, validation=TASKS)
    assert all(asked) and len(asked) > 2 * 3 * len(TASKS)


def test_a_rule_is_called_once_a_round_and_may_wrap_the_classifier():
    @dataclass
    class Wrapped(Policy):
        inner: Policy

        def act(self, task, state, rng):
            return self.inner.act(task, state, rng)

    calls = []
    run = aggrevate(TASKS, Memoriser(), 2, roll_in=lambda p: calls.append(p) or Wrapped(p))
    assert len(calls) == 2 and off_the_path(run.history[1].situations) == 2 * len(TASKS)


@every_algorithm
def test_a_few_tasks_are_not_split(train):
    assert off_the_path(train(TASKS[:9] * 5, Memoriser(), 2).history[1].situations) == 0


def test_on_languages_the_batch_algorithms_are_near_the_online_one(treebanks):
    train, test = language_tasks(range(70), range(800, 1000))
    online = accuracy(test, online_aggrevate(train, Perceptron()).policy)
    assert accuracy(test, aggrevate(train, Perceptron(), 3).policy) > online - 2
    assert accuracy(test, beta_searn(train, Perceptron()).policy) > 85


@pytest.mark.parametrize("language", ["zh_pud", "th_pud"])
def test_segmenting_leaves_the_experts_path(treebanks, language):
    sentences = load_treebank(language)[:100]
    gold = [[label for word in s.words for label in "B".ljust(len(word), "I")] for s in sentences]
    tasks = labelling_tasks([list("".join(s.words)) for s in sentences], gold, "BI")
    cured, printed = (aggrevate(tasks, Perceptron(), 2, held_out=h) for h in (True, False))

    def after_a_mistake(run):
        return sum(errors > 0 for *_, errors in (s.state for s in run.history[1].situations))

    assert after_a_mistake(cured) > max(after_a_mistake(printed), sum(map(len, gold)) / 2)

"""compare_methods is fair, checks its inputs first, and hands back what it trained."""

from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from l2s_teach.search import (
    EXPERT,
    Perceptron,
    compare_methods,
    hashed,
    lols,
    mean_loss,
    online_aggrevate,
    predict,
)
from l2s_teach.search.learners.training import OnlineLinear
from l2s_teach.search.tightrope import tightropes
from l2s_teach.stats import Scores

ROPES, OTHERS = tightropes(10, 6, 0.2), tightropes(10, 6, 0.2, seed=1)
SMALL = Perceptron(2, bits=8)


def test_each_score_comes_with_the_policy_that_earned_it():
    found = compare_methods(ROPES, OTHERS, SMALL, seeds=2, methods={"Mine": lols})
    for result in found.values():
        again = [mean_loss(OTHERS, policy, seed) for seed, policy in enumerate(result.policies)]
        assert list(result.values) == again
        assert str(result) == str(Scores(result.values))
    assert found["AggreVaTe, online"].policies[1] == online_aggrevate(ROPES, SMALL, seed=1).policy
    assert found["Mine"] == found["LOLS"]
    assert [*found][-4:] == ["SEARN", "LOLS", "Mine", "The expert, which sees the answer"]


@pytest.mark.parametrize("own_learner", [False, True])
def test_the_classifier_of_every_row_gets_the_same_number_of_updates(own_learner):
    class Counting(OnlineLinear):
        def result(self):
            object.__setattr__(linear := super().result(), "updates", self.trainer.weights.clock[0])
            return linear

    class Counted(Perceptron):
        def start(self):
            return Counting(self.new_trainer())

    learner = Counted(2, bits=8)
    if own_learner:
        learner = SimpleNamespace(fit=learner.fit, start=learner.start, passes=2)
    _, *trained, _ = compare_methods(ROPES, OTHERS, learner, seeds=2).values()
    last = [getattr(row.policies[0], "parts", row.policies)[-1] for row in trained]
    assert [classifier.updates for classifier in last] == [2 * 60 * (3 if own_learner else 1)] * 7


@pytest.mark.parametrize("leave_out", ["SEARN", ["SEARN", "LOLS"]])
def test_slow_rows_can_be_left_out(leave_out):
    found = compare_methods(ROPES[:2], OTHERS[:2], SMALL, seeds=2, leave_out=leave_out)
    assert "SEARN" not in found and ("LOLS" in found) == (leave_out == "SEARN")


@dataclass
class Accents:
    """Choose one spelling of a word. The right one may be missing."""

    options: tuple
    gold: str

    def horizon(self):
        return 1

    def start(self):
        return ""

    def actions(self, state):
        return () if state else self.options

    def step(self, state, action):
        return action

    def features(self, state):
        return hashed(["bias"])

    def loss(self, state):
        return float(state != self.gold)

    def expert(self, state):
        return self.gold


KNOWN, UNKNOWN = Accents(("cote", "côté"), "côté"), Accents(("cote", "côté"), "côte")


def test_a_held_out_answer_that_no_action_reaches_is_just_a_mistake():
    _, *rows = compare_methods([KNOWN], [KNOWN, UNKNOWN], SMALL).values()
    assert {row.mean for row in rows} == {0.5}


def test_an_illegal_action_is_reported_with_its_task_its_state_and_the_cure():
    with pytest.raises(ValueError, match="chose 'côte' in state ''.*'côté'.*Add it") as caught:
        predict([KNOWN, UNKNOWN], EXPERT)
    assert caught.value.__notes__ == [f"It happened in task 1 of the list, in state '': {UNKNOWN}"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"held_out": []}, "empty"),
        ({"held_out": KNOWN}, r"\[task\]"),
        ({"train": [KNOWN, UNKNOWN]}, "task 1 of the list"),
        ({"train": [replace(KNOWN, options=("côté",))]}, "nothing to learn"),
        ({"metric": lambda tasks, policy: 0}, "takes 2 positional"),
        ({"seeds": 1}, "two seeds"),
        ({"learner": Perceptron}, "not its class"),
        ({"learner": "perceptron"}, "must be a learner"),
        ({"leave_out": ["searn"]}, "no row 'searn'"),
        ({"methods": [lols]}, "dictionary"),
        ({"methods": {"Random": lols}}, "already"),
        ({"methods": {"Mine": lambda tasks, learner: None}}, "seed="),
    ],
)
def test_mistakes_are_found_before_any_training(changes, message):
    never = SimpleNamespace(fit=lambda *_: pytest.fail("It trained."))
    with pytest.raises((TypeError, ValueError), match=message):
        compare_methods(**{"train": [KNOWN], "held_out": [KNOWN], "learner": never} | changes)

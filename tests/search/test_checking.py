"""check_task on a sound task, and on that task broken in one way at a time."""

from dataclasses import dataclass

import numpy as np
import pytest

from l2s_teach.search import (
    Perceptron,
    aggrevate,
    check_task,
    dagger,
    hashed,
    mean_loss,
    online_aggrevate,
    survey_lattice,
)


class Bits:
    """Write three bits. The reference is 1 1 1."""

    def horizon(self):
        return 3

    def start(self):
        return []

    def actions(self, state):
        return [0, 1] if len(state) < 3 else []

    def step(self, state, action):
        return [*state, action]

    def features(self, state):
        return hashed([len(state)])

    def loss(self, state):
        return list(state).count(0)

    def expert(self, state):
        return 1

    def costs(self, state):
        return [1, 0]


def bits(**methods):
    kept = {name: f for name, f in (vars(Bits) | methods).items() if callable(f)}
    return type("Changed", (), kept)()


def counting_step(self, state, action):
    self.count = getattr(self, "count", 0) + 1
    return [*state, self.count]


class KeepsItsOutput:
    horizon, expert = Bits.horizon, Bits.expert

    def start(self):
        self.output = {}
        return 0

    def actions(self, state):
        return [0, 1] if state < 3 else []

    def step(self, state, action):
        self.output[state] = action
        return state + 1

    def features(self, state):
        return hashed([state])

    def loss(self, state):
        return list(self.output.values()).count(0)


@pytest.mark.parametrize(
    "changes",
    [
        {"features": lambda _, state: hashed([len(state), "bias"]).astype(np.int32)},
        {"actions": lambda _, s: [[0], [1]][: 2 * (len(s) < 3)], "expert": lambda *_: [1]},
        {
            "actions": lambda _, s: np.array(["0", "1"][: 2 * (len(s) < 3)]),
            "expert": lambda *_: "1",
        },
    ],
)
@pytest.mark.parametrize("train", [aggrevate, dagger, online_aggrevate])
def test_a_task_that_passes_also_learns(changes, train):
    task = bits(**changes, loss=lambda _, state: sum(int(np.ravel(a)[0]) == 0 for a in state))
    assert check_task(task)
    assert mean_loss([task], train([task], Perceptron(bits=10)).policy) == 0


def test_features_for_a_learner_of_ones_own_pass_on_request():
    assert check_task(bits(features=lambda _, state: {"length": len(state)}), any_features=True)


@pytest.mark.parametrize(
    "task",
    [
        Bits(),
        survey_lattice(),
        bits(start=lambda _: np.zeros(0), step=lambda _, state, a: np.append(state, a)),
    ],
)
def test_a_sound_task_passes(task):
    report = check_task(task)
    assert report and "approximate" not in repr(report) and "Warning" not in repr(report)


@pytest.mark.parametrize(
    "mistake, task",
    [
        ("illegal", bits(expert=lambda _, state: 2 if state == [0, 0] else 1)),
        ("in place", bits(step=lambda _, state, a: state.append(a) or state)),
        ("in place", bits(features=lambda _, state: state.clear() or hashed([1]))),
        ("does not end", bits(step=lambda _, state, a: [*state, a] if a else state)),
        ("does not end", bits(horizon=lambda _: 2)),
        ("disagree", bits(costs=lambda _, state: [2, 0] if 0 in state else [1, 0])),
        ("disagree", bits(costs=lambda _, state: [1])),
        ("disagree", bits(costs=lambda _, state: {0: 1, 1: 0})),
        ("disagree", bits(costs=lambda _, state: [None, "a"])),
        ("not repeatable", bits(step=counting_step)),
        ("returns None", bits(step=lambda *_: None)),
        ("not a list", bits(actions=lambda *_: {0, 1})),
        ("not hashed", bits(features=lambda *_: ["a"])),
        ("do not match", bits(features=lambda *_: hashed([["a"]] * 3))),
        ("not a number", bits(loss=lambda *_: float("nan"))),
        ("not a number", bits(loss=lambda *_: None)),
        ("whole number", bits(horizon=lambda _: 3.5)),
        ("features raises", bits(features=lambda _, state: hashed([state[-1]]))),
        ("not hashed", bits(features=lambda *_: np.array([0.5, 1.0, 2.0]))),
        ("not hashed", bits(features=lambda *_: np.array([0, 1, 0]))),
        ("not a list", bits(actions=lambda *_: np.eye(2))),
        ("nothing to decide", bits(actions=lambda *_: [])),
        ("loses to chance", bits(loss=lambda _, state: sum(state), costs=None)),
        ("loss of a state changes", KeepsItsOutput()),
        ("missing", bits(expert=None)),
        ("Not a task", Bits),
        ("Not a task", [Bits()]),
    ],
)
def test_each_mistake_is_named(mistake, task):
    report = check_task(task)
    assert not report and mistake in report.mistake


def test_a_change_deep_inside_an_object_is_seen():
    @dataclass
    class State:
        bits: list

    def step(self, state, action):
        state.bits.append(action)
        return State(state.bits)

    task = bits(start=lambda _: State([]), actions=lambda *_: [0, 1], step=step)
    assert "in place" in check_task(task).mistake


def test_an_approximate_expert_is_a_remark_and_no_mistake():
    report = check_task(bits(expert=lambda _, state: int(0 not in state), costs=None))
    assert report and "approximate" in report.details


@dataclass
class Homework:
    """Copy four bits now, or put some off. At the end they must be written from memory."""

    bits: tuple
    price: float = 0
    lazy_expert: bool = False

    def horizon(self):
        return 8

    def start(self):
        return 0, (), 0  # how many bits were read, those written, and how many were put off

    def actions(self, state):
        return ["copy", "later"] if state[0] < 4 else [0, 1] if len(state[1]) < 4 else []

    def step(self, state, action):
        read, written, delays = state
        if action == "later":
            return read + 1, written, delays + 1
        if action == "copy":
            return read + 1, (*written, self.bits[read]), delays
        return read, (*written, action), delays

    def features(self, state):
        return hashed([state[0] < 4])

    def loss(self, state):
        return np.not_equal(state[1], self.bits).sum() + self.price * state[2]

    def expert(self, state):
        if state[0] == 4:
            return self.bits[len(state[1])]
        return "later" if state[2] or self.lazy_expert else "copy"


@pytest.mark.parametrize("lazy_expert", [False, True])
def test_an_action_that_puts_the_work_off_for_free_gets_a_warning(lazy_expert):
    report = check_task(Homework((0, 1, 0, 1), lazy_expert=lazy_expert))
    assert report and "Warning: the action 'later'" in report.details
    cured = check_task(Homework((0, 1, 0, 1), price=0.2, lazy_expert=lazy_expert))
    assert cured and "Warning" not in cured.details


def test_passing_over_equally_good_answers_puts_no_work_off():
    """Choose one place out of four. Only the second is wrong, so waiting for the last is free."""
    task = bits(
        horizon=lambda _: 4,
        actions=lambda _, state: [] if 1 in state else [0, 1] if len(state) < 3 else [1],
        loss=lambda _, state: int(state == [0, 1]),
        expert=lambda _, state: int(state != [0]),
        costs=None,
    )
    assert (report := check_task(task)) and "Warning" not in report.details


def test_an_input_with_no_wrong_answer_passes_with_a_remark():
    report = check_task(bits(loss=lambda *_: 1, costs=None))
    assert report and "Every path has the same loss, 1" in report.details

"""Viterbi against brute force; the compiled beam against the interpreted one."""

from functools import partial
from itertools import product

import numpy as np
import pytest

from l2s_teach.corpus import TAGS, load_sample
from l2s_teach.linear import zero_weights
from l2s_teach.search import Linear, Perceptron, beam_search, predict, train_for_beam
from l2s_teach.tasks import (
    Tagging,
    labelling_tasks,
    parsing_tasks,
    structured_perceptron,
    tagging_tasks,
    viterbi_search,
)
from l2s_teach.tasks.viterbi import FirstOrder, learn
from tests.tasks.test_training import Interpreted

SAMPLE = load_sample("en")
pytestmark = pytest.mark.filterwarnings("error")  # such as "runs uncompiled"


def random_task(rng):
    n, count = rng.integers(5), rng.integers(1, 4)
    return Tagging(
        rng.integers(1 << 31, size=(n, 3)), rng.integers(count, size=n), np.arange(count)
    )


def every_path(task):
    return list(map(list, product(task.labels, repeat=len(task.gold))))


def steps(task, path):
    state = task.start()
    for label in path:
        yield state, task.features(state), label
        state = task.step(state, label)


def total(task, model, path):
    return sum(model.scores(s, task.labels, f)[label] for s, f, label in steps(task, path))


def test_viterbi_and_a_wide_compiled_beam_equal_brute_force():
    rng = np.random.default_rng(0)
    for _ in range(60):
        task, weights = random_task(rng), rng.normal(size=1024).astype(np.float32)
        first, second = FirstOrder(weights), Linear(weights)
        found = viterbi_search([task], first) + beam_search([task], second, 81)
        for outcome, model in zip(found, (first, second)):
            best = max((total(task, model, path), path) for path in every_path(task))[1]
            assert outcome.actions == best and outcome.loss == sum(task.gold != best)


def test_the_structured_perceptron_updates_on_the_best_path_with_its_head_start():
    rng = np.random.default_rng(0)
    for _ in range(40):
        task, weights = random_task(rng), zero_weights(10)
        weights.current[:] = rng.normal(size=1024)
        model = FirstOrder(weights.current.copy())
        raised = [(total(task, model, p) + 2 * sum(task.gold != p), p) for p in every_path(task)]
        for path, amount in ((task.gold, 1), (max(raised)[1], -1)):
            for _, features, label in steps(task, path):
                np.add.at(model.weights, (features[:-2] + label) % 1024, amount)
        learn(task, weights, 2.0)
        assert np.abs(weights.current - model.weights).max() < 1e-4


def test_the_structured_perceptron_fits_the_sample_and_needs_no_reference_to_decode():
    tasks = tagging_tasks(SAMPLE)
    model = structured_perceptron(tasks, Perceptron(bits=16), 20).policy
    bare = labelling_tasks([s.words for s in SAMPLE], None, TAGS)
    assert [o.actions for o in viterbi_search(bare, model)] == [list(t.gold) for t in tasks]
    with pytest.raises(ValueError, match="gold label"):
        structured_perceptron(bare, Perceptron())
    with pytest.raises(TypeError, match="first-order"):
        viterbi_search(tasks, Linear(model.weights))
    with pytest.raises(TypeError, match="Tagging tasks alone"):
        viterbi_search(parsing_tasks(SAMPLE), model)


@pytest.mark.parametrize("make_tasks", [tagging_tasks, parsing_tasks])
@pytest.mark.parametrize("width", [1, 4])
def test_the_compiled_beam_learns_and_finds_what_the_interpreted_one_does(make_tasks, width):
    def actions(outcomes):
        return [outcome.actions for outcome in outcomes]

    tasks = make_tasks(SAMPLE[:8])
    hidden = [Interpreted(task) for task in tasks]
    fast, slow = (train_for_beam(t[:4], Perceptron(bits=14), width, 2) for t in (tasks, hidden))
    assert fast.policy == slow.policy and fast.policy.weights.any()
    for policy in (fast.policy, Linear(np.zeros(16))):  # the second has nothing but ties
        found = actions(beam_search(tasks, policy, width))
        assert found == actions(beam_search(hidden, policy, width))
        assert width > 1 or found == actions(predict(hidden, policy))


@pytest.mark.parametrize("train", [structured_perceptron, partial(train_for_beam, width=2)])
def test_training_on_whole_paths_follows_the_learners_passes_and_cap(train):
    tasks = tagging_tasks(SAMPLE)
    plain, capped = (train(tasks, Perceptron(3, bits=10, cap=cap)) for cap in (np.inf, 0.5))
    assert len(plain.history) == 3 and plain.policy.weights.any()
    assert np.array_equal(capped.policy.weights, plain.policy.weights / 2)

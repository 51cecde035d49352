"""Regression on the costs."""

import numpy as np
import pytest

from l2s_teach.corpus import load_sample
from l2s_teach.search import (
    LeastSquares,
    Perceptron,
    Situation,
    aggrevate,
    hashed,
    load_policy,
    online_aggrevate,
    save_policy,
    valued,
)
from l2s_teach.tasks import accuracy, tagging_tasks

ACTIONS, SAME = ["a", "b", "ask"], hashed(["the same"])
GAMBLES = [Situation(None, ACTIONS, SAME, np.array(c)) for c in ([0, 1, 0.1], [1, 0, 0.1])] * 100


def online(learner, situations):
    (pupil := learner.start()).learn(situations)
    return pupil.result()


@pytest.mark.parametrize("train", [lambda learner, found: learner.fit(found), online])
def test_it_finds_an_action_that_is_best_only_on_average_and_the_perceptron_does_not(train):
    scores = train(LeastSquares(bits=8), GAMBLES).scores(None, ACTIONS, SAME)
    assert scores == pytest.approx([-0.5, -0.5, -0.1], abs=0.05)
    assert train(Perceptron(bits=8), GAMBLES).choose(None, ACTIONS, SAME) != 2


def test_it_approaches_numpys_weighted_least_squares_on_valued_features():
    rng, names = np.random.default_rng(0), hashed(["bias", "x", "y"])
    x = np.column_stack([np.ones(300), rng.normal(size=(300, 2)) * [1, 10]])
    costs, weights = x @ [8, 1, -0.1] + rng.normal(size=300) / 2, rng.random(300)
    found = [
        Situation(None, [0, 1], valued(names, row), np.array([0, cost]), weight)
        for row, cost, weight in zip(x, costs, weights)
    ]
    best = np.linalg.lstsq(x * np.sqrt(weights)[:, None], costs * np.sqrt(weights))[0]
    fitted = LeastSquares(200, bits=16).fit(found)
    assert [-fitted.scores(*s[:3])[1] for s in found] == pytest.approx(x @ best, abs=0.1)


def test_one_step_never_overshoots_whatever_the_rate():
    features = valued(hashed(["a", "b", "c"]), [1e3, 0, -2])
    (pupil := LeastSquares(bits=16, rate=1e6).start()).learn([(None, [0, 1], features, [0, 7], 1)])
    assert pupil.policy.scores(None, [0, 1], features) == pytest.approx([0, -7])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("train", [aggrevate, online_aggrevate])
def test_it_trains_a_compiled_tagger_that_can_be_saved(tmp_path, train):
    tasks = tagging_tasks(load_sample("en"))
    save_policy(train(tasks, LeastSquares(bits=16)).policy, tmp_path / "model")
    assert accuracy(tasks, load_policy(tmp_path / "model")) > 95


@pytest.mark.parametrize("settings", [{"rate": 0}, {"rate": np.nan}, {"passes": 0}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match="needs"):
        LeastSquares(**settings)

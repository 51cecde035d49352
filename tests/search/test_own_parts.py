"""A student's own policies, classifiers, learners and mistakes, on the lattice and on real text."""

import copy
import pickle
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from l2s_teach.corpus import Sentence, load_sample
from l2s_teach.search import (
    EXPERT,
    RANDOM,
    BetaMixture,
    Classifier,
    ExactLearner,
    Linear,
    Perceptron,
    Policy,
    Separator,
    aggrevate,
    collect,
    compare_methods,
    dagger,
    exact_collect,
    expected_loss,
    hashed,
    lols,
    mean_loss,
    mixed,
    one_step,
    online_aggrevate,
    predict,
    random_policy,
    searn,
    survey_lattice,
    value,
    visits,
)
from l2s_teach.search.tightrope import Tightrope, tightropes
from l2s_teach.tasks import (
    accuracy,
    labelling_tasks,
    parsing_task,
    parsing_tasks,
    tagging_tasks,
    train_labeller,
    train_parser,
    train_tagger,
    uas,
)

SAMPLE, LATTICE, SMALL = load_sample("en")[:5], survey_lattice(), Perceptron(bits=14)
both_tasks = pytest.mark.parametrize("make_tasks", [tagging_tasks, parsing_tasks])


class Votes(Classifier):
    """Each feature votes against the actions that have been costly beside it."""

    def __init__(self):
        self.against, self.policy, self.episodes = defaultdict(Counter), self, 0

    def scores(self, state, actions, features):
        def share(counts, action):
            return counts[action] / (counts["seen"] + 1)

        return [-sum(share(self.against[f], a) ** 0.1 for f in features.tolist()) for a in actions]

    def learn(self, situations):
        self.episodes += 1
        for situation in situations:
            for feature in situation.features.tolist():
                self.against[feature].update(dict(zip(situation.actions, situation.costs)), seen=1)

    def result(self):
        return copy.deepcopy(self)


class Voting:
    def start(self):
        return Votes()

    def fit(self, situations, seed=0):
        (votes := Votes()).learn(situations)
        return votes


@both_tasks
@pytest.mark.parametrize("train", [aggrevate, dagger, searn, online_aggrevate, lols])
def test_any_learner_works_on_the_tagger_and_the_parser(make_tasks, train):
    tasks = make_tasks(SAMPLE[:2])
    assert mean_loss(tasks, train(tasks, Voting(), 2).policy) < mean_loss(tasks * 9, RANDOM) / 2


def test_an_online_learner_is_shown_every_episode_and_the_history_does_not_change():
    tasks = tagging_tasks(SAMPLE[:2])
    assert online_aggrevate(tasks, Voting(), 3).policy.episodes == 6
    assert not online_aggrevate(tasks, SMALL, 2).history[0].roll_in.weights.any()


@pytest.mark.parametrize("train", [aggrevate, searn])
def test_a_learner_that_returns_itself_does_not_overwrite_its_past(train):
    class Turning(Classifier):
        angle = 0

        def fit(self, situations, seed):
            self.angle += 88
            return self

        def scores(self, *choice):
            return Separator(self.angle).scores(*choice)

    run = train([LATTICE], Turning(), 3)
    assert [done.classifier.angle for done in run.history] == [88, 176, 264]
    assert train is searn or run.policy.angle == 88


def test_the_comparison_runs_the_methods_that_a_learner_allows():
    ropes, others = tightropes(30, 20, 0.05), tightropes(30, 20, 0.05, seed=1)
    found = compare_methods(ropes, others, Perceptron(2, bits=8), seeds=2)
    by_hand = online_aggrevate(ropes, Perceptron(bits=8), 2, seed=1).policy
    assert found["AggreVaTe, online"].values[1] == mean_loss(others, by_hand)
    assert found["DAgger, online"].mean < found["Expert's path, its action only"].mean / 2
    batch_only = SimpleNamespace(fit=SMALL.fit)
    assert not any("online" in name for name in compare_methods(ropes[:2], others[:2], batch_only))


@pytest.mark.parametrize("interpolate", [one_step, BetaMixture(0.5)])
def test_roll_outs_that_remember_their_choices_give_the_same_costs(interpolate):
    class Forgetful(Linear):
        pass

    ropes, rng = tightropes(3, 8, 0.3), np.random.default_rng(0)
    weights, costs = rng.normal(size=(2, 64)), []
    for kind in (Linear, Forgetful):
        policy = interpolate(interpolate(EXPERT, kind(weights[0])), kind(weights[1]))
        costs.append([s.costs.tolist() for s in collect(ropes, policy, policy)])
    assert costs[0] == costs[1]


def test_a_classifier_with_its_own_act_rolls_in_by_it():
    class Contrary(Linear):
        act = Last.act

    path = collect(rope(), Contrary(np.zeros(8)), EXPERT)  # it always climbs
    assert [s.state.on_rope for s in path] == [True, False, True, False]


def test_names_in_an_array_are_hashed_like_names_in_a_list():
    for names in (["a", "b"], [["a", "b"], ["c", "d"]]):
        assert hashed(np.array(names)).tolist() == hashed(names).tolist()


def test_the_examples_of_the_docs_run():
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    names = {}
    for title in ("Add a policy", "Add a learner"):
        exec(re.search(rf"## {title}\n.*?```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert accuracy(names["tasks"], names["run"].policy) > 95


class Last(Policy):
    def act(self, task, state, rng):
        return task.actions(state)[-1]


@both_tasks
def test_a_policy_needs_only_act(make_tasks):
    tasks = make_tasks(SAMPLE[:1])
    (outcome,) = predict(tasks, Last())
    path = collect(tasks, Last(), mixed(Last()))
    assert outcome.actions[1] == path[0].actions[-1] and outcome.loss > 0


@pytest.mark.parametrize("policy", [Last(), random_policy(LATTICE, 0, True), mixed(Separator(10))])
def test_values_sums_and_the_engine_take_the_same_policies(policy):
    ends = Counter(outcome.state for outcome in predict([LATTICE] * 1500, policy))
    chances = visits(LATTICE, policy)
    assert all(ends[end] / 1500 == pytest.approx(chances[end], abs=0.04) for end in LATTICE.finals)
    exact = sum(chances[end] * LATTICE.loss(end) for end in LATTICE.finals)
    assert expected_loss(LATTICE, policy) == pytest.approx(exact) == 1 - value(LATTICE, 0, policy)


@pytest.mark.parametrize("gather", [collect, exact_collect])
def test_equal_policies_behave_alike(gather):
    a, b = (one_step(EXPERT, Separator(10)) for _ in range(2))
    for seed in range(10):
        same, equal = (gather([LATTICE], a, other, seed) for other in (a, b))
        assert [s.costs.tolist() for s in same] == [s.costs.tolist() for s in equal]


@pytest.mark.parametrize("interpolate", [one_step, BetaMixture(0.5)])
def test_a_policy_survives_pickling(interpolate):
    tasks = tagging_tasks(SAMPLE[:2])
    policy = searn(tasks, SMALL, 2, interpolate=interpolate).history[-1].policy
    twin = pickle.loads(pickle.dumps(policy))
    assert twin == policy and predict(tasks, twin) == predict(tasks, policy)


def test_a_task_with_no_reference_can_be_predicted():
    class Blind(Tightrope):
        expert = costs = loss = None

        def step(self, state, action):
            return state._replace(t=state.t + 1)

    policy = aggrevate(tightropes(5, 5, 0), SMALL, 1).policy
    cues = ["left", "right", "right"]
    assert predict([Blind([None] * 3, cues)], policy)[0].actions == cues


def rope(**methods):
    return [type("Changed", (Tightrope,), methods)(["left", "right"] * 2, ["left", "right"] * 2)]


def classifier(scores):
    return type("Changed", (Classifier,), {"scores": lambda *_: scores})()


def shifted():
    return [task._replace(gold=task.gold + 17) for task in tagging_tasks(SAMPLE)]


@pytest.mark.parametrize("train", [aggrevate, online_aggrevate])
@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        (rope(costs=lambda *_: [0, 1]), "one number for each action"),
        (rope(costs=lambda *_: [0, 1, 1, 1]), "one number for each action"),
        (rope(costs=lambda *_: [0, 1, np.nan]), "finite"),
        (rope(features=lambda *_: np.array([0, 1, 0])), "hashed"),
        (rope(features=lambda *_: hashed([["a"], ["b"]])), "one for each action"),
        (rope(horizon=lambda _: 3), "horizon"),
        (rope(horizon=lambda _: 10**12), "horizon"),
        (shifted(), "gold label"),
        (labelling_tasks([["a", "b"]], None, ["X", "Y"]), "gold label"),
        ([parsing_task(SAMPLE[0].without_tree())], "no tree"),
    ],
)
def test_a_faulty_task_never_trains_in_silence(train, tasks, message):
    with pytest.raises((TypeError, ValueError), match=message):
        train(tasks, SMALL, 1)


PENN = replace(SAMPLE[0], tags=["NN"] * len(SAMPLE[0]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (partial(dagger, rope(expert=lambda *_: 0), SMALL), "not in actions"),
        (partial(dagger, rope(expert=lambda *_: "jump"), SMALL), "not in actions"),
        (partial(accuracy, labelling_tasks([["a"]], None, ["X", "Y"]), RANDOM), "gold label"),
        (partial(uas, [parsing_task(SAMPLE[0].without_tree())], RANDOM), "no tree"),
        (partial(train_parser, [Sentence("abc", "XXX", [2, 1, 0])]), "cycle"),
        (partial(train_parser, [PENN]), "'NN' is not one of the tags"),
        (partial(train_labeller, [SAMPLE[0].with_tree(SAMPLE[0].heads)]), "labels"),
        (partial(Linear, np.zeros(0, np.float32)), "2\\^bits"),
        (partial(Linear, np.zeros(5)), "2\\^bits"),
        (partial(predict, rope(), classifier([1, 2])), "3 numbers"),
        (partial(predict, rope(), classifier(["a", "b", "c"])), "3 numbers"),
        (partial(aggrevate, rope(), SimpleNamespace(fit=lambda *_: None)), "must return"),
        (partial(predict, rope(), classifier([1, np.nan, 2])), "3 numbers"),
        (partial(predict, tagging_tasks(SAMPLE), Separator(0)), "two features"),
        (partial(predict, rope(), Policy()), "needs a method act"),
        (partial(online_aggrevate, rope(), Votes()), "method `start`"),
        (partial(aggrevate, tagging_tasks(SAMPLE), ExactLearner()), "two features"),
    ],
)
def test_other_mistakes_are_named(call, message):
    with pytest.raises((TypeError, ValueError, NotImplementedError), match=message):
        call()


def test_the_tagger_learns_a_sentence():
    assert train_tagger(SAMPLE).tag(SAMPLE[0].words) == list(SAMPLE[0].tags)

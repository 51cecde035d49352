"""The survey's Figure 2, from the general algorithms."""

import inspect
import re
import sys
from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from l2s_teach.search import (
    EXPERT,
    RANDOM,
    BetaMixture,
    ExactLearner,
    Interpolation,
    Lattice,
    Perceptron,
    Separator,
    Situation,
    aggrevate,
    as_table,
    beam_search,
    best_arc,
    collect,
    dagger,
    every_situation,
    exact_collect,
    expected_loss,
    expert,
    expert_table,
    hashed,
    local_loss,
    lols,
    mean_loss,
    merge,
    mixed,
    noisy_expert,
    one_step,
    online_aggrevate,
    predict,
    random_lattice,
    random_policy,
    searn,
    survey_lattice,
    train_on_expert_path,
    train_on_whole_space,
    training_cost,
)
from l2s_teach.search.inputs import Lookup

LATTICE, LEARNER = survey_lattice(), ExactLearner()
seeds = st.integers(0, 10**6)


@pytest.mark.parametrize(
    ("train", "arc", "angle", "final", "score"),
    [
        (train_on_expert_path, (18.4, 101.3), 59.9, 13, 0.39),
        (partial(train_on_whole_space, collect=every_situation), (126.9, 180), 153.4, 5, 0.36),
        (partial(aggrevate, iterations=2), (76.0, 101.3), 88.6, 12, 0.63),
        (partial(searn, iterations=2, collect=exact_collect), (76.0, 101.3), 88.6, 12, 0.63),
        (partial(online_aggrevate, passes=2, collect=collect), (76.0, 101.3), 88.6, 12, 0.63),
        (partial(lols, passes=2, collect=exact_collect), (76.0, 101.3), 88.6, 12, 0.63),
    ],
)
def test_figure_2(train, arc, angle, final, score):
    last = train([LATTICE], LEARNER, validation=[LATTICE]).history[-1]
    assert best_arc(last.training_set)[:2] == pytest.approx(arc, abs=0.05)
    assert last.classifier.angle == pytest.approx(angle, abs=0.05)
    assert predict([LATTICE], last.classifier)[0].state == final
    assert round(1 - last.loss, 2) == score


def test_no_separator_beats_0_63():
    losses = [mean_loss([LATTICE], Separator(angle)) for angle in np.arange(0.05, 360, 0.25)]
    assert round(1 - min(losses), 2) == 0.63


def test_searns_second_training_set():
    situations = searn([LATTICE], LEARNER, 2, collect=exact_collect).history[1].situations
    assert {s.state: s.weight for s in situations} == pytest.approx(
        {1: 1, 20: 5 / 6, 3: 1 / 6, 7: 1 / 6}
    )
    costs = {action: cost for s in situations for action, cost in zip(s.actions, s.costs)}
    assert [round(costs[action], 3) for action in (3, 4, 6, 13)] == [0.408, 0.539, 0.245, 0.245]


def test_the_surveys_own_red_separator_replays_its_paragraph():
    policy = one_step(EXPERT, Separator(10))
    situations = {s.state: s for s in exact_collect([LATTICE], policy, policy)}
    assert 4 in situations
    assert round(situations[1].costs[situations[1].actions.index(3)], 3) == 0.328
    assert round(1 - mean_loss([LATTICE], LEARNER.fit(list(situations.values()))), 2) == 0.63


@pytest.mark.parametrize(("iterations", "score"), [(2, 0.47), (30, 0.63)])
def test_the_policy_of_theorem_3_2(iterations, score):
    run = searn([LATTICE], LEARNER, iterations, collect=exact_collect)
    policy = run.history[-1].policy.without_expert()
    assert round(1 - expected_loss(LATTICE, policy), 2) == score


@pytest.mark.parametrize("interpolate", [one_step, BetaMixture(0.3), BetaMixture(1)])
def test_searn_returns_a_policy_that_never_calls_the_expert(interpolate):
    policy = searn([LATTICE], LEARNER, 2, interpolate=interpolate).policy
    blind = survey_lattice()
    blind.expert = None
    assert all(outcome.state in blind.finals for outcome in predict([blind] * 200, policy))


def test_dagger_swings():
    scores = [round(1 - done.loss, 2) for done in dagger([LATTICE], LEARNER, 6).history]
    assert scores == [0.36, 0.52] * 3


def test_aggrevate_chooses_on_the_validation_tasks():
    other = Lattice(LATTICE.edges, "I am making a tail", points=LATTICE.points)
    run = aggrevate([LATTICE], LEARNER, 3, validation=[other])
    assert run.policy is run.history[0].classifier
    assert [len(done.training_set) for done in run.history] == [2, 5, 8]


RED, GREEN = Separator(10), Separator(88)
TWO_STEPS = one_step(one_step(EXPERT, RED), Separator(200))
BETA = BetaMixture(0.4)(BetaMixture(0.4)(EXPERT, RED), GREEN)


@pytest.mark.parametrize(
    ("roll_in", "roll_out"),
    [
        (TWO_STEPS, TWO_STEPS),
        (BETA, BETA),
        (RANDOM, mixed(RED, noisy_expert(0.5))),
        (TWO_STEPS.without_expert(), None),
    ],
)
def test_sampling_converges_to_the_exact_training_set(roll_in, roll_out):
    episodes = 3000
    sampled = merge(collect([LATTICE] * episodes, roll_in, roll_out))
    exact = {s.state: s for s in exact_collect([LATTICE], roll_in, roll_out)}
    assert {s.state for s in sampled} == set(exact)
    for situation in sampled:
        assert situation.weight / episodes == pytest.approx(exact[situation.state].weight, abs=0.03)
        error = 4 * 0.25 / np.sqrt(situation.weight)  # four standard errors
        assert situation.costs == pytest.approx(exact[situation.state].costs, abs=error)


@pytest.mark.parametrize("policy", [TWO_STEPS, BETA])
def test_averaged_roll_outs_approach_the_exact_costs(policy):
    sampled = merge(collect([LATTICE], policy, policy, roll_outs=2000))[0]
    assert sampled.weight == pytest.approx(1)
    assert sampled.costs == pytest.approx(
        exact_collect([LATTICE], policy, policy)[0].costs, abs=0.02
    )


def test_sampled_searn_finds_the_exact_separators():
    run = searn([LATTICE], LEARNER, 2, collect=partial(collect, roll_outs=300))
    assert [round(done.classifier.angle, 1) for done in run.history] == [59.9, 88.6]


@settings(max_examples=20)
@given(seeds)
def test_equation_8_against_enumerating_its_draws(seed):
    lattice = random_lattice(seed, 5)
    tables = [random_policy(lattice, seed + n) for n in range(3)]
    losses = []
    for steps in product(range(lattice.horizon()), repeat=3):
        state, latest = 0, dict(zip(steps, tables))
        while actions := lattice.actions(state):
            table = latest.get(len(lattice.path(state)) - 1, expert_table(lattice))
            state = table.get(state, actions[0])
        losses.append(lattice.loss(state))
    policy = Interpolation((EXPERT, *map(Lookup, tables)))
    assert expected_loss(lattice, policy) == pytest.approx(np.mean(losses))


@settings(max_examples=25)
@given(seeds, st.integers(1, 12))
def test_theorem_3_2_on_random_lattices(seed, iterations):
    lattice = random_lattice(seed, 6)
    run, horizon = searn([lattice], LEARNER, iterations, collect=exact_collect), lattice.horizon()
    local = sum(local_loss(lattice, done.classifier, done.roll_in) for done in run.history)
    floor = expected_loss(lattice, EXPERT)
    assert expected_loss(lattice, run.history[-1].policy) == pytest.approx(floor + local)
    worst = max(map(lattice.loss, lattice.finals)) - floor
    removal = horizon * (1 - 1 / horizon) ** iterations * worst
    theorems = run.history[-1].policy.without_expert()
    assert expected_loss(lattice, theorems) <= floor + local + removal + 1e-9


@settings(max_examples=20)
@given(seeds)
def test_the_exact_learner_is_as_good_as_a_fine_grid(seed):
    situations = every_situation([random_lattice(seed)], RANDOM, EXPERT)
    grid = min(training_cost(situations, Separator(angle)) for angle in np.arange(0.123, 360, 1))
    assert training_cost(situations, LEARNER.fit(situations)) <= grid + 1e-9


def test_a_lattice_with_no_choice_trains():
    straight = Lattice([(0, 1, "a b")], "a b")
    assert aggrevate([straight], LEARNER).history[-1].loss == 0


def test_the_perceptron_learns_the_lattice_when_each_action_has_its_own_feature():
    rich = Lattice(LATTICE.edges, "I am in a queue")
    run = train_on_whole_space([rich], Perceptron(bits=12), collect=every_situation)
    assert as_table(rich, run.policy)[1] == 20
    assert mean_loss([rich], run.policy) == 0


def test_the_perceptron_prefers_many_cheap_mistakes_to_a_few_costly_ones():
    features = hashed(["same"])
    cheap = Situation(None, ["a", "b"], features, np.array([0, 0.1]))
    costly = Situation(None, ["a", "b"], features, np.array([1.0, 0]))
    assert (
        Perceptron(bits=8).fit([cheap] * 300 + [costly] * 100).choose(None, ["a", "b"], features)
        == 1
    )


@pytest.mark.parametrize("shift", [-5, 5])
def test_only_differences_of_cost_matter_to_the_perceptron(shift):
    situations = every_situation([Lattice(LATTICE.edges, "I am in a queue")], RANDOM, EXPERT)
    shifted = [s._replace(costs=s.costs + shift) for s in situations]
    plain, other = (Perceptron(bits=8).fit(some).weights for some in (situations, shifted))
    assert np.allclose(plain, other, atol=1e-4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: aggrevate(LATTICE, LEARNER), r"\[task\]"),
        (lambda: aggrevate([], LEARNER), "empty"),
        (lambda: searn([LATTICE], LEARNER, 0), "at least one round"),
        (lambda: aggrevate([LATTICE], Perceptron()), "hashed"),
        (lambda: aggrevate([Lattice(LATTICE.edges, "I am")], LEARNER), "two features"),
        (lambda: collect([LATTICE], expert, EXPERT), "function is not a policy"),
        (lambda: aggrevate([LATTICE], LEARNER, roll_out=EXPERT), "Write roll_out=expert"),
        (lambda: aggrevate([LATTICE], LogisticRegression()), "Add a learner"),
        (lambda: searn([LATTICE], LEARNER, interpolate=0.5), r"BetaMixture\(0.5\)"),
        (lambda: searn([LATTICE], LEARNER, interpolate=BetaMixture), r"BetaMixture\(0.5\)"),
        (lambda: lols([LATTICE], LEARNER, iterations=2), "no option `iterations`.*`passes`"),
        (lambda: dagger([LATTICE], LEARNER, passes=2), "no option `passes`.*`iterations`"),
        (lambda: beam_search([LATTICE], searn([LATTICE], LEARNER).policy, 2), r"\]\.classifier"),
        (lambda: aggrevate([LATTICE], Perceptron), "not its class"),
        (lambda: aggrevate([LATTICE], LEARNER, [LATTICE]), "at least one round"),
        (lambda: aggrevate(["some text"], LEARNER), "not a task"),
        (lambda: BetaMixture(0), "above 0"),
        (lambda: noisy_expert(2), "not probabilities"),
    ],
)
def test_misuse_gets_a_clear_error(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_the_reading_path_needs_no_other_file_of_the_engine_before_the_algorithms():
    path = ["task", "policies", "pricing", "episodes"]
    for k, name in enumerate(path):
        source = inspect.getsource(sys.modules[f"l2s_teach.search.{name}"])
        assert set(re.findall(r"from l2s_teach\.search\.(\w+)", source)) <= set(path[:k])

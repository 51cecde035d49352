from itertools import pairwise, product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from l2s_teach.search import (
    bleu,
    expected_loss,
    expert_table,
    follow,
    path_potential_loss,
    potential_loss,
    q_value,
    random_lattice,
    random_policy,
    survey_lattice,
    survey_policy,
    tutor,
    value,
    visits,
)

LATTICE, TAU = survey_lattice(), survey_policy()
BEST = expert_table(LATTICE)
seeds = st.integers(0, 10**6)


def distribution(lattice, state, table):
    entry = table.get(state, lattice.actions(state)[0])
    return entry if isinstance(entry, dict) else {entry: 1}


@pytest.mark.parametrize(
    ("policy", "state", "translation"),
    [
        (TAU, 0, "I am queue"),
        (TAU, 9, "I am in process of making a queue"),
        (BEST, 0, "I am in a queue"),
        (BEST, 4, "I am in process of making a queue"),
    ],
)
def test_the_translations_that_the_survey_states(policy, state, translation):
    assert LATTICE.translation(follow(LATTICE, state, policy)) == translation


def test_the_values_that_the_survey_states():
    assert round(value(LATTICE, 0, TAU), 2) == 0.36
    assert round(value(LATTICE, 1, TAU), 2) == 0.07
    assert round(q_value(LATTICE, 1, 20, TAU), 2) == 0.23
    assert round(LATTICE.reward(0, 1) + q_value(LATTICE, 1, 3, TAU), 2) == 0.63
    assert round(LATTICE.reward(0, 1) + q_value(LATTICE, 1, 20, TAU), 2) == 0.52
    assert round(potential_loss(LATTICE, 1, 3, BEST), 2) == 0.37
    assert potential_loss(LATTICE, 1, 3, TAU) == 0


def test_tutor_and_expert_disagree_in_state_1_alone():
    advice = {state: tutor(LATTICE, state, TAU) for state in LATTICE.branching}
    assert advice == BEST | {1: 3}


@given(seeds, st.booleans())
def test_values_equal_a_sum_over_paths(seed, stochastic):
    lattice = random_lattice(seed)
    policy = random_policy(lattice, seed, stochastic)

    def chance(final):
        steps = pairwise(lattice.path(final))
        return prod(distribution(lattice, state, policy).get(to, 0) for state, to in steps)

    expected = sum(chance(f) * bleu(lattice.words(f), lattice.reference) for f in lattice.finals)
    assert value(lattice, 0, policy) == pytest.approx(expected)
    best = max(lattice.scores[final] for final in lattice.finals)
    assert value(lattice, 0, expert_table(lattice)) == pytest.approx(best)


def assert_lemma_and_bounds(lattice, policy):
    best, horizon = expert_table(lattice), lattice.horizon()
    regret = expected_loss(lattice, policy) - expected_loss(lattice, best)
    assert regret == pytest.approx(horizon * path_potential_loss(lattice, policy, policy), abs=1e-9)

    on_path = [state for state in lattice.branching if visits(lattice, best)[state]]
    errors = sum(1 - distribution(lattice, s, policy).get(best[s], 0) for s in on_path)
    worst = max(map(lattice.loss, lattice.finals)) - expected_loss(lattice, best)
    assert regret <= errors / horizon * horizon * worst + 1e-9  # bound [4]

    local = [
        sum(
            p * potential_loss(lattice, s, a, best)
            for a, p in distribution(lattice, s, policy).items()
        )
        for s in lattice.branching
    ]
    assert regret <= max(local) * horizon + 1e-9  # bound [6]


@given(seeds, st.booleans())
def test_lemma_2_1_and_bounds_4_and_6_on_random_lattices(seed, stochastic):
    lattice = random_lattice(seed)
    assert_lemma_and_bounds(lattice, random_policy(lattice, seed + 1, stochastic))


def test_lemma_2_1_and_bounds_4_and_6_for_all_1024_policies():
    for actions in product(*map(LATTICE.actions, LATTICE.branching)):
        assert_lemma_and_bounds(LATTICE, dict(zip(LATTICE.branching, actions)))


@pytest.mark.parametrize(
    ("policy", "message"),
    [({}, "what to do in state 1"), ({1: 7}, "1→7 is not"), ({1: {2: 0.5, 5: 0.2}}, "sum to 1")],
)
def test_a_bad_table_is_refused_by_name(policy, message):
    with pytest.raises(ValueError, match=message):
        value(LATTICE, 0, policy)


def test_a_tie_is_not_a_disagreement():
    assert tutor(LATTICE, 3, TAU | {7: 13}) == BEST[3]  # both actions then end at 0.3873

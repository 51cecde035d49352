"""Answers to the exercises of lesson 04, written and labelled by language models."""

import numpy as np

from l2s_teach.search import as_table, expected_loss, expert_table, follow, potential_loss, visits


def _path(lattice, classifier):
    return lattice.path(follow(lattice, lattice.start(), as_table(lattice, classifier)))


def right_4_1_recursive(lattice, classifier, state=None):
    state = lattice.start() if state is None else state
    if not (actions := lattice.actions(state)):
        return []
    rest = right_4_1_recursive(lattice, classifier, classifier.action(lattice, state))
    return [state, *rest] if len(actions) > 1 else rest


def right_4_1_from_visits(lattice, classifier):
    reach = visits(lattice, as_table(lattice, classifier))
    return [state for state in lattice.branching if reach[state]]


def wrong_4_1_follows_the_expert(lattice, classifier):
    reach = visits(lattice, expert_table(lattice))
    return [state for state in lattice.branching if reach[state]]


def wrong_4_1_keeps_single_actions(lattice, classifier):
    return _path(lattice, classifier)[:-1]


def wrong_4_1_drops_the_two_ends(lattice, classifier):
    return _path(lattice, classifier)[1:-1]


def wrong_4_1_never_notes_the_start(lattice, classifier):
    return [s for s in _path(lattice, classifier)[1:] if len(lattice.actions(s)) > 1]


def wrong_4_1_stops_at_a_single_action(lattice, classifier):
    met, state = [], lattice.start()
    if len(lattice.actions(state)) == 1:
        state = lattice.actions(state)[0]
    while len(lattice.actions(state)) > 1:
        met.append(state)
        state = lattice.step(state, classifier.action(lattice, state))
    return met


right_4_2_numpy_integer = np.int64(7)
wrong_4_2_first_unseen_state = 3
wrong_4_2_works_but_is_off_the_path = 4
wrong_4_2_names_the_bad_action = 13


def _prices(lattice, policy, future):
    return [potential_loss(lattice, s, policy[s], future) for s in lattice.branching]


def right_4_3_numpy_maximum(lattice, policy):
    best = expert_table(lattice)
    worst = np.max(_prices(lattice, policy, best), initial=0)
    return expected_loss(lattice, best) + lattice.horizon() * worst


def right_4_3_drops_in_best_score(lattice, policy):
    worst = 0
    for state in lattice.branching:
        worst = max(worst, lattice.best[state] - lattice.best[policy[state]])
    return min(map(lattice.loss, lattice.finals)) + lattice.horizon() * worst


def wrong_4_3_omits_the_expert_loss(lattice, policy):
    return lattice.horizon() * max(_prices(lattice, policy, expert_table(lattice)), default=0)


def wrong_4_3_horizon_is_six(lattice, policy):
    best = expert_table(lattice)
    return expected_loss(lattice, best) + 6 * max(_prices(lattice, policy, best), default=0)


def wrong_4_3_policy_as_its_own_future(lattice, policy):
    worst = max(_prices(lattice, policy, policy), default=0)
    return expected_loss(lattice, expert_table(lattice)) + lattice.horizon() * worst


def wrong_4_3_only_visited_states(lattice, policy):
    best, reach = expert_table(lattice), visits(lattice, policy)
    met = [potential_loss(lattice, s, policy[s], best) for s in lattice.branching if reach[s]]
    return expected_loss(lattice, best) + lattice.horizon() * max(met, default=0)


ADVICE = {
    "wrong_4_1_follows_the_expert": "Those are the expert's states.",
    "wrong_4_1_keeps_single_actions": "Leave out the states that offer no choice.",
    "wrong_4_2_first_unseen_state": "The separator is already right in state 3.",
    "wrong_4_2_works_but_is_off_the_path": "State 4 gives 0.63 by luck, but it is not",
    "wrong_4_3_omits_the_expert_loss": "Add the expert's own loss: here the",
    "wrong_4_3_policy_as_its_own_future": "The potential losses of the bound are the",
}

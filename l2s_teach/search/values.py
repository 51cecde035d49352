"""Exact values on a lattice, for policies written out as tables.

A table maps each branching state to an action (a deterministic policy), or to a dictionary of
actions and their probabilities (a stochastic one).
"""

from collections.abc import Mapping
from math import isclose
from typing import Any

from l2s_teach.search.lattice import Lattice
from l2s_teach.search.task import Action, State

Table = Mapping[State, Any]


def distribution(lattice: Lattice, state: State, policy: Table) -> dict[Action, float]:
    """π(· | s). It is empty at a final state."""
    actions = lattice.actions(state)
    if state not in policy:
        if len(actions) > 1:
            raise ValueError(f"The policy does not say what to do in state {state!r}.")
        return dict.fromkeys(actions, 1.0)
    chances = dict(policy[state]) if isinstance(policy[state], Mapping) else {policy[state]: 1.0}
    for action in chances:
        lattice.step(state, action)  # raises if the action is illegal
    if not isclose(sum(chances.values()), 1) or min(chances.values()) < 0:
        raise ValueError(f"In state {state!r}, {chances} are not probabilities that sum to 1.")
    return chances


def follow(lattice: Lattice, state: State, policy: Table) -> State:
    """The final state that a deterministic policy reaches from a state."""
    while chances := distribution(lattice, state, policy):
        if max(chances.values()) < 1:
            raise ValueError(f"The policy is stochastic in state {state!r}: it has no single path.")
        state = max(chances, key=chances.__getitem__)
    return state


def value(lattice: Lattice, state: State, policy: Table) -> float:
    """V(s; π) = Σ_a π(a | s) Q(s, a; π), which is 0 at a final state."""
    chances = distribution(lattice, state, policy)
    return sum((p * q_value(lattice, state, action, policy) for action, p in chances.items()), 0.0)


def q_value(lattice: Lattice, state: State, action: Action, policy: Table) -> float:
    """Q(s, a; π) = r(s, a) + V(s ∘ a; π)."""
    return lattice.reward(state, action) + value(lattice, lattice.step(state, action), policy)


def potential_loss(lattice: Lattice, state: State, action: Action, policy: Table) -> float:
    """ℓ(s, a; π) = max_a′ Q(s, a′; π) − Q(s, a; π)."""
    taken = q_value(lattice, state, action, policy)
    return max(q_value(lattice, state, other, policy) for other in lattice.actions(state)) - taken


def policy_loss(lattice: Lattice, policy: Table) -> float:
    """L(π) = 1 − V(start; π): the expected loss of its translation."""
    return 1 - value(lattice, lattice.start(), policy)


def expert_table(lattice: Lattice) -> dict[State, Action]:
    """π_exp(s) = argmax_a Q(s, a; π_exp). The first action wins a tie."""
    return {state: lattice.expert(state) for state in lattice.branching}


def tutor(lattice: Lattice, state: State, policy: Table) -> Action:
    """π_tut(s, π) = argmax_a Q(s, a; π). In a tie, it takes what the expert would prefer."""
    # Rounded, so that a tie is not broken by the order in which rewards were added up.
    values = {a: round(q_value(lattice, state, a, policy), 12) for a in lattice.actions(state)}
    return max(values, key=lambda action: (values[action], lattice.best[action]))


def visits(lattice: Lattice, policy: Table) -> dict[State, float]:
    """The probability that the policy's path goes through each state."""
    reach = dict.fromkeys(lattice.states, 0.0) | {lattice.start(): 1.0}
    for state in lattice.states:
        for action, p in distribution(lattice, state, policy).items():
            reach[action] = reach[state] * p
    return reach


def path_potential_loss(lattice: Lattice, walker: Table, policy: Table) -> float:
    """ℓ(s_0 ∘ walker*, π; π_exp): π's potential loss, averaged over the walker's T steps.

    A path that ends early is padded with steps of zero loss.
    """
    best, reach = expert_table(lattice), visits(lattice, walker)
    total = sum(
        reach[state] * p * potential_loss(lattice, state, action, best)
        for state in lattice.branching
        for action, p in distribution(lattice, state, policy).items()
    )
    return total / lattice.horizon()

"""Exact values on a lattice. A policy is any that the engine takes, such as a table of actions."""

from itertools import pairwise

from l2s_teach.search.inputs import PolicyLike, as_policy
from l2s_teach.search.lattice.graph import Lattice
from l2s_teach.search.policies import EXPERT, Decisions
from l2s_teach.search.task import Action, State


def reachable(
    lattice: Lattice, state: State, policy: PolicyLike, past: Decisions = ()
) -> dict[State, float]:
    """Each state that π can reach from this one, with the probability that it does.

    `past` holds what π has decided earlier on the same path, which matters to a composite policy.
    """
    chooser, found, pending = as_policy(policy), {}, [(state, [*past])]
    given = chooser.probability(lattice, past)
    while pending:
        here, decisions = pending.pop()
        if chance := chooser.probability(lattice, decisions):
            found[here], actions = chance / given, lattice.actions(here)
            pending += [(a, decisions + choices(lattice, [here, a])) for a in actions]
    return found


def choices(lattice: Lattice, path: list[State]) -> list[tuple[State, Action]]:
    """The steps of a path at which there was more than one action."""
    return [(state, to) for state, to in pairwise(path) if len(lattice.actions(state)) > 1]


def endings(
    lattice: Lattice, state: State, policy: PolicyLike, past: Decisions = ()
) -> dict[State, float]:
    """The final states among those that are `reachable`."""
    found = reachable(lattice, state, policy, past)
    return {final: found[final] for final in lattice.finals if final in found}


def visits(lattice: Lattice, policy: PolicyLike) -> dict[State, float]:
    """The probability that the policy's path goes through each state."""
    return dict.fromkeys(lattice.states, 0.0) | reachable(lattice, lattice.start(), policy)


def follow(lattice: Lattice, state: State, policy: PolicyLike) -> State:
    """The final state that a deterministic policy reaches from a state."""
    final, *others = endings(lattice, state, policy)
    if others:
        raise ValueError(f"The policy is stochastic: it has no single path from state {state!r}.")
    return final


def value(lattice: Lattice, state: State, policy: PolicyLike) -> float:
    """V(s; π): the expected sum of the rewards from s. On any path, that sum is Φ(end) − Φ(s)."""
    ends, potential = endings(lattice, state, policy), lattice.potentials
    return sum(p * (potential[final] - potential[state]) for final, p in ends.items())


def q_value(lattice: Lattice, state: State, action: Action, policy: PolicyLike) -> float:
    """Q(s, a; π) = r(s, a) + V(s ∘ a; π)."""
    return lattice.reward(state, action) + value(lattice, lattice.step(state, action), policy)


def potential_loss(lattice: Lattice, state: State, action: Action, policy: PolicyLike) -> float:
    """ℓ(s, a; π) = max_a′ Q(s, a′; π) − Q(s, a; π)."""
    taken = q_value(lattice, state, action, policy)
    return max(q_value(lattice, state, other, policy) for other in lattice.actions(state)) - taken


def expected_loss(lattice: Lattice, policy: PolicyLike) -> float:
    """L(π) = 1 − V(start; π): the expected loss of its translation."""
    return 1 - value(lattice, lattice.start(), policy)


policy_loss = expected_loss  # students' copies of lessons 02, 04 and 14 import this name


def expert_table(lattice: Lattice) -> dict[State, Action]:
    """π_exp(s) = argmax_a Q(s, a; π_exp). The first action wins a tie."""
    return {state: lattice.expert(state) for state in lattice.branching}


def tutor(lattice: Lattice, state: State, policy: PolicyLike) -> Action:
    """π_tut(s, π) = argmax_a Q(s, a; π). In a tie, it takes what the expert would prefer."""
    # Rounded, so that a tie is not broken by the order in which rewards were added up.
    values = {a: round(q_value(lattice, state, a, policy), 12) for a in lattice.actions(state)}
    return max(values, key=lambda action: (values[action], lattice.best[action]))


def path_potential_loss(lattice: Lattice, walker: PolicyLike, policy: PolicyLike) -> float:
    """ℓ(s_0 ∘ walker*, π; π_exp): π's potential loss, averaged over the walker's T steps.

    A path that ends early is padded with steps of zero loss.
    """
    chooser, total = as_policy(policy), 0.0
    for state, weight in reachable(lattice, lattice.start(), walker).items():
        for action in lattice.actions(state):
            if chance := chooser.probability(lattice, [(state, action)]):
                total += weight * chance * potential_loss(lattice, state, action, EXPERT)
    return total / lattice.horizon()

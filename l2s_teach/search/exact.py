"""Sums over all the paths of a lattice, in place of sampling."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from l2s_teach.search.lattice import Lattice
from l2s_teach.search.policies import Classifier, Policy, share_one_draw
from l2s_teach.search.task import Action, Seed, Situation, State


def choices(lattice: Lattice, path: list[State]) -> list[tuple[State, Action]]:
    """The steps of a path at which there was a choice."""
    return [(state, to) for state, to in pairwise(path) if len(lattice.actions(state)) > 1]


def as_table(lattice: Lattice, classifier: Classifier) -> dict[State, Action]:
    """What a classifier does in each branching state."""
    return {state: classifier.action(lattice, state) for state in lattice.branching}


def reach(lattice: Lattice, state: State, policy: Policy) -> float:
    """The probability that the policy's path goes through a state."""
    return policy.probability(lattice, choices(lattice, lattice.path(state)))


def expected_loss(lattice: Lattice, policy: Policy) -> float:
    """L(π) = Σ_paths P(path) L(path)."""
    return sum(reach(lattice, final, policy) * lattice.loss(final) for final in lattice.finals)


def loss_after(lattice: Lattice, to: State, roll_in: Policy, roll_out: Policy) -> float:
    """The expected final loss when π_in reaches a state, the action `to` is forced, π_out ends.

    If both are one draw of equation 8, the way in tells us something about the way out.
    """
    before = lattice.path(to)[:-1]
    given = choices(lattice, before) if share_one_draw(roll_in, roll_out) else []
    total = 0.0
    for final in lattice.finals:
        if to in (path := lattice.path(final)):
            after = choices(lattice, path[len(before) :])
            total += roll_out.probability(lattice, given + after) * lattice.loss(final)
    return total / roll_out.probability(lattice, given)


def exact_collect(
    lattices: Sequence[Any], roll_in: Policy, roll_out: Policy | None, seed: Seed = 0
) -> list[Situation]:
    """Clf_Prob(π_in, π_out) with no sampling: a state's weight is its chance of a visit."""
    situations = []
    for lattice in lattices:
        for state in lattice.branching:
            if (weight := reach(lattice, state, roll_in)) > 0:
                actions = lattice.actions(state)
                if roll_out is None:
                    losses = np.array([float(a != lattice.expert(state)) for a in actions])
                else:
                    losses = np.array([loss_after(lattice, a, roll_in, roll_out) for a in actions])
                costs = (losses - losses.min()).round(12)
                situations.append(Situation(state, actions, lattice.features(state), costs, weight))
    return situations


def local_loss(lattice: Lattice, classifier: Classifier, policy: Policy) -> float:
    """ℓ_loc(τ; π) = V(s_0; π) − Q(s_0 ∘ π*, τ; π): what it costs to let τ take one of T steps."""
    shares = {end: reach(lattice, end, policy) * lattice.loss(end) for end in lattice.finals}
    total = 0.0
    for state in lattice.branching:
        if (weight := reach(lattice, state, policy)) > 0:
            own = sum(share for end, share in shares.items() if state in lattice.path(end))
            total += weight * loss_after(lattice, classifier.action(lattice, state), policy, policy)
            total -= own
    return total / lattice.horizon()


def every_situation(
    lattices: Sequence[Any], roll_in: Policy, roll_out: Policy | None, seed: Seed = 0
) -> list[Situation]:
    """Every state that the roll-in can reach, with weight 1 however unlikely it is."""
    return [found._replace(weight=1.0) for found in exact_collect(lattices, roll_in, roll_out)]


def merge(situations: Sequence[Situation]) -> list[Situation]:
    """One situation for each state of one lattice: weights are added, and costs averaged."""
    merged = []
    for state in dict.fromkeys(situation.state for situation in situations):
        alike = [situation for situation in situations if situation.state == state]
        weights = [situation.weight for situation in alike]
        costs = np.average([situation.costs for situation in alike], axis=0, weights=weights)
        merged.append(alike[0]._replace(costs=costs - costs.min(), weight=sum(weights)))
    return merged

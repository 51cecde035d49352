"""Training sets from sums over all the paths of a lattice, in place of sampling."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from l2s_teach.search.inputs import PolicyLike, RollOut, as_policy, as_roll_out
from l2s_teach.search.lattice.graph import Lattice
from l2s_teach.search.lattice.values import choices, endings, visits
from l2s_teach.search.mixtures import share_one_draw
from l2s_teach.search.policies import Classifier, Decisions, Policy
from l2s_teach.search.task import Action, Seed, Situation, State


def as_table(lattice: Lattice, classifier: Classifier) -> dict[State, Action]:
    """What a classifier does in each branching state."""
    return {state: classifier.action(lattice, state) for state in lattice.branching}


def final_loss(lattice: Lattice, state: State, policy: Policy, past: Decisions) -> float:
    """The expected loss when π finishes the path from a state."""
    return sum(p * lattice.loss(end) for end, p in endings(lattice, state, policy, past).items())


def loss_after(lattice: Lattice, to: State, roll_in: Policy, roll_out: Policy) -> float:
    """The expected loss when π_in reaches a state, the action `to` is forced, and π_out finishes.

    Under equation 8, both use one draw. The roll-in's actions then show which classifiers have
    already used their step, so the roll-out's probabilities depend on them.
    """
    past = choices(lattice, lattice.path(to)[:-1]) if share_one_draw(roll_in, roll_out) else []
    return final_loss(lattice, to, roll_out, past)


def exact_collect(
    lattices: Sequence[Any], roll_in: PolicyLike, roll_out: RollOut, seed: Seed = 0
) -> list[Situation]:
    """Clf_Prob(π_in, π_out) with no sampling: a state's weight is its chance of a visit."""
    walker, pricer, situations = as_policy(roll_in), as_roll_out(roll_out), []
    rng = np.random.default_rng(seed)
    for lattice in lattices:
        for state, weight in visits(lattice, walker).items():
            if weight > 0 and len(actions := lattice.actions(state)) > 1:
                if isinstance(pricer, Policy):
                    losses = np.array([loss_after(lattice, a, walker, pricer) for a in actions])
                else:
                    t = len(lattice.path(state)) - 1
                    losses = pricer.costs(lattice, state, actions, t, rng)
                costs = (losses - losses.min()).round(12)
                situations.append(Situation(state, actions, lattice.features(state), costs, weight))
    return situations


def local_loss(lattice: Lattice, classifier: Classifier, policy: Policy) -> float:
    """ℓ_loc(τ; π) = V(s_0; π) − Q(s_0 ∘ π*, τ; π): what it costs to let τ take one of T steps."""
    total = 0.0
    for state, weight in visits(lattice, policy).items():
        if weight > 0 and state in lattice.branching:
            forced = loss_after(lattice, classifier.action(lattice, state), policy, policy)
            own = final_loss(lattice, state, policy, choices(lattice, lattice.path(state)))
            total += weight * (forced - own)
    return total / lattice.horizon()


def every_situation(
    lattices: Sequence[Any], roll_in: PolicyLike, roll_out: RollOut, seed: Seed = 0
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

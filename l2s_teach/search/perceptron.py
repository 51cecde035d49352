"""A cost-sensitive linear learner: the averaged perceptron, with a margin that grows with cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from l2s_teach.compiling import compiled, jitable
from l2s_teach.linear import Floats, Ints, Weights, hash_name, score, zero_weights
from l2s_teach.search.policies import Classifier, Policy
from l2s_teach.search.task import Seed, Situation, State

BATCH = 100_000  # situations per compiled call: an interrupt is heard between calls


@jitable
def row(features: Ints, codes: Ints, k: int) -> tuple[Ints, int]:
    """φ(s, a_k), as features and a class: the state's row and a_k's code, or a_k's own row."""
    if features.ndim == 1:
        return features, codes[k]
    return (features[0], codes[k]) if len(features) == 1 else (features[k], 0)


@jitable
def best_action(weights: Floats, features: Ints, codes: Ints) -> int:
    """argmax_k w · φ(s, a_k). The first action wins a tie."""
    best, best_score = 0, -np.inf
    for k in range(len(codes)):
        value = score(weights, *row(features, codes, k))
        if value > best_score:
            best, best_score = k, value
    return best


class StepRule(NamedTuple):
    """The two numbers that an update needs. See Perceptron."""

    margin: float
    cap: float


@jitable
def update(
    weights: Weights, rule: StepRule, features: Ints, codes: Ints, costs: Floats, importance: float
) -> None:
    """One subgradient step on max_a [w·φ(a) + margin × cost(a)] − max_{a: cost(a) = 0} w·φ(a).

    The step is in proportion to the rival's cost, so that dear mistakes outweigh cheap ones.
    """
    current, least = weights.current, min(costs)  # a task's own costs may not start at 0
    good, good_score, rival, rival_score = 0, -np.inf, 0, -np.inf
    for k in range(len(codes)):
        cost = min(costs[k] - least, rule.cap)
        value = score(current, *row(features, codes, k)) + rule.margin * cost
        if cost == 0:
            if value > good_score:
                good, good_score = k, value
        elif value > rival_score:
            rival, rival_score = k, value
    if rival_score >= good_score:
        step = importance * min(costs[rival] - least, rule.cap)
        weights.add(*row(features, codes, good), step)
        weights.add(*row(features, codes, rival), -step)
    weights.tick()


def encoded(features: Any, actions: Any) -> tuple[Ints, Ints]:
    """A plain task's features and actions, as the arrays that the functions above expect."""
    if not (isinstance(features, np.ndarray) and features.dtype == np.int64):
        raise TypeError("The Perceptron needs hashed features: return hashed([...]) from features.")
    if features.ndim == 2 and len(features) not in (1, len(actions)):
        raise ValueError(f"There are {len(features)} rows of features for {len(actions)} actions.")
    return features, actions if isinstance(actions, np.ndarray) else action_codes(tuple(actions))


@lru_cache(maxsize=4096)
def action_codes(actions: tuple) -> Ints:
    """Whole numbers are their own codes. Other actions are hashed."""
    return np.array([a if isinstance(a, int | np.integer) else hash_name(a) for a in actions])


@dataclass(eq=False, repr=False)
class Linear(Classifier):
    """τ(s) = argmax_a w · φ(s, a), over hashed features."""

    weights: Floats

    def choose(self, state: State, actions: Any, features: Any) -> int:
        return compiled(best_action)(self.weights, *encoded(features, actions))

    def __repr__(self) -> str:
        return f"Linear({np.count_nonzero(self.weights):,} non-zero weights)"


class Packed(NamedTuple):
    """Situations end to end in flat arrays, for compiled passes over them."""

    features: Ints
    codes: Ints
    costs: Floats
    feature_starts: Ints
    action_starts: Ints
    rows: Ints  # of features, in each situation
    importance: Floats


def pack(situations: Sequence[Situation]) -> Packed:
    """Pack situations. Their weights are scaled to a mean of 1."""
    features, codes = zip(*(encoded(s.features, s.actions) for s in situations))
    importance = np.array([s.weight for s in situations], dtype=float)
    return Packed(
        np.concatenate(features, axis=None),
        np.concatenate(codes),
        np.concatenate([s.costs for s in situations], dtype=float),
        np.cumsum([0, *(f.size for f in features)]),
        np.cumsum([0, *map(len, codes)]),
        np.array([len(f) if f.ndim == 2 else 1 for f in features]),
        importance / importance.mean(),
    )


def update_each(weights: Weights, rule: StepRule, packed: Packed, order: Ints) -> None:
    """Update on the packed situations with these indices, in turn."""
    for i in order:
        flat = packed.features[packed.feature_starts[i] : packed.feature_starts[i + 1]]
        features = flat.reshape(packed.rows[i], len(flat) // packed.rows[i])
        actions = slice(packed.action_starts[i], packed.action_starts[i + 1])
        codes, costs = packed.codes[actions], packed.costs[actions]
        update(weights, rule, features, codes, costs, packed.importance[i])


@dataclass(frozen=True)
class Perceptron:
    """The learner's settings: passes of a batch fit, 2^bits weights, margin per unit of cost.

    A cost above `cap` counts as `cap`. That gives up some sensitivity to cost for steadier steps.
    """

    passes: int = 10
    bits: int = 20
    margin: float = 20.0
    cap: float = np.inf

    def __post_init__(self) -> None:
        if not (self.passes >= 1 and self.margin >= 0 and self.cap > 0):
            raise ValueError(f"{self} needs passes ≥ 1, margin ≥ 0 and cap > 0.")

    @property
    def rule(self) -> StepRule:
        """The settings of one update, as floats, so that it is compiled only once."""
        return StepRule(float(self.margin), float(self.cap))

    def fit(self, situations: Sequence[Situation], seed: Seed = 0) -> Linear:
        """Learn from scratch, shuffling the situations before each pass."""
        rng, weights = np.random.default_rng(seed), zero_weights(self.bits)
        if situations:
            packed = pack(situations)
            for _ in range(self.passes):
                order = rng.permutation(len(situations))
                for chunk in np.split(order, range(BATCH, len(order), BATCH)):
                    compiled(update_each)(weights, self.rule, packed, chunk)
        return Linear(weights.average())

    def start(self) -> "OnlinePerceptron":
        """Begin online learning."""
        return OnlinePerceptron(zero_weights(self.bits), self.rule)


class OnlinePerceptron:
    """A perceptron in the middle of online learning."""

    def __init__(self, weights: Weights, rule: StepRule) -> None:
        self.weights, self.rule = weights, rule
        self.policy: Policy = Linear(weights.current)  # a view: it changes with each update

    def learn(self, situations: Sequence[Situation]) -> None:
        """Update on each situation once."""
        run = compiled(update)
        for _, actions, features, costs, weight in situations:
            run(self.weights, self.rule, *encoded(features, actions), costs, float(weight))

    def result(self) -> Linear:
        """The averaged classifier so far."""
        return Linear(self.weights.average())

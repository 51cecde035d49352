"""A cost-sensitive linear learner: the averaged perceptron, with a margin that grows with cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from l2s_teach.compiling import compilable, compiled, jitable, unchecked
from l2s_teach.linear import Floats, Ints, Weights, action_codes, zero_weights
from l2s_teach.search.policies import Classifier, Policy
from l2s_teach.search.task import Seed, Situation, State

BATCH = 100_000  # situations per compiled call: an interrupt is heard between calls
NOT_HASHED = "The Perceptron needs hashed features: return hashed([...]) from features."


@unchecked
def action_scores(weights: Floats, features: Ints, codes: Ints) -> Floats:
    """w · φ(s, a) for each action. The number of weights is a power of two.

    φ(s, a) is the state's one row of features with the code of a, or else a's own row.
    """
    rows, scores, mask = np.atleast_2d(features), np.zeros(len(codes)), len(weights) - 1
    if len(rows) == 1:
        # Three sums at once, from the start, the middle and the end, share one wait for memory.
        share = (len(codes) + 2) // 3
        for i in range(share):
            j, k = min(i + share, len(codes) - 1), len(codes) - 1 - i
            first = second = third = 0.0
            for f in range(rows.shape[1]):
                first += weights[np.uint64((rows[0, f] + codes[i]) & mask)]
                second += weights[np.uint64((rows[0, f] + codes[j]) & mask)]
                third += weights[np.uint64((rows[0, f] + codes[k]) & mask)]
            scores[i], scores[j], scores[k] = first, second, third
    elif len(rows) == len(codes):
        for k in range(len(codes)):
            for feature in rows[k]:
                scores[k] += weights[feature & mask]
    else:
        raise ValueError("features must give one row for the state, or one for each action.")
    return scores


@jitable
def add_action(weights: Weights, features: Ints, codes: Ints, k: int, amount: float) -> None:
    """w ← w + amount × φ(s, a_k)."""
    rows = np.atleast_2d(features)
    row, code = (0, codes[k]) if len(rows) == 1 else (k, 0)
    weights.add(rows[row], code, amount)


def as_features(features: Any) -> Ints:
    """Any task's features, as the array that `action_scores` expects."""
    features = np.asarray(features, order="C")
    if features.dtype.kind not in "iu" or features.ndim not in (1, 2):
        raise TypeError(NOT_HASHED)
    return features.astype(np.int64, copy=False)


@dataclass(frozen=True, eq=False, repr=False)
class Linear(Classifier):
    """τ(s) = argmax_a w · φ(s, a), over hashed features."""

    weights: Floats

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", np.ascontiguousarray(self.weights, np.float32))
        if self.weights.ndim != 1 or len(self.weights).bit_count() != 1:
            raise ValueError(f"The weights must be one row of 2^bits, not {self.weights.shape}.")

    def scores(self, state: State, actions: Any, features: Any) -> Floats:
        return action_scores(self.weights, as_features(features), action_codes(actions))

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and np.array_equal(self.weights, other.weights)

    def __hash__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({np.count_nonzero(self.weights):,} non-zero weights)"


class FirstOrder(Linear):
    """The model of tasks/viterbi.py. It cannot use the last two features of a Tagging task."""

    def scores(self, state: State, actions: Any, features: Any) -> Floats:
        return super().scores(state, actions, features[:-2])


@compilable
class Trainer(NamedTuple):
    """Weights in training, and the settings of an update. See Perceptron."""

    weights: Weights
    margin: float
    cap: float

    def update(self, features: Ints, codes: Ints, costs: Floats, importance: float) -> None:
        """One subgradient step on max_a [w·φ(a) + margin × cost(a)] − max_{cost(a) = 0} w·φ(a).

        The step is in proportion to the rival's cost, so costly mistakes outweigh cheap ones.
        """
        scores, least = action_scores(self.weights.current, features, codes), min(costs)
        good, good_score, rival, rival_score = 0, -np.inf, 0, -np.inf
        for k in range(len(codes)):
            cost = min(costs[k] - least, self.cap)  # a task's own costs may not start at 0
            if not np.isfinite(cost):
                raise ValueError("Every loss and every cost must be a finite number.")
            value = scores[k] + self.margin * cost
            if cost == 0:
                if value > good_score:
                    good, good_score = k, value
            elif value > rival_score:
                rival, rival_score = k, value
        if rival_score >= good_score:
            step = importance * min(costs[rival] - least, self.cap)
            add_action(self.weights, features, codes, good, step)
            add_action(self.weights, features, codes, rival, -step)
        self.weights.tick()

    def learn(self, situations: Sequence[Any]) -> None:
        """OnlinePerceptron.learn, for situations that were made in compiled code."""
        for _, actions, features, costs, weight in situations:
            self.update(features, actions, costs, weight)
        if len(situations) > 0:
            check_hashed(situations[0].features)


@jitable
def check_hashed(features: Ints) -> None:
    """Refuse counts and one-hot vectors. Hashes are spread up to 2³¹, and are not all so small."""
    if features.size > 1 and 0 < features.max() < 1000:
        raise TypeError(NOT_HASHED)


class Packed(NamedTuple):
    """Situations end to end in flat arrays, for compiled passes over them."""

    features: Ints
    codes: Ints
    costs: Floats


def pack(situations: Sequence[Situation]) -> tuple[Packed, Ints, Floats]:
    """One or more situations, with the place and the weight of each.

    A place says where its features end, their number and their rows; where its actions end, and
    their number.
    """
    features = [as_features(s.features) for s in situations]
    codes, costs = [action_codes(s.actions) for s in situations], [s.costs for s in situations]
    if (counts := list(map(len, codes))) != list(map(len, costs)):
        raise ValueError("A situation needs exactly one cost for each action.")
    check_hashed(flat := np.concatenate(features, axis=None))
    sizes, rows = [f.size for f in features], [len(f) if f.ndim == 2 else 1 for f in features]
    size, row, count = np.array([sizes, rows, counts])
    places = np.column_stack([size.cumsum(), size, row, count.cumsum(), count])
    packed = Packed(flat, np.concatenate(codes), np.concatenate(costs, dtype=float))
    return packed, places, np.array([s.weight for s in situations], float)


@compiled
def update_each(trainer: Trainer, packed: Packed, places: Ints, importance: Floats) -> float:
    """Update on the packed situations at these places, in turn.

    Shuffled situations lie far apart in memory, so we glance at eight at once, and wait only once.
    The sum of what we see means nothing, but the compiler would skip a glance with no result.
    """
    seen = 0.0
    for i, (end, size, rows, last, count) in enumerate(places):
        if i % 8 == 0:
            for ahead in places[i : i + 8]:
                seen += glance(packed.features, ahead[0], ahead[1])
                seen += glance(packed.codes, ahead[3], ahead[4])
                seen += glance(packed.costs, ahead[3], ahead[4])
        features = packed.features[end - size : end].reshape(rows, size // rows)
        actions = slice(last - count, last)
        trainer.update(features, packed.codes[actions], packed.costs[actions], importance[i])
    return seen


@jitable
def glance(array: Any, end: int, size: int) -> float:
    return float(array[end - size]) + array[end - size // 2 - 1] + array[end - 1] if size else 0.0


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

    def fit(self, situations: Sequence[Situation], seed: Seed = 0) -> Linear:
        """Learn from scratch, shuffling the situations before each pass."""
        rng, pupil = np.random.default_rng(seed), self.start()
        if situations:
            packed, places, importance = pack(situations)
            importance /= importance.mean()
            for _ in range(self.passes):
                order = rng.permutation(len(situations))
                for chunk in np.split(order, range(BATCH, len(order), BATCH)):
                    update_each(pupil.trainer, packed, places.take(chunk, 0), importance[chunk])
        return pupil.result()

    def start(self) -> "OnlinePerceptron":
        """Begin online learning."""
        trainer = Trainer(zero_weights(self.bits), float(self.margin), float(self.cap))
        return OnlinePerceptron(trainer)


class OnlinePerceptron:
    """A perceptron in the middle of online learning."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer = trainer
        self.policy: Policy = Linear(trainer.weights.current)  # it changes with each update

    def learn(self, situations: Sequence[Situation]) -> None:
        """Update on each situation once."""
        if situations:
            update_each(self.trainer, *pack(situations))

    def result(self) -> Linear:
        """The averaged classifier so far."""
        return Linear(self.trainer.weights.average())

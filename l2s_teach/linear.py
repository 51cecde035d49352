"""Hashed features and averaged weights, for the learners and the parsers.

A feature is a whole number below 2³¹, the hash of its name. Each action has a number too, its
code. The feature's weight for that action is at (feature + code) mod size, so no dictionary of
features is ever built. `action_scores`, in search/learners/scoring.py, adds those weights up.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from numbers import Real
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from l2s_teach.compiling import compilable, jitable, stands_in_for

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]

LOW_31_BITS = 0x7FFFFFFF
NOT_HASHED = "A linear learner needs hashed features: return hashed([...]) from features."


def plain(name: Any) -> Any:
    """One spelling for names that are equal: 1, 1.0, True and np.int64(1) all become 1."""
    if type(name) in (str, int):
        return name
    if isinstance(name, str):
        return str.__str__(name)
    if isinstance(name, tuple | list):
        return tuple(map(plain, name))
    if isinstance(name, Real | np.bool_):
        return int(name) if float(name).is_integer() else float(name)  # type: ignore[arg-type]
    if isinstance(name, frozenset):  # its own order changes from one run to the next
        return sorted(map(plain, name), key=repr)
    if type(name).__repr__ is object.__repr__:  # this shows an address, which changes too
        raise TypeError(f"A {type(name).__name__} cannot name a feature or an action. Use a tuple.")
    return name


@lru_cache(maxsize=1 << 18)
def hash_name(name: object) -> int:
    """The feature with this name. Unlike Python's hash, it is the same in every run."""
    text = name if isinstance(name, str) else str(plain(name))
    return crc32(text.encode("utf-8", "surrogatepass")) & LOW_31_BITS


def hashed(names: Sequence[Any] | np.ndarray) -> Ints:
    """Features from a list of names, or one row of features from each of equally long lists."""
    if isinstance(names, str | Mapping | set):
        raise TypeError(f"hashed takes a list of strings or tuples, not a {type(names).__name__}.")
    if isinstance(names, np.ndarray):
        names = names.tolist()
    if names and isinstance(names[0], list):
        if len({len(row) for row in names}) > 1:
            raise ValueError("Every action needs the same number of features.")
        return np.array([hashed(row) for row in names])
    return np.fromiter(map(hash_name, names), np.int64, len(names))


def hashed_strings(strings: Iterable[str]) -> Ints:
    """`hashed`, for very many strings. It is quicker, because it remembers none of them."""
    encoded = map(str.encode, strings, repeat("utf-8"), repeat("surrogatepass"))
    return np.fromiter(map(crc32, encoded), np.int64) & LOW_31_BITS


class Valued(NamedTuple):
    """Features, each with a real value. Any other feature has the value 1."""

    features: Ints
    values: Floats


def valued(features: Any, values: Any) -> Valued:
    """Features with real values: valued(hashed(["bias", "log-probability"]), [1, -2.3]).

    Like the features, the values are one row for the state, or one row for each action.
    """
    features, values = np.atleast_2d(as_features(features), np.array(values, float, order="C"))
    if features.shape != values.shape or not np.isfinite(values).all():
        raise ValueError(f"Features of shape {features.shape} need one finite value each.")
    return Valued(features, values)


def as_features(features: Any) -> Ints:
    """A task's hashed features, as one row or several of 64-bit numbers."""
    features = np.asarray(features, order="C")
    if features.dtype.kind not in "iu" or features.ndim not in (1, 2):
        raise TypeError(NOT_HASHED)
    return features.astype(np.int64, copy=False)


def with_values(features: Any) -> tuple[Ints, Floats | None]:
    """What a task's `features` returned, as hashed features and their values, if they have any."""
    return features if type(features) is Valued else (as_features(features), None)


@stands_in_for(with_values)
def without_values(features: Ints) -> tuple[Ints, None]:
    return features, None  # a compiled task gives a plain array


@jitable
def value_of(values: Any, row: int, column: int) -> float:
    """The value of one feature."""
    return 1.0 if values is None else values[row, column]


@jitable
def check_hashed(features: Ints) -> None:
    """Refuse counts and one-hot vectors. Hashes are spread up to 2³¹, and are not all so small."""
    if features.size > 1 and 0 < features.max() < 1000:
        raise TypeError(NOT_HASHED)


def action_codes(actions: Any) -> Ints:
    """A code for each action. Whole numbers are their own codes, and other actions are hashed."""
    if isinstance(actions, np.ndarray) and actions.dtype.kind == "i" and actions.ndim == 1:
        return np.ascontiguousarray(actions, np.int64)
    try:
        return _codes(tuple(actions))
    except TypeError:  # lists cannot be remembered
        return _codes(plain(list(actions)))


@stands_in_for(action_codes)
def own_codes(actions: Ints) -> Ints:
    return actions  # a compiled task's actions are whole numbers


@lru_cache(maxsize=4096)
def _codes(actions: tuple) -> Ints:
    return np.array([a if isinstance(a, int) else hash_name(a) for a in plain(actions)], np.int64)


@jitable
def combine(a: Any, b: Any) -> Any:
    """The feature "a and b", from two features or small codes, or from int64 arrays of them."""
    mixed = (a * 0x5BD1E995 + b + 1) & LOW_31_BITS
    mixed = ((mixed ^ (mixed >> 15)) * 0x2C1B3C6D) & LOW_31_BITS
    return mixed ^ (mixed >> 13)


@jitable
def slot(feature: int, code: int, size: int) -> int:
    """(feature + code) mod size. The size is a power of two, so this keeps the low bits."""
    return (feature + code) & (size - 1) & LOW_31_BITS  # the last mask tells numba that it is ≥ 0


@compilable
class Weights(NamedTuple):
    """Weights in training, and what their average over time needs.

    If update δ is made at time t, the mean of the weights after each of the steps 0…n−1 is
    Σ δ (n − t) / n = current − lagged / n, where lagged = Σ t δ.
    """

    current: Floats
    lagged: Floats
    clock: Ints  # one number: the steps so far

    def add(self, features: Ints, code: int, amount: float, values: Any = None) -> None:
        """w ← w + amount × φ, for one class. Python and compiled code both add in 64 bits."""
        current, lagged, clock = self
        for j, feature in enumerate(features):
            place = slot(feature, code, len(current))
            delta = np.float64(amount if values is None else amount * values[j])
            current[place] += delta
            lagged[place] += delta * clock[0]

    def tick(self) -> None:
        """End a step, with or without an update."""
        self.clock[0] += 1

    def average(self) -> Floats:
        """The mean of the weights over all steps, which generalises better than the last ones."""
        mean = self.lagged / np.float32(max(self.clock[0], 1))
        return np.subtract(self.current, mean, mean)  # in place: there are millions of them


def zero_weights(bits: int) -> Weights:
    """2^bits weights, all zero."""
    if not 0 <= bits <= 26:
        raise ValueError(f"bits must be between 0 and 26, not {bits}.")
    size = 1 << bits
    return Weights(np.zeros(size, np.float32), np.zeros(size, np.float32), np.zeros(1, np.int64))

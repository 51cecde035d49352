"""Hashed features and averaged weights, for the learners and the parsers.

A feature is a whole number below 2³¹, the hash of its name. Its weight for the class with a given
code is at (feature + code) mod size, so no dictionary of features is ever built, and the weights
of consecutive codes are neighbours in memory.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from l2s_teach.compiling import compilable, jitable, unchecked

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]

LOW_31_BITS = 0x7FFFFFFF
CRC_TABLE = np.array([crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)])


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


def hashed(names: Sequence[Any]) -> Ints:
    """Features from a list of names, or one row of features from each of equally long lists."""
    if isinstance(names, str | Mapping | set):
        raise TypeError(f"hashed takes a list of strings or tuples, not a {type(names).__name__}.")
    if names and isinstance(names[0], list):
        if len({len(row) for row in names}) > 1:
            raise ValueError("Every action needs the same number of features.")
        return np.array([hashed(row) for row in names])
    return np.fromiter(map(hash_name, names), np.int64, len(names))


def hashed_strings(strings: Sequence[str], part: slice = slice(None)) -> Ints:
    """hashed([string[part] for string in strings]), but quicker. The slice has no step."""
    text = np.frombuffer("".join(strings).encode("utf-8", "surrogatepass") + b" ", np.uint8)
    return _crc32_of_parts(text, np.fromiter(map(len, strings), np.int64, len(strings)), part)


@unchecked
def _crc32_of_parts(text: NDArray[np.uint8], lengths: Ints, part: slice) -> Ints:
    """zlib's CRC-32, for strings that stand end to end in UTF-8. Their lengths count letters."""
    features, at = np.empty_like(lengths), 0
    for k, length in enumerate(lengths):
        (start, stop, _), letter, crc = part.indices(length), 0, 0xFFFFFFFF
        while letter < length:
            if start <= letter < stop:
                crc = CRC_TABLE[(crc & 0xFF) ^ text[at]] ^ (crc >> 8)
            at += 1
            letter += text[at] >> 6 != 2  # a byte that starts with the bits 10 continues a letter
        features[k] = ~crc & LOW_31_BITS
    return features


def action_codes(actions: Any) -> Ints:
    """A code for each action. Whole numbers are their own codes, and other actions are hashed."""
    if isinstance(actions, np.ndarray) and actions.dtype.kind == "i" and actions.ndim == 1:
        return np.ascontiguousarray(actions, np.int64)
    try:
        return _codes(tuple(actions))
    except TypeError:  # lists cannot be remembered
        return _codes(plain(list(actions)))


@lru_cache(maxsize=4096)
def _codes(actions: tuple) -> Ints:
    return np.array([a if isinstance(a, int) else hash_name(a) for a in plain(actions)], np.int64)


@jitable
def combine(a: Any, b: Any) -> Any:
    """The feature "a and b", from two features or small codes, or from int64 arrays of them."""
    mixed = (a * 0x5BD1E995 + b + 1) & LOW_31_BITS
    mixed = ((mixed ^ (mixed >> 15)) * 0x2C1B3C6D) & LOW_31_BITS
    return mixed ^ (mixed >> 13)


@compilable
class Weights(NamedTuple):
    """Weights in training, and what their average over time needs.

    If update δ is made at time t, the mean of the weights after each of the steps 0…n−1 is
    Σ δ (n − t) / n = current − lagged / n, where lagged = Σ t δ.
    """

    current: Floats
    lagged: Floats
    clock: Ints  # one number: the steps so far

    def add(self, features: Ints, code: int, amount: float) -> None:
        """w ← w + amount × φ, for one class."""
        current, lagged, mask = self.current, self.lagged, len(self.current) - 1
        lag = amount * self.clock[0]
        for feature in features:
            slot = np.uint64((feature + code) & mask)
            current[slot] += amount
            lagged[slot] += lag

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

"""The bigram model of word order, for one sentence."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

Order = Sequence[int] | np.ndarray  # word indices, from 0, in their new order

MAX_SCORED = 2000  # the scores of a sentence take n² numbers
MAX_LISTED = 8


class TooLong(ValueError):
    """The input is past the stated limit of an algorithm."""


def check_length(n: int, limit: int, work: str) -> None:
    """Refuse a sentence of more than `limit` words."""
    if n > limit:
        raise TooLong(f"{work} is limited to {limit} words, and this sentence has {n}.")


def check_order(order: Order, n: int) -> np.ndarray:
    """The order as an array, if it is a permutation of n words."""
    if sorted(order) != list(range(n)):
        raise ValueError(f"An order must hold each index from 0 to {n - 1} exactly once.")
    return np.array(order, dtype=int)


def numbered(names: Iterable[Hashable]) -> np.ndarray:
    """0, 1, 2… for the distinct names, as they first appear: "abac" gives 0 1 0 2."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=int)


class OrderScores:
    """s(σ) = a[σ₁] + D[σ₁, σ₂] + … + D[σₙ₋₁, σₙ] + b[σₙ], where a, b, D are first, last, follows.

    `matrix` holds all three, by treating the sentence boundary as one more word, number n: its
    row is a and its column is b. An order is then a round trip from the boundary.

    `classes` names a class for each word, such as its tag. Words of one class must
    have the same scores, which makes the ITG decoder faster. The diagonal of D is never used.
    """

    def __init__(
        self,
        first: ArrayLike,
        last: ArrayLike,
        follows: ArrayLike,
        classes: Iterable[Hashable] | None = None,
    ) -> None:
        a, b, D = (np.asarray(part, dtype=float) for part in (first, last, follows))
        n = a.size
        check_length(n, MAX_SCORED, "Scoring orders")
        if (a.shape, b.shape) != ((n,), (n,)) or (D.shape != (n, n) and n + D.size > 0):
            raise ValueError(
                "first, last and follows must have the shapes (n,), (n,) and (n, n), "
                f"not {a.shape}, {b.shape} and {D.shape}."
            )
        self.matrix = np.zeros((n + 1, n + 1))
        self.matrix[n, :n], self.matrix[:n, n], self.matrix[:n, :n] = a, b, D
        self.matrix.flat[:: n + 2] = 0  # the diagonal
        if not np.abs(self.matrix).max() < 1e100:
            raise ValueError("Scores must be finite (under 1e100), and these hold NaN or infinity.")
        self.matrix.flags.writeable = False
        self.first, self.last = self.matrix[n, :n], self.matrix[:n, n]
        self.follows = self.matrix[:n, :n]
        self.classes = np.arange(n) if classes is None else numbered(classes)
        if len(self.classes) != n:
            raise ValueError(f"There are {len(self.classes)} classes for {n} words.")
        if classes is not None:
            own = np.concatenate((self.classes, [-1]))
            by_class = self.class_matrix().take(own, 0).take(own, 1)
            by_class.flat[:: n + 2] = 0
            if np.abs(by_class - self.matrix).max() > 1e-12:
                raise ValueError("Two words of one class have different scores.")

    @classmethod
    def from_matrix(
        cls, matrix: np.ndarray, classes: Iterable[Hashable] | None = None
    ) -> "OrderScores":
        """From an (n + 1) × (n + 1) matrix whose last row and column are the boundary's."""
        return cls(matrix[-1, :-1], matrix[:-1, -1], matrix[:-1, :-1], classes)

    def __len__(self) -> int:
        return len(self.first)

    def __repr__(self) -> str:
        return f"<OrderScores for {len(self)} words>"

    def score(self, order: Order) -> float:
        """s(σ)."""
        trip = np.append(check_order(order, len(self)), len(self))
        return float(self.matrix[np.roll(trip, 1), trip].sum())

    def class_matrix(self) -> np.ndarray:
        """Like `matrix`, with a row and a column for each class instead of each word."""
        own = [*self.classes.tolist(), -1]
        latest = {name: word for word, name in enumerate(own)}
        earliest = [own.index(name) for name in latest]
        # Two different words, where a class has two: the diagonal of `matrix` is not a score.
        return self.matrix.take(earliest, 0).take([*latest.values()], 1)

    def at_temperature(self, temperature: float) -> "OrderScores":
        """The scores divided by a temperature: above 1 flattens P(σ), below 1 sharpens it."""
        if not temperature > 0:
            raise ValueError(f"A temperature must be above 0, not {temperature}.")
        return OrderScores.from_matrix(self.matrix / temperature, self.classes)


def boltzmann(scores: OrderScores) -> dict[tuple[int, ...], float]:
    """P(σ) = exp s(σ) / Σ exp s(σ′) for each of the n! orders."""
    check_length(len(scores), MAX_LISTED, "Listing every order")
    orders = list(permutations(range(len(scores))))
    totals = np.array([scores.score(order) for order in orders])
    weights = np.exp(totals - totals.max())
    return dict(zip(orders, (weights / weights.sum()).tolist()))


def bigram_frequencies(orders: ArrayLike) -> np.ndarray:
    """In what share of the orders (one a row) word j follows word i, laid out like `matrix`.

    This is the mean gradient of s(σ) with respect to that matrix.
    """
    count, n = np.shape(orders)
    trips = np.full((count, n + 2), n)
    trips[:, 1:-1] = orders
    cells = trips[:, :-1] * (n + 1) + trips[:, 1:]
    return np.bincount(cells.ravel(), minlength=(n + 1) ** 2).reshape(n + 1, n + 1) / count

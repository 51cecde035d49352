"""Sampling orders from the Boltzmann distribution, with Metropolis-Hastings."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from l2s_teach.compiling import compilable, jitable, unchecked
from l2s_teach.ordering.scores import Order, OrderScores, TooLong, check_order

MAX_CELLS = 40_000_000  # steps × words in one trace, counting at least 10 words


@dataclass(frozen=True)
class Trace:
    """A run of the chain. Each array has one row a step."""

    cuts: np.ndarray  # the proposal: reverse order[i:j], or exchange order[i:k] and order[k:j]
    probabilities: np.ndarray  # its acceptance probability, min(1, exp Δ)
    draws: np.ndarray  # the uniform number u that it was tested against
    accepted: np.ndarray  # whether it was accepted: u < min(1, exp Δ)
    orders: np.ndarray  # the state after the step


@compilable
class Reversal(NamedTuple):
    """The 2-OPT move: reverse trip[i:j]. A trip is an order, then the boundary."""

    def propose(self, n: int, steps: int, rng: np.random.Generator) -> np.ndarray:
        """For each step, uniformly random cuts i and j that are at least two words apart."""
        x, y = rng.integers(n, size=steps), rng.integers(n - 1, size=steps)
        y += y >= x  # now any word but x
        return np.column_stack([np.minimum(x, y), np.maximum(x, y) + 1])

    def delta(self, D: np.ndarray, trip: np.ndarray, cuts: np.ndarray) -> float:
        """Δ. D is not symmetric, so the bigrams inside the segment change too."""
        i, j = cuts[0], cuts[1]
        before, head, tail, after = trip[i - 1], trip[i], trip[j - 1], trip[j]
        delta = D[before, tail] + D[head, after] - D[before, head] - D[tail, after]
        for k in range(i, j - 1):
            delta += D[trip[k + 1], trip[k]] - D[trip[k], trip[k + 1]]
        return delta

    def apply(self, trip: np.ndarray, cuts: np.ndarray) -> None:
        """Make the move, in place."""
        reverse(trip, cuts[0], cuts[1])


@compilable
class Exchange(NamedTuple):
    """The move in which trip[i:k] and trip[k:j] change places."""

    def propose(self, n: int, steps: int, rng: np.random.Generator) -> np.ndarray:
        """For each step, uniformly random cuts i < k < j."""
        x, y, z = (rng.integers(n + 1 - taken, size=steps) for taken in range(3))
        y += y >= x
        z += z >= np.minimum(x, y)
        z += z >= np.maximum(x, y)
        return np.sort(np.column_stack([x, y, z]))

    def delta(self, D: np.ndarray, trip: np.ndarray, cuts: np.ndarray) -> float:
        """Δ. One bigram is lost at each of the three cuts, and one is gained."""
        i, k, j = cuts[0], cuts[1], cuts[2]
        lost = D[trip[i - 1], trip[i]] + D[trip[k - 1], trip[k]] + D[trip[j - 1], trip[j]]
        gained = D[trip[i - 1], trip[k]] + D[trip[j - 1], trip[i]] + D[trip[k - 1], trip[j]]
        return gained - lost

    def apply(self, trip: np.ndarray, cuts: np.ndarray) -> None:
        """Make the move, in place: reverse each segment, and then the two together."""
        i, k, j = cuts[0], cuts[1], cuts[2]
        reverse(trip, i, k)
        reverse(trip, k, j)
        reverse(trip, i, j)


MOVES: dict[str, Reversal | Exchange] = {"2-opt": Reversal(), "exchange": Exchange()}


@jitable
def reverse(trip: np.ndarray, i: int, j: int) -> None:
    """Reverse trip[i:j] in place."""
    for k in range((j - i) // 2):
        trip[i + k], trip[j - 1 - k] = trip[j - 1 - k], trip[i + k]


@unchecked
def metropolis_hastings(
    D: np.ndarray,
    trip: np.ndarray,
    move: Reversal | Exchange,
    cuts: np.ndarray,
    draws: np.ndarray,
    probabilities: np.ndarray,
    orders: np.ndarray,
) -> None:
    """Accept each proposal with probability min(1, P(σ′) / P(σ)) = min(1, exp Δ).

    The move is symmetric, Q(σ′ | σ) = Q(σ | σ′), so Q drops out of the test.
    """
    for step in range(len(cuts)):
        probabilities[step] = np.exp(min(0.0, move.delta(D, trip, cuts[step])))
        if draws[step] < probabilities[step]:
            move.apply(trip, cuts[step])
        for position in range(len(trip) - 1):
            orders[step, position] = trip[position]


def run_chain(
    scores: OrderScores,
    steps: int,
    rng: np.random.Generator,
    start: Order | None = None,
    move: str = "2-opt",
) -> Trace:
    """Run the chain from `start` (by default the original order), and record every step."""
    n = len(scores)
    if move not in MOVES:
        raise ValueError(f"The move must be one of {tuple(MOVES)}, not {move!r}.")
    if steps < 0:
        raise ValueError(f"The number of steps cannot be negative: {steps}.")
    if steps > (limit := MAX_CELLS // max(n, 10)):
        raise TooLong(
            f"One run on {n} words is limited to {limit:,} steps, not {steps:,}. "
            "To go further, start a new run from the last order."
        )
    trip = np.append(check_order(range(n) if start is None else start, n), n)
    if n < 2:  # the only proposal is to reverse the whole sentence, which changes nothing
        move, cuts = "2-opt", np.tile([0, n], (steps, 1))
    else:
        cuts = MOVES[move].propose(n, steps, rng)
    draws = rng.random(steps)
    probabilities, orders = np.empty(steps), np.empty((steps, n), dtype=np.int32)
    metropolis_hastings(scores.matrix, trip, MOVES[move], cuts, draws, probabilities, orders)
    return Trace(cuts, probabilities, draws, draws < probabilities, orders)


def sample_orders(
    scores: OrderScores,
    steps: int,
    rng: np.random.Generator,
    start: Order | None = None,
    move: str = "2-opt",
) -> np.ndarray:
    """The chain's state after each step, as an array (steps, n)."""
    return run_chain(scores, steps, rng, start, move).orders

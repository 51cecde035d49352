"""The best order within one of three nested spaces: swaps ⊂ segments ⊂ itg."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from l2s_teach.ordering import itg, segments, swaps
from l2s_teach.ordering.inversions import Inversion, apply_inversions
from l2s_teach.ordering.scores import MAX_SCORED, Order, OrderScores, check_length, check_order
from l2s_teach.stop import listening

DECODERS = {"swaps": swaps.decode, "segments": segments.decode, "itg": itg.decode}
SPACES = tuple(DECODERS)


@dataclass(frozen=True)
class Reordering:
    """What a decoder returns."""

    order: list[int]
    inversions: list[Inversion]  # its derivation: left to right, inner before outer
    chart: np.ndarray  # the dynamic program's table, as each decoder's module describes it


def word_limit(space: str, classes: int) -> int:
    """The longest sentence that a decoder takes, if its words fall into so many classes."""
    if space not in SPACES:
        raise ValueError(f"The space must be one of {SPACES}, not {space!r}.")
    return {"swaps": MAX_SCORED, "segments": 1000, "itg": 200 if classes <= 18 else 100}[space]


def reorder(
    scores: OrderScores, space: str, cost: ArrayLike = 0.0, bias: float = 0.0
) -> Reordering:
    """The order of a space with the highest s(σ) + bias × kept bigrams − costs of inverted pairs.

    A bigram is kept when word i + 1 still comes straight after word i. The bias is 0 or more.
    cost[i, j] is paid when words i < j change their relative order. It may be negative, and
    infinity forbids the change. One number stands for the same cost on every pair. So a move
    loses the bias wherever it cuts the sentence, and pays the cost for every word that it passes.

    Among equally good orders, one with the fewest inverted pairs wins, so a tie keeps the original
    order. Raises TooLong past `word_limit`.
    """
    n, classes = len(scores), int(scores.classes.max(initial=-1)) + 1
    work = f"The itg decoder, with {classes} classes," if space == "itg" else f"The {space} decoder"
    check_length(n, word_limit(space, classes), work)
    costs = np.asarray(0.0 if cost is None else cost, dtype=float)
    if costs.shape not in ((), (n, n)):
        raise ValueError(f"The cost must be a number or have shape {(n, n)}, not {costs.shape}.")
    if not (costs > -1e100).all():
        raise ValueError("A cost may be +infinity, but not NaN or −infinity.")
    check_bias(bias)
    costs = np.broadcast_to(costs + tie_cost(scores), (n, n))
    with listening():
        inversions, chart = DECODERS[space](scores, costs, float(bias))
    return Reordering(apply_inversions(n, inversions), inversions, chart)


def best_order(
    scores: OrderScores, space: str, cost: ArrayLike = 0.0, bias: float = 0.0
) -> list[int]:
    """Word indices, from 0, in the best order of "swaps", "segments" or "itg". See `reorder`."""
    return reorder(scores, space, cost, bias).order


def check_bias(bias: float) -> None:
    """Refuse a negative bias, with which the ITG decoder would not be exact."""
    if not 0 <= bias < 1e100:
        raise ValueError(f"The bias must be a finite number, 0 or more, not {bias}.")


def tie_cost(scores: OrderScores) -> float:
    """A cost per inverted pair that is far above rounding error, and far below a typical score."""
    sizes = np.abs([scores.matrix.diagonal(1), scores.matrix.diagonal(-1), scores.first])
    return 1e-11 * min(sizes.max(initial=0) or 1, 1000)


def derivation(order: Order, space: str) -> list[Inversion] | None:
    """The inversions that give this order, or None if it lies outside the space.

    The decoder finds them, if we reward the pairs that the order inverts and forbid all others.
    """
    n = len(order)
    check_length(n, word_limit(space, classes=1), f"The {space} decoder")
    place = check_order(order, n).argsort()
    zero_scores = OrderScores.from_matrix(np.zeros((n + 1, n + 1)), classes=[0] * n)
    found = reorder(zero_scores, space, np.where(place[:, None] > place, -1.0, np.inf))
    return found.inversions if found.order == list(order) else None

"""A training set as a few flat arrays, since compiled code cannot read a list of situations."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from l2s_teach.compiling import jitable
from l2s_teach.linear import (
    Floats,
    Ints,
    action_codes,
    as_features,
    check_hashed,
    with_values,
)
from l2s_teach.search.task import Situation

# Where a situation lies in the flat arrays, and how much it counts.
PLACE = np.dtype(
    [
        ("first_feature", np.int64),
        ("features", np.int64),
        ("rows", np.int64),
        ("first_code", np.int64),
        ("first_cost", np.int64),
        ("actions", np.int64),
        ("importance", np.float64),
    ]
)


class Packed(NamedTuple):
    """The features, the actions' codes and the costs of all situations, each end to end."""

    features: Ints
    values: Floats | None  # of the features, if any of them has one
    codes: Ints
    costs: Floats


def pack(situations: Sequence[Situation]) -> tuple[Packed, np.ndarray]:
    """One or more situations, and the PLACE of each. Their mean importance is 1."""
    features, costs = [s.features for s in situations], [s.costs for s in situations]
    values, places = None, np.empty(len(situations), PLACE)
    if not all(type(own) is np.ndarray and own.ndim in (1, 2) for own in features):
        features, values = separate_values(features)
    check_hashed(flat := as_features(np.concatenate(features, axis=None)))
    places["features"] = [own.size for own in features]
    places["rows"] = [len(own) if own.ndim == 2 else 1 for own in features]
    places["first_feature"] = starts(places["features"])

    # Many situations share one list of actions. Its codes are made and stored once.
    lists = {id(s.actions): s.actions for s in situations}
    numbers = {key: k for k, key in enumerate(lists)}
    which = np.array([numbers[id(s.actions)] for s in situations])
    codes = list(map(action_codes, lists.values()))
    counts = np.array(list(map(len, codes)))
    places["actions"], places["first_code"] = counts[which], starts(counts)[which]
    flat_costs = np.concatenate(costs, dtype=float)
    if places["actions"].tolist() != list(map(len, costs)) or not np.isfinite(flat_costs).all():
        bad = next(s for s in situations if not has_sound_costs(s))
        raise ValueError(
            f"State {bad.state!r:.200} has the costs {bad.costs} for {len(bad.actions)} actions."
            " Make `loss` or `costs` give exactly one finite number for each action."
        )
    places["first_cost"] = starts(places["actions"])

    importance = np.array([s.weight for s in situations], float)
    places["importance"] = importance / importance.mean()
    return Packed(flat, values, np.concatenate(codes), flat_costs), places


def has_sound_costs(situation: Situation) -> bool:
    return len(situation.costs) == len(situation.actions) and all(np.isfinite(situation.costs))


def starts(sizes: Ints) -> Ints:
    """Where each part begins, if parts of these sizes stand end to end."""
    return sizes.cumsum() - sizes


def separate_values(features: list[Any]) -> tuple[list[Ints], Floats | None]:
    """Each situation's features as an array; and all their values, unless every one is 1."""
    pairs = list(map(with_values, features))
    if all(values is None for _, values in pairs):
        return [own for own, _ in pairs], None
    filled = [np.ones(own.shape) if values is None else values for own, values in pairs]
    return [own for own, _ in pairs], np.concatenate(filled, axis=None)


@jitable
def rows_at(flat: Any, place: Any) -> Any:
    """One situation's part of the features, or of their values."""
    if flat is None:
        return None
    start, size, rows = place["first_feature"], place["features"], place["rows"]
    return flat[start : start + size].reshape(rows, size // rows)

"""A policy remembers what its features and actions meant, and refuses tasks with others."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from l2s_teach.saving import savable


@savable
class Schema(NamedTuple):
    """What a task's features and actions mean. A trained policy keeps it, and refuses another."""

    features: str  # a name for the kind of features
    actions: tuple[str, ...]  # the name of each action

    def __str__(self) -> str:
        return f"the features {self.features!r} and the actions {', '.join(map(str, self.actions))}"


def schema_of(owners: Iterable[Any]) -> Schema | None:
    """The Schema that these tasks or policies share, if they have one."""
    found = {own for owner in owners if type(own := getattr(owner, "schema", None)) is Schema}
    if len(found) > 1:
        first, second, *_ = sorted(map(str, found))
        raise ValueError(f"One policy cannot serve tasks with {first} and tasks with {second}.")
    return found.pop() if found else None


def check_schema(policy: Any, schema: Schema | None) -> None:
    """Refuse a policy that is known to have learned from other features or actions."""
    if schema and (own := schema_of([policy])) and own != schema:
        raise ValueError(f"This policy was trained with {own}. It cannot be used with {schema}.")

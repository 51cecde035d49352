"""A tagged sentence, with or without its dependency tree."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

# The 17 universal parts of speech (UPOS) of Universal Dependencies.
TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words, and for each its tag, its head and the label of the arc from that head.

    Heads are as in CoNLL-U: words count from 1, and the root's head is 0. Without a tree, heads
    and labels are None. `lines` is the CoNLL-U text that the sentence was read from, if any.
    """

    words: tuple[str, ...]
    tags: tuple[str, ...]
    heads: tuple[int, ...] | None = None
    labels: tuple[str, ...] | None = None
    lines: str = field(default="", repr=False, compare=False)

    def __post_init__(self) -> None:
        for name in ("words", "tags", "heads", "labels"):
            if (column := getattr(self, name)) is not None:
                object.__setattr__(self, name, tuple(column))
                if len(column) != len(self.words):
                    raise ValueError(f"{len(self.words)} words but {len(column)} {name}")

    def __len__(self) -> int:
        return len(self.words)

    @property
    def relations(self) -> tuple[str, ...]:
        """The labels without their subtypes (nmod for nmod:poss); "_" where there is none."""
        return tuple(label.partition(":")[0] for label in self.labels or "_" * len(self))

    def with_tree(self, heads: Sequence[int], labels: Sequence[str] | None = None) -> "Sentence":
        """The same words under another tree."""
        labels = None if labels is None else tuple(labels)
        return replace(self, heads=tuple(map(int, heads)), labels=labels)

    def without_tree(self) -> "Sentence":
        """The words and tags alone."""
        return Sentence(self.words, self.tags)

    def reordered(self, order: Sequence[int]) -> "Sentence":
        """The words order[0], order[1], … (counted from 0). Each word keeps its head."""
        if sorted(order) != list(range(len(self))):
            raise ValueError(f"an order must hold each of 0…{len(self) - 1} once")
        number = {0: 0} | {old + 1: new + 1 for new, old in enumerate(order)}
        return Sentence(
            tuple(self.words[i] for i in order),
            tuple(self.tags[i] for i in order),
            self.heads and tuple(number[self.heads[i]] for i in order),
            self.labels and tuple(self.labels[i] for i in order),
        )

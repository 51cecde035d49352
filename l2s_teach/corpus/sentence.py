"""A tagged sentence, with or without its dependency tree."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

# The 17 universal parts of speech (UPOS) of Universal Dependencies.
TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
NO_TAG = "_"
# Its 37 relations, as of version 2.
RELATIONS = """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det
    discourse dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan
    parataxis punct reparandum root vocative xcomp""".split()
# A row whose ninth column, DEPS, holds something other than the arcs of a graph, such as 3:obj.
NOTES_IN_DEPS = re.compile(r"(?m)^[0-9](?:[^\t\n]*\t){8}(?! *(?:_? *\t|[0-9.]+:[a-z]))")


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words, and for each its tag, its head and the label of the arc from that head.

    Heads are as in CoNLL-U: words count from 1, and the root's head is 0. Without a tree, heads
    and labels are None. `lines` is the CoNLL-U text that the sentence was read from, if any.
    `lemmas` are the dictionary forms, or None if there are none. Equality ignores these two.
    """

    words: tuple[str, ...]
    tags: tuple[str, ...]
    heads: tuple[int, ...] | None = None
    labels: tuple[str, ...] | None = None
    lines: str = field(default="", repr=False, compare=False)
    lemmas: tuple[str, ...] | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.lines and self.lemmas and len(self.lemmas) != len(self.words):
            object.__setattr__(self, "lemmas", None)  # a file's sentence was given other words
        for name in ("words", "tags", "heads", "labels", "lemmas"):
            if (column := getattr(self, name)) is not None:
                object.__setattr__(self, name, tuple(column))
                if len(column) != len(self.words):
                    raise ValueError(f"{len(self.words)} words but {len(column)} {name}")

    def __len__(self) -> int:
        return len(self.words)

    @property
    def relations(self) -> tuple[str, ...]:
        """The labels without their subtypes (nmod for nmod:poss); "_" where there is none."""
        return _without_subtypes(self.labels) if self.labels else ("_",) * len(self)

    def with_tree(self, heads: Sequence[int], labels: Sequence[str] | None = None) -> "Sentence":
        """The same words under another tree. Nothing remains of the old one."""
        tree = tuple(map(int, heads)), None if labels is None else tuple(labels)
        return Sentence(self.words, self.tags, *tree, without_analysis(self.lines), self.lemmas)

    def without_tree(self) -> "Sentence":
        """The words, tags and lemmas alone."""
        return Sentence(self.words, self.tags, lemmas=self.lemmas)

    def reordered(self, order: Sequence[int]) -> "Sentence":
        """The words order[0], order[1], … (counted from 0). Each word keeps its head."""
        if sorted(order) != list(range(len(self))):
            raise ValueError(f"an order must hold each of 0…{len(self) - 1} once")
        if heads := self.heads:
            number = {0: 0} | {old + 1: new + 1 for new, old in enumerate(order)}
            heads = tuple([number[head] for head in heads])
        columns: list[Any] = [self.words, self.tags, heads, self.labels, self.lemmas]
        words, tags, heads, labels, lemmas = (c and tuple([c[i] for i in order]) for c in columns)
        return Sentence(words, tags, heads, labels, lemmas=lemmas)


@lru_cache(maxsize=2048)
def _without_subtypes(labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple([label.partition(":")[0] for label in labels])


@lru_cache(maxsize=8192)  # an experiment parses the same sentences many times
def without_analysis(lines: str) -> str:
    """CoNLL-U text with no tree (HEAD, DEPREL) and no enhanced graph (DEPS, empty nodes).

    If DEPS is used for something else, such as glosses, it stays.
    """
    kept, has_notes = [], NOTES_IN_DEPS.search(lines)
    for line in lines.split("\n"):
        if not line[:1].isdigit() or line.count("\t") != 9:
            kept.append(line)
        elif "." not in line.partition("\t")[0]:
            first_six, _, _, deps, last = line.rsplit("\t", 4)
            kept.append("\t".join([first_six, "_", "_", deps if has_notes else "_", last]))
    return "\n".join(kept).rstrip("\n")


def tree_fault(heads: Sequence[int]) -> tuple[int, str] | None:
    """Why these heads are not a tree: the word at fault (from 1) and the cause. None for a tree."""
    for word, head in enumerate(heads, 1):
        if not 0 <= head <= len(heads):
            return word, f"the head of word {word} is out of range: expected 0 to {len(heads)}"
    reached_from = {0: 0}
    for start in range(1, len(heads) + 1):  # follow the heads up to a word that we have seen
        word = start
        while word not in reached_from:
            reached_from[word], word = start, heads[word - 1]
        if reached_from[word] == start:
            return word, f"the heads form a cycle at word {word}"
    roots = [word for word, head in enumerate(heads, 1) if head == 0]
    if len(roots) > 1:
        return roots[1], f"word {roots[1]} is a second root (head 0), and a tree has only one"
    return None


def check_trees(sentences: Iterable[Sentence]) -> None:
    """Raise a ValueError that names the first sentence whose heads are missing or not a tree."""
    for number, sentence in enumerate(sentences, 1):
        if sentence.heads is None:
            raise ValueError(f"sentence {number} has no tree: its heads are missing")
        if fault := tree_fault(sentence.heads):
            raise ValueError(f"sentence {number} has no tree: {fault[1]}")


def checked_tags(tags: Sequence[str]) -> Sequence[str]:
    """The tags, if all are those of Universal Dependencies. A parser knows no others."""
    if unknown := set(tags).difference(TAGS):
        raise ValueError(f"{min(unknown)!r} is not one of the tags {' '.join(TAGS)}.")
    return tags

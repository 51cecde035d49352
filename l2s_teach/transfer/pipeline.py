"""Reorder, parse with an unchanged parser, restore the order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from l2s_teach.corpus import Sentence, attachment_counts
from l2s_teach.progress import progress_bar
from l2s_teach.saving import savable
from l2s_teach.stop import listening
from l2s_teach.tasks import Labeller, train_labeller, train_parser
from l2s_teach.transfer.bootstrap import Interval, paired_bootstrap
from l2s_teach.transfer.graph_parser import train_graph_parser
from l2s_teach.transfer.reorderers import Reorderer

PARSERS = ("graph", "transition")


class AnyParser(Protocol):
    """Any object whose `parse` returns the sentence with a predicted tree."""

    def parse(self, sentence: Sentence) -> Sentence: ...


@savable
@dataclass(frozen=True, repr=False)
class LabelledParser:
    """A parser finds the arcs, then a labeller gives each its relation."""

    parser: AnyParser
    labeller: Labeller

    def parse(self, sentence: Sentence) -> Sentence:
        """The sentence under its predicted heads and labels."""
        return self.parse_all([sentence])[0]

    def parse_all(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """`parse` for many sentences, which is quicker than one call for each."""
        with listening():
            return self.labeller.label_all([self.parser.parse(s) for s in sentences])


def train_source_parser(kind: str, source: Sequence[Sentence], seed: int = 0) -> LabelledParser:
    """One of PARSERS. It reads only tags, and predicts relations without their subtypes."""
    if kind not in PARSERS:
        raise ValueError(f"The parser must be one of {PARSERS}, not {kind!r}.")
    labeller = train_labeller(source, lexicalised=False, seed=seed)
    if kind == "graph":
        return LabelledParser(train_graph_parser(source, seed=seed), labeller)
    return LabelledParser(train_parser(source, lexicalised=False, seed=seed), labeller)


def restore_heads(heads: Sequence[int], order: Sequence[int]) -> list[int]:
    """Heads for the original sentence, from those of its words order[0], order[1], …"""
    restored = [0] * len(order)
    for word, head in zip(order, heads):
        restored[word] = order[head - 1] + 1 if head else 0
    return restored


def parse_in_order(parser: AnyParser, sentence: Sentence, order: Sequence[int]) -> Sentence:
    """The sentence as it is written, under the tree that the parser finds in another order."""
    parsed = parser.parse(sentence.without_tree().reordered(order))
    labels = parsed.labels and [label for _, label in sorted(zip(order, parsed.labels))]
    return sentence.with_tree(restore_heads(parsed.heads or (), order), labels)


def transfer(parser: AnyParser, reorderer: Reorderer, target: Sequence[Sentence]) -> list[Sentence]:
    """The target's sentences under predicted trees. Any gold trees that they have are not read."""
    with listening():
        return [
            parse_in_order(parser, sentence, reorderer.order(sentence.without_tree()))
            for sentence in progress_bar(target, "Parsing")
        ]


def gain(
    gold: Sequence[Sentence],
    before: Sequence[Sentence],
    after: Sequence[Sentence],
    labelled: bool = False,
    seed: int = 0,
) -> Interval:
    """The change in UAS (or LAS, if `labelled`) without punctuation, with its 95% interval."""
    old, new = attachment_counts(gold, before), attachment_counts(gold, after)
    column = 2 if labelled else 1
    return paired_bootstrap(old[:, column], new[:, column], old[:, 0], seed)

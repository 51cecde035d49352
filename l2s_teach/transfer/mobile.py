"""Reordering a treebank by a grammar. A word moves with its whole phrase, and keeps its head."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from l2s_teach.compiling import unchecked
from l2s_teach.corpus import Sentence, check_trees
from l2s_teach.linear import Ints
from l2s_teach.transfer.grammar import KINDS, Grammar, check_grammar, count_grammar, kinds_of

BEFORE, AFTER, ITSELF = 0, 1, 2

# Where a dependent is put when it changes sides: the kinds from nearest the head to farthest.
# Any other kind is farther still. A subject is outside the object before the verb (SOV), and
# inside it after the verb (VSO), because the opposite orders are rare among languages.
NEAREST_FIRST = {
    BEFORE: """compound:verb compound flat fixed amod nummod advmod advmod:part aux obj:pron cop
        xcomp obj advmod:verb det nmod:poss nmod acl acl:relcl obl ccomp nsubj advcl case:part
        case mark""".split(),
    AFTER: """compound:verb flat fixed compound amod nummod nmod:poss advmod advmod:part cop aux
        obj:pron nsubj advmod:verb det nmod obj xcomp obl case:part case acl acl:relcl mark ccomp
        advcl""".split(),
}
RANKS = {side: {kind: k for k, kind in enumerate(own)} for side, own in NEAREST_FIRST.items()}
FARTHEST = 99


def reorder_treebank(source: Sequence[Sentence], grammar: Grammar, seed: int = 0) -> list[Sentence]:
    """The same trees in the grammar's word order. Kinds that it does not name stay as they are."""
    return Mobile(source, seed).reordered(grammar)


class Mobile:
    """Trees in which each phrase can be moved to either side of its head.

    All that does not depend on the grammar is prepared once, the random draws included, so that
    thousands of grammars can be compared. Words are numbered from 0 through the whole treebank.
    """

    def __init__(self, trees: Sequence[Sentence], seed: int = 0) -> None:
        check_trees(trees)
        self.trees, self.grammar = trees, count_grammar(trees)
        self.starts = np.cumsum([0, *map(len, trees)])
        self.first = np.repeat(self.starts[:-1], np.diff(self.starts))  # of each word's sentence
        numbers = {kind: k for k, kind in enumerate(self.grammar)}
        kinds = [kinds_of(tree) for tree in trees]
        self.kinds = np.array([numbers.get(kind, -1) for own in kinds for kind in own], int)
        self.sides = np.array([w > h for t in trees for w, h in enumerate(t.heads or (), 1)], bool)
        self.draws = np.random.default_rng(seed).random(len(self.kinds))
        slots = chain.from_iterable(map(_slots, trees, kinds, self.starts.tolist()))
        self.slots = np.fromiter(chain.from_iterable(slots), np.int32).reshape(-1, 3)
        self.sizes = _phrase_sizes(self.slots, self.sides)

    def new_sides(self, grammar: Grammar) -> np.ndarray:
        """Whether each word follows its head. As few words as possible change sides.

        If a share s of a kind follows its head and the grammar asks for g > s, each word that is
        before its head moves with chance (g − s) / (1 − s). For g < s, each word that is after its
        head moves with chance (s − g) / s.
        """
        check_grammar(grammar)
        chances = np.zeros((len(self.grammar) + 1, 2))  # [kind, side]; the last row never moves
        for k, (kind, own) in enumerate(self.grammar.items()):
            if (wanted := grammar.get(kind, own)) > own:
                chances[k, BEFORE] = (wanted - own) / (1 - own)
            elif wanted < own:
                chances[k, AFTER] = (own - wanted) / own
        return self.sides ^ (self.draws < chances[self.kinds, self.sides.astype(int)])

    def positions(self, sides: np.ndarray) -> Ints:
        """The new number of each word, when each is on the given side of its head."""
        return _positions(self.slots, self.sizes, sides, self.first.copy())

    def reordered(self, grammar: Grammar) -> list[Sentence]:
        """The trees in their new order. One in which no word changes sides is left as it is."""
        sides = self.new_sides(grammar)
        order, moved = np.argsort(self.positions(sides)), sides != self.sides
        return [
            tree.reordered((order[start:end] - start).tolist()) if moved[start:end].any() else tree
            for tree, start, end in zip(self.trees, self.starts, self.starts[1:])
        ]


def _slots(tree: Sentence, kinds: list[str], start: int) -> Iterator[tuple[int, int, int]]:
    """(head, word, side) for each place where a word may stand: root down, then left to right."""
    dependents: list[list[int]] = [[] for _ in range(len(tree) + 1)]  # the roots are at −1
    for word, head in enumerate(tree.heads or ()):
        dependents[head - 1].append(word)
    heads = list(dependents[-1])
    for head in heads:
        if not dependents[head]:
            yield start + head, start + head, ITSELF
            continue
        left = [word for word in dependents[head] if word < head]
        right = [word for word in dependents[head] if word > head]
        for word in reversed(_outwards(left[::-1], right, kinds, BEFORE)):
            yield start + head, start + word, BEFORE
        yield start + head, start + head, ITSELF
        for word in _outwards(right, left[::-1], kinds, AFTER):
            yield start + head, start + word, AFTER
        heads += dependents[head]


def _outwards(here: list[int], opposite: list[int], kinds: list[str], side: int) -> list[int]:
    """One side of a head, nearest first: its dependents there, and those that may join them."""
    if not opposite:
        return here
    words, ranks = [], RANKS[side]
    arriving = sorted((w for w in opposite if kinds[w] in KINDS), key=lambda w: ranks[kinds[w]])
    for word in reversed(here):
        while arriving and ranks[kinds[arriving[-1]]] > ranks.get(kinds[word], FARTHEST):
            words.append(arriving.pop())
        words.append(word)
    return arriving + words[::-1]


@unchecked
def _phrase_sizes(slots: np.ndarray, sides: np.ndarray) -> Ints:
    """size(head) = 1 + Σ size(dependent), from the leaves up."""
    sizes = np.ones(len(sides), np.int64)
    for slot in range(len(slots) - 1, -1, -1):
        head, word, side = slots[slot, 0], slots[slot, 1], slots[slot, 2]
        if side == sides[word]:
            sizes[head] += sizes[word]
    return sizes


@unchecked
def _positions(slots: np.ndarray, sizes: Ints, sides: np.ndarray, free: Ints) -> Ints:
    """Give each phrase its positions, left to right. free[head] is its first unused position."""
    positions = np.empty(len(sides), np.int64)
    for slot in range(len(slots)):
        head, word, side = slots[slot, 0], slots[slot, 1], slots[slot, 2]
        if side == ITSELF:
            positions[head] = free[head]
            free[head] += 1
        elif side == sides[word]:
            free[word] = free[head]
            free[head] += sizes[word]
    return positions

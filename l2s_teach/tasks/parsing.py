"""Arc-hybrid dependency parsing (Kuhlmann et al., 2011) as a search task, with a dynamic oracle.

Words count from 1 to n. The buffer ends with ROOT, word n + 1, and 0 means "no word". With s0 and
s1 the top two words of the stack, and b0 the first of the buffer:

    SHIFT  moves b0 to the stack;
    LEFT   pops s0 and gives it the head b0;
    RIGHT  pops s0 and gives it the head s1.

ROOT takes a dependent only when that is the last word left, so every path, however bad, builds one
projective tree with one root.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from l2s_teach.compiling import compilable, jitable
from l2s_teach.linear import Floats, Ints
from l2s_teach.search import Schema
from l2s_teach.tasks.configuration import HEAD, ParserState, below, pop, push, read_features

LEFT, RIGHT, SHIFT = range(3)
ACTION_NAMES = ("LEFT", "RIGHT", "SHIFT")
SUBSETS = tuple(np.flatnonzero(allowed) for allowed in product([False, True], repeat=3))


@compilable
class Parsing(NamedTuple):
    """One sentence. The loss counts the words whose head is wrong."""

    words: Ints  # [0 … n + 3]: hashed, and padded at both ends
    tags: Ints  # the same
    gold: Ints  # [0 … n]: each word's head, which is n + 1 for the root; −1 if unknown
    templates: Ints  # [feature, k]: the indices in ATOMS of what each feature combines
    schema: Schema | None = None

    def length(self) -> int:
        """n, the number of words."""
        return len(self.gold) - 1

    def horizon(self) -> int:
        """Each word is pushed once and popped once."""
        return 2 * self.length()

    def start(self) -> ParserState:
        return ParserState(0, 1, np.zeros((len(self.gold) + 1, 6), np.int32))

    def actions(self, state: ParserState) -> Ints:
        has_s0, has_s1 = state.s0 != 0, below(state, state.s0) != 0
        b0_is_root = state.b0 > self.length()
        left = has_s0 and not (b0_is_root and has_s1)
        right = has_s1
        shift = not b0_is_root
        return SUBSETS[4 * left + 2 * right + shift]

    def step(self, state: ParserState, action: int) -> ParserState:
        if action == SHIFT:
            return push(state)
        if action == LEFT:
            return pop(state, head=state.b0)
        return pop(state, head=below(state, state.s0))

    def features(self, state: ParserState) -> Ints:
        return read_features(self.words, self.tags, self.templates, state)

    def loss(self, state: ParserState) -> float:
        return float((state.links[1:-1, HEAD] != checked_heads(self.gold)[1:]).sum())

    def expert(self, state: ParserState) -> int:
        """The cheapest action. Of several, the first of LEFT, RIGHT, SHIFT: attach words early."""
        lost, actions = lost_arcs(self.gold, state), self.actions(state)
        best = actions[0]
        for action in actions:
            if lost[action] < lost[best]:
                best = action
        return best

    def costs(self, state: ParserState) -> Floats:
        """The dynamic oracle. It is exact if the gold tree is projective.

        No path builds a tree with crossing arcs. Such a tree is kept as it is, and since every
        action may then lose an arc, the costs are counted from the least loss.
        """
        lost, actions = lost_arcs(self.gold, state), self.actions(state)
        costs = np.empty(len(actions))
        for k in range(len(actions)):
            costs[k] = lost[actions[k]]
        costs -= min(costs)
        return costs


@jitable
def checked_heads(gold: Ints) -> Ints:
    """The gold heads, if the sentence has any."""
    if len(gold) > 1 and gold[1] < 0:
        raise ValueError("This sentence has no tree, so it cannot be learned from or scored.")
    return gold


@jitable
def lost_arcs(gold: Ints, state: ParserState) -> tuple[int, int, int]:
    """How many gold arcs LEFT, RIGHT and SHIFT put out of reach (Goldberg and Nivre, 2013).

    A word in the stack can still get its head from the buffer, or from the word just below it.
    ROOT counts as part of that buffer only for the word at the bottom of the stack.
    """
    s0, s1, b0, root = state.s0, below(state, state.s0), state.b0, len(checked_heads(gold))
    orphans = 0  # once popped, s0 takes no more dependents
    for word in range(b0, root):
        orphans += int(gold[word] == s0)
    head_ahead = b0 <= gold[s0] < root or (gold[s0] == root and s1 == 0)
    left = orphans + int(gold[s0] == s1 or (head_ahead and gold[s0] != b0))
    right = orphans + int(head_ahead)

    shift, word = 0, s0  # once pushed, b0 takes no dependent from the stack, and no head but s0
    while word != 0 and b0 < root:
        shift += int(gold[word] == b0)
        shift += int(gold[b0] == (root if word == s0 else word))
        word = below(state, word)
    return left, right, shift


def stack_of(state: ParserState) -> list[int]:
    """The words in the stack, from the bottom to s0."""
    stack, word = [], state.s0
    while word:
        stack.append(int(word))
        word = below(state, word)
    return stack[::-1]


def heads_of(state: ParserState) -> list[int | None]:
    """Each word's head as in CoNLL-U, where the root's is 0. None if it has none yet."""
    heads = state.links[1:-1, HEAD].tolist()
    return [head % (len(heads) + 1) if head else None for head in heads]

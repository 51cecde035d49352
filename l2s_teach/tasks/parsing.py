"""Arc-hybrid dependency parsing (Kuhlmann et al., 2011) as a search task, with a dynamic oracle.

Words count from 1 to n. The buffer ends with ROOT, word n + 1, and 0 means "no word". With s0 and
s1 the top two words of the stack, and b0 the first of the buffer:

    SHIFT  moves b0 to the stack;
    LEFT   pops s0 and gives it the head b0;
    RIGHT  pops s0 and gives it the head s1.

ROOT takes a dependent only when that is the last word left, so every path, however bad, builds one
projective tree with one root.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from l2s_teach.compiling import compilable, jitable
from l2s_teach.linear import Floats, Ints, combine

LEFT, RIGHT, SHIFT = range(3)
ACTION_NAMES = ("LEFT", "RIGHT", "SHIFT")

# links[word]: its head; the word below it on the stack; its outermost two dependents on each side.
HEAD, BELOW, LEFTMOST, RIGHTMOST, NEXT_LEFTMOST, NEXT_RIGHTMOST = range(6)
ParserState = tuple[Any, Any, NDArray[np.int32]]  # s0, b0, links

# What a feature may look at. s0l is the leftmost dependent of s0, s0l2 the next one, and so on.
DEPENDENTS = [head + side for head in ("s0", "s1", "b0") for side in ("l", "r", "l2", "r2")]
PLACES = ("s0", "s1", "s2", "b0", "b1", "b2", *DEPENDENTS)
ATOMS = [f"{place}.{view}" for place in PLACES for view in ("word", "tag")]
ATOMS += ["s0-b0", "s1-s0", "nothing"]  # two distances, and a constant


@compilable
class Parsing(NamedTuple):
    """One sentence. The loss counts the words whose head is wrong."""

    words: Ints  # [0 … n + 3]: hashed, and padded at both ends
    tags: Ints  # the same
    gold: Ints  # [0 … n]: each word's head, which is n + 1 for the root
    templates: Ints  # [feature, k]: the indices in ATOMS of what each feature combines

    def length(self) -> int:
        """n, the number of words."""
        return len(self.gold) - 1

    def horizon(self) -> int:
        """Each word is pushed once and popped once."""
        return 2 * self.length()

    def start(self) -> ParserState:
        return 0, 1, np.zeros((len(self.gold) + 1, 6), np.int32)

    def actions(self, state: ParserState) -> Ints:
        s0, b0, links = state
        if s0 == 0:
            first, last = SHIFT, SHIFT if b0 < len(self.gold) else -1
        elif b0 == len(self.gold):  # only ROOT is left in the buffer
            first = last = RIGHT if links[s0, BELOW] else LEFT
        else:
            return np.arange(LEFT, SHIFT + 1, 1 if links[s0, BELOW] else 2)
        return np.arange(first, last + 1)

    def step(self, state: ParserState, action: int) -> ParserState:
        s0, b0, links = state[0], state[1], state[2].copy()
        if action == SHIFT:
            links[b0, BELOW] = s0
            return b0, b0 + 1, links
        s1 = np.int64(links[s0, BELOW])
        head, side = (b0, LEFTMOST) if action == LEFT else (s1, RIGHTMOST)
        links[s0, HEAD] = head
        links[head, side + 2], links[head, side] = links[head, side], s0
        return s1, b0, links

    def features(self, state: ParserState) -> Ints:
        atoms = read_atoms(self.words, self.tags, state)
        templates = self.templates
        features = np.empty(len(templates), np.int64)
        for k in range(len(templates)):
            first = combine(atoms[templates[k, 0]] + k, atoms[templates[k, 1]])
            features[k] = combine(first, combine(atoms[templates[k, 2]], atoms[templates[k, 3]]))
        return features

    def loss(self, state: ParserState) -> float:
        wrong = 0.0
        for word in range(1, len(self.gold)):
            wrong += state[2][word, HEAD] != self.gold[word]
        return wrong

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
        costs, least = np.empty(len(actions)), lost[self.expert(state)]
        for k in range(len(actions)):
            costs[k] = lost[actions[k]] - least
        return costs


@jitable
def lost_arcs(gold: Ints, state: ParserState) -> tuple[int, int, int]:
    """How many gold arcs LEFT, RIGHT and SHIFT put out of reach (Goldberg and Nivre, 2013).

    A word in the stack can still get its head from the buffer, or from the word just below it.
    ROOT counts as part of that buffer only for the word at the bottom of the stack.
    """
    s0, b0, links = state
    root, s1 = len(gold), links[s0, BELOW]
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
        word = links[word, BELOW]
    return left, right, shift


@jitable
def read_atoms(words: Ints, tags: Ints, state: ParserState) -> Ints:
    """The value of each of ATOMS in a state."""
    s0, b0, links = state
    s1 = np.int64(links[s0, BELOW])
    atoms = np.zeros(2 * len(PLACES) + 3, np.int64)
    for k, word in enumerate((s0, s1, np.int64(links[s1, BELOW]), b0, b0 + 1, b0 + 2)):
        atoms[2 * k], atoms[2 * k + 1] = words[word], tags[word]
    k = 6
    for head in (s0, s1, b0):
        for side in range(LEFTMOST, NEXT_RIGHTMOST + 1):
            atoms[2 * k], atoms[2 * k + 1] = words[links[head, side]], tags[links[head, side]]
            k += 1
    atoms[-3], atoms[-2] = min(b0 - s0, 5) + (b0 - s0 > 9), min(s0 - s1, 5) + (s0 - s1 > 9)
    return atoms


def stack_of(state: ParserState) -> list[int]:
    """The words in the stack, from the bottom to s0."""
    stack, (word, _, links) = [], state
    while word:
        stack.append(int(word))
        word = links[word, BELOW]
    return stack[::-1]


def heads_of(state: ParserState) -> list[int | None]:
    """Each word's head as in CoNLL-U, where the root's is 0. None if it has none yet."""
    heads = state[2][1:-1, HEAD].tolist()
    return [head % (len(heads) + 1) if head else None for head in heads]

"""Tell a parser's guess from a person's tree, by a comment that stays with the sentence.

The comment holds a checksum of the heads and the labels. When somebody corrects the tree, the
checksum no longer fits, and the tree is theirs.
"""

from dataclasses import replace
from itertools import takewhile
from zlib import crc32

from l2s_teach.corpus.sentence import Sentence

GUESS = "# guessed_by = l2s-teach"


def is_guess(sentence: Sentence) -> bool:
    """Whether the sentence's tree is still the one that a model gave it."""
    return _comment(sentence) in sentence.lines.split("\n")


def with_guess_comment(sentence: Sentence, guessed: bool) -> Sentence:
    """The sentence with the comment if its tree is guessed, and with no older such comment."""
    lines = [line for line in sentence.lines.split("\n") if line and not line.startswith(GUESS)]
    if guessed:
        comments = list(takewhile(lambda line: line.startswith("#"), lines))
        lines.insert(len(comments), _comment(sentence))
    return replace(sentence, lines="\n".join(lines))


def _comment(sentence: Sentence) -> str:
    tree = " ".join(map(str, [*(sentence.heads or ()), *(sentence.labels or ())]))
    return f"{GUESS} {crc32(tree.encode()):08x}"

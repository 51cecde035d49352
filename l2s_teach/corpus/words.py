"""Split a sentence of plain text into its words and its punctuation, in any script."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import pairwise

from l2s_teach.corpus.sentence import Sentence

# Soft hyphens and marks of direction. Nobody sees them, so they must not change a word.
INVISIBLE = re.compile("[\u00ad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
SPACES = re.compile(r"(?:(?!(?<=\d)[\u00a0\u2007\u202f]\d)[\s\u200b])+")  # but not in 1 000
ADDRESS = re.compile(r"(?:https?://|www\.)[!#-'*-;=?-~]*[\w/]")

# The patterns below read a text in which each character is replaced by its kind: w for a letter,
# 9 for a digit, p for punctuation, or one of these marks, which can be part of a word.
MARKS = {"-": "-‐‑", "'": "'’", "‘": "‘", ".": ".", ",": ",–٫٬", "#": "#@", "/": "/:_&*·׳״՚՛՜՞"}
QUOTATION = re.compile(r"(?<![w9])['‘](?! )(.*?[^ ])'(?![w9])")
WORD = re.compile(
    r"""
    (?:w\.){2,}(?![w9])                           # U.S.A.
    | (?:(?<=[ ])-|(?<![w9])['\#]|^-(?=9))?       # -5  's  #tag
      [w9]+ (?:(?:[-'‘./\#]|(?<=9),(?=9))[w9]+)*  # don't  PDF/X  3,5
      '?                                          # qu'
    | \.+ | -+ | [^ ]
    """,
    re.VERBOSE,
)

# Scripts with no spaces between words: Chinese, Japanese, Thai, Lao, Tibetan, Burmese and Khmer.
CHINESE_OR_JAPANESE = re.compile("[\u3005\u3041-\u30fa\u30fc\u3400-\u9fff]")
THAI_AND_OTHERS = re.compile("[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff]")
KATAKANA = re.compile("[\u30a1-\u30fc]+")


def text_hash(text: str) -> int:
    """A number of 56 bits. Saved models hold such numbers, so this function must not change."""
    digest = blake2b(text.encode("utf-8", "surrogatepass"), digest_size=7).digest()
    return int.from_bytes(digest, "big")


@lru_cache(maxsize=1 << 14)
def word_hash(word: str) -> int:
    """A number for a word, which ignores its case and the way its characters were typed."""
    return text_hash(unicodedata.normalize("NFKC", word).casefold().replace("’", "'"))


def word_hashes(sentences: Iterable[Sentence]) -> tuple[int, ...]:
    """The hashes of all their words. A saved model keeps these, so that it holds no text."""
    return tuple(sorted({word_hash(word) for sentence in sentences for word in sentence.words}))


def clean_text(text: str) -> str:
    """The text with single spaces, and with each accent joined to its letter, as CoNLL-U asks."""
    return SPACES.sub(" ", unicodedata.normalize("NFC", INVISIBLE.sub("", text))).strip(" ")


def split_words(text: str, known: Container[int] = ()) -> list[str]:
    """The words of a clean text. Each punctuation mark is a word too.

    `known` holds the hashes of the words in the user's trees, and those words are followed. If
    they include "M.", it keeps its full stop. If they include "l'", then "l'eau" is two words.
    """
    kinds = "".join(map(_kind, text))
    for address in ADDRESS.finditer(text):
        kinds = kinds[: address.start()] + "w" * len(address[0]) + kinds[address.end() :]
    spans = [word.span() for word in WORD.finditer(QUOTATION.sub(r"p\1p", kinds))]
    words: list[str] = []
    first = 0
    while first < len(spans):
        # Join the most pieces that make a known word. A word of over five pieces is very rare.
        joined = [text[spans[first][0] : end] for _, end in spans[first : first + 5]]
        count = max((n for n, word in enumerate(joined, 1) if word_hash(word) in known), default=1)
        words += _split_clitics(joined[count - 1], known)
        first += count
    return words


def is_punctuation(word: str) -> bool:
    """Whether Unicode calls all its characters punctuation. Signs such as % stand for words."""
    return all(unicodedata.category(c).startswith("P") and c not in "%‰٪％&#@§_" for c in word)


def lacks_spaces(words: Sequence[str], known: Container[int] = ()) -> bool:
    """Whether the "words" are really phrases, in a script that is written with no spaces.

    We count the places between two syllables. If the words have been separated, about half of
    these places have a space. We ask for a third, and allow for one long word. A space next to a
    number, a punctuation mark or a word in another script is not counted: any text has those.
    """
    joined = sum(max(_syllables(word) - 1, 0) for word in words if word_hash(word) not in known)
    pairs = [pair for pair in pairwise(words) if all(word[0].isalpha() for word in pair)]
    spaces = sum(bool(_syllables(left)) == bool(_syllables(right)) for left, right in pairs)
    return joined > 2 * spaces + 4


@lru_cache(maxsize=1 << 14)
def _syllables(word: str) -> float:
    """Roughly how many a word has in those scripts. A foreign name in katakana counts as one."""
    characters = CHINESE_OR_JAPANESE.findall(KATAKANA.sub("\u30a2", word))
    return len(characters) + len(THAI_AND_OTHERS.findall(word)) / 4


@cache
def _kind(character: str) -> str:
    for kind, marks in MARKS.items():
        if character in marks:
            return kind
    category = unicodedata.category(character)
    if category.startswith("P") or category == "Sc":  # Sc is a sign for money
        return "p"
    return " " if character == " " else "9" if category == "Nd" else "w"


def _split_clitics(word: str, known: Container[int]) -> Iterator[str]:
    """Split a word at each apostrophe or hyphen that belongs to a known word: n' est -ce."""
    start = 0
    if word_hash(word) not in known:
        for mark in re.finditer(r"(?<=\w)['’-](?=(\w+))", word):
            if mark[0] != "-" and word_hash(word[start : mark.end()]) in known:
                yield word[start : mark.end()]
                start = mark.end()
            elif word_hash(word[mark.start() :]) in known:  # it may hold more marks: a -t-il
                yield from (word[start : mark.start()], word[mark.start() :])
                return
            elif word_hash(mark[0] + mark[1]) in known:
                yield word[start : mark.start()]
                start = mark.start()
    yield word[start:]

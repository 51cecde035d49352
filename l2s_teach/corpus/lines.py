"""A file as lines of ten-column CoNLL-U, whichever of four forms it was written in."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import chain
from pathlib import Path

from l2s_teach.corpus.sentence import TAGS
from l2s_teach.corpus.words import clean_text, lacks_spaces, split_words
from l2s_teach.slips import Slip

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
COLUMN_NAMES = re.compile(r"#\s*global\.columns\s*=(.*)")
STARTS_WITH_AN_ID = re.compile(r"[0-9]+([-.][0-9]+)?\s")
WORD_AND_TAG = re.compile(r"(.+)/([A-Za-z]\S*)")
SPACED_ROW = re.compile(r"[0-9.-]+\s.*\s_(\s|$)")
SURELY_TAGGED = re.compile(f".+/(?!X)({'|'.join(TAGS)})")  # PDF/X may be an ordinary word
ENDS_IN_A_TAG = re.compile(f"(.+[_|])?({'|'.join(TAGS)})")
QUOTED_CELL = re.compile(r'"((?:[^"]|"")+)"')
TEXT_COMMENT = re.compile(r"#\s*text\s*=")
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
NEEDS_SPACES = (
    "put spaces between the words. Stanza and UDPipe can find the words of Chinese, Japanese and"
    " other languages that are written with no spaces. See docs/data.md"
)
NEEDS_TAGS = (
    "the text needs tagging first, with the 17 UPOS tags (NOUN, VERB, ...). Stanza and UDPipe can"
    " do it for many languages, and `l2s-teach parse --trees` learns it from a few trees of yours."
    " See docs/data.md"
)

Line = tuple[int, str]  # its number in the file, and its text


class ConlluError(Slip, ValueError):
    """A fault in a file. The message names the file, the line and the cause."""

    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(path, line, cause)

    def __str__(self) -> str:
        return "{}, line {}: {}".format(*self.args)


def conllu_lines(path: Path, untagged: bool, known: Container[int]) -> list[Line]:
    """The lines of a file in CoNLL-U, in CoNLL-U Plus, or in the form word/TAG word/TAG …

    With `untagged`, it may also be plain text, with a sentence on each line. See `split_words`
    for `known`.
    """
    lines = list(_checked(path, _decoded(path)))
    if not any(is_word(line) and line.count("\t") == 9 for _, line in lines):
        content = [line for _, line in lines if line.strip() and not _is_comment(line)]
        if _is_words_and_tags(content):
            return list(_from_words_and_tags(path, lines))
        if untagged and _is_plain_text(content):
            if all(" " not in clean_text(line) for line in content):
                cause = f"no line has two words; put a sentence on each line, and {NEEDS_SPACES}"
                raise ConlluError(path, 1, cause)
            return list(_from_plain_text(path, lines, known))
    return list(_from_named_columns(path, _unquoted(lines)))


def sentence_lines(path: Path, text: str, known: Container[int]) -> list[Line]:
    """The lines for one sentence, which is plain text or word/TAG word/TAG …"""
    lines = list(_checked(path, [(1, clean_text(text))]))
    if _has_a_tag(text):
        return list(_from_words_and_tags(path, lines))
    words = split_words(lines[0][1], known)
    _check_spaces(path, 1, words, known)
    return list(_plain_rows(*lines[0], words))


def is_word(line: str) -> bool:
    """Whether a line is a word's, and not a comment, a multiword range or an empty node."""
    return line.partition("\t")[0].strip().isdigit()


def _has_a_tag(line: str) -> bool:
    return any(map(SURELY_TAGGED.fullmatch, line.split()))


def _is_comment(line: str) -> bool:
    """A line that starts with # is a comment, unless it is a tagged sentence with a hashtag."""
    if not line.startswith("#") or line.split()[0] == "#":
        return line.startswith("#")
    return not (_has_a_tag(line) or all(map(WORD_AND_TAG.fullmatch, line.split())))


def _is_words_and_tags(lines: list[str]) -> bool:
    """Some word is written as chat/NOUN, or most words have a slash, and there are no IDs."""
    if not lines or STARTS_WITH_AN_ID.match(lines[0]) and "\t" in lines[0]:
        return False
    slashed = [bool(WORD_AND_TAG.fullmatch(token)) for line in lines for token in line.split()]
    return 2 * sum(slashed) > len(slashed) or any(map(_has_a_tag, lines))


def _is_plain_text(lines: list[str]) -> bool:
    """Most lines have no columns, and most words have no tag in another form, as in chat_NOUN."""
    if not lines or SPACED_ROW.match(lines[0]) or 2 * sum("\t" in s for s in lines) > len(lines):
        return False
    tagged = [bool(ENDS_IN_A_TAG.fullmatch(token)) for line in lines for token in line.split()]
    return 3 * sum(tagged) <= len(tagged)


def _decoded(path: Path) -> Iterator[Line]:
    """The lines, without byte-order marks and outer blanks. Only CR and LF end a line."""
    for number, raw in enumerate(path.read_bytes().splitlines(), 1):
        try:
            yield number, raw.decode("utf-8").lstrip("\ufeff").strip(" \t")
        except UnicodeDecodeError:
            raise ConlluError(path, number, "not UTF-8 text; save the file as UTF-8") from None


def _checked(path: Path, lines: Iterable[Line]) -> Iterator[Line]:
    """The same lines, if they hold no control characters."""
    for number, line in lines:
        if found := CONTROL_CHARACTER.search(line):
            cause = (
                f"a control character, {found[0]!r}, at column {found.end()}; save the text as"
                " plain UTF-8, with no colour codes"
            )
            raise ConlluError(path, number, cause)
        yield number, line


def _unquoted(lines: list[Line]) -> list[Line]:
    """A spreadsheet puts quotes round a cell that holds a quote or a comma, or round all text.

    Undo that, if every quote in the file can be explained so.
    """
    cells = {cell for _, line in lines if '"' in line for cell in line.split("\t") if '"' in cell}
    if not all(map(QUOTED_CELL.fullmatch, cells)):
        return lines
    plain = {cell: cell[1:-1].replace('""', '"') for cell in cells}
    if not any('"' in text or "," in text or text in TAGS for text in plain.values()):
        return lines
    return [(n, "\t".join(plain.get(c, c) for c in line.split("\t"))) for n, line in lines]


def _row(number: int, word: str, tag: str, misc: str = "_") -> str:
    return f"{number}\t{word}\t_\t{tag}" + "\t_" * 5 + f"\t{misc}"


def _from_plain_text(path: Path, lines: list[Line], known: Container[int]) -> Iterator[Line]:
    """Each line is a sentence. A comment starts with # and a space."""
    all_words = []
    for number, line in lines:
        if not line.startswith("# "):
            words = split_words(text := clean_text(line), known)
            _check_spaces(path, number, words, known)
            yield from _plain_rows(number, text, words)
            all_words += [*words, "\n"]
        elif not TEXT_COMMENT.match(line):  # the sentence itself becomes that comment
            yield number, line
    _check_spaces(path, 1, all_words, known)  # lines may be too short to judge one by one


def _check_spaces(path: Path, number: int, words: list[str], known: Container[int]) -> None:
    if lacks_spaces(words, known):
        cause = f"{max(words, key=len)!r:.40} looks like several words; {NEEDS_SPACES}"
        raise ConlluError(path, number, cause)


def _plain_rows(number: int, text: str, words: list[str]) -> Iterator[Line]:
    """The text as a comment, then a row for each word, with no tag."""
    end = 0
    if words:
        yield number, f"# text = {text}"
    for count, word in enumerate(words, 1):
        end = text.index(word, end) + len(word)
        misc = "SpaceAfter=No" if text[end : end + 1].strip() else "_"
        yield number, _row(count, word, "_", misc)
    yield number, ""


def _from_words_and_tags(path: Path, lines: list[Line]) -> Iterator[Line]:
    """Each line is a sentence. But if no line has two words, a blank line ends a sentence."""
    vertical = all(len(line.split()) < 2 or _is_comment(line) for _, line in lines)
    words: list[tuple[int, str, str]] = []  # of this sentence: line number, word and tag
    has_text = False
    for number, line in [*lines, (0, "")]:
        if _is_comment(line):
            has_text = has_text or bool(TEXT_COMMENT.match(line))
            yield number, line
            continue
        for token in clean_text(line).split(" "):
            if found := WORD_AND_TAG.fullmatch(token):
                words.append((number, found[1], found[2].upper()))
            elif token:
                raise ConlluError(path, number, _lacks_its_tag(token, lines))
        if words and not (vertical and line.strip()):
            if not has_text:
                yield words[0][0], "# text = " + " ".join(word for _, word, _ in words)
            yield from ((n, _row(k, word, tag)) for k, (n, word, tag) in enumerate(words, 1))
            yield number, ""
            words, has_text = [], False


def _lacks_its_tag(token: str, lines: list[Line]) -> str:
    """The message also names a word that has a tag, since the mistake may be there."""
    tokens = ((n, word) for n, line in lines if not _is_comment(line) for word in line.split())
    number, tagged = next((t for t in tokens if SURELY_TAGGED.fullmatch(t[1])), (0, ""))
    example = f"like {tagged!r:.40} on line {number}" if tagged else "as in chat/NOUN"
    return (
        f"{token!r:.40} should be a word, a slash and a tag, {example}."
        " For words that hold a space, use CoNLL-U"
    )


def _from_named_columns(path: Path, lines: Iterable[Line]) -> Iterator[Line]:
    """CoNLL-U Plus names its columns in a comment. Those that CoNLL-U lacks go into MISC."""
    names = None
    for number, line in lines:
        if header := COLUMN_NAMES.match(line):
            names = header[1].upper().split()
            if not {"ID", "FORM", "UPOS"} <= set(names):
                raise ConlluError(path, number, "global.columns must name ID, FORM and UPOS")
            if tuple(names) == COLUMNS:  # this is plain CoNLL-U, so the comment stays true
                names = None
                yield number, line
        elif names is None or not line.strip() or line.startswith("#"):
            yield number, line
        else:
            row = line.split("\t")
            if len(row) != len(names):
                cause = f"global.columns names {len(names)} tab-separated columns, found {len(row)}"
                raise ConlluError(path, number, cause)
            cells = dict(zip(names, row))
            row = [cells.pop(name, "_") for name in COLUMNS]
            others = (f"{name}={cell}" for name, cell in cells.items() if cell != "_")
            row[MISC] = "|".join(cell for cell in chain([row[MISC]], others) if cell != "_") or "_"
            yield number, "\t".join(row)

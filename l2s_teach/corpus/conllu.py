"""Read CoNLL-U (https://universaldependencies.org/format.html)."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from sys import intern

from l2s_teach.corpus.lines import (
    DEPREL,
    DEPS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    NEEDS_TAGS,
    SPACED_ROW,
    UPOS,
    ConlluError,
    Line,
    conllu_lines,
    is_word,
    sentence_lines,
)
from l2s_teach.corpus.sentence import NO_TAG, TAGS, Sentence, tree_fault
from l2s_teach.corpus.words import clean_text
from l2s_teach.files import existing_file

MAX_WORDS = 1000
OLD_TAGS = {"CONJ": "CCONJ"}  # from version 1 of UD
NUMBER = re.compile(r"[0-9]{1,9}")
RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+[-.][0-9]+")
OPENS_A_SENTENCE = re.compile(r"(1|1-[0-9]+|0\.1) *\t")
SPACE_TOKEN = re.compile(r"([0-9]+)\t\s*_?\t[^\t]*\tSPACE(\t[^\t]*){6}")
WORD_NUMBER = re.compile(r"(?<![^-| ])[0-9]{1,9}")  # in 3, 3-4, 3.1 or 3:obj|5:obj

Row = list[str]  # the ten cells of a line


class PlaceholderHeads(ConlluError):
    """A tool with no parser has filled the HEAD column: these heads are not a tree."""


def read_conllu(path: str | Path) -> list[Sentence]:
    """The sentences of a file. Multiword ranges and empty nodes are not words, and are skipped.

    A broken or unfinished tree raises ConlluError. `read_leniently` goes on without that tree.
    """
    sentences, faults = read_leniently(path)
    for fault in faults:
        if not isinstance(fault, PlaceholderHeads):
            file, line, cause = fault.args
            raise ConlluError(file, line, f"{cause}. Mend the tree, or set all its heads to _")
    return sentences


def read_leniently(
    path: str | Path, untagged: bool = False, known: Iterable[int] = ()
) -> tuple[list[Sentence], list[ConlluError]]:
    """All the sentences of a file, and one fault for each whose tree cannot be used.

    With `untagged`, the file may be plain text, and a word with no tag gets the tag "_".
    `known` is a model's `own_words`: plain text is then split as that model's trees were.
    """
    path = existing_file(path)
    return _read(path, conllu_lines(path, untagged, set(known)), untagged)


def read_sentence(text: str, known: Iterable[int] = ()) -> Sentence:
    """One sentence, as it would be typed on a line of a file: "Il dort." or "Il/PRON dort/VERB"."""
    if not clean_text(text):
        raise ValueError('The text has no words. Give one sentence, such as "Il dort."')
    try:
        return _read(Path(), sentence_lines(Path(), text, set(known)), untagged=True)[0][0]
    except ConlluError as error:  # there is no file to name, so give only the cause
        raise ValueError(f"Cannot read this sentence: {error.args[2]}") from None


def _read(
    path: Path, lines: list[Line], untagged: bool
) -> tuple[list[Sentence], list[ConlluError]]:
    has_rows = any(line.count("\t") == 9 for _, line in lines)
    sentences: list[Sentence] = []
    faults: list[ConlluError] = []
    in_sequence = {}  # the first line of each sentence with heads 0, 1, 2, … and no labels
    for block in filter(None, map(_without_spaces, _blocks(path, lines))):
        numbers, rows = zip(*_word_rows(path, block, has_rows))
        sentence = _tagged(rows, "\n".join([line for _, line in block]))
        _check_tags(path, numbers, sentence.tags, untagged)
        heads, labels = tree_columns(rows)
        if heads and len(heads) > 1 and not any(heads) and not labels:
            faults.append(PlaceholderHeads(path, numbers[0], "every head is 0"))
        elif fault := tree_fault(heads) if heads else _unread_head(rows):
            faults.append(ConlluError(path, numbers[fault[0] - 1], fault[1]))
        elif heads:
            sentence = replace(sentence, heads=heads, labels=labels or ("_",) * len(heads))
            if not labels and heads == tuple(range(len(heads))):
                in_sequence[len(sentences)] = numbers[0]
        sentences.append(sentence)

    # Stanza writes the heads 0, 1, 2, … when it has no parser. But those are the real heads of
    # "Go home", so we accept them in a short sentence if the file has other trees with no labels.
    unlabelled = sum(set(sentence.labels or ()) == {"_"} for sentence in sentences)
    for index, number in in_sequence.items():
        if unlabelled == len(in_sequence) or len(sentences[index]) > 5:
            sentences[index] = replace(sentences[index], heads=None, labels=None)
            faults.append(PlaceholderHeads(path, number, "each head is just the word before"))
    return sentences, sorted(faults, key=lambda fault: fault.args[1])


def _blocks(path: Path, lines: list[Line]) -> Iterator[list[Line]]:
    """The lines of each sentence. One ends at a blank line, or where the IDs start again."""
    block: list[Line] = []
    comments: list[Line] = []
    ended = has_words = False
    for number, line in lines:
        if not line.strip():
            ended = True
        elif line.startswith("#"):
            comments.append((number, line))
        else:
            if block and (ended or (has_words and OPENS_A_SENTENCE.match(line))):
                yield block
                block, has_words = [], False
            block += [*comments, (number, line)]
            comments, ended, has_words = [], False, has_words or is_word(line)
    if not block:
        raise ConlluError(path, 1, "no sentences in this file")
    yield block + comments


def _without_spaces(block: list[Line]) -> list[Line]:
    """spaCy makes a token of extra blanks. Drop those, and number the other words again."""
    found = (SPACE_TOKEN.fullmatch(line) for _, line in block if "\tSPACE\t" in line)
    spaces = {space[1]: space[0].split("\t")[HEAD] for space in found if space}  # ID -> its head
    if not spaces:
        return block

    def renumbered(old: re.Match[str]) -> str:
        word = int(spaces[old[0]] if spaces.get(old[0], "").isdecimal() else old[0])
        return str(word - sum(int(space) <= word for space in spaces))

    kept = []
    for number, line in block:
        row = line.split("\t")
        if len(row) == 10 and not line.startswith("#"):
            if row[ID] in spaces:
                continue
            for column in (ID, HEAD, DEPS):
                row[column] = WORD_NUMBER.sub(renumbered, row[column])
        kept.append((number, "\t".join(row)))
    return kept if any(not line.startswith("#") for _, line in kept) else []


def _word_rows(path: Path, block: list[Line], file_has_rows: bool) -> Iterator[tuple[int, Row]]:
    """The line number and the ten columns of each word."""
    expected = 1
    for number, line in block:
        if line.startswith("#"):
            continue
        row = line.split("\t")
        if len(row) != 10:
            cause = f"expected 10 tab-separated columns, found {len(row)}"
            if len(row) < 10 <= len(line.split()) and SPACED_ROW.match(line):
                cause = "columns are separated by spaces; CoNLL-U needs tabs"
            elif file_has_rows and len(row) < 10:
                cause += "; add the others as _, or remove a line break inside a word or a comment"
            elif len(row) == 1:
                cause += f"; if this is plain text, {NEEDS_TAGS}"
            elif len(row) < 10:
                cause += "; add the others as _, or name yours: # global.columns = ID FORM UPOS"
            raise ConlluError(path, number, cause)
        if row[ID].strip() == str(expected):
            if expected > MAX_WORDS:
                cause = f"a sentence of more than {MAX_WORDS:,} words; split it"
                raise ConlluError(path, number, cause)
            yield number, row
            expected += 1
        elif not RANGE_OR_EMPTY_NODE.fullmatch(row[ID].strip()):
            raise ConlluError(path, number, f"expected word ID {expected}, found {row[ID]!r:.40}")
    if expected == 1:
        raise ConlluError(path, block[0][0], "a sentence with no words")


def _tagged(rows: Sequence[Row], lines: str) -> Sentence:
    """The sentence without its tree. Equal strings are interned, so that they share memory."""
    words = tuple([intern(form_of(row)) for row in rows])
    tags = tuple([intern(tag_of(row)) for row in rows])
    lemmas = tuple([intern(row[LEMMA].strip(" ") or "_") for row in rows])
    return Sentence(words, tags, lines=lines, lemmas=None if set(lemmas) == {"_"} else lemmas)


def _check_tags(path: Path, numbers: Sequence[int], tags: Sequence[str], untagged: bool) -> None:
    for number, tag in zip(numbers, tags):
        if tag not in TAGS and not (untagged and tag == NO_TAG):
            cause = "missing tag" if tag == NO_TAG else f"unknown tag {tag!r:.40}"
            raise ConlluError(path, number, f"{cause}; {NEEDS_TAGS}")


def form_of(row: Row) -> str:
    """The word, without spaces around it."""
    return row[FORM].strip(" ") or row[FORM]


def tag_of(row: Row) -> str:
    """The tag, as UD writes it today."""
    tag = row[UPOS].strip().upper() or NO_TAG
    return OLD_TAGS.get(tag, tag)


def tree_columns(rows: Sequence[Row]) -> tuple[tuple[int, ...] | None, tuple[str, ...] | None]:
    """The heads, if every word has one, and the labels, if any word has one."""
    cells = [row[HEAD].strip() for row in rows]
    heads = tuple(map(int, cells)) if all(map(NUMBER.fullmatch, cells)) else None
    labels = tuple([intern(row[DEPREL].strip().lower() or "_") for row in rows])
    return heads, None if set(labels) == {"_"} else labels


def _unread_head(rows: Sequence[Row]) -> tuple[int, str] | None:
    """The first word whose head is not a number, and the cause. None if no word has a head."""
    cells = [row[HEAD].strip() or "_" for row in rows]
    if set(cells) == {"_"}:
        return None
    for word, cell in enumerate(cells, 1):
        if cell == "_":
            return word, "missing head, though other words have one"
        if not NUMBER.fullmatch(cell):
            return word, f"head {cell!r:.40} is out of range: expected 0 to {len(cells)}"
    return None

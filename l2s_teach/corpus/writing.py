"""Write CoNLL-U. Of a sentence that was read from a file, all that is still true is kept."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path

from l2s_teach.corpus.conllu import form_of, tag_of, tree_columns
from l2s_teach.corpus.lines import DEPREL, FORM, HEAD, LEMMA, TEXT_COMMENT, UPOS, is_word
from l2s_teach.corpus.sentence import Sentence, tree_fault, without_analysis
from l2s_teach.files import write_whole

CELL = re.compile(r"[^\t\r\n]*")


def format_conllu(sentence: Sentence) -> str:
    """A sentence as CoNLL-U."""
    text = sentence.lines
    old = [line.split("\t") for line in text.split("\n") if is_word(line)]
    heads, labels = tree_columns(old)
    if len(old) != len(sentence):
        text = without_analysis(_for_other_words(sentence))
    elif sentence.heads is None:  # a tree was taken away, unless the file had none to give
        text = without_analysis(text) if heads and not tree_fault(heads) else text
    elif sentence.heads != heads or sentence.labels != (labels or ("_",) * len(old)):
        text = without_analysis(text)

    lines = text.split("\n")
    for i, place in enumerate([k for k, line in enumerate(lines) if is_word(line)]):
        row = lines[place].split("\t")
        if form_of(row) != sentence.words[i]:
            row[FORM] = sentence.words[i]
        if sentence.lemmas and row[LEMMA].strip(" ") != sentence.lemmas[i]:
            row[LEMMA] = sentence.lemmas[i]
        if tag_of(row) != sentence.tags[i]:
            row[UPOS] = sentence.tags[i]
        if sentence.heads:
            row[HEAD] = str(sentence.heads[i])
        if sentence.labels:
            row[DEPREL] = sentence.labels[i]
        if not all(map(CELL.fullmatch, row)):
            raise ValueError(f"CoNLL-U cannot hold the tab or line end in {sentence.words[i]!r}")
        lines[place] = "\t".join(row)
    return "\n".join(lines) + "\n\n"


def _for_other_words(sentence: Sentence) -> str:
    """The sentence's lines, after words were added or removed. The others keep their columns."""
    lines = sentence.lines.split("\n")
    old = [line.split("\t") for line in lines if is_word(line)]
    rows = [["_"] * 10 for _ in sentence.words]
    matcher = SequenceMatcher(None, [form_of(row) for row in old], sentence.words, autojunk=False)
    for before, now, length in matcher.get_matching_blocks():
        rows[now : now + length] = old[before : before + length]
    comments = [line for line in lines if line.startswith("#") and not TEXT_COMMENT.match(line)]
    return "\n".join(comments + ["\t".join([str(i), *row[1:]]) for i, row in enumerate(rows, 1)])


def write_conllu(sentences: Iterable[Sentence], path: str | Path) -> None:
    """Write a file in UTF-8, whole or not at all."""
    write_whole(path, "".join(map(format_conllu, sentences)).encode("utf-8"))

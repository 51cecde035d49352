"""Word vectors in fastText's text format."""

import gzip
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import numpy as np

from l2s_teach.files import existing_file
from l2s_teach.slips import Slip

BLANK = re.compile(r"[ \t]|$")  # other blanks, such as the no-break space, can be part of a word


class VectorsError(Slip, ValueError):
    """A file of vectors cannot be read. The message names the file and the cause."""


def read_vectors(path: str | Path, words: Iterable[str]) -> dict[str, np.ndarray]:
    """The vectors that a .vec or .vec.gz file has for these words or their lower case.

    The file starts with "count dimension", and then has a word and its numbers on each line.
    It is streamed, so memory grows with the words asked for and not with the file.
    """
    path = existing_file(path)
    wanted = {form for word in words for form in (word, word.lower())}
    opener = gzip.open if path.suffix == ".gz" else open
    # fastText cuts some long words in the middle of a letter. Those match no word that is wanted.
    with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline="\n") as lines:
        try:
            return _read(path, lines, wanted)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise VectorsError(f"{path} is cut short or damaged. Download it again.") from None


def _read(path: Path, lines: TextIO, wanted: set[str]) -> dict[str, np.ndarray]:
    header = lines.readline(100).split()
    if len(header) != 2 or not all(field.isdecimal() for field in header):
        raise VectorsError(
            f'{path}, line 1: a .vec file is text, and starts with "count dimension".'
        )
    count, dimension = map(int, header)
    vectors, found = {}, 0
    for number, line in enumerate(lines, start=2):
        if line.isspace():
            continue
        found += 1
        word, rest = BLANK.split(line, maxsplit=1)
        keep = word in wanted and word not in vectors
        if keep or found == count:  # the last line too, in case the file is cut there
            try:
                vector = np.asarray_chkfinite(rest.split(), dtype=float).reshape(dimension)
            except ValueError:
                problem = f"expected {dimension} finite numbers after {word!r:.40}"
                raise VectorsError(f"{path}, line {number}: {problem}.") from None
            if keep:
                vectors[word] = vector
    if found < count:
        raise VectorsError(
            f"{path}, line 1: it promises {count} words, but the file ends after {found}."
            f" Download it again or, if you cut it on purpose, write {found} there."
        )
    return vectors

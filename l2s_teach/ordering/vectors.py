"""Word vectors in fastText's text format."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np


def read_vectors(path: str | Path, words: Iterable[str]) -> dict[str, np.ndarray]:
    """The vectors that a .vec file has for these words or their lower case.

    The file starts with "count dimension", and then has a word and its numbers on each line.
    It is streamed, so memory grows with the words asked for and not with the file.
    """
    wanted = {form for word in words for form in (word, word.lower())}
    vectors = {}
    with Path(path).open(encoding="utf-8-sig", newline="\n") as lines:
        header = lines.readline(100).split()
        if len(header) != 2 or not all(field.isdecimal() for field in header):
            raise ValueError(f'{path}, line 1: a .vec file starts with "count dimension".')
        for number, line in enumerate(lines, start=2):
            word, _, rest = line.partition(" ")
            if word in wanted and word not in vectors:
                try:
                    vector = np.array(rest.split(), dtype=float).reshape(int(header[1]))
                    vectors[word] = np.asarray_chkfinite(vector)
                except ValueError:
                    problem = f"expected {header[1]} finite numbers after {word!r}"
                    raise ValueError(f"{path}, line {number}: {problem}.") from None
    return vectors

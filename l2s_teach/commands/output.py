"""Where `l2s-teach parse` may write. It replaces only its own output, if nobody has changed it.

The first line of an output is a comment with a checksum of all the other lines.
"""

import os
import re
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from l2s_teach.corpus import Sentence
from l2s_teach.corpus.writing import format_conllu
from l2s_teach.files import write_whole

CHECKSUM = b"# l2s_teach_checksum = "


def write_output(sentences: Iterable[Sentence], output: Path) -> None:
    """Write CoNLL-U under its checksum. If the target was an output, its checksum is dropped."""
    content = "".join(map(format_conllu, sentences)).encode("utf-8")
    content = re.sub(b"(?m)^" + CHECKSUM + b".*\n", b"", content)
    write_whole(output, _first_line(content) + content)


def check_output(option: str, output: Path, inputs: Iterable[Path], force: bool) -> None:
    """Refuse a file that cannot be written, or that may hold somebody's work."""
    if output.is_dir() or not output.parent.is_dir():
        raise OSError(f"cannot write {output}: give a file name in a folder that exists")
    if output.exists() and not output.is_file():  # a pipe or a device
        return
    for place in (output.resolve().parent, output):
        if place.exists() and not os.access(place, os.W_OK):
            raise OSError(f"cannot write {output}: {place} is read-only")
    if not output.exists() or output.stat().st_size == 0:
        return
    if any(file.exists() and output.samefile(file) for file in inputs):
        raise ValueError(f"{option} would replace {output}, which is an input; choose another name")
    if not (force or option == "--output" and _is_unchanged_output(output)):
        cause = ", and is not an unchanged output of this command" if option == "--output" else ""
        raise FileExistsError(
            f"{output} exists{cause}; choose another name, or add --force to replace it"
        )


def _is_unchanged_output(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline() == _first_line(file.read())


def _first_line(content: bytes) -> bytes:
    return CHECKSUM + blake2b(content, digest_size=8).hexdigest().encode() + b"\n"

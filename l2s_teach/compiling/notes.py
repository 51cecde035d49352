"""What the decorators have marked, kept until numba is needed."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any, NamedTuple

from l2s_teach.files import PACKAGE

NEVER_COMPILED = {"commands", "exercises", "notebooks", "views"}


class Callee(NamedTuple):
    """What compiled code runs when it calls some function."""

    source: Callable[..., Any]
    boundscheck: bool = True


CALLEES: dict[Callable[..., Any], Callee] = {}
COMPILABLE: set[type] = set()


def source_digest() -> str:
    """A name for the library's source as it now stands on disk."""
    paths = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
    # An editor's lock file, such as .#task.py, is not a module.
    modules = [p for p in paths if p.stem.isidentifier() and p.parts[0] not in NEVER_COMPILED]
    return sha256(b"".join((PACKAGE / path).read_bytes() for path in modules)).hexdigest()


SOURCE_AT_IMPORT = source_digest()

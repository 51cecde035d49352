"""The library's compiled code, kept on disk so that only a user's first notebook has to compile.

numba's own cache notices an edit only in the file of the compiled function, and processes that
start together share its index. Here a file's name says all that its code depends on.

Only this file uses numba's private names. Whatever goes wrong in it, numba simply compiles.
"""

import os
import pickle
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from platformdirs import user_cache_path

from l2s_teach.compiling import notes
from l2s_teach.compiling.patches import OURS, Dependencies, content
from l2s_teach.files import write_whole

CHECKSUM = sha256().digest_size  # a file starts with this many bytes, the checksum of the rest
UNUSED_FOR = 30 * 24 * 3600  # seconds, after which the folder of another version is removed


def keep_on_disk(dispatcher: Any, needed: Dependencies) -> None:
    """Make a numba function load and save its machine code here."""
    if isinstance(dispatcher._cache, NullCache):
        dispatcher._cache = CodeCache(dispatcher.py_func, [content(p.value) for p in needed.parts])


def digest(*parts: object) -> str:
    """A short name that changes if any of the parts does."""
    return sha256(repr(parts).encode()).hexdigest()[:20]


def is_shared(numba_type: Any) -> bool:
    """Whether a type, with all its parts, comes from the library or from numba."""
    cls = getattr(numba_type, "instance_class", None)
    parts = getattr(numba_type, "types", ())
    return (cls is None or cls in OURS) and all(map(is_shared, parts))


@cache
def own_folder() -> Path:
    """The folder for this source and these tools. Those that have long been unused are removed."""
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    tools = numba.__version__, np.__version__, sys.version, settings
    folder = user_cache_path("l2s-teach") / "compiled" / digest(notes.SOURCE_AT_IMPORT, tools)
    with suppress(OSError):
        os.utime(folder)  # it is in use now
    with suppress(OSError):
        for other in folder.parent.glob("[0-9a-f]" * len(folder.name)):
            if time.time() - other.stat().st_mtime > UNUSED_FOR:
                shutil.rmtree(other, ignore_errors=True)
    return folder


class CodeCache(NullCache):
    """Loads and saves the machine code of one function."""

    def __init__(self, function: Callable[..., Any], code_and_constants: list[Any]) -> None:
        self.name, self.inputs = (
            f"{function.__module__}.{function.__qualname__}",
            code_and_constants,
        )

    def path(self, signature: Any, codegen: Any) -> Path | None:
        """The file for these types. There is none for a student's types, or after an edit."""
        if not all(map(is_shared, signature)) or notes.source_digest() != notes.SOURCE_AT_IMPORT:
            return None
        processor = codegen.magic_tuple()
        return own_folder() / f"{self.name}-{digest(self.inputs, signature, processor)}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            context.refresh()
            if path := self.path(signature, context.codegen()):
                stored = path.read_bytes()
                if stored[:CHECKSUM] == sha256(code := stored[CHECKSUM:]).digest():
                    return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            path = self.path(signature, result.codegen)
            if path and not result.library.has_dynamic_globals:
                code = serialize.dumps(result._reduce())
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, sha256(code).digest() + code)

"""The library's compiled code, kept on disk so that only a user's first kernel has to compile.

numba's own cache notices an edit only in the file of the compiled function, and kernels that start
together share its index. Here a file's name says all that its code depends on, and it has no index.
"""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
import numpy as np
import pooch
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from l2s_teach.files import write_whole

PACKAGE = Path(__file__).parent
NEVER_COMPILED = {"commands", "exercises", "views"}


def digest(*parts: object) -> str:
    """A short name that changes if any of the parts does."""
    return sha256(repr(parts).encode()).hexdigest()[:20]


def source_key() -> str:
    """A name for the source as it now stands on disk, and for the tools that compile it."""
    files = [file for file in PACKAGE.rglob("*.py") if file.parent.name not in NEVER_COMPILED]
    versions = numba.__version__, np.__version__, sys.version
    return digest(versions, [file.read_bytes() for file in sorted(files)])


KEY_AT_IMPORT = source_key()


def is_ours(thing: Any) -> bool:
    """Whether a function, or a numba type with all its parts, comes from the library or numba."""
    home = getattr(thing, "instance_class", thing).__module__.partition(".")[0]
    return home in ("l2s_teach", "numba") and all(map(is_ours, getattr(thing, "types", ())))


class CodeCache(NullCache):
    """Loads and saves the machine code of one function. Whatever goes wrong, numba compiles."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def path(self, signature: Any, codegen: Any) -> Path | None:
        """The file for these types. There is none for a student's code, or after an edit."""
        if not all(map(is_ours, [self.function, *signature])) or source_key() != KEY_AT_IMPORT:
            return None
        name = f"{self.function.__module__}.{self.function.__name__}"
        name += "-" + digest(signature, codegen.magic_tuple())  # the latter names the processor
        return Path(pooch.os_cache("l2s-teach"), "compiled", KEY_AT_IMPORT, name)

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if path := self.path(signature, context.codegen()):
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                return CompileResult._rebuild(context, *pickle.loads(path.read_bytes()))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        path = self.path(signature, result.codegen)
        if path and not result.library.has_dynamic_globals:
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, serialize.dumps(result._reduce()))

"""A course on learning to search and on reordering words for cross-lingual parsing."""

import sys
from types import ModuleType


class _Package(ModuleType):
    """Python sets an attribute of the package as soon as one of its parts has been imported.

    Nobody can have changed that part yet, so this is when compiling/patches.py takes note of it.
    """

    def __setattr__(self, name: str, part: object) -> None:
        super().__setattr__(name, part)
        if name in ("linear", "ordering", "search", "tasks", "transfer"):
            from l2s_teach.compiling.patches import record_library

            record_library(f"{__name__}.{name}")


sys.modules[__name__].__class__ = _Package

"""Slips, such as a mistyped file name: errors whose cause is outside the code.

A traceback cannot help with these, so a notebook and the command show only the message.
"""

from importlib.util import find_spec

EXTRAS = {  # the modules that each extra of pyproject.toml brings
    "neural": ("torch", "transformers"),
    "site": (
        "jupyterlite_pyodide_kernel",
        "myst_nb",
        "sphinx_book_theme",
        "sphinx-mathjax-offline",
        "sphinx_revealjs",
    ),
}


class Slip(Exception):
    """The message says what is wrong and what to do, in a few plain lines."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return str(self).splitlines()


class MissingExtra(Slip, ImportError):
    """An optional part of the installation is not there."""


def require_extra(extra: str) -> None:
    """Stop, and say how to install the extra "neural" or "site", unless it is installed."""
    if missing := [module for module in EXTRAS[extra] if not find_spec(module)]:
        raise MissingExtra(
            f"This needs {' and '.join(missing)}. In your clone of the course, start again with"
            f' `uv run --extra {extra} l2s-teach ...`, or run `pip install ".[{extra}]"`.'
        )

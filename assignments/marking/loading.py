"""Stop at a mistake in the settings. nbgrader itself would go on, and so without confinement."""

from collections.abc import Iterator
from copy import copy
from pathlib import Path
from traceback import extract_tb
from typing import Any

from nbgrader.auth import NoAuthPlugin
from traitlets import HasTraits
from traitlets.config import Config, Configurable
from traitlets.config.loader import LazyConfigValue


def read_settings(file: Path) -> Config:
    """The lecturer's settings. A mistake in them ends the program, with one line."""
    settings = Config()
    try:
        code = compile(file.read_bytes(), file, "exec")
        exec(code, {"c": settings, "get_config": lambda: settings, "__file__": str(file)})
        check(settings)
    except Exception as error:
        lines = [at.lineno for at in extract_tb(error.__traceback__) if at.filename == str(file)]
        where = f"line {lines[0]} of " if lines else ""  # a SyntaxError gives its own line
        raise SystemExit(f"Nothing was done. Mend {where}{file.name}: {error}") from error
    return settings


def check(section: Config, owner: str = "") -> None:
    """Raise an error at a setting that is misspelt, or whose value has the wrong type."""
    classes = [kind for kind in subclasses(Configurable) if kind.__name__ == owner]
    traits = {name: t for kind in classes for name, t in kind.class_traits(config=True).items()}
    for name, value in section.items():
        if isinstance(value, Config):
            check(value, name)
        elif name not in traits:
            raise LookupError(f"there is no setting {owner or 'c'}.{name}")
        elif not isinstance(value, LazyConfigValue):  # such as a list that was appended to
            type(owner, (HasTraits,), {name: copy(traits[name])})(**{name: value})


def subclasses(kind: type[Configurable]) -> Iterator[type[Configurable]]:
    for subclass in kind.__subclasses__():
        yield subclass
        yield from subclasses(subclass)


class StopIfUnconfigured(NoAuthPlugin):
    """Stops a command if nbgrader_config.py itself has a mistake.

    nbgrader then drops that file, but still reads nbgrader_config.json, which names this class as
    the authenticator. Every command makes its authenticator before it does anything else.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if "exporter_class" not in self.config.Autograde:
            raise SystemExit("Nothing was done. Mend nbgrader_config.py: its mistake is above.")

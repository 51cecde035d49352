"""Keep a model in a file: a numpy .npz archive with no pickle, so loading it runs no code.

The entry "header" is JSON: {"format": "l2s-teach policy", "version": 3, "policy": …}. An object is
written as {"class": its name, and its fields}, a dictionary as {"dict": pairs}, and a tuple as
{"tuple": items}. An array is another entry, which {"array": name} points to. Earlier versions are
the same, but lack some kinds of value, classes and fields. A field that was added has a default.
"""

import json
from dataclasses import fields
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from l2s_teach.files import existing_file, user_path, write_whole
from l2s_teach.slips import Slip

Class = TypeVar("Class", bound=type)
Model = TypeVar("Model")

FORMAT, VERSION = "l2s-teach policy", 3
CLASSES: dict[str, type] = {}


class NotAModel(Slip, ValueError):
    """A file that `load_model` cannot read."""


def savable(cls: Class) -> Class:
    """Let this dataclass or NamedTuple be saved. Its name and its fields are part of the format."""
    CLASSES[cls.__name__] = cls
    return cls


def save_model(model: object, path: str | Path) -> None:
    """Save a policy, a tagger or a parser, with all that it needs. A failure keeps the old file."""
    arrays: dict[str, Any] = {}

    def describe(value: Any) -> Any:
        cls: Any = type(value)
        if cls in CLASSES.values():
            names = getattr(cls, "_fields", None) or [field.name for field in fields(cls)]
            return {"class": cls.__name__} | {n: describe(getattr(value, n)) for n in names}
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            arrays[name := f"array{len(arrays)}"] = value
            return {"array": name}
        if type(value) in (list, tuple):
            items = list(map(describe, value))
            return items if type(value) is list else {"tuple": items}
        if type(value) is dict:
            return {"dict": [list(map(describe, pair)) for pair in value.items()]}
        if value is None or type(value) in (bool, int, float, str):
            return value
        raise cannot_save(value)

    if type(model) not in CLASSES.values():
        raise cannot_save(model)
    header, archive = {"format": FORMAT, "version": VERSION, "policy": describe(model)}, BytesIO()
    np.savez_compressed(archive, header=json.dumps(header), **arrays)
    user_path(path).parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, archive.getvalue())


def cannot_save(value: object) -> TypeError:
    """The error for something that the format has no place for."""
    cure = "Pass a run's .policy, a tagger or a parser."
    if hasattr(value, "act"):
        cure = "A file holds no code. To keep a policy of your own class, use pickle."
    return TypeError(f"We can save the library's own models, not {type(value).__name__}. {cure}")


def load_model(path: str | Path, kind: type[Model]) -> Model:
    """What `save_model` wrote, which must be of this class: load_model("tagger.npz", Tagger)."""

    def build(entry: dict[str, Any]) -> Any:
        match entry:
            case {"class": name, **own}:
                if name not in CLASSES:
                    import_module("l2s_teach.transfer")  # that brings in every @savable class
                if name not in CLASSES:
                    raise NotAModel(f"{path} holds a {name}, which is not a {kind.__name__}.")
                return CLASSES[name](**own)
            case {"array": name}:
                return archive[name]
            case {"tuple": items}:
                return tuple(items)
            case {"dict": pairs}:
                return dict(pairs)
        return entry

    with existing_file(path).open("rb") as file:
        try:
            archive = np.load(file, allow_pickle=False)
            header = json.loads(text := archive["header"].item())
            if header["format"] != FORMAT:
                raise KeyError("format")
            if header["version"] > VERSION:
                raise NotAModel(f"{path} was written by a newer version of l2s-teach.")
            model = json.loads(text, object_hook=build)["policy"]
        except NotAModel:
            raise
        except Exception as error:  # zip, zlib, numpy and JSON each have errors of their own
            raise NotAModel(f"{path} is damaged, or was not saved by l2s-teach.") from error
    if not isinstance(model, kind):
        raise NotAModel(f"{path} holds a {type(model).__name__}, which is not a {kind.__name__}.")
    return model

"""Keep a policy in a file: a numpy .npz archive with no pickle, so loading it runs no code.

The entry "header" is JSON: {"format": "l2s-teach policy", "version": 1, "policy": …}. A policy is
written as its class's name and its fields. Each array is another entry, which the JSON names.
"""

import json
from dataclasses import fields
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from l2s_teach.files import existing_file, user_path, write_whole
from l2s_teach.search.learners.perceptron import FirstOrder, Linear
from l2s_teach.search.learners.separator import Separator
from l2s_teach.search.mixtures import Interpolation, Mixture
from l2s_teach.search.policies import Chance, Expert, Policy
from l2s_teach.slips import Slip

FORMAT, VERSION = "l2s-teach policy", 1
KINDS = (Expert, Chance, Linear, FirstOrder, Separator, Mixture, Interpolation)
CLASSES = {kind.__name__: kind for kind in KINDS}


class NotAPolicy(Slip, ValueError):
    """A file that `load_policy` cannot read."""


def save_policy(policy: Policy, path: str | Path) -> None:
    """Save what a learner or an algorithm of the library returned. A failure keeps the old file."""
    arrays: dict[str, Any] = {}

    def describe(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, np.ndarray):
            arrays[name := f"array{len(arrays)}"] = value
            return {"array": name}
        if type(value) not in KINDS:
            raise TypeError(
                f"save_policy takes a run's .policy, not {type(value).__name__}. It knows only the"
                " library's learners: to keep a classifier of your own, use pickle."
            )
        own = {field.name: getattr(value, field.name) for field in fields(value)}
        return {"class": type(value).__name__, **own}

    content = {"format": FORMAT, "version": VERSION, "policy": describe(policy)}
    header, archive = json.dumps(content, default=describe), BytesIO()
    np.savez_compressed(archive, header=header, **arrays)
    user_path(path).parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, archive.getvalue())


def load_policy(path: str | Path) -> Policy:
    """The policy that `save_policy` wrote. Use it on tasks with the same features and actions."""

    def build(entry: dict[str, Any]) -> Any:
        if "class" in entry:
            return CLASSES[entry.pop("class")](**entry)
        return archive[entry["array"]] if "array" in entry else entry

    with existing_file(path).open("rb") as file:
        try:
            archive = np.load(file, allow_pickle=False)
            header = json.loads(text := archive["header"].item())
            if (version := (header["format"], header["version"])) == (FORMAT, VERSION):
                return json.loads(text, object_hook=build)["policy"]
        except Exception as error:  # zip, zlib, numpy and JSON each have errors of their own
            raise NotAPolicy(f"{path} is damaged, or was not written by save_policy.") from error
    raise NotAPolicy(f"{path} has the format {version}, which needs a newer version of l2s-teach.")

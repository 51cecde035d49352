"""Find a user's file, and write one so that a failure loses nothing."""

import shutil
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from uuid import uuid4

from l2s_teach.slips import Slip

PACKAGE = Path(__file__).resolve().parent
# The notebooks and the docs lie inside the package once it is installed, and beside it in a clone.
MATERIAL = PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent


class MissingFile(Slip, FileNotFoundError):
    """A file to read is not there."""


class CannotWrite(Slip, OSError):
    """A file cannot be written. The message names it and the cause."""


def user_path(typed: str | Path) -> Path:
    """A path as typed. The folder ~ is the user's home, but ~draft.txt is an ordinary name."""
    path = Path(typed)
    return path.expanduser() if path.parts[:1] == ("~",) else path


def existing_file(name: str | Path) -> Path:
    """The path of a file that is about to be read."""
    path = user_path(name)
    if path.is_dir():
        raise MissingFile(f"{path.absolute()} is a folder. Name a file in it.")
    if not path.exists():
        similar = get_close_matches(path.name, [other.name for other in path.parent.glob("*")], 1)
        advice = f"Did you mean {similar[0]}?" if similar else "Check its name and its folder."
        raise MissingFile(f"There is no file {path.name} in {path.parent.absolute()}. {advice}")
    return path


def write_whole(name: str | Path, content: bytes) -> None:
    """Write a temporary file, then rename it. If that fails, the old file stays as it was."""
    path = user_path(name)
    draft = path.resolve().parent / f".{uuid4().hex}.part"
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(content)
            return
        draft.touch(0o600 if path.exists() else 0o666)
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path.resolve())
    except OSError as error:
        raise CannotWrite(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()

"""What is now in a student's folder: which files, and which of them is the notebook?"""

from hashlib import sha256
from pathlib import Path

from marking.cells import Given, is_attempt_at, read_cells

LATE = "late.txt"  # an empty file in the folder of an upload that the platform calls late
TIMESTAMP = "timestamp.txt"  # nbgrader's file for the time of an upload
MOST_BYTES = 50_000_000


class NotRecognised(Exception):
    """A folder holds no notebook of this assignment, or more than one."""


def digest(*parts: object) -> str:
    """A name that changes if any of the parts does."""
    return sha256(repr(parts).encode()).hexdigest()


def files_in(folder: Path) -> list[Path]:
    """A submission's files, without those that an editor or Python leaves behind."""
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    litter = {".ipynb_checkpoints", "__pycache__", ".DS_Store"}
    return [file for file in files if not litter & set(file.relative_to(folder).parts)]


def contents(folder: Path) -> dict[str, bytes]:
    """Each file's bytes, by its path inside the folder."""
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files_in(folder)}


def write_all(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def uploaded(folder: Path) -> dict[str, bytes]:
    """The student's own files, without the two that say when they came."""
    return {name: data for name, data in contents(folder).items() if name not in (LATE, TIMESTAMP)}


def fingerprint(files: dict[str, bytes]) -> str:
    return digest([(name, sha256(data).hexdigest()) for name, data in files.items()])


def the_notebook(folder: Path, name: str, given: dict[str, Given]) -> Path:
    """The one file that is an attempt at the assignment, whatever its name. Exact copies agree."""
    small = [file for file in files_in(folder) if file.stat().st_size <= MOST_BYTES]
    attempts = [file for file in small if is_attempt_at(read_cells(file), given)]
    if len({file.read_bytes() for file in attempts}) > 1:
        raise NotRecognised(f"these attempts differ, so keep one: {listed(attempts)}")
    if not attempts:
        raise NotRecognised(f"no notebook of {name} among: {listed(files_in(folder))}")
    return attempts[0]


def listed(files: list[Path]) -> str:
    return ", ".join(file.name for file in files)

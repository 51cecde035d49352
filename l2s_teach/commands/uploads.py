"""Whose is a file in a download from Moodle or Canvas? The name that the platform gave it says."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

MOODLE, CANVAS, ANONYMOUS = "Moodle", "Canvas", "Canvas, without names"
AFTER_ID = r"_(?:\d+_|(?=\w+\.html))(?P<file>.+)"  # an upload has a number, and typed text has none
PATTERNS = {
    # NAME_NUMBER_assignsubmission_file/FILE. Some versions have _ before the /, or in place of it.
    # NAME has no _, so no name that a student gives to a file can pass for another student's.
    MOODLE: r"(?P<name>[^/_]+)(?P<id>_\d+)?_assignsubmission_[a-z]+(?:_?/|_)(?P<file>.+)",
    # NAME_LATE_USER_UPLOAD_FILE, with LATE only if it is. Anonymous marking has anon_CODE alone.
    ANONYMOUS: r"(?P<late>LATE_)?(?P<name>anon)(?P<id>_[^\W_]+)" + AFTER_ID,
    CANVAS: r"(?P<name>[^/\s]*?)(?P<late>_LATE)?(?P<id>_\d+)" + AFTER_ID,
}
LITTER = re.compile(r"(^|/)(__MACOSX|\.ipynb_checkpoints|\.DS_Store)(/|$)")


class Upload(NamedTuple):
    """A file that a student gave to the platform."""

    student: str  # NAME_NUMBER
    name: str  # with its folders, if the platform kept them
    late: bool
    platform: str


def upload_named(path: str) -> Upload | None:
    """Whose file this is, or None if the platform did not name it."""
    for platform, pattern in PATTERNS.items():
        if found := re.search(f"(?:^|/){pattern}", path):
            student = found["name"] + (found["id"] or "")
            parts = [part for part in re.split(r"[/\\]", found["file"]) if part.strip(".")]
            upload = Upload(student, "/".join(parts), bool(found.groupdict().get("late")), platform)
            return upload if student.strip(".") and parts else None
    return None


@cache
def number_of(student: str) -> str | None:
    """The platform's number for a student. It lasts when the name is respelled, or revealed."""
    found = re.fullmatch(r"(?!anon_).*_([0-9]+)", student)
    return found[1] if found else None


def known_as(upload: Upload, known: Iterable[str]) -> str:
    """The ID of an upload's student: one of `known` that has the same number, or else a new one.

    Canvas's team_1_41_900_a.ipynb may be from `team`, number 1, or from the group `team_1`,
    number 41. Such a number is not relied on.
    """
    number, known = number_of(upload.student), list(known)
    is_doubtful = upload.platform == CANVAS and re.match(r"\d+_", upload.name)
    if upload.student in known or not number or is_doubtful:
        return upload.student
    return next((student for student in known if number_of(student) == number), upload.student)

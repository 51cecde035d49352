"""Where a submission stands: is its mark final, and if not, why?"""

from enum import StrEnum
from typing import NamedTuple

from l2s_teach.commands.uploads import number_of
from marking.assignment import Assignment
from marking.lateness import TimeUnknown, late_penalty
from marking.records import stored
from marking.submissions import NotRecognised, fingerprint, the_notebook, uploaded


class Status(StrEnum):
    MARKED = "marked"
    WRITTEN = "written answers not marked"
    TO_CONFIRM = "marks not confirmed"
    UNTIMED = "time of upload unknown"
    CRASHED = "crashed"
    CHANGED = "changed since marking"
    NEW = "not autograded"
    UNRECOGNISED = "not recognised"
    ABSENT = "no submission"


class Standing(NamedTuple):
    """A number is None until it is final."""

    status: Status
    remark: str = ""  # for the lecturer
    automatic: float | None = None
    written: float | None = None
    score: float | None = None  # their sum, less the late penalty
    penalty: float = 0


def standing(assignment: Assignment, student: str) -> Standing:
    if student not in assignment.students:
        return Standing(Status.ABSENT)
    if twin := twin_of(assignment, student):
        return Standing(Status.UNRECOGNISED, f"{twin} may be the same student, so keep one folder")
    folder = assignment.folder("submitted", student)
    try:
        the_notebook(folder, assignment.name, assignment.given)
    except NotRecognised as reason:
        return Standing(Status.UNRECOGNISED, str(reason))
    if not (marked := assignment.marked(student)):
        return Standing(Status.NEW)
    record = stored(assignment.gradebook, marked)
    if not record.holds(marked, fingerprint(uploaded(folder)), assignment.terms(student)):
        return Standing(Status.CHANGED)
    if record.crashed:
        return Standing(Status.CRASHED, record.crashed)

    tests = [grade for grade in marked.grades if assignment.given[grade.name].is_test]
    answers = [grade for grade in marked.grades if grade not in tests]
    doubted = {g for g in marked.grades if g.needs_manual_grade and g.name in record.to_confirm}
    automatic = None if doubted & set(tests) else sum(grade.score for grade in tests)
    if any(grade.manual_score is None and grade.auto_score is None for grade in answers):
        return Standing(Status.WRITTEN, record.lost, automatic)
    if doubted or automatic is None:
        return Standing(Status.TO_CONFIRM, record.lost, automatic)
    written = sum(grade.score for grade in answers)
    try:
        penalty = late_penalty(assignment, student, automatic + written)
    except TimeUnknown as reason:
        return Standing(Status.UNTIMED, str(reason), automatic, written)
    score = automatic + written - penalty
    return Standing(Status.MARKED, record.lost, automatic, written, score, penalty)


def twin_of(assignment: Assignment, student: str) -> str | None:
    """Another folder from the platform, whose name may hold the same number as this one's."""
    collected = [other for other in assignment.students if other in assignment.collected]
    for other in collected if student in collected else []:
        short, long = sorted([student, other], key=len)
        has_same_number = number_of(student) and number_of(student) == number_of(other)
        if other != student and (has_same_number or long.rpartition("_")[0] == short):
            return other
    return None

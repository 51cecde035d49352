"""The late penalty. It is worked out from the final total, and never stored."""

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from l2s_teach.commands.uploads import ANONYMOUS, CANVAS
from marking.assignment import Assignment
from marking.submissions import LATE, TIMESTAMP

CANVASES = CANVAS, ANONYMOUS


class TimeUnknown(Exception):
    """A penalty may be due, but nothing says how late the upload was."""


def late_penalty(assignment: Assignment, student: str, total: float) -> float:
    """What the lecturer's rule for late work takes off. By default there is no such rule."""
    rule = AssignLatePenalties(config=assignment.settings).plugin_class(config=assignment.settings)
    if type(rule) is LateSubmissionPlugin and rule.penalty_method == "none":
        return 0
    folder, deadline = assignment.folder("submitted", student), assignment.deadline(student)
    is_late = (folder / LATE).exists()
    if not deadline:
        if is_late:
            raise TimeUnknown("Canvas says that it was late, but the assignment has no due date")
        return 0
    try:
        time = assignment.course.get_existing_timestamp(str(folder))
    except Exception as error:  # nbgrader has no one error for a time that it cannot read
        raise TimeUnknown(f"{TIMESTAMP} holds no time") from error
    if not time:
        is_from_canvas = student in assignment.collected and assignment.platform in CANVASES
        if is_from_canvas and not is_late:
            return 0
        raise TimeUnknown(f"write the time of the upload in {folder / TIMESTAMP}")
    if time <= deadline:
        return 0
    penalty = rule.late_submission_penalty(student, total, (time - deadline).total_seconds())
    return min(max(penalty or 0, 0), total)

"""Read the checker's verdicts from a saved notebook, of any release. Nothing is run."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from l2s_teach.exercises import NUMBER
from l2s_teach.exercises.checker import FAILED, NOT_ATTEMPTED, PASSED

STATUSES = [NOT_ATTEMPTED, FAILED, PASSED]  # from worst to best
VERDICT = re.compile(rf"^Exercise ?(.*): ({'|'.join(STATUSES)})\.$", re.MULTILINE)
CALL = re.compile(r"""^[^#\n]*?\bcheck\(\s*["']?([\w.]+)""", re.MULTILINE)  # its first argument


class Attempt(NamedTuple):
    """What one cell shows of one exercise."""

    cell: str  # the cell's id, which is the same in every student's copy
    argument: str  # the exercise, as the cell's code gives it to `check`
    name: str  # the exercise, as the verdict names it, if there is a verdict
    status: str


def attempts_in(notebook: bytes) -> list[Attempt]:
    """Each saved verdict, and each exercise's cell that has none."""
    try:
        cells = json.loads(notebook)["cells"]
        return [found for cell in cells if cell["cell_type"] == "code" for found in attempts(cell)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("it is not a whole notebook") from None


def attempts(cell: dict[str, Any]) -> Iterator[Attempt]:
    """The attempts in a code cell. An error that came before the check counts as a failed one."""
    outputs, identity = cell.get("outputs", []), str(cell.get("id", ""))
    texts = (output.get("data", {}).get("text/plain", output.get("text", "")) for output in outputs)
    verdicts = [verdict for text in texts for verdict in VERDICT.findall("".join(text))]
    arguments = CALL.findall("".join(cell["source"]))
    paired = arguments if len(arguments) == len(verdicts) else [""] * len(verdicts)
    for argument, (name, status) in zip(paired, verdicts):
        yield Attempt(identity, argument, name.strip(), status)
    if not verdicts and "exercise" in cell.get("metadata", {}).get("tags", []):
        raised = any(output["output_type"] == "error" for output in outputs)
        for argument in arguments:
            yield Attempt(identity, argument, "", FAILED if raised else NOT_ATTEMPTED)


def best_statuses(students: dict[str, list[Attempt]]) -> dict[str, dict[str, str]]:
    """Each student's best status on each exercise that their notebooks hold.

    A cell with no verdict gets the exercise's name from a classmate's copy of that cell.
    """
    names = {(a.cell, a.argument): a.name for own in students.values() for a in own if a.name}

    def best(own: Iterable[Attempt]) -> dict[str, str]:
        statuses: dict[str, str] = {}
        for attempt in own:
            name = attempt.name or names.get((attempt.cell, attempt.argument), attempt.argument)
            if number := NUMBER.fullmatch(name):
                name = f"{int(number[1])}.{int(number[2])}"
            so_far = statuses.get(name := name or "unnamed", NOT_ATTEMPTED)
            statuses[name] = max(so_far, attempt.status, key=STATUSES.index)
        return statuses

    return {student: best(own) for student, own in students.items()}

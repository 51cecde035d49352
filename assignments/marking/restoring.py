"""Build the notebook that is marked: all of the student's work, among our own tests and guides."""

import ast
import re
from contextlib import suppress

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from marking.cells import Cell, Given, find_given, words
from marking.releasing import TALLY

NOT_FOUND = "*This answer is not in its cell. Look for it elsewhere in the notebook.*"

Named = tuple[str, Cell]  # the name is empty, unless it is a cell that we gave out


def restored(cells: list[Cell], given: dict[str, Given]) -> tuple[list[NotebookNode], list[str]]:
    """The cells to run and to mark, and notes on where they differ from those handed in."""
    names = {position: name for name, position in find_given(cells, given).items()}
    named = [(names.get(position, ""), cell) for position, cell in enumerate(cells)]
    named = [(name, cell) for name, cell in named if name or not is_tally(cell)]
    missing = put_back_missing(named, given)
    notes = [f"The cell `{name}` was missing, and ours was put back." for name in missing]
    nodes = []
    for number, (name, cell) in enumerate(named, start=1):
        ours = given.get(name)
        if not ours or ours.is_answer:
            nodes.append(as_node(cell, name or f"number-{number}", ours))
            continue
        pair = [as_node(cell._replace(source=ours.source, attachments={}), name, ours)]
        if name not in missing and words(cell.source) != words(ours.released):
            notes.append(f"The read-only cell `{name}` was edited. Ours was put back, and")
            notes[-1] += " what the student wrote there is in a cell beside it."
            theirs = as_node(own_part(cell, name, ours), f"number-{number}", None)
            pair.insert(0 if ours.is_test else 1, theirs)
        nodes += pair
    return nodes, notes


def is_tally(cell: Cell) -> bool:
    """Whether this is the release's last cell, unchanged. It counts visible tests only."""
    return bool(re.fullmatch(rf"{TALLY}\s+tally\(tests=\d+\)\s*", cell.source))


def own_part(cell: Cell, name: str, ours: Given) -> Cell:
    """What a student added to a read-only cell, or changed in it.

    Our own statements must not run twice: a second class of one name would not equal the first.
    """
    if not cell.is_code:
        return cell._replace(source=f"*The student's version of that cell:*\n\n{cell.source}")
    code = cell.source
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # then it runs, and fails
        known = statements(ours.released)
        added = [statement for statement in statements(code) if statement not in known]
        comments = [line for line in re.findall(r"(?m)#.*", code) if line not in ours.released]
        code = "\n".join([*comments, *added])
    return cell._replace(source=f"# From the student's version of the cell {name}:\n{code}")


def statements(code: str) -> list[str]:
    python = TransformerManager().transform_cell(code)  # a line such as %time is not yet Python
    return [ast.unparse(statement) for statement in ast.parse(python).body]


def put_back_missing(named: list[Named], given: dict[str, Given]) -> list[str]:
    """Insert the given cells that are missing, but for unmarked answers, and return their names.

    Our code goes in as early as it can, since answers use it. A test or a question goes in as late
    as it can, so that it follows the answers. A written answer follows its question.
    """
    order, missing = list(given), []
    for index, (name, cell) in enumerate(given.items()):
        at = {name: position for position, (name, _) in enumerate(named)}
        if name in at or (cell.is_answer and cell.marks is None):
            continue
        if cell.is_answer or (cell.is_code and not cell.is_test):
            place = next((at[other] + 1 for other in reversed(order[:index]) if other in at), 0)
        else:
            place = next((at[other] for other in order[index:] if other in at), len(named))
        text = f"# {NOT_FOUND}" if cell.is_code else NOT_FOUND
        named.insert(place, (name, Cell(cell.is_code, text, (), {})))
        missing.append(name)
    return missing


def as_node(cell: Cell, name: str, given: Given | None) -> NotebookNode:
    node = (new_code_cell if cell.is_code else new_markdown_cell)(cell.source)
    node.id = name
    if not cell.is_code:
        node.attachments = cell.attachments
    if given:
        node.metadata.nbgrader = {
            "schema_version": 3,
            "grade_id": name,
            "grade": given.marks is not None,
            "solution": given.is_answer,
            "locked": not given.is_answer,
            "task": False,
        } | ({} if given.marks is None else {"points": given.marks})
    return node

"""Run a submission so that a cell which ruins the kernel costs only what depends on that cell."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.utils import is_grade, is_locked

from marking.kernel import Ending, Kernel

NAMESPACES = Path(__file__).with_name("namespaces.py").read_text(encoding="utf-8")
INSTALL = f"""import sys as _sys
_sys.modules["_marking"] = _marking = type(_sys)("_marking")
exec(compile({NAMESPACES!r}, "<marking>", "exec"), vars(_marking))
_marking.theirs = globals()"""


class Crashed(Exception):
    """The marks would not be fair, and no single cell of the student's is to blame."""


def run_all(
    cells: list[NotebookNode], start: Callable[[], AbstractContextManager[Kernel]]
) -> dict[str, Ending]:
    """How each cell ended. After a fatal ending, a new kernel goes on without that cell.

    A cell in which the kernel dies gets a second try, since the cause may have been elsewhere.
    """
    waiting, endings = deque(cells), dict[str, Ending]()
    definitions: list[NotebookNode] = []
    while waiting:
        with start() as kernel:
            kernel.run(INSTALL)
            for cell in definitions:
                if (ending := run_code(cell, kernel)).is_fatal:
                    raise Crashed(f"the cell {cell.id} {ending.value}, but not on its first run")
            while waiting:
                cell = waiting.popleft()
                ending, is_first_try = run_cell(cell, kernel), cell.id not in endings
                endings[cell.id] = ending
                if ending is Ending.DIED and is_first_try:
                    waiting.appendleft(cell)
                elif ending is not Ending.FINISHED and is_locked(cell) and not is_grade(cell):
                    raise Crashed(f"our own cell {cell.id} {ending.value}")
                if ending.is_fatal:
                    break
                if not is_grade(cell):
                    definitions.append(cell)
    return endings


def run_cell(cell: NotebookNode, kernel: Kernel) -> Ending:
    """Run a cell, and store its outputs."""
    ending = run_code(cell, kernel)
    cell.outputs = kernel.outputs
    if ending.is_forced:
        text = f"This cell {ending.value}."
        cell.outputs.append(new_output("error", ename="Stopped", evalue=text, traceback=[text]))
    return ending


def run_code(cell: NotebookNode, kernel: Kernel) -> Ending:
    """The student's cells run as they are. Ours go through namespaces.py."""
    if not is_locked(cell):
        return kernel.run(cell.source)
    code = TransformerManager().transform_cell(cell.source)
    code = re.sub(r"(?m)^run_test\((\w+)\)", r"\1()", code)  # so that a failure raises
    return kernel.run(f"import _marking; _marking.run({code!r}, {cell.id!r}, {is_grade(cell)})")

"""Keep our names apart from the student's. This file is sent to the kernel, and runs there.

While a test or another cell of ours runs, our code sees our names and Python's built-in ones,
whatever the student has defined. Any other name is looked up in the notebook. At all other times
our code sees just the notebook's names, as it did on the student's computer.
"""

import ast
import builtins
import linecache
import re
from typing import Any

theirs: dict[str, Any] = {}  # the notebook's global names are put here before any cell runs
ours: dict[str, Any] = {}  # what our cells have defined


class BuiltInOrTheirs(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return theirs[name]


FIXED = {"__name__": "__main__", "__builtins__": BuiltInOrTheirs(vars(builtins))}
GLOBALS = dict(FIXED)  # of all our functions


def run(code: str, cell: str, is_test: bool) -> None:
    """Run one of our cells. The notebook gets what it defines, but a test replaces nothing."""
    mentioned = set(re.findall(r"\w+", code)) - set(re.findall(r"(?m)^def (\w+)", code))
    replaced = [n for n in sorted(mentioned & ours.keys()) if theirs.get(n, ours[n]) is not ours[n]]
    if replaced:
        print(f"This cell uses our `{'`, `'.join(replaced)}`, and not the notebook's own.")
    GLOBALS.update(ours)
    try:
        execute(code, f"<{cell}>")
    finally:
        now = {name: GLOBALS.pop(name) for name in GLOBALS.keys() - FIXED.keys()}
        new = {name: now[name] for name in now if name not in ours or ours[name] is not now[name]}
        ours.update(new)
        theirs.update({name: new[name] for name in new if not (is_test and name in theirs)})


def execute(code: str, file: str) -> None:
    """As in a notebook, an error shows its line, and the last expression shows its value."""
    linecache.cache[file] = len(code), None, code.splitlines(keepends=True), file
    body = ast.parse(code).body
    exec(compile(ast.Module(body[:-1], []), file, "exec"), GLOBALS)
    exec(compile(ast.Interactive(body[-1:]), file, "single"), GLOBALS)

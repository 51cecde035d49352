"""The course as a whole: its notebooks' files, and the shape of the package."""

import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest

from l2s_teach.commands import course
from l2s_teach.commands.course_file import read_course
from l2s_teach.files import PACKAGE

ROOT = Path(__file__).parents[1]
every_lesson = pytest.mark.parametrize("path", course.lessons(), ids=lambda path: path.stem)

BASE = {"compiling", "files", "linear", "progress", "saving", "slips", "stats", "stop"}
MAY_IMPORT = {
    "search": BASE,
    "ordering": BASE | {"corpus"},
    "corpus": BASE,
    "tasks": BASE | {"search", "corpus", "ordering"},
    "transfer": BASE | {"search", "corpus", "ordering", "tasks"},
}
NEVER_COMPUTE = {"views", "exercises", "commands"}
MACHINE_PATH = re.compile(
    r"(?<![\w.])/(?:home|root|tmp|Users|usr|var|work|opt)/|[A-Z]:\\\\\w|site-packages"
)


def imported_parts(file):
    """The folders and modules of ours that a file imports, anywhere in it."""
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return {name.split(".")[1] for name in names if name.startswith("l2s_teach.")}


def test_each_layer_imports_only_those_below_it():
    for file in PACKAGE.rglob("*.py"):
        part = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        imported = imported_parts(file) - {part}
        if part in MAY_IMPORT:
            assert imported <= MAY_IMPORT[part], file
        elif part not in NEVER_COMPUTE:
            assert not imported & NEVER_COMPUTE, file


@pytest.mark.slow
def test_only_the_bridge_imports_numba():
    program = """
import importlib, pkgutil, sys, l2s_teach
for module in pkgutil.walk_packages(l2s_teach.__path__, "l2s_teach."):
    if not module.name.endswith((".numba_bridge", ".disk_cache")):
        importlib.import_module(module.name)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_stock_course_lists_every_lesson():
    assert set(course.lessons()) <= set(read_course().lessons.values()), "see notebooks/course.toml"


@every_lesson
def test_a_lesson_that_loads_treebanks_or_torch_says_so_in_a_tag(path):
    code = "\n".join(cell.source for cell in course.read(path).cells if cell.cell_type == "code")
    assert "load_treebank(" not in code or "treebanks" in course.needs(path)
    assert ("import torch" in code) == ("PyTorch" in course.needs(path))


@every_lesson
def test_a_notebook_is_valid_clean_and_run_in_order(path):
    notebook = course.read(path)
    nbformat.validate(notebook)
    assert notebook == course.clean(course.read(path)), "run `l2s-teach refresh`"
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1)), "run `l2s-teach refresh`"


@every_lesson
def test_a_notebook_holds_no_widget_state_machine_path_or_warning(path):
    notebook = course.read(path)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        assert output.output_type != "error" and output.get("name") != "stderr"
        output.get("data", {}).pop("image/png", None)
    text = re.sub(r"base64,[\w+/=]+", "", nbformat.writes(notebook))
    assert "vnd.jupyter.widget" not in text
    assert MACHINE_PATH.findall(text) == []


@every_lesson
def test_a_handout_keeps_everything_but_the_answers(path):
    full, handout = course.read(path).cells, course.without_solutions(course.read(path)).cells
    answer = re.compile(r"<summary>(Solution|Worked answer)")
    assert handout == [cell for cell in full if not answer.search(cell.source)]


def test_conda_users_get_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = (ROOT / "environment.yml").read_text(encoding="utf-8")
    listed = re.findall(r"^  - (\S+>=\S+)", re.sub("-(base|core)>", ">", conda), re.MULTILINE)
    assert listed == [line.partition(";")[0] for line in project["dependencies"]]
    (minor,) = re.findall(r"^  - python=3\.(\d+)\b", conda, re.MULTILINE)  # as repo2docker wants it
    assert int(minor) >= int(project["requires-python"].removeprefix(">=3."))

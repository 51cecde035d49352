"""Settings shared by the tests and by nbval's runs of the notebooks."""

import os
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile

from l2s_teach import corpus
from l2s_teach.commands import course
from l2s_teach.slips import MissingExtra, require_extra
from tests.skipping import skip_or_fail

os.environ["L2S_TEACH_QUIET"] = "1"  # committed notebooks hold no progress bars
os.environ["L2S_TEACH_DATA"] = str(corpus.data_folder().resolve())  # kernels start elsewhere

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

NOTEBOOKS_THAT_COMPILE_NOTHING = ("00_", "01_", "02_")
missing_treebanks = cache(corpus.missing_treebanks)


def require_treebanks():
    """Tests never download a treebank."""
    if missing := missing_treebanks():
        skip_or_fail(
            f"needs the treebanks, and {len(missing)} files are missing from"
            f" {corpus.data_folder()}: run `l2s-teach download` or set L2S_TEACH_DATA"
        )


def require(extra):
    try:
        require_extra(extra)
    except MissingExtra as error:
        skip_or_fail(str(error))


@pytest.fixture(scope="session")
def site_extra():
    """Ask for this in a test that runs Sphinx."""
    require("site")


@pytest.fixture(scope="module")
def browser():
    """A headless Chromium."""
    from playwright.sync_api import expect

    from tests.browser import driver

    if not driver.CHROMIUM:
        skip_or_fail("needs Chromium on PATH")
    expect.set_options(timeout=1000 * driver.PATIENCE)
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def treebanks():
    """The folder that holds every treebank. Ask for it in any test that loads one."""
    require_treebanks()
    return corpus.data_folder()


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(config, items):
    """Notebooks, browsers and treebanks are always slow, so nobody has to mark them."""
    for item in items:
        in_browser = item.path.is_relative_to(config.rootpath / "tests" / "browser")
        with_treebanks = "treebanks" in getattr(item, "fixturenames", [])
        if isinstance(item, IPyNbCell) or in_browser or with_treebanks:
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """A lesson's first cell is tagged with what all of it needs. Another cell may need more."""
    if not isinstance(item, IPyNbCell):
        return
    cells = item.parent.nb.cells[0], item.cell
    tags = {tag for cell in cells for tag in cell.metadata.get("tags", [])}
    if "treebanks" in tags:
        require_treebanks()
    if "neural" in tags:
        require("neural")


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    """A test that forgets the `treebanks` fixture fails rather than reaches the network."""
    monkeypatch.setattr(corpus.treebanks, "BASE_URL", "tests-never-download://")


@pytest.fixture
def launches(monkeypatch, tmp_path):
    """The folder and options of each JupyterLab that would have started, from an empty folder."""
    options = []

    def launch(given):
        options.append([f"in {Path.cwd()}", *given])
        os.chdir(tmp_path)

    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launch)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.chdir(tmp_path)
    return options


def closing_cells(notebook):
    """Tests that follow a notebook's own cells, in its kernel: a name, the code and the tags."""
    script = notebook.config.rootpath / "tests" / "work_widgets.py"
    shown = notebook.path.read_text(encoding="utf-8").count("A still picture.")
    may_compile = not notebook.path.name.startswith(NOTEBOOKS_THAT_COMPILE_NOTHING)
    call = f"runpy.run_path({str(script)!r})['after_lesson']({shown}, {may_compile})"
    yield "widgets", f"import runpy\n{call}", []

    # Each "Run yours" cell again, now with the solutions of the exercises that it waits for.
    cells, answered = course.read(notebook.path).cells, {}
    for stub, solution in zip(cells, cells[2:]):
        code = re.search(r"```python\n(.*?)```", solution.source, re.DOTALL)
        call = re.search(r'^check\("?([\w.]+).*\Z', stub.source, re.MULTILINE)
        if course.tagged(stub, "exercise") and code and call:
            answered[call[1]] = f"{stub.source}\n{code[1]}\nassert {call[0]}\n"
    for cell in cells:
        if "yours" in (tags := cell.metadata.get("tags", [])):
            numbers = re.findall(r'solved\("?([\w.]+)"?\)', cell.source)
            code = "".join(answered[number] for number in numbers) + cell.source
            yield f"run yours {' '.join(numbers)}", code, tags


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        collector.sanitize_patterns[r'(<img class="l2s-plot".*?base64,)[^"]*'] = r"\1"  # may vary
        for name, code, tags in closing_cells(collector):
            cell, number = new_code_cell(code, metadata={"tags": tags}), len(report.result)
            options = defaultdict(bool, check=False)
            report.result.append(
                IPyNbCell.from_parent(
                    collector, name=name, cell_num=number, cell=cell, options=options
                )
            )
    return report

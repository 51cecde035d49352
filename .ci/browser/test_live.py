"""The browser edition's lessons, as a student meets them. Run this with .ci/live."""

import json
import os
import re
import shutil
import time
from contextlib import contextmanager
from zipfile import ZipFile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, writes
from playwright.sync_api import expect

from l2s_teach.commands import course, live
from tests.browser.driver import (
    PATIENCE,
    centre,
    command,
    live_picture,
    type_in_cell,
    wait_for_kernel,
)
from tests.browser.lesson_widgets import WORK
from tests.browser.panel import Panel

LESSONS = list(filter(live.runs_in_browser, course.lessons()))
START = LESSONS[0].name
PYODIDE_COPY = os.environ.get("PYODIDE_COPY")
NOTEBOOK = "jupyterapp.shell.currentWidget.content.model.toJSON()"
# Run All, at the first moment when there are cells to run, which is before there is a kernel.
RUN_ALL_AT_ONCE = """new Promise(function attempt(done) {
    const context = window.jupyterapp?.shell.currentWidget?.context;
    if (!context?.isReady) return setTimeout(attempt, 0, done);
    window.early = !context.sessionContext.session;
    done(jupyterapp.commands.execute("notebook:run-all-cells"));
})"""


@contextmanager
def timed(page, what):
    """Print the time on the clock, and the pages' processor time, which suits a busy machine."""
    session = page.context.browser.new_browser_cdp_session()

    def clocks():
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return time.monotonic(), {
            p["id"]: p["cpuTime"] for p in processes if p["type"] == "renderer"
        }

    began, before = clocks()
    yield
    ended, after = clocks()
    work = sum(seconds - before.get(process, 0) for process, seconds in after.items())
    print(f"[{what}: {ended - began:.1f} s, CPU {work:.1f} s]", end=" ", flush=True)


def outputs_of(cell):
    return cell.get("outputs", [])


def printed(cell):
    """What a cell printed, and the words and numbers of its tables."""
    texts = (o.get("text") or o.get("data", {}).get("text/html", "") for o in outputs_of(cell))
    return re.sub(r"<img.*", "", "".join("".join(text) for text in texts), flags=re.DOTALL)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_and_its_widgets_do_what_it_says(page, site, lesson):
    with timed(page, "start"):
        wait_for_kernel(site.enter(page, lesson.name))
    with timed(page, "Run All"):
        command(page, "notebook:run-all-cells")
    check_outputs(page, lesson)
    WORK[lesson.name](page)
    if lesson.name.startswith("03"):
        time_a_drag(page)


def test_a_lesson_in_firefox(playwright, site):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    firefox = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
    try:
        page = firefox.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(2000 * PATIENCE)
        wait_for_kernel(site.enter(page, LESSONS[-1].name))
        command(page, "notebook:run-all-cells")
        check_outputs(page, LESSONS[-1])
        WORK[LESSONS[-1].name](page)
    finally:
        firefox.close()


def check_outputs(page, lesson):
    """Every cell has run with no error, and has printed what it does in an installed course."""
    cells = [c for c in page.evaluate(NOTEBOOK)["cells"] if c["cell_type"] == "code"]
    outputs = [output for cell in cells for output in outputs_of(cell)]
    faults = [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]
    assert not faults, "\n".join(faults[0].get("traceback") or [faults[0]["text"]])
    assert all(cell["execution_count"] for cell in cells if cell["source"])
    if not PYODIDE_COPY:
        assert json.dumps(cells).count("l2s-plot") == lesson.read_text("utf-8").count("l2s-plot")

    # The numbers are those of the installed course, but for cells that may vary there too.
    stored = [cell for cell in course.read(lesson).cells if cell.cell_type == "code"]
    steady = (p for p in zip(cells, stored) if "nbval-ignore-output" not in str(p[1].metadata))
    assert [(printed(a), printed(b)) for a, b in steady if printed(a) != printed(b)] == []

    assert page.locator(".l2s-error, .jp-Dialog, .Toastify__toast").all_inner_texts() == []


def time_a_drag(page):
    """Turn lesson 03's separator in 20 moves, each of which waits for its picture."""
    lab = Panel(page, "SeparatorLab(")
    lab.enter("θ", 140)
    lab.shows("writes “I am queue”")
    picture = live_picture(lab.output)
    x, y = centre(picture.locator("[data-drag=line] line").first)
    start_x, start_y = centre(picture.locator("[data-drag=arrow] circle"))
    page.mouse.move(start_x, start_y)
    page.mouse.down()
    right, down = x + 60 - start_x, y - 104 - start_y  # to where the arrow points at 60°
    changed = "old => document.querySelector('.l2s-canvas:hover > svg')?.ariaLabel !== old"
    with timed(page, "20 moves"):
        for move in range(1, 21):
            before = picture.get_attribute("aria-label")
            page.mouse.move(start_x + right * move / 20, start_y + down * move / 20)
            page.wait_for_function(changed, arg=before)
    page.mouse.up()
    assert "writes “I am making a tail”" in picture.get_attribute("aria-label")


def test_a_still_picture_leads_to_a_dark_lab_where_run_all_waits_for_the_kernel(page, site):
    page.goto(f"{site.url}/index.html")
    page.evaluate("localStorage.setItem('mode', 'dark')")
    page.goto(f"{site.url}/{LESSONS[0].stem}.html")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_role("link", name="Run this lesson in your browser").click()
    page.wait_for_url("**/live/lab/**", wait_until="commit")
    page.evaluate(RUN_ALL_AT_ONCE)
    assert page.evaluate("window.early")
    check_outputs(page, LESSONS[0])
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", "JupyterLab Dark")


def test_a_lecturers_lesson_reads_the_files_beside_it(page, new_site, tmp_path):
    code = 'import my_checks\nprint(my_checks.WORD, open("data/noms é.tsv").read())'
    cells = [new_markdown_cell("# Mine"), new_code_cell(code)]
    files = {
        "course.toml": 'title = "Ours"\nlessons = ["mine.ipynb"]\n'
        'files = ["my_checks.py", "data/noms é.tsv"]',
        "mine.ipynb": writes(new_notebook(cells=cells, metadata={"kernelspec": course.KERNEL})),
        "my_checks.py": 'WORD = "Ça va,"',
        "data/noms é.tsv": "猫 ?",
    }
    (tmp_path / "data").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    site = new_site("ours")
    site.build("--course", str(tmp_path / "course.toml"))
    command(site.enter(page, "mine.ipynb"), "notebook:run-all-cells")
    assert printed(page.evaluate(NOTEBOOK)["cells"][1]) == "Ça va, 猫 ?\n"


def test_a_download_a_progress_bar_and_an_endless_loop(page, site):
    wait_for_kernel(site.enter(page, START))
    code = "from l2s_teach.corpus import load_treebank\nload_treebank('fr_fqb')"
    output = type_in_cell(page, "import", code).locator(".jp-OutputArea-output")
    expect(output).to_have_text(re.compile(r"^[^\n]*browser[^\n]*\s*$"))

    code = "from itertools import count\nfrom l2s_teach.progress import progress_bar\n"
    code += "for _ in progress_bar(count(), 'For ever'): pass"
    output = type_in_cell(page, "import", code).locator(".jp-OutputArea-output")
    expect(output).to_have_text(re.compile(r"^For ever: \d+"))
    page.evaluate("void jupyterapp.commands.execute('notebook:restart-kernel')")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    wait_for_kernel(page)
    expect(type_in_cell(page, "import", "6 * 7")).to_contain_text("42")


def test_no_file_of_the_site_holds_a_solution(site):
    files = [path for path in site.folder.rglob("*") if path.suffix in (".html", ".ipynb", ".js")]
    texts = [path.read_bytes() for path in files]
    for wheel in map(ZipFile, site.folder.glob("live/wheels/*")):
        texts += map(wheel.read, wheel.namelist())
    assert any(b"<summary>Hint" in text for text in texts)
    assert not any(b"<summary>Solution" in text for text in texts)

"""The lessons in JupyterLab, started by `l2s-teach lab` and worked with a mouse."""

import json
import os
import re
import time
from io import BytesIO
from pathlib import Path

import nbformat
import numpy as np
import pytest
from matplotlib.image import imread
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from l2s_teach.commands.course import KERNEL
from l2s_teach.corpus import load_sample
from l2s_teach.files import MATERIAL
from tests.browser.driver import (
    PATIENCE,
    Lab,
    centre,
    command,
    live_picture,
    run_up_to,
    wait_for_kernel,
)
from tests.browser.lesson_widgets import WORK

OPEN_ALONE = """async path => {
    for (const widget of [...jupyterapp.shell.widgets("main")]) widget.dispose();
    await jupyterapp.serviceManager.sessions.shutdownAll();
    await jupyterapp.commands.execute("docmanager:open", {path});
}"""
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """A server whose user also has a `python3` kernel of their own, which cannot run the course."""
    home = tmp_path_factory.mktemp("home")
    stranger = home / "data" / "kernels" / "python3" / "kernel.json"
    stranger.parent.mkdir(parents=True)
    kernel = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    stranger.write_text(json.dumps(kernel), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PREFER_ENV_PATH", "0")  # Jupyter's default in a shared install
        with Lab(home) as lab:
            yield lab


@pytest.fixture(scope="module")
def page(lab, browser):
    """One page for many lessons, since loading JupyterLab costs more than most tests."""
    with lab.open(browser) as page:
        yield page


def expect_to_show(picture, pattern):
    expect(picture).to_have_attribute("aria-label", re.compile(pattern))


def test_the_course_opens_at_lesson_00_with_a_private_kernel(lab, page):
    assert page.evaluate("jupyterapp.shell.currentWidget.context.path") == "00_start_here.ipynb"
    if os.name == "posix":  # no other account can listen to the kernel
        (file,) = lab.folder.parent.glob("data/runtime/kernel-*.json")
        kernel = json.loads(file.read_bytes())
        socket = Path(f"{kernel['ip']}-{kernel['iopub_port']}")
        assert socket.is_socket() and socket.parent.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("name", WORK, ids=lambda name: name[:2])
def test_a_lessons_widgets_do_what_it_says(page, name):
    cells = nbformat.read(MATERIAL / "notebooks" / name, 4).cells
    page.evaluate(OPEN_ALONE, name)
    wait_for_kernel(page)
    run_up_to(page, [c.source for c in cells if "A still picture." in str(c.get("outputs"))][-1])
    WORK[name](page)


def test_a_finger_drags_the_separator_and_not_the_page(lab, browser):
    with lab.open(browser, "03_avalanche.ipynb", has_touch=True) as page:
        picture = live_picture(run_up_to(page, "SeparatorLab("))
        x, y = centre(picture.locator("[data-drag=line] line").first)
        start_x, start_y = centre(picture.locator("[data-drag=arrow] circle"))
        place, screen = picture.bounding_box(), page.context.new_cdp_session(page)

        def touch(kind, *points):
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        touch("touchStart", {"x": start_x, "y": start_y})
        for share in (0.25, 0.5, 0.75, 1):  # to where the arrow points at 60°
            before = picture.get_attribute("aria-label")
            point = start_x + share * (x + 60 - start_x), start_y + share * (y - 104 - start_y)
            touch("touchMove", dict(zip("xy", point)))
            expect(picture).not_to_have_attribute("aria-label", before)  # a redraw under the finger
        touch("touchEnd")
        expect_to_show(picture, r"θ = (59|60)\.\d°")
        assert picture.bounding_box()["y"] == place["y"]


GRAMMAR = """
from l2s_teach.corpus import load_sample
from l2s_teach.views.grammar import GrammarWidget

GrammarWidget(load_sample("en") * 5, {"French": load_sample("fr")})
"""
SET_THEME = "theme => { jupyterapp.commands.execute('apputils:change-theme', {theme}) }"
SPARE_ROOM = """list => {
    const width = list.offsetWidth;
    list.style.cssText = "flex: none; width: max-content";
    return width - list.offsetWidth;
}"""


def set_theme(page, name):
    page.evaluate(SET_THEME, name)
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", name)
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def test_a_list_shows_its_arrow_in_both_themes_and_its_sentences_whole(lab, browser):
    cells = [new_code_cell(GRAMMAR), new_code_cell("")]
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, lab.folder / "lists.ipynb")
    with lab.open(browser, "lists.ipynb") as page:
        output, contrasts = run_up_to(page, "GrammarWidget"), []
        for theme in ("JupyterLab Dark", "JupyterLab Light"):  # other tests share the last one
            set_theme(page, theme)
            picture = imread(BytesIO(output.get_by_label("Target", exact=True).screenshot()))
            contrasts.append(np.ptp(picture[4:-4, -24:-3, :3]))
        assert min(contrasts) > 0.5
        assert output.get_by_label("Sentence", exact=True).evaluate(SPARE_ROOM) >= 0


ANNOUNCE_COMPILING = """
import os
from numba.core import event
from l2s_teach.corpus import load_sample
from l2s_teach.tasks import train_tagger

class Announcer(event.Listener):
    def on_start(self, _): os.makedirs("compiling", exist_ok=True)
    def on_end(self, _): pass

os.environ["XDG_CACHE_HOME"] = os.path.abspath("empty cache")
event.register("numba:compiler_lock", Announcer())
"""
TRAIN = 'print(*train_tagger(load_sample("en")).tag(load_sample("en")[0].words))'


def test_a_stop_during_the_first_compile_does_no_harm(lab, browser):
    cells = [new_code_cell(source) for source in (ANNOUNCE_COMPILING, TRAIN, "")]
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, lab.folder / "stop.ipynb")
    with lab.open(browser, "stop.ipynb") as page:
        run_up_to(page, "Announcer")
        page.locator(".jp-CodeCell .cm-content").nth(1).press("Shift+Enter")
        deadline = time.monotonic() + PATIENCE
        while not (lab.folder / "compiling").exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)
        command(page, "notebook:interrupt-kernel")
        output = page.locator(".jp-OutputArea-output")
        expect(output).to_contain_text("KeyboardInterrupt")
        page.locator(".jp-CodeCell .cm-content").nth(1).press("Shift+Enter")
        expect(output).to_have_text(" ".join(load_sample("en")[0].tags))

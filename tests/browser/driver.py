"""Start `l2s-teach lab`, and work it in Chromium. The speed benchmark uses this too."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from urllib.request import Request, urlopen

from playwright.sync_api import sync_playwright

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
# Seconds. Every wait ends as soon as its condition holds. A busy machine may need more.
PATIENCE = int(os.environ.get("L2S_TEACH_PATIENCE", 90))
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # off-screen cells are drawn too
}
KERNEL_IS_IDLE = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
)
# Runs the cells up to the one that holds the text, and returns that cell's position.
RUN_UP_TO = """async text => {
    const notebook = jupyterapp.shell.currentWidget.content;
    const last = notebook.widgets.findIndex(
        cell => cell.model.type === "code" && cell.model.sharedModel.getSource().includes(text));
    if (last < 0) throw new Error(`no code cell holds ${text}`);
    notebook.activeCellIndex = last + 1;
    await jupyterapp.commands.execute("notebook:run-all-above");
    return last;
}"""

# Scrolls to the first code cell that holds the text, and returns its position.
SHOW_CELL = """async text => {
    const notebook = jupyterapp.shell.currentWidget.content;
    const place = notebook.widgets.findIndex(
        cell => cell.model.type === "code" && cell.model.sharedModel.getSource().includes(text));
    if (place < 0) throw new Error(`no code cell holds ${text}`);
    await notebook.scrollToItem(place, "center");
    return place;
}"""


@contextmanager
def chromium():
    """A headless browser."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


class Lab:
    """JupyterLab on loopback, started by the command's full path with its folder not on PATH."""

    def __init__(self, home, scripts=None):
        self.folder, self.log, self.token = home / "my course", home / "log", secrets.token_hex()
        for plugin, value in SETTINGS.items():
            file = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(value), encoding="utf-8")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        words = [shutil.which("l2s-teach", path=scripts or sysconfig.get_path("scripts"))]
        words += ["lab", self.folder, "--", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
        words += [f"--port={port}", "--port-retries=0", "--expose-app-in-browser"]
        words += ["--LabApp.extension_manager=readonly"]
        environment = os.environ | {
            "PATH": os.defpath,
            "JUPYTER_TOKEN": self.token,
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                words, cwd=home, env=environment, stdout=log, stderr=log
            )

    def __enter__(self):
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.api("status")
                return self
            except OSError:
                time.sleep(0.2)
        self.process.kill()
        raise RuntimeError(f"JupyterLab did not start:\n{self.log.read_text(errors='replace')}")

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(PATIENCE)

    def api(self, path, method="GET"):
        """Ask the server something."""
        headers = {"Authorization": f"token {self.token}"}
        with urlopen(Request(f"{self.url}/api/{path}", headers=headers, method=method)) as reply:
            return json.loads(reply.read() or "null")

    @contextmanager
    def open(self, browser, notebook=None, **options):
        """A page that shows this notebook alone, or else what the server opens by default."""
        page = browser.new_page(viewport={"width": 1366, "height": 1000}, **options)
        page.set_default_timeout(1000 * PATIENCE)
        place = f"lab/workspaces/{secrets.token_hex(4)}/tree/{notebook}" if notebook else ""
        try:
            page.goto(f"{self.url}/{place}?token={self.token}")
            wait_for_kernel(page)
            yield page
        finally:
            page.close()
            for session in self.api("sessions"):
                self.api(f"sessions/{session['id']}", "DELETE")


def wait_for_kernel(page):
    """Wait until the notebook in front can be used."""
    page.wait_for_function(KERNEL_IS_IDLE, polling=200)
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def run_up_to(page, text):
    """Run the notebook as far as the first code cell that holds the text. Returns its output."""
    cell = page.locator(".jp-Notebook .jp-Cell").nth(page.evaluate(RUN_UP_TO, text))
    return cell.locator(".jp-Cell-outputArea")


def show_cell(page, holding):
    """Scroll to the first code cell that holds a text, and return it."""
    return page.locator(".jp-Notebook:visible .jp-Cell").nth(page.evaluate(SHOW_CELL, holding))


def type_in_cell(page, holding, code, run=True):
    """Replace the code of the first cell that holds a text, and start it. Returns its output."""
    cell = show_cell(page, holding)
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    if run:
        page.keyboard.press("ControlOrMeta+Enter")
    return cell.locator(".jp-Cell-outputArea")


def command(page, name):
    """Carry out one of JupyterLab's commands, as its menus do, and wait for the end."""
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => {}, () => {})", name)


def live_picture(output):
    """The picture of the widget in a cell's output, once it is drawn and in view."""
    canvas = output.locator(".l2s-canvas")
    canvas.locator("> svg").wait_for()
    canvas.evaluate("e => e.scrollIntoView({block: 'center'})")
    canvas.hover(trial=True)  # waits until the page has stopped moving
    return canvas.locator("> svg")


def centre(shape):
    """The middle of a shape, on the screen."""
    box = shape.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

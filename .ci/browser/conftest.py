"""The site, its server and a browser, for the tests of the browser edition."""

import json
import os
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from l2s_teach.commands import cli, live
from tests.browser import driver

PYODIDE_COPY = os.environ.get("PYODIDE_COPY")  # without it, Pyodide's own distribution is used
expect.set_options(timeout=1000 * driver.PATIENCE)


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        if "/wheels/" in self.path:  # or the browser's cache could hide a wheel that has gone
            self.send_header("Cache-Control", "no-store")
        super().end_headers()


class Site:
    """A site that is served from a subfolder by a plain web server, as on GitHub Pages."""

    def __init__(self, root, host, name):
        self.folder, self.host, self.url = root / name, host, f"{host}/{name.replace(' ', '%20')}"
        self.settings = self.folder / "live" / "lab" / "jupyter-lite.json"
        self.original = None

    def build(self, *options):
        """Run the command. Then let the test see JupyterLab's object, and name the runtime."""
        if self.original:
            self.settings.write_bytes(self.original)
        cli.main(["html", str(self.folder), "--live", "--without-solutions", *options])
        self.original = self.settings.read_bytes()
        settings = json.loads(self.original)
        page = settings["jupyter-config-data"]
        page["exposeAppInBrowser"] = True
        if PYODIDE_COPY:
            address = f"{self.host}/pyodide/pyodide.mjs"
            page["litePluginSettings"] = {f"{live.KERNEL}:kernel": {"pyodideUrl": address}}
        self.settings.write_text(json.dumps(settings), encoding="utf-8")

    def enter(self, page, lesson, link="Run in your browser"):
        """Follow a link on a lesson's page, and wait until the lesson's cells are shown."""
        page.goto(f"{self.url}/{Path(lesson).stem}.html")
        page.get_by_role("link", name=link).first.click()
        page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")
        return page


@pytest.fixture(scope="session")
def new_site(tmp_path_factory):
    """Makes an empty site of a given name."""
    root = tmp_path_factory.mktemp("server")
    if PYODIDE_COPY:
        (root / "pyodide").symlink_to(PYODIDE_COPY)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root))
    Thread(target=server.serve_forever, daemon=True).start()
    yield partial(Site, root, f"http://127.0.0.1:{server.server_port}")
    server.shutdown()


@pytest.fixture(scope="session")
def site(new_site):
    """The handout's site."""
    site = new_site("my course")
    site.build()
    return site


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    return playwright.chromium.launch(executable_path=driver.CHROMIUM)


@pytest.fixture
def profile(browser):
    """A browser that has never seen the site. Its pages are tabs, which share their storage."""
    profile, requested = browser.new_context(viewport={"width": 1280, "height": 720}), []
    profile.set_default_timeout(2000 * driver.PATIENCE)
    profile.on("request", lambda request: requested.append(request.url))
    yield profile
    profile.close()
    elsewhere = [url for url in requested if re.match(r"https?://(?!127\.0\.0\.1:)", url)]
    assert [url for url in elsewhere if PYODIDE_COPY or "/pyodide/v" not in url] == []


@pytest.fixture
def page(profile):
    return profile.new_page()

import os

import pytest
from playwright.sync_api import expect

from tests.browser import driver

expect.set_options(timeout=1000 * driver.PATIENCE)


@pytest.fixture(scope="module")
def browser():
    if not driver.CHROMIUM:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Chromium on PATH")
    with driver.chromium() as browser:
        yield browser

"""The lecture slides, in Chromium, from a folder with no server and no network."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from l2s_teach.commands import lectures
from l2s_teach.files import MATERIAL
from tests.browser.driver import PATIENCE

DECKS = sorted(lectures.DECKS.glob("*.md"))
FAULTS = Path(__file__).with_name("slide_faults.js").read_text("utf-8")
LEAST_TEXT, LEAST_LABEL = 24, 18  # in pixels, on a slide that is 720 high
TYPESET = "async () => { await window.MathJax?.startup.promise; await document.fonts.ready; }"


@pytest.fixture(scope="module")
def folder(browser, site_extra, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "lectures"
    links = lectures.write_decks(folder, MATERIAL.glob("notebooks/*.ipynb"))
    assert re.findall('href="lectures/(.*?).html"', links) == [deck.stem for deck in DECKS]
    return folder


@pytest.fixture
def page(browser):
    failures = []
    with browser.new_context(viewport={"width": 1280, "height": 720}, offline=True) as context:
        context.set_default_timeout(1000 * PATIENCE)
        context.on("requestfailed", lambda request: failures.append(request.url))
        context.on("weberror", lambda error: failures.append(error.error))
        yield context.new_page()
    assert not failures


def open_for_printing(page, deck):
    page.goto(f"{deck.as_uri()}?print-pdf")
    page.wait_for_selector(".pdf-page")
    page.evaluate(TYPESET)


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.stem)
def test_every_slide_fits_and_can_be_read_from_the_back(folder, page, deck):
    open_for_printing(page, folder / f"{deck.stem}.html")
    assert page.locator(".pdf-page").count() == 1 + deck.read_text("utf-8").count("\n## ")
    assert page.evaluate(FAULTS, [LEAST_TEXT, LEAST_LABEL]) == []


def test_a_deck_prints_one_page_for_each_slide_and_a_full_slide_is_noticed(folder, page):
    open_for_printing(page, folder / f"{DECKS[0].stem}.html")
    pages = re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))
    assert len(pages) == page.locator(".pdf-page").count()
    page.evaluate("document.querySelector('section > img + p').append(' and more'.repeat(200))")
    faults = str(page.evaluate(FAULTS, [LEAST_TEXT, LEAST_LABEL]))
    assert "is cut off" in faults and "has a label of" in faults


def test_a_derivation_comes_line_by_line_and_the_speaker_sees_the_notes(folder, page):
    page.goto(f"{(folder / DECKS[0].stem).as_uri()}.html#/3")
    lines = page.locator("section.present > .steps tbody tr")
    expect(lines.first).to_be_visible()
    expect(lines.nth(1)).to_be_hidden()
    page.keyboard.press("Space")
    expect(lines.nth(1)).to_be_visible()
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    note = page.locator("section.present > .notes").text_content().strip()
    expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text(note)

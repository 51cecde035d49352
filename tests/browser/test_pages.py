"""The site, in Chromium, from a folder with no server and no network."""

import re
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from l2s_teach.commands import course, pages
from l2s_teach.files import MATERIAL

LESSONS = {f"{path.stem}.html": path for path in course.lessons()}
DOCS = [f"docs/{path.stem}.html" for path in sorted((MATERIAL / "docs").glob("*.md"))]
PHONE = {"width": 390, "height": 844}

PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll(".cell, pre, code, mjx-container").forEach(e => e.remove());
    return article.textContent;
}"""
# Text and pictures that stick out of the screen or of a box, and that no scrolling brings back.
CUT_OFF = """() => {
    const article = document.querySelector("article"), cut = [];
    const check = (node, rectangle) => {
        let {left, right} = rectangle;
        if (right - left < 2) return;
        for (let box = node.parentElement; box !== document.body; box = box.parentElement) {
            const {overflowX} = getComputedStyle(box);
            if (overflowX === "visible") continue;
            const edges = box.getBoundingClientRect();
            const room = /auto|scroll/.test(overflowX) && article.contains(box)
                ? box.scrollWidth - box.clientWidth : 0;
            if (left < edges.left - 2 || right > edges.right + room + 2) return cut.push(node);
            right = Math.min(right, edges.right);
            left = Math.min(left, right);
        }
        if (left < -2 || right > innerWidth + 2) cut.push(node);
    };
    const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
        const text = texts.currentNode;
        if (!text.data.trim() || text.parentElement.closest("mjx-container, .headerlink")) continue;
        range.selectNode(text);
        check(text, range.getBoundingClientRect());
    }
    for (const picture of article.querySelectorAll("img, mjx-container > svg"))
        check(picture, picture.getBoundingClientRect());
    return cut.map(node => node.data ?? node.parentElement.parentElement.outerHTML.slice(0, 80));
}"""


@pytest.fixture(scope="module")
def site(browser, site_extra, tmp_path_factory):
    return pages.write_pages(tmp_path_factory.mktemp("site") / "cours d'été").parent


@pytest.fixture
def page(browser, site):
    page, requested, errors = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("requestfailed", lambda request: errors.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    page.close()
    assert [url for url in requested if not (url.startswith("data:") or inside(site, url))] == []
    assert errors == []


def inside(site, url):
    path = Path(url2pathname(urlparse(url).path))
    return url.startswith("file:") and path.is_relative_to(site) and path.is_file()


@pytest.mark.parametrize("name", ["index.html", *LESSONS, *DOCS])
def test_a_page_is_whole_on_a_phone(site, page, name):
    page.set_viewport_size(PHONE)
    page.goto((site / name).as_uri())
    page.evaluate("window.MathJax?.startup?.promise")
    page.evaluate("document.querySelectorAll('article details').forEach(e => e.open = true)")
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    assert page.locator("article mjx-container").count() == page.locator("article .math").count()
    assert page.locator("[data-mjx-error], mjx-container [fill=red]").count() == 0
    assert re.findall(r".{0,30}(?:\$|\\[a-z]{2}).{0,30}", page.evaluate(PROSE)) == []

    if name in LESSONS:
        cells = course.read(LESSONS[name]).cells
        data = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
        pictures = sum(d.get("text/html", "").count("<img") or "image/png" in d for d in data)
        scale = "all => all.filter(e => e.alt).map(e => e.width / Math.min(e.naturalWidth, 820))"
        scales = page.locator(".cell_output img").evaluate_all(scale)
        assert len(scales) == pictures and all(0.6 < scale < 2 for scale in scales), scales
        assert not re.search("A still picture[^<]*Run", page.content())

    links = page.locator("a[href]").evaluate_all("links => links.map(a => a.href)")
    assert [url for url in links if not (url.startswith("http") or inside(site, url))] == []
    assert page.locator("article .xref.myst").all_text_contents() == [], "links that lead nowhere"


def test_the_check_does_find_what_is_cut_off(site, page):
    page.set_viewport_size(PHONE)
    page.goto((site / list(LESSONS)[1]).as_uri())
    page.add_style_tag(content="pre { overflow: hidden !important }")
    assert page.evaluate(CUT_OFF) != []


def test_contents_previous_and_next(site, page):
    first, second = list(LESSONS)[:2]
    page.goto((site / "index.html").as_uri())
    contents = page.locator(".bd-sidenav a").evaluate_all(
        "all => all.map(a => a.getAttribute('href'))"
    )
    assert sorted(contents) == sorted(["#", "lectures.html", *LESSONS, *DOCS])
    for link, name in (("right-next", first), ("right-next", second), ("left-prev", first)):
        page.locator(f"a.{link}").click()
        page.wait_for_url(f"**/{name}")


def test_a_phone_can_open_the_contents(site, page):
    page.set_viewport_size(PHONE)
    page.goto((site / "index.html").as_uri())
    page.locator(".primary-toggle:visible").click()
    expect(page.locator(".bd-sidenav a:visible", has_text="SEARN").first).to_be_in_viewport()


def test_search_finds_a_lesson(site, page):
    page.goto((site / "index.html").as_uri())
    page.locator(".search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").fill("Metropolis")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("search.html"))
    expect(page.locator("#search-results a[href^='08_']").first).to_be_visible()


def test_search_quotes_the_prose_without_tex_or_the_table_of_contents(site, page):
    page.goto((site / "search.html").as_uri())
    html = (site / "05_aggrevate.html").read_text(encoding="utf-8")
    text = page.evaluate("html => Search.htmlToText(html)", html)
    assert "\\(" in html and "\\(" not in text and "\\[" not in text
    assert html.count("What to remember") > 1 == text.count("What to remember")


def test_the_page_follows_a_dark_system(site, page):
    page.emulate_media(color_scheme="dark")
    page.goto((site / "index.html").as_uri())
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")

"""A student's work in the browser edition: across tabs, reloads and builds. Run with .ci/live."""

import pytest
from playwright.sync_api import expect

from l2s_teach.commands import course, wheels
from tests.browser.driver import Lab, command, run_up_to, show_cell, type_in_cell, wait_for_kernel

START, LATTICE = "00_start_here.ipynb", "01_translation_lattice.ipynb"
ANSWER = 'def bigrams(words): return list(zip(words, words[1:]))\ncheck("0.1", bigrams)'
CONTEXT, FILES = "jupyterapp.shell.currentWidget.context", "jupyterapp.serviceManager.contents"
OPEN = "[...jupyterapp.shell.widgets('main')].map(tab => tab.context?.path).filter(Boolean)"
SLOW_SAVES = """async () => {
    const {contents} = jupyterapp.serviceManager, {context} = jupyterapp.shell.currentWidget;
    const save = contents.save, pause = ms => new Promise(done => setTimeout(done, ms));
    await context.save().then(() => pause(1000));
    await new Promise(written => {
        contents.save = async (...given) => {
            const reply = await save(...given);
            return written(), await pause(3000), reply;
        };
        context.save();
    });
    await Promise.race([context.save(), pause(9000)]);
}"""
BACK_AND_TYPE = """async () => {
    const {context} = jupyterapp.shell.currentWidget;
    const type = text => context.model.cells.get(0).sharedModel.setSource(text);
    const {id} = await context.createCheckpoint();
    type("before"), await context.save();
    await context.restoreCheckpoint(id).then(() => context.revert());
    type("after = 1"), await context.save();
}"""
# A test's tabs are all visible. This is what a page sees when the student leaves it or comes back.
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def stored(page, name):
    return page.evaluate(f"name => {FILES}.get(name, {{content: true}}).then(JSON.stringify)", name)


def wait_until_saved(*tabs):
    """Wait for the saves that happen by themselves. Nobody may be asked about a conflict."""
    for tab in tabs:
        tab.wait_for_function(f"!{CONTEXT}.model.dirty || document.querySelector('.jp-Dialog')")
        assert tab.locator(".jp-Dialog").all_inner_texts() == []


def write(tab, holding, code):
    type_in_cell(tab, holding, code, run=False)
    wait_until_saved(tab)


def test_an_answer_survives_a_new_build_a_reload_and_a_download(page, site, browser, tmp_path):
    wait_for_kernel(site.enter(page, START))
    run_up_to(page, "ClickTest(")
    expect(type_in_cell(page, "def bigrams", ANSWER)).to_contain_text("passed")
    wait_until_saved(page)

    read = wheels.read_folder
    with pytest.MonkeyPatch.context() as patch:  # every wheel changes
        patch.setattr(wheels, "read_folder", lambda f, at: read(f, at) | {f"{at}/new.py": b""})
        site.build()
    page.evaluate("void jupyterapp.commands.execute('notebook:restart-kernel')")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    output = type_in_cell(page, "course_map()", "import l2s_teach.new\n6 * 7")
    expect(output).to_contain_text("42")
    wait_until_saved(page)

    page.reload()
    wait_for_kernel(page)
    expect(show_cell(page, "def bigrams")).to_contain_text("list(zip(words")
    expect(show_cell(page, "ClickTest(").get_by_text("A still picture")).to_be_visible()

    with page.expect_download() as download:
        command(page, "docmanager:download")
    download.value.save_as(tmp_path / "my course" / START)
    saved = course.read(tmp_path / "my course" / START)
    assert saved.metadata.kernelspec == course.KERNEL
    saved.cells = [cell for cell in saved.cells if "l2s_teach.new" not in cell.source]
    (tmp_path / "my course" / START).write_bytes(course.as_bytes(saved))
    with Lab(tmp_path) as lab, lab.open(browser, START) as installed:
        expect(run_up_to(installed, "def bigrams")).to_contain_text("passed")

    # Renaming one's copy brings back the site's version. A second renaming must keep the work.
    rename = f"name => {FILES}.rename(name, 'mine.ipynb').then(() => '', String)"
    assert page.evaluate(rename, START) == ""
    assert "return ..." in stored(page, START)
    assert "already a file named mine.ipynb" in page.evaluate(rename, START)
    assert "list(zip(words" in stored(page, "mine.ipynb")


def test_a_slow_save_is_not_taken_for_a_conflict(page, site):
    site.enter(page, START).evaluate(SLOW_SAVES)
    assert page.locator(".jp-Dialog").all_inner_texts() == []


def test_typing_just_after_going_back_to_a_checkpoint_is_no_conflict(page, site):
    site.enter(page, START).evaluate(BACK_AND_TYPE)
    assert "after = 1" in stored(page, START) and "(copy)" not in stored(page, "")


def test_each_link_opens_its_own_lesson_and_a_reload_keeps_it(profile, site):
    first = site.enter(profile.new_page(), START)
    write(first, "def bigrams", "first = 1")
    second = site.enter(profile.new_page(), LATTICE)
    write(second, "my_edges = ", "second = 2")
    write(first, "first = 1", "first = 3")
    second.close()
    first.reload()
    expect(first.get_by_text("first = 3")).to_be_attached()
    assert first.evaluate(OPEN) == [START]
    assert site.enter(first, LATTICE).evaluate(OPEN) == [LATTICE]
    assert "second = 2" in stored(first, LATTICE)


def test_one_lesson_in_two_tabs_keeps_what_is_typed_in_both(profile, site):
    first = site.enter(profile.new_page(), START)
    write(first, "def bigrams", "one = 1")
    second = site.enter(profile.new_page(), START)
    wait_for_kernel(second)
    wait_until_saved(second)  # its kernel's start is saved too, and is no conflict

    # Side by side, each tab shows what is typed in the other.
    write(first, "one = 1", "two = 2")
    expect(second.get_by_text("two = 2")).to_be_attached()
    write(second, "two = 2", "three = 3")
    expect(first.get_by_text("three = 3")).to_be_attached()

    # A tab in the background that gets a new output does not put its old text back.
    first.evaluate(SET_HIDDEN, True)
    write(second, "three = 3", "four = 4")
    first.evaluate(f"{CONTEXT}.model.dirty = true")
    wait_until_saved(first)
    assert "four = 4" in stored(second, START)
    write(second, "four = 4", "five = 5")
    first.evaluate(SET_HIDDEN, False)
    expect(first.get_by_text("five = 5")).to_be_attached()
    assert "(copy)" not in stored(first, "")

    # If both have changes that the other has not seen, both versions are kept.
    first.evaluate(SET_HIDDEN, True)
    write(second, "five = 5", "theirs = 6")
    edit = f"{CONTEXT}.model.cells.get(0).sharedModel.setSource('ours = 7')"
    first.evaluate(edit)
    copy = START.replace(".", " (copy).")
    expect(first.locator(".Toastify__toast", has_text=copy)).to_be_visible()
    wait_until_saved(first, second)
    assert "ours = 7" in stored(first, START) and "theirs = 6" in stored(first, copy)

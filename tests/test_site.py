"""What goes into the site, and how it is put in a folder. No test here needs Sphinx."""

import subprocess
import sys
from io import BytesIO
from pathlib import Path
from subprocess import CompletedProcess
from zipfile import ZipFile

import pytest

from l2s_teach.commands import links, live, pages, wheels
from l2s_teach.commands.course_file import read_course
from l2s_teach.commands.originals import originals_of
from l2s_teach.commands.site_folder import LIST, update_folder
from tests.commands import dead_links


def files_of(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != LIST)
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


@pytest.fixture
def folder_of(tmp_path_factory):
    def make(files):
        folder = tmp_path_factory.mktemp("folder")
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    return make


def test_a_new_build_replaces_the_old_one_and_nothing_else(folder_of):
    mine = {"notes.txt": "mine", "docs/mine.html": "mine"}
    folder = folder_of(mine)
    update_folder(folder, folder_of({"index.html": "1", "docs/old.html": "1", "edited.html": "1"}))
    (folder / "edited.html").write_text("mine", encoding="utf-8")
    update_folder(folder, folder_of({"index.html": "2"}))
    assert files_of(folder) == mine | {"index.html": "2", "edited.html": "mine"}


@pytest.mark.parametrize("built_before", [False, True])
def test_a_users_file_stops_everything(folder_of, built_before):
    folder = folder_of({})
    if built_before:
        update_folder(folder, folder_of({"a.html": "1", "b.html": "1"}))
    (folder / "b.html").write_text("mine", encoding="utf-8")
    before = files_of(folder)
    with pytest.raises(FileExistsError, match="b.html is not one of the course's"):
        update_folder(folder, folder_of({"a.html": "2", "b.html": "2", "c.html": "2"}))
    assert files_of(folder) == before


@pytest.mark.parametrize("writes", range(4))
def test_a_full_disk_does_not_block_the_next_run(folder_of, monkeypatch, writes):
    folder, write, room = folder_of({}), Path.write_bytes, iter(range(writes))

    def until_full(path, content):
        if next(room, None) is None:
            write(path, content[:1])
            raise OSError(28, "No space left on device")
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", until_full)
        update_folder(folder, folder_of({"index.html": "first", "a.html": "first"}))
    update_folder(folder, folder_of({"index.html": "second"}))
    assert files_of(folder) == {"index.html": "second"}


def test_a_failed_build_leaves_the_folder_as_it_was(tmp_path, monkeypatch, short):
    monkeypatch.setattr(pages, "write_decks", lambda folder, lessons: "")
    monkeypatch.setattr(pages.subprocess, "run", lambda command: CompletedProcess(command, 2))
    with pytest.raises(OSError, match="could not build"):
        pages.write_pages(tmp_path / "site", chosen=short)
    assert not (tmp_path / "site").exists()


@pytest.fixture
def short(tmp_path):
    """Two lessons that run in a browser, and three that do not."""
    text = 'title = "Short"\nlessons = ["00", "01", "07", "12", "14"]'
    (tmp_path / "course.toml").write_text(text, "utf-8")
    return read_course(tmp_path / "course.toml")


@pytest.mark.parametrize("solutions", [True, False])
def test_solutions_are_left_out_on_request(short, solutions):
    for files in (pages.gather(short, solutions), pages.live_files(short, solutions)):
        text = files[list(short.lessons)[1]]
        assert (b"<summary>Solution" in text) == solutions
        assert b"<summary>Hint" in text


def test_each_page_offers_the_browser_or_says_what_it_needs(short):
    files = pages.gather(short, solutions=True, with_live=True)
    texts = {place[:2]: files[place].decode() for place in short.lessons}
    assert {number for number, text in texts.items() if f"?path={number}_" in text} == {"00", "01"}
    assert "Run this lesson in your browser" in texts["01"]
    assert "needs treebanks." in texts["07"] and "needs treebanks." in texts["12"]
    assert "needs PyTorch and treebanks." in texts["14"]


def test_the_browser_has_the_lessons_that_need_nothing_and_links_only_to_those(short):
    files = pages.live_files(short, solutions=False)
    assert list(files) == list(short.lessons)[:2]
    text = files["00_start_here.ipynb"].decode()
    assert "](01_" in text and "Real text" in text and "](07_" not in text


@pytest.mark.slow
def test_no_link_is_dead_in_any_copy_of_the_stock_course():
    stock = read_course()
    handout = originals_of(stock).files
    assert "docs/project.md" in handout and "docs/assignments.md" not in handout
    for files in (handout, pages.live_files(stock, True), pages.gather(stock, True)):
        assert dead_links(files) == []


def test_the_browsers_wheels_check_an_answer_and_hold_no_lesson(tmp_path):
    for name, content in [wheels.course_wheel(), wheels.installed_wheel("psygnal")]:
        assert name.endswith("-py3-none-any.whl")
        ZipFile(BytesIO(content)).extractall(tmp_path)
    assert {path.suffix for path in tmp_path.rglob("*")}.isdisjoint({".ipynb", ".so", ".pyd"})
    program = """
import os, psygnal, l2s_teach.exercises as exercises
assert all(os.getcwd() in module.__file__ for module in (psygnal, exercises))
assert exercises.check("0.1", lambda words: list(zip(words, words[1:])))
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


def test_a_wheels_address_changes_with_its_content_but_its_file_keeps_its_name():
    packed = [wheels.pack("comm", {"comm.py": text}) for text in (b"old", b"old", b"new")]
    old, again, new = map(live.address, packed)
    assert old == again != new
    assert old.partition("?")[0] == new.partition("?")[0] == "wheels/comm.whl"


@pytest.mark.parametrize(
    ("page", "text", "expected"),
    [
        ("README.md", "[a](notebooks/01_x.ipynb#b)", "[a](01_x.ipynb#b)"),
        ("notebooks/01_x.ipynb", "[a](../docs/y.md)", "[a](docs/y.md)"),
        ("docs/y.md", "[`a`](../README.md)", "[`a`](../index.md)"),
        ("README.md", '![a](<my fig.png> "b")', '![a](figures/my%20fig.png "b")'),
        (
            "README.md",
            '<img src="my%20fig.png"> <img src="no.png">',
            '<img src="figures/my%20fig.png"> <img>',
        ),
        ("README.md", "[a]: notebooks/01_x.ipynb\n[b]: gone.md", "[a]: 01_x.ipynb\n"),
        ("README.md", "$$\nf[i](x)\n$$ [a](#part) [b](mailto:a@example.org)", None),
        ("README.md", "the [licence](LICENSE)", "the licence"),
        ("README.md", "[a](https://example.org/b) `f[i](x)` $f[i](x)$\n```\nf[i](x)\n```", None),
    ],
)
def test_links_lead_to_the_sites_own_files(page, text, expected):
    places = {
        "README.md": "index.md",
        "notebooks/01_x.ipynb": "01_x.ipynb",
        "docs/y.md": "docs/y.md",
        "my fig.png": "figures/my fig.png",
    }
    assert links.relinked(text, page, places) == (expected or text)

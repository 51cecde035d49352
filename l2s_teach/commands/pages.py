"""The course as a web site. Sphinx builds it from the front page, the notebooks and the docs."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from nbformat import NotebookNode

from l2s_teach.commands import course, links, live, originals
from l2s_teach.commands.adapting import Pages, our_docs, text_cell, title_cell
from l2s_teach.commands.course_file import Course, read_course
from l2s_teach.commands.lectures import write_decks
from l2s_teach.commands.site_folder import check_folder, update_folder

SETTINGS = Path(__file__).with_name("sphinx_site")
PAGES = (".ipynb", ".md")  # the files that become pages
OUR_PAGES = ("index", "lectures", "search")
STILL_CAPTION = re.compile(r"A still picture\.[^<]*")
RAW_LINK = re.compile(r"""(<a [^>]*href=["'][^"':#?]+)\.(?:ipynb|md)\b""")
ESCAPED_PICTURE = re.compile(r'!\[([^]["]*)\]\(([^\s():]*%[^\s()]*)[^()]*\)')  # as in my%20plot.png


def write_pages(
    folder: Path, solutions: bool = True, with_live: bool = False, chosen: Course | None = None
) -> Path:
    """Build the site, put it in the folder, and return the path of its first page."""
    check_folder(folder)
    chosen = chosen or read_course()
    with TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "html")
        decks = write_decks(built / "lectures", [Path(p) for p in chosen.lessons if "/" not in p])
        write_files(source, files := gather(chosen, solutions, with_live, decks))
        # Sphinx copies only what Markdown links to, and not what HTML or a page's code names.
        write_files(built, {p: files[p] for p in chosen.files if not p.endswith(PAGES)})
        command = [sys.executable, "-P", "-m", "sphinx", "-q", "-c", str(SETTINGS)]
        title = chosen.title.replace("<", "<\N{WORD JOINER}")  # the theme takes it for HTML
        command += [f"-Dproject={title}", f"-Dhtml_title={title}"]
        if subprocess.run([*command, "-d", Path(scratch, "cache"), source, built]).returncode:
            raise OSError(f"Sphinx could not build the site, so {folder} is left as it was")
        if with_live:
            live.build(built / "live", live_files(chosen, solutions))
        update_folder(folder, built)
    return folder / "index.html"


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for place, content in files.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_bytes(content)


def gather(
    chosen: Course, solutions: bool, with_live: bool = False, decks: str = ""
) -> dict[str, bytes]:
    """What Sphinx reads: index.md, the lessons and the course's files beside it, and docs/.

    `decks` is the page that lists the lecture slides, if there are any.
    """
    pages, files = Pages(chosen), {"lectures.md": decks.encode()} if decks else {}
    pages.add_docs(links.targets(decks, "lectures.md"))
    if chosen.is_stock:
        pages.add_docs(our_docs())
        pages.places["README.md"] = "index.md"
    index = for_sphinx(pages.front_page())
    for place in [*chosen.lessons, *chosen.files, *pages.docs]:
        if place.endswith(PAGES) and place.rpartition(".")[0] in OUR_PAGES:
            raise ValueError(f"the site has a page of its own in place of {place}; rename yours")
        if place.endswith(".ipynb"):
            files[place] = course.as_bytes(notebook_page(pages, place, solutions, with_live))
        elif place.endswith(".md"):
            files[place] = for_sphinx(pages.file(place).decode()).encode()
        else:
            files[place] = pages.file(place)

    runnable = (place for place, path in chosen.lessons.items() if live.runs_in_browser(path))
    if with_live and (first := next(runnable, None)):
        index = below_title(index, button(live_address(first, "index.md")))
    # Our docs come in the order of the front page's last links to them, as in the README's table.
    docs = sorted(pages.docs, key=lambda doc: (doc not in index, index.rfind(doc)))
    parts: dict[str, list[str]] = {}
    heading = "Lessons"
    for place in chosen.lessons:
        parts.setdefault(heading := chosen.parts.get(place, heading), []).append(place)
    others = [place for place in [*chosen.files, *docs] if place.endswith(PAGES)]
    more = [("Lectures", ["lectures.md"] if decks else []), ("Documentation", others)]
    index += "".join(
        toctree(heading, places) for heading, places in [*parts.items(), *more] if places
    )
    return files | {"index.md": index.encode()}


def toctree(heading: str, places: list[str]) -> str:
    """One part of the side bar's contents."""
    return "\n".join(["\n\n```{toctree}", ":hidden:", f":caption: {heading}", "", *places, "```\n"])


def notebook_page(pages: Pages, place: str, solutions: bool, with_live: bool) -> NotebookNode:
    """A notebook as the site shows it, with its saved outputs."""
    notebook = pages.notebook(place)
    if not solutions:
        notebook = originals.checked_handout(notebook, place)
    if not (top := title_cell(notebook)):  # Sphinx lists no page that lacks a title
        notebook.cells.insert(0, top := text_cell(f"# {pages.heading(place)[0]}", "top", notebook))
    caption = "A still picture. In JupyterLab, this is a live widget."
    if with_live and (lesson := pages.course.lessons.get(place)):
        if needs := course.needs(lesson):
            install = f"[install the course]({links.address('index.md', place)})"
            invitation = f"*This lesson needs {' and '.join(needs)}. To run it, {install}.*"
        else:
            invitation = button(address := live_address(place, place))
            link = (
                f'<a class="l2s-live-widget" href="{address}">Run this lesson in your browser</a>'
            )
            caption = f"A still picture. {link} to use the widget."
        top.source = below_title(top.source, invitation)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = for_sphinx(with_pasted_pictures(cell))
        for output in cell.get("outputs", []):
            if html := output.get("data", {}).get("text/html"):
                output.data["text/html"] = STILL_CAPTION.sub(caption, html)
    return notebook


def for_sphinx(markdown: str) -> str:
    """Mend two kinds of link that Sphinx gets wrong: in HTML, and to a picture with an escape."""
    return ESCAPED_PICTURE.sub(r'<img alt="\1" src="\2">', RAW_LINK.sub(r"\1.html", markdown))


def with_pasted_pictures(cell: NotebookNode) -> str:
    """A cell's Markdown with its attachments written into it, since Sphinx does not read those."""
    markdown = cell.source
    for name, pictures in cell.get("attachments", {}).items():
        for kind, data in pictures.items():
            for written in (name, quote(name)):
                address = f"data:{kind};base64,{''.join(data.split())}"
                markdown = markdown.replace(f"attachment:{written}", address)
    return markdown


def live_address(lesson: str, page: str) -> str:
    """The address, from a page, of a lesson in the browser edition."""
    return f"{links.address('live/lab/index.html', page)}?path={quote(lesson)}"


def button(address: str) -> str:
    return f'<p class="l2s-live"><a href="{address}">Run in your browser</a></p>'


def below_title(markdown: str, paragraph: str) -> str:
    """A page with one more paragraph, after its first line."""
    title, _, rest = markdown.lstrip().partition("\n")
    return f"{title}\n\n{paragraph}\n\n{rest}"


def live_files(chosen: Course, solutions: bool) -> dict[str, bytes]:
    """A student's copy of the lessons that run in the browser, and of the files beside them."""
    left_out = {place for place, path in chosen.lessons.items() if not live.runs_in_browser(path)}
    files = originals.originals_of(chosen, left_out)
    return (files if solutions else originals.without_solutions(files)).files

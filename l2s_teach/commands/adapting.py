"""Fit the lessons to a course: its contents, its "Next" links, and the pages that it links to."""

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from l2s_teach.commands import course, links
from l2s_teach.commands.course_file import Course, is_ours
from l2s_teach.files import MATERIAL

NEXT = re.compile(r"^Next: .*\.ipynb.*(?:\n.+)*", re.MULTILINE)  # a paragraph
CONTENTS = re.compile(r"^\|.*\n\|[-:| ]+(?:\n\|.*\.ipynb\).*)+$(?!\n\|)", re.MULTILINE)  # a table
TITLE = re.compile(r"\A\s*# +(.+)(?:\n\s*\*([^*\n]+)\*$)?", re.MULTILINE)  # with its question
HEADER = "| Lesson | Its question |"  # of that table, as lesson 00 has it
FRONT_PAGE = """# {title}

{contents}

To work through the lessons, install l2s-teach, and get the course's folder from your lecturer.
Then run `l2s-teach lab` in that folder.
"""


def written_at(place: str) -> str:
    """Where links take a file to be. A lecturer's folder stands for our folder of notebooks."""
    return f"notebooks/{place}"


@cache
def our_docs() -> frozenset[str]:
    """The documentation's files, less the sources of the lectures, which are in a subfolder."""
    return frozenset(f"docs/{path.name}" for path in (MATERIAL / "docs").glob("*.*"))


class Pages:
    """A course's notebooks and Markdown pages, with links that hold in a copy or on the site.

    The lessons that are `absent` stay in the contents, but as plain text. The browser edition
    lacks them.
    """

    def __init__(self, chosen: Course, absent: Collection[str] = ()) -> None:
        self.course, self.docs = chosen, list[str]()
        paths = chosen.lessons | chosen.files
        self.sources = {p: course.read(path) for p, path in paths.items() if p.endswith(".ipynb")}
        # The place of each file that is copied, by the path that a link gives it
        self.places = {written_at(place): place for place in paths if place not in absent}
        for place in self.sources.keys() - absent:
            for cell in self.sources[place].cells:
                if cell.cell_type == "markdown":
                    self.add_docs(links.targets(cell.source, written_at(place)))

    def add_docs(self, linked: Iterable[str]) -> None:
        """Bring along those of some files that are our docs, unless the course has its own."""
        for doc in sorted({file.removeprefix("notebooks/") for file in linked} & our_docs()):
            self.places[doc] = self.places[written_at(doc)] = doc
            if doc not in self.course.files:
                self.docs = sorted({*self.docs, doc})

    def notebook(self, place: str) -> NotebookNode:
        """A notebook as this course has it, with its saved outputs and its solutions."""
        source = (self.course.lessons | self.course.files)[place]
        notebook = course.clean(course.read(source))
        if not self.course.is_stock:
            notebook.cells = [c for c in notebook.cells if not course.tagged(c, "whole-course")]
        prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        says_next = self.course.is_stock or any(NEXT.search(cell.source) for cell in prose)
        if not says_next and (paragraph := self.next_paragraph(place)):
            prose.append(text_cell(paragraph, "next-lesson", notebook))
            notebook.cells.append(prose[-1])
        for cell in prose:
            text = self.with_contents(cell.source, written_at(place), is_ours(source))
            text = NEXT.sub(lambda found: self.next_paragraph(place, found[0]), text)
            cell.source = links.relinked(text, written_at(place), self.places)
        return notebook

    def file(self, place: str) -> bytes:
        """One of the course's `files` or of our `docs`, other than a notebook."""
        ours = place in self.docs
        content = (MATERIAL / place if ours else self.course.files[place]).read_bytes()
        if not place.endswith(".md"):
            return content
        page = place if ours else written_at(place)
        return links.relinked(content.decode("utf-8-sig", "replace"), page, self.places).encode()

    def front_page(self) -> str:
        """The site's index.md."""
        if not (home := self.course.home):
            title = links.as_text(self.course.title)
            return FRONT_PAGE.format(title=title, contents=self.contents(written_at("")))
        page = "README.md" if self.course.is_stock else written_at("index.md")
        text = self.with_contents(home.read_text(encoding="utf-8-sig"), page, self.course.is_stock)
        self.add_docs(links.targets(text, page))
        return links.relinked(text, page, self.places | {page: "index.md"})

    def next_paragraph(self, place: str, written: str = "") -> str:
        """The paragraph as written, if it starts with the next lesson and names no missing one."""
        following = dict(pairwise(self.course.lessons)).get(place)
        named = [f.removeprefix("notebooks/") for f in links.targets(written, written_at(place))]
        lessons = [file for file in named if file.endswith(".ipynb")]
        if lessons[:1] == [following] and set(lessons) <= set(self.course.lessons):
            return written
        return f"Next: {self.link(following, written_at(place))}." if following else ""

    def with_contents(self, markdown: str, page: str, ours: bool) -> str:
        """Make our table of lessons follow the course. A lecturer's own tables are left alone."""
        lessons = set(map(written_at, self.course.lessons)) - {page}

        def table(found: re.Match[str]) -> str:
            listed = {file for file in links.targets(found[0], page) if file.endswith(".ipynb")}
            is_right = self.course.is_stock and listed == lessons
            is_contents = ours or found[0].startswith(HEADER)
            return self.contents(page) if is_contents and not is_right else found[0]

        return CONTENTS.sub(table, markdown)

    def contents(self, page: str) -> str:
        """A table of the course's lessons, for one of its pages."""
        others = (place for place in self.course.lessons if written_at(place) != page)
        rows = (f"| {self.link(place, page)} | {self.heading(place)[1]} |" for place in others)
        return "\n".join([HEADER, "|:--|:--|", *rows])

    def link(self, place: str, page: str) -> str:
        """A link from a page to a lesson, under the lesson's title."""
        return f"[{self.heading(place)[0]}]({links.address(written_at(place), page)})"

    def heading(self, place: str) -> tuple[str, str]:
        """A lesson's title, or else its file's name, and the line in italics under the title."""
        if cell := title_cell(self.sources[place]):
            title, question = TITLE.findall(cell.source)[0]
            return re.sub(r"[][|]", "", title), question.replace("|", r"\|")
        return links.as_text(posixpath.basename(place).removesuffix(".ipynb")), ""


def title_cell(notebook: NotebookNode) -> NotebookNode | None:
    """The first cell that starts with a title."""
    prose = (cell for cell in notebook.cells if cell.cell_type == "markdown")
    return next((cell for cell in prose if TITLE.match(cell.source)), None)


def text_cell(markdown: str, name: str, notebook: NotebookNode) -> NotebookNode:
    """A new cell for this notebook. Cells have had an `id` only since format 4.5."""
    cell = new_markdown_cell(markdown, id=name)
    if notebook.nbformat_minor < 5:
        del cell["id"]
    return cell

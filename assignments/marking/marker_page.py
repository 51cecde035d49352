"""The page that the marker reads: the notebook as it ran, under notes on what we did to it."""

import re
from html import escape

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook
from nbgrader.api import SubmittedNotebook
from nbgrader.preprocessors import LimitOutput
from nbgrader.utils import is_locked

from marking.harmless import make_harmless

NOTES = "for-the-marker"  # the ID of the first cell, which the feedback leaves out
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def page(cells: list[NotebookNode], notes: list[str], files: dict[str, bytes]) -> NotebookNode:
    """A notebook for Formgrader. The notes are Markdown, and `files` may hold pictures."""
    top = new_markdown_cell("**For the marker**\n\n" + "".join(f"- {note}\n" for note in notes))
    top.id = NOTES
    for cell in cells:
        if cell.cell_type == "markdown" and is_locked(cell):
            cell.source = re.sub(r"(?m)^.*(BEGIN|END) MARK SCHEME.*$", "\n---\n", cell.source)
    for cell in [top, *cells]:
        make_harmless(cell, files)
    top.source = f'<div class="alert alert-warning">{top.source}</div>'
    notebook = new_notebook(metadata={"kernelspec": KERNEL})
    notebook.cells = [top, *cells] if notes else cells
    return LimitOutput().preprocess(notebook, {})[0]


def earlier_marking(marked: SubmittedNotebook, to_confirm: list[str]) -> list[str]:
    """Notes on the marks and comments that were given before something changed."""
    waiting = [g for g in marked.grades if g.name in to_confirm and g.needs_manual_grade]
    grades = [grade for grade in waiting if grade.manual_score is not None]
    marks = ", ".join(f"{grade.manual_score:g} for `{grade.name}`" for grade in grades)
    notes = [
        f"These marks were given before the files, tests, settings or deadline last changed:"
        f" {marks}. Press **Resolve** beside each one, or change it. Check your comments too."
    ]
    comments = [comment for comment in marked.comments if comment.auto_comment]
    return notes * bool(marks) + [f"`{c.name}`: {as_text(c.auto_comment)}" for c in comments]


def as_text(text: str) -> str:
    """Any text, made fit to stand in a note."""
    return re.sub(r"([\\`*_\[\]$])", r"\\\1", escape(" ".join(text.split()), quote=False))

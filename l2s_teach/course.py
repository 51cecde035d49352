"""The notebooks as files: copy them, hand them out, re-execute them, export them."""

from importlib.resources import files
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def lessons() -> list[Path]:
    """The course's notebooks, in order: inside the package once installed, else beside it."""
    package = Path(str(files("l2s_teach")))
    folders = (package / "notebooks", package.parent / "notebooks")
    return sorted(next(filter(Path.is_dir, folders)).glob("[0-9][0-9]_*.ipynb"))


def read(path: Path) -> NotebookNode:
    """A notebook from its file."""
    return nbformat.read(path, as_version=4)


def clean(notebook: NotebookNode) -> NotebookNode:
    """Drop what only a live kernel can show (widget models, progress bars), and timings."""
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": KERNEL, "language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    )
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            for output in cell.outputs:
                if output.get("data", {}).pop(WIDGET_VIEW, None) and "text/html" not in output.data:
                    output.data = {}
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
    return notebook


def refresh(path: Path) -> None:
    """Run a notebook in a fresh kernel, clean it, and save it if every cell ran."""
    notebook = read(path)
    NotebookClient(notebook, kernel_name="python3", coalesce_streams=True).execute()
    nbformat.write(clean(notebook), path)

"""The notebooks as files: find them, clean them and re-execute them."""

import os
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbformat import NotebookNode

from l2s_teach.commands.kernels import PrivateKernel
from l2s_teach.files import MATERIAL, write_whole

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
HANDOUT_MARK = "l2s_teach_handout"  # in a handout's metadata, which JupyterLab keeps on saving
NEEDS = {"neural": "PyTorch", "treebanks": "treebanks"}  # a cell's tag, and what it stands for


def lessons() -> list[Path]:
    """All our notebooks, by number. A course file chooses some, and gives their order."""
    return sorted((MATERIAL / "notebooks").glob("[0-9][0-9]_*.ipynb"))


def read(path: Path) -> NotebookNode:
    """A notebook from its file."""
    return nbformat.read(path, as_version=4)


def tagged(cell: NotebookNode, tag: str) -> bool:
    """Whether a cell has a tag."""
    return tag in cell.metadata.get("tags", [])


def needs(path: Path) -> list[str]:
    """What a lesson needs besides the package, as its cells' tags state it."""
    cells = read(path).cells
    return [need for tag, need in NEEDS.items() if any(tagged(cell, tag) for cell in cells)]


def as_bytes(notebook: NotebookNode) -> bytes:
    """A notebook's file, the same on every system."""
    return (nbformat.writes(notebook) + "\n").encode()


def without_solutions(notebook: NotebookNode) -> NotebookNode:
    """Drop the solutions and worked answers. Hints and checks remain."""
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, "solution")]
    notebook.metadata[HANDOUT_MARK] = True
    return notebook


def drop_live_widgets(notebook: dict[str, Any]) -> None:
    """Leave of each widget its still picture, or nothing, unless the notebook holds its state."""
    saved = notebook.get("metadata", {}).get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    for cell in notebook.get("cells", []):
        for output in list(cell.get("outputs", [])):
            data = output.get("data", {})
            if WIDGET_VIEW in data and data[WIDGET_VIEW].get("model_id") not in saved:
                del data[WIDGET_VIEW]
                if "text/html" not in data:
                    cell["outputs"].remove(output)


def clean(notebook: NotebookNode) -> NotebookNode:
    """Drop what only a live kernel can show (widget models), and timings."""
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": KERNEL, "language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    )
    drop_live_widgets(notebook)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    return notebook


def own_kernel() -> PrivateKernel:
    """A fresh kernel of this very Python, whatever other kernels there are."""
    return PrivateKernel(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))


def execute(notebook: NotebookNode, folder: Path = Path()) -> NotebookNode:
    """Run every cell in a kernel of its own, which starts in the folder."""
    quiet = ["--log-level=ERROR"]
    client = NotebookClient(notebook, own_kernel(), coalesce_streams=True, extra_arguments=quiet)
    return client.execute(
        cleanup_kc=True, cwd=str(folder), env=os.environ | {"L2S_TEACH_QUIET": "1"}
    )


def refresh(path: Path) -> None:
    """Run a notebook, clean it, and save it if every cell ran and nobody edited it meanwhile."""
    before = path.read_bytes()
    after = as_bytes(clean(execute(read(path), path.parent)))
    if path.read_bytes() != before:
        raise OSError(f"{path} was changed while it ran, so it is left as it is")
    write_whole(path, after)

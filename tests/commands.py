"""What the tests of the commands share."""

import json
import posixpath
from urllib.parse import unquote, urlparse

import mistune
import pytest

from l2s_teach.commands.cli import main


def refusal(*words):
    """The one line with which the command stops."""
    with pytest.raises(SystemExit) as stop:
        main(words)
    assert stop.value.code.startswith("l2s-teach: ") and "\n" not in stop.value.code
    return stop.value.code


def prose(place, content):
    """The Markdown of a notebook or of a page."""
    if place.endswith(".md"):
        return [content.decode()]
    cells = json.loads(content)["cells"] if place.endswith(".ipynb") else []
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]


def dead_links(files):
    """The links that lead to none of these files, as a real parser of Markdown finds them."""
    dead = []
    for place, content in files.items():
        tokens = [
            t for text in prose(place, content) for t in mistune.markdown(text, renderer="ast")
        ]
        for token in tokens:
            tokens += token.get("children", [])
            address = urlparse(token.get("attrs", {}).get("url", ""))
            path = posixpath.join(posixpath.dirname(place), unquote(address.path))
            if address.path and not address.scheme and posixpath.normpath(path) not in files:
                dead.append((place, address.path))
    return dead

"""Show a student's text and outputs as JupyterLab does, with nothing in them that can run.

Formgrader would run a script as the lecturer. So we make the HTML ourselves, and sanitise it.
"""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from mimetypes import guess_type
from typing import Any
from urllib.parse import unquote

import nh3
from bs4 import BeautifulSoup
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

TAGS = """a b blockquote br caption center code dd del details div dl dt em font h1 h2 h3 h4 h5 h6
hr i img ins kbd li mark ol p pre s small span strong sub summary sup table tbody td tfoot th thead
tr u ul"""
ATTRIBUTES = "align alt color colspan height href rowspan src start style title width"
STYLES = "background-color color font-style font-weight max-width text-align text-decoration width"
ADDRESSES = {"src": "data:image/", "href": "http"}  # how each must start


def if_allowed(tag: str, attribute: str, value: str) -> str | None:
    return value if value.startswith(ADDRESSES.get(attribute, "")) else None


SANITISER = nh3.Cleaner(
    tags=set(TAGS.split()),
    attributes={"*": set(ATTRIBUTES.split())},
    filter_style_properties=set(STYLES.split()),
    url_schemes={"http", "https", "data"},
    attribute_filter=if_allowed,
    set_tag_attribute_values={"table": {"class": "table table-bordered", "style": "width:auto"}},
)

Pictures = Callable[[str], str | None]  # from the address of a picture to a data: address


class Renderer(IPythonRenderer):
    image = HTMLRenderer.image  # nbconvert's own fails the whole page if an attachment is missing


def make_harmless(cell: NotebookNode, files: dict[str, bytes]) -> None:
    """Replace a cell's text, or its outputs. `files` may hold the pictures that it shows."""
    pasted = cell.pop("attachments", {})

    def picture(address: str) -> str | None:
        name = unquote(address).removeprefix("attachment:").removeprefix("./")
        if isinstance(bundle := pasted.get(name), dict):
            return data_address(bundle)
        kind = guess_type(name)[0] or ""
        if name in files and kind.startswith("image/"):
            return f"data:{kind};base64,{b64encode(files[name]).decode()}"
        return address if address.startswith("data:image/") else None

    if cell.cell_type == "markdown":
        cell.source = as_one_block(sanitised(from_markdown(cell.source), picture))
    for output in cell.get("outputs", []):
        if data := output.get("data"):
            shown = {"text/plain": str(data.get("text/plain", ""))}
            if html := from_output(data):
                shown["text/html"] = sanitised(html, picture)
            output.update(data=shown, metadata={})


def from_markdown(text: str) -> str:
    renderer = Renderer(escape=False, exclude_anchor_links=True)
    try:
        return MarkdownWithMath(renderer=renderer).render(text)
    except RecursionError:
        return f"<pre>{escape(text)}</pre>"


def from_output(data: dict[str, Any]) -> str | None:
    """The HTML of an output, unless it has only plain text."""
    if "text/html" in data:
        return str(data["text/html"])
    if text := data.get("text/markdown") or data.get("text/latex"):
        return from_markdown(str(text))
    address = data_address(data)
    return address and f'<img alt="A picture." src="{escape(address)}">'


def data_address(bundle: dict[str, Any]) -> str | None:
    """The first picture of an output or an attachment. An SVG runs no script inside <img>."""
    for kind, lines in bundle.items():
        if kind.startswith("image/"):
            text = "".join(map(str, lines)) if isinstance(lines, list) else str(lines)
            code = b64encode(text.encode(errors="replace")).decode() if "<" in text else text
            return f"data:{kind};base64,{''.join(code.split())}"
    return None


def sanitised(html: str, picture: Pictures) -> str:
    """Only pictures that were handed in are shown. One on the web could change after marking."""
    page = BeautifulSoup(html, "html.parser")
    for image in page.find_all("img"):
        if address := picture(source := str(image.get("src", ""))):
            image["src"] = address
        else:
            image.replace_with(f"[A picture that was not handed in: {source}]")
    return SANITISER.clean(str(page))


def as_one_block(html: str) -> str:
    """Formgrader reads a text cell as Markdown again. It leaves one line of HTML as it is."""
    return "<div>" + html.translate({ord(c): f"&#{ord(c)};" for c in "\n\r$\\"}) + "</div>"

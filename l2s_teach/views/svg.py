"""The few SVG shapes that every picture is made of. Text is always escaped."""

import re
import unicodedata
from base64 import b64encode
from collections.abc import Iterable
from html import escape, unescape
from math import fsum
from pathlib import Path
from typing import Any

from l2s_teach.files import write_whole

# Ink and paper follow JupyterLab's theme. The other colours read well on white and on black.
INK = "currentColor"
PAPER = "var(--jp-layout-color0, #fff)"
GREY = "#8a8f98"
BLUE = "#2f7fe0"
ORANGE = "#d9730d"
GREEN = "#1f9d63"
RED = "#e0484f"
PURPLE = "#9a67dd"
YELLOW = "#c29a00"

WIDTH = 820  # a picture this wide fits a notebook on a laptop without shrinking
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

# A still picture is an image, and cannot see the page's colours. It can see if the page is dark.
THEMES = (
    "<style>:root{--jp-layout-color0:#fff;color:#212121;background:var(--jp-layout-color0)}"
    "@media(prefers-color-scheme:dark){:root{--jp-layout-color0:#111;color:#e0e0e0}}</style>"
)

FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
# For saved files. Only browsers know system-ui, and some programs try only the first font.
PRINTED_FONTS = "DejaVu Sans, Helvetica, Arial, sans-serif"
PRINTED_INK = "#212121"
MIXED_COLOUR = re.compile(rf"color-mix\(in srgb,(#\w+|[a-z]+) 60%,{INK}\)")  # see `readable`
TEXT_WITH_HALO = re.compile(r'(<text [^>]*?)( stroke=[^>]* paint-order="stroke")([^<]*</text>)')

Point = tuple[float, float]


class Svg(str):
    """A whole picture. As the last line of a cell, it displays itself."""

    kind = "picture"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/html": self.still(), "text/plain": f"<{self.description}>"}

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(f"<{self.description}>")  # or IPython would print this str whole

    @property
    def description(self) -> str:
        """What the picture shows, in words."""
        return unescape(self.split('aria-label="', 1)[1].split('"', 1)[0])

    def still(self) -> str:
        """The picture as an <img>, which untrusted notebooks and HTML exports both keep."""
        data = b64encode(self.replace("</svg>", THEMES + "</svg>").encode()).decode()
        alt, source = safe(self.description), f"data:image/svg+xml;base64,{data}"
        return f'<img class="l2s-{self.kind}" alt="{alt}" style="max-width:100%" src="{source}">'

    def standalone(self) -> "Svg":
        """The picture in dark ink on white, with nothing that only a browser understands."""
        picture = TEXT_WITH_HALO.sub(r"\1\2\3\1\3", self)  # the halo, then the text on top of it
        picture = re.sub(r"<[^>]*>", lambda tag: printable(tag[0]), picture)
        paper = element("rect", width="100%", height="100%", fill="#fff")
        return Svg(picture.replace(">", ">" + paper, 1))

    def save(self, name: str | Path) -> None:
        """Write the picture to an SVG file, for slides or a report."""
        write_whole(name, self.standalone().encode())


def printable(tag: str) -> str:
    """A tag whose colours and fonts no longer depend on the page around it."""

    def mixed(found: re.Match[str]) -> str:
        from matplotlib.colors import to_hex, to_rgb  # slow to import, and only saving needs it

        red, green, blue = (
            0.6 * a + 0.4 * b for a, b in zip(*map(to_rgb, (found[1], PRINTED_INK)))
        )
        return to_hex((red, green, blue))

    tag = MIXED_COLOUR.sub(mixed, tag).replace('="transparent"', '="none"')
    return tag.replace(PAPER, "#fff").replace(INK, PRINTED_INK).replace(safe(FONTS), PRINTED_FONTS)


def safe(content: object) -> str:
    """Any text, made fit to stand in SVG or HTML as text."""
    return escape(CONTROL_CHARACTERS.sub("\ufffd", str(content)))


def element(tag: str, *children: str, **attributes: object) -> str:
    """<tag a-b="…">children</tag>, from a_b=…. Children are markup; None drops an attribute."""
    written = ""
    for name, value in attributes.items():
        if value is not None:
            text = round(value, 2) if isinstance(value, (float, int)) else safe(value)
            written += f' {name.replace("_", "-")}="{text}"'
    return f"<{tag}{written}>{''.join(children)}</{tag}>"


def svg(width: float, height: float, description: str, parts: Iterable[str]) -> Svg:
    """Wrap shapes into a picture. The description is for screen readers and alt text."""
    return Svg(
        element(
            "svg",
            *parts,
            xmlns="http://www.w3.org/2000/svg",
            width=round(width),
            height=round(height),
            viewBox=f"0 0 {round(width)} {round(height)}",
            role="img",
            aria_label=description,
            font_family=FONTS,
            font_size=13,
        )
    )


def group(*parts: str, x: float = 0, y: float = 0, **style: object) -> str:
    """Shapes that share a style, moved by (x, y)."""
    shift = f"translate({x:.1f} {y:.1f})" if x or y else None
    return element("g", *parts, transform=shift, **style)


def clickable(key: object, *parts: str) -> str:
    """Shapes whose clicks a Canvas reports, as str(key)."""
    return element("g", *parts, data_click=key, cursor="pointer")


def draggable(key: str, *parts: str) -> str:
    """Shapes whose drags a Canvas reports."""
    return element("g", *parts, data_drag=key, cursor="grab")


def readable(colour: object) -> str:
    """A colour mixed with ink. No pure colour has a contrast of 4.5:1 in both themes."""
    return str(colour) if colour in (INK, PAPER) else f"color-mix(in srgb,{colour} 60%,{INK})"


def text(x: float, y: float, content: object, anchor: str = "start", **style: object) -> str:
    """Text whose baseline starts, is centred ("middle") or ends at (x, y)."""
    style["fill"] = readable(style.get("fill", INK))
    return element("text", safe(content), x=x, y=y, text_anchor=anchor, **style)


def line(start: Point, end: Point, stroke: str = INK, **style: object) -> str:
    """A straight line."""
    (x1, y1), (x2, y2) = start, end
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **style)


def path(commands: str, stroke: str = INK, **style: object) -> str:
    """A curve from SVG path commands, unfilled unless the style says otherwise."""
    return element("path", d=commands, stroke=stroke, **({"fill": "none"} | style))


def polyline(points: Iterable[Point], stroke: str = INK, **style: object) -> str:
    """Straight lines through the points."""
    return path("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points), stroke, **style)


def rect(x: float, y: float, width: float, height: float, **style: object) -> str:
    """A rectangle from its top left corner."""
    return element("rect", x=x, y=y, width=width, height=height, **style)


def circle(x: float, y: float, radius: float, **style: object) -> str:
    """A circle from its centre."""
    return element("circle", cx=x, cy=y, r=radius, **style)


def text_width(content: str, size: float = 13, bold: bool = False) -> float:
    """A slightly generous estimate of the width of a text, in pixels."""

    def ems(character: str) -> float:
        if unicodedata.category(character) in ("Mn", "Cf"):
            return 0
        if unicodedata.east_asian_width(character) in "WF":
            return 1.1
        if character in "→…%" or unicodedata.category(character) == "So":
            return 1
        if character in " iljtfr.,:;'!|()":
            return 0.35
        if character in "mwMWжмфшщыю" or "\u0b80" <= character <= "\u0d7f":  # South Indian scripts
            return 0.95
        return 0.72 if character.isupper() else 0.61

    total = fsum(map(ems, content))  # sum rounds differently in different Pythons
    return size * total * (1.12 if bold else 1)


def line_key(stroke: str, **style: object) -> str:
    """A short line, as a mark for a legend."""
    return line((0, -4), (22, -4), stroke, **({"stroke_width": 2.5} | style))


def box_key(fill: str, **style: object) -> str:
    """A small square, as a mark for a legend."""
    return rect(8, -10, 12, 12, fill=fill, **style)

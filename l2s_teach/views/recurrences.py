"""The recurrences of the three decoders, drawn as the pieces of output that they join."""

from typing import NamedTuple

from l2s_teach.views import svg
from l2s_teach.views.svg import BLUE, GREY, PURPLE, Svg


class Piece(NamedTuple):
    """A stretch of the output. `link` scores the bigram between it and the piece before."""

    name: str
    first: str  # the words at its two ends
    last: str
    colour: str
    link: str = ""


COPY = [Piece("best order of 0:j−1", "#", "last", GREY), Piece("j−1", "", "", BLUE, "D[last, j−1]")]
# For each space, its cases: what is built, and from which pieces.
CASES = {
    "swaps": {
        "Copy word j−1": COPY,
        "Swap two words": [
            Piece("best order of 0:j−2", "#", "last", GREY),
            Piece("j−1", "", "", PURPLE, "D[last, j−1]"),
            Piece("j−2", "", "", BLUE, "D[j−1, j−2]"),
        ],
    },
    "segments": {
        "Copy word j−1": COPY,
        "Invert i:k, k:j": [
            Piece("best order of 0:i", "#", "last", GREY),
            Piece("k:j as it is", "k", "j−1", PURPLE, "D[last, k]"),
            Piece("i:k as it is", "i", "k−1", BLUE, "D[j−1, i]"),
        ],
    },
    "itg": {
        "Straight": [
            Piece("best order of i:k", "p", "q", BLUE),
            Piece("best order of k:j", "r", "t", PURPLE, "D[q, r]"),
        ],
        "Inverted": [
            Piece("best order of k:j", "p", "q", PURPLE),
            Piece("best order of i:k", "r", "t", BLUE, "D[q, r]"),
        ],
    },
}


def recurrence_picture(space: str) -> Svg:
    """The two ways in which a decoder builds a longer output from shorter ones."""
    parts, right = [], 0.0
    for row, (case, pieces) in enumerate(CASES[space].items()):
        x, y = 124.0, 8 + 66 * row
        parts.append(svg.text(4, y + 27, case, font_weight="bold"))
        for name, first, last, colour, link in pieces:
            if link:
                parts.append(svg.line((x, y + 34), (x + 90, y + 34), stroke_width=1.5))
                parts.append(svg.text(x + 45, y + 27, link, "middle", font_size=12))
                x += 90
            width = 160 if name.startswith("best") else 120 if first else 50
            parts += [
                svg.rect(x, y, width, 46, fill=colour, fill_opacity=0.14, stroke=colour, rx=5),
                svg.text(x + width / 2, y + (18 if first else 38), name, "middle"),
                svg.text(x + 7, y + 38, first, font_style="italic"),
                svg.text(x + width - 7, y + 38, last, "end", font_style="italic"),
            ]
            x += width
        right = max(right, x)
    note = "The output, from left to right. In italics, the words at the two ends of a piece."
    parts.append(svg.text(124, 144, note, font_size=12))
    return svg.svg(max(right + 4, 660), 152, f"The two cases of the {space} recurrence", parts)

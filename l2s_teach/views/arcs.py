"""Dependency arcs over a row of words."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from l2s_teach.corpus import Sentence
from l2s_teach.views.svg import GREY, INK, PAPER, Svg, group, path, rect, svg, text, text_width

WORD_SIZE, SMALL_SIZE = 15, 11
STEP = 17  # between two levels of arcs


class Arc(NamedTuple):
    """An arrow from a head to its dependent. Words count from 1; head 0 marks the root."""

    head: int
    dependent: int
    label: str = ""
    colour: str = INK
    dashes: str | None = None  # an SVG dash pattern, such as "4 3"
    thickness: float = 1.3


class Diagram(NamedTuple):
    """Shapes that fill (0, 0)…(width, height), to be placed in a picture with `group`."""

    shapes: str
    width: float
    height: float
    centres: list[float]  # the x of each word
    baseline: float  # the y of the words


def arcs_of(sentence: Sentence, labelled: bool = True) -> list[Arc]:
    """The arcs of a sentence's tree, if it has one."""
    labels = sentence.labels if labelled and sentence.labels else [""] * len(sentence)
    return [Arc(head, i + 1, labels[i]) for i, head in enumerate(sentence.heads or ())]


def reads_right_to_left(words: Sequence[str]) -> bool:
    """Whether most letters belong to a script such as Arabic or Hebrew."""
    directions = [unicodedata.bidirectional(letter) for letter in "".join(words)]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def arc_levels(arcs: Sequence[Arc]) -> dict[Arc, int]:
    """The level of each arc, from 1: above every shorter arc that it overlaps."""
    levels: dict[Arc, int] = {}
    tallest: dict[int, int] = {}  # over the gap after each word
    for arc in sorted((a for a in arcs if a.head), key=lambda a: abs(a.head - a.dependent)):
        gaps = range(min(arc.head, arc.dependent), max(arc.head, arc.dependent))
        levels[arc] = 1 + max((tallest.get(gap, 0) for gap in gaps), default=0)
        tallest |= dict.fromkeys(gaps, levels[arc])
    return levels


def arc_diagram(
    words: Sequence[str],
    arcs: Sequence[Arc],
    tags: Sequence[str] = (),
    levels: int = 0,
    column: float = 0,
    room_for: Sequence[Arc] = (),
) -> Diagram:
    """Words, their tags below and arcs above. The arcs need not make a tree.

    To keep the words still while arcs come and go, reserve room for `levels` levels of arcs and
    make each word's `column` wide enough, or leave `room_for` the labels of other arcs.
    Right-to-left text starts on the right.
    """
    widths = [max(text_width(word, WORD_SIZE) + 12, column, 34) for word in words]
    for i, tag in enumerate(tags):
        widths[i] = max(widths[i], text_width(tag, SMALL_SIZE) + 6)
    for arc in (*arcs, *room_for):
        if arc.head and abs(arc.head - arc.dependent) == 1:  # its label must fit between the two
            for i in (arc.head - 1, arc.dependent - 1):
                widths[i] = max(widths[i], text_width(arc.label, SMALL_SIZE) + 18)
    centres, width = [], 4.0
    for needed in widths:
        centres.append(width + needed / 2)
        width += needed
    width += 4
    if reads_right_to_left(words):
        centres = [width - x for x in centres]

    level = arc_levels(arcs)
    foot = 14 + STEP * (max(levels, *level.values(), 0) + 1)
    lines, labels = [], []
    for arc in arcs:
        end = centres[arc.dependent - 1]
        if arc.head:
            start, top = centres[arc.head - 1], foot - 4 - STEP * level[arc]
            side = 1 if end > start else -1
            start += side * max(4, 10 - 2 * level[arc])  # higher arcs leave nearer the middle
            bend = 7 * side
            route = f"M{start:.1f} {foot}V{top + 7}q0 -7 {bend} -7H{end - bend:.1f}"
            route += f"q{bend} 0 {bend} 7V{foot - 5}"
        else:
            start, top, route = end, 8, f"M{end:.1f} 14V{foot - 5}"
        lines.append(
            path(route, arc.colour, stroke_width=arc.thickness, stroke_dasharray=arc.dashes)
        )
        lines.append(path(f"M{end:.1f} {foot + 1}l-3.5 -7h7z", "none", fill=arc.colour))
        if label := arc.label or ("" if arc.head else "root"):
            labels.append(_label((start + end) / 2, top, label, arc.colour))
    baseline = foot + 18
    row = [
        text(x, baseline, word, "middle", font_size=WORD_SIZE) for x, word in zip(centres, words)
    ]
    for x, tag in zip(centres, tags):
        row.append(text(x, baseline + 16, tag, "middle", font_size=SMALL_SIZE, fill=GREY))
    height = baseline + (22 if tags else 8)
    return Diagram(group(*lines, *labels, *row), width, height, centres, baseline)


def _label(x: float, y: float, label: str, colour: str) -> str:
    width = text_width(label, SMALL_SIZE) + 2
    backing = rect(x - width / 2, y - 6, width, 12, style=f"fill:{PAPER}")
    return backing + text(x, y + 3.5, label, "middle", font_size=SMALL_SIZE, fill=colour)


def tree_picture(sentence: Sentence, labelled: bool = True) -> Svg:
    """A sentence with its tags and its tree."""
    diagram = arc_diagram(sentence.words, arcs_of(sentence, labelled), sentence.tags)
    description = f"The dependency tree of: {' '.join(sentence.words)}"
    return svg(diagram.width, diagram.height, description, [diagram.shapes])

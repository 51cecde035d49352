"""A matrix of scores, as numbers on shaded cells."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from l2s_teach.ordering import SYMBOLS, TagTable
from l2s_teach.views import svg
from l2s_teach.views.svg import BLUE, GREY, INK, ORANGE, Svg
from l2s_teach.views.word_rows import clipped

CELL_HEIGHT = 24


class Panel(NamedTuple):
    """The arguments of `svg.svg`: a picture that can still become part of a larger one."""

    width: float
    height: float
    description: str
    parts: list[str]


def heat_panel(
    values: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    title: str,
    marked: Collection[tuple[int, int]] = (),
    mark_means: str = "",
    digits: int = 1,
) -> Panel:
    """Positive cells are blue, negative ones orange, and those that are not finite are blank."""
    rows, columns = ([clipped(name, 9) for name in names] for names in (rows, columns))
    left = max(svg.text_width(name, 11) for name in rows) + 12
    width = max(34 + 6 * digits, *(svg.text_width(name, 11) + 3 for name in columns))
    top, strongest = 42, np.abs(values[np.isfinite(values)]).max(initial=1e-9)

    def corner(row: int, column: int) -> tuple[float, float]:
        return left + column * width, top + row * CELL_HEIGHT

    parts = [svg.text(2, 14, title, font_weight="bold")]
    for column, name in enumerate(columns):
        parts.append(svg.text(left + (column + 0.5) * width, top - 7, name, "middle", font_size=11))
    for row, name in enumerate(rows):
        parts.append(svg.text(left - 6, corner(row, 0)[1] + 16, name, "end", font_size=11))
        for column, value in enumerate(values[row].tolist()):
            (x, y), finite = corner(row, column), np.isfinite(value)
            fill = GREY if not finite else BLUE if value > 0 else ORANGE
            shade = 0.05 + 0.75 * abs(value) / strongest if finite else 0.05
            parts.append(
                svg.rect(x, y, width - 1, CELL_HEIGHT - 1, fill=fill, opacity=float(shade))
            )
            if finite:
                number = f"{value:z.{digits}f}".replace("-", "−")
                parts.append(svg.text(x + width / 2, y + 16, number, "middle", font_size=11))
    for x, y in (corner(*cell) for cell in marked):
        parts.append(
            svg.rect(x, y, width - 1, CELL_HEIGHT - 1, fill="none", stroke=INK, stroke_width=2)
        )
    keys = [(svg.box_key(BLUE), "above 0"), (svg.box_key(ORANGE), "below 0")]
    if mark_means:
        keys.append((svg.box_key("none", stroke=INK, stroke_width=2), mark_means))
    right, bottom = corner(len(rows), len(columns))
    parts.append(svg.legend(0, bottom + 20, keys))
    return Panel(max(right + 4, svg.text_width(title, 14), 480), bottom + 28, title, parts)


def table_picture(table: TagTable) -> Svg:
    """The 18 × 18 weights of a table."""
    title = "The score of the column's tag straight after the row's tag"
    return svg.svg(*heat_panel(table.weights, SYMBOLS, SYMBOLS, title))

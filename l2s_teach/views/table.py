"""Small tables of results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from l2s_teach.views.svg import safe


@dataclass(frozen=True, repr=False)
class Table:
    """Rows of text, shown as HTML in a notebook and as aligned text by print."""

    header: list[str]
    rows: list[list[str]]

    def __repr__(self) -> str:
        rows = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def _repr_html_(self) -> str:
        def row(tag: str, cells: list[str]) -> str:
            # A dollar sign alone in its element cannot open a formula.
            texts = (safe(cell).replace("$", "<span>$</span>") for cell in cells)
            return "<tr>" + "".join(f"<{tag} {left}>{t}</{tag}>" for t in texts) + "</tr>"

        left = 'style="text-align:left;padding:0.3em 0.6em"'
        body = "".join(row("td", cells) for cells in self.rows)
        return f"<table><thead>{row('th', self.header)}</thead><tbody>{body}</tbody></table>"


def table(header: Sequence[object], rows: Iterable[Sequence[object]], digits: int = 2) -> Table:
    """A table whose floats are rounded to `digits` decimals."""

    def written(cell: object) -> str:
        return f"{cell:z.{digits}f}" if isinstance(cell, float | np.floating) else str(cell)

    return Table([str(name) for name in header], [[written(c) for c in row] for row in rows])

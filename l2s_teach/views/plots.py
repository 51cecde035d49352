"""One look for the course's matplotlib curves."""

import re
from io import StringIO
from typing import Any

import numpy as np
from IPython.display import display

from l2s_teach.stop import stop_held
from l2s_teach.views import svg
from l2s_teach.views.svg import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PURPLE, RED, Svg

with stop_held():
    import matplotlib.pyplot as plt
    from cycler import cycler


class Plot(Svg):
    """A picture made by matplotlib. Its details may differ between runs, so tests ignore them."""

    kind = "plot"


def axes(columns: int = 1, height: float = 3.2, **labels: Any) -> Any:
    """New axes (an array of them if columns > 1), with labels such as xlabel= or yscale=.

    Successive curves differ in colour and in dashes. End the cell with `show_plot`.
    """
    style: Any = {
        "axes.prop_cycle": cycler(
            color=[BLUE, ORANGE, GREEN, RED, PURPLE, GREY],
            linestyle=["-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1))],
        ),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.axisbelow": True,
        "grid.alpha": 0.25,
    }
    size = (6.4 if columns == 1 else 8.4, height)
    with plt.rc_context(style):
        return plt.subplots(1, columns, figsize=size, layout="constrained", subplot_kw=labels)[1]


def show_plot(description: str) -> None:
    """Show the current figure, with a legend for its labelled curves and the given alt text."""
    figure = plt.gcf()
    for panel in figure.axes:
        if panel.get_legend() is None and panel.get_legend_handles_labels()[1]:
            panel.legend(frameon=False, fontsize=9)
        for dots in panel.collections:  # as shapes, a large scatter would swell the notebook
            if np.shape(dots.get_offsets())[0] > 300:
                dots.set_rasterized(True)
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "same"}), StringIO() as file:
        figure.savefig(file, format="svg", dpi=200, bbox_inches="tight", metadata={"Date": None})
        drawing = file.getvalue().split("<svg", 1)[1]
    plt.close(figure)
    # Black and white become the theme's ink and paper, and coloured text is made readable.
    drawing = drawing.replace(": #000000", f": {INK}").replace(": #ffffff", f": {PAPER}")
    drawing = re.sub(r"(<text [^>]*fill: )(#\w+)", lambda m: m[1] + svg.readable(m[2]), drawing)
    display(Plot(f'<svg aria-label="{svg.safe(description)}" fill="{INK}"{drawing}'))

"""Lesson 10: our gains beside the slides', with the bias on a slider."""

from collections.abc import Mapping

import ipywidgets

from l2s_teach.views import svg
from l2s_teach.views.boxes import END, Box, figure, grid, heading, label, padded, stack
from l2s_teach.views.svg import BLUE, GREY, Svg
from l2s_teach.views.widget import Widget

Gains = Mapping[tuple[str, str], Mapping[str, float]]  # (parser, test set) -> space -> gain in UAS

BAR_ROOM, LINE = 190, 17


def gain_bar(gain: float, low: float, high: float, colour: str) -> Box:
    """A bar from zero on an axis from low to high, with its number on the other side of zero."""
    zero, end = (BAR_ROOM * (x - low) / (high - low) for x in (0, gain))
    shapes = svg.rect(min(zero, end), 3, abs(end - zero), LINE - 6, fill=colour)
    shapes += svg.line((zero, 0), (zero, LINE))
    number = label(f"{gain:+z.1f}".replace("-", "−"), 12)
    shapes += number.at(zero + 5, 0) if gain < 0 else number.placed(END, zero - 5, 0)
    return Box(shapes, BAR_ROOM, LINE)


def bias_picture(slides: Gains, ours: Mapping[float, Gains], bias: float) -> Svg:
    """Each published gain above ours at this bias. All biases are drawn to one scale."""
    every = [
        g for gains in (slides, *ours.values()) for row in gains.values() for g in row.values()
    ]
    margin = max(1, *map(abs, every)) / 3  # room for the numbers, on each side of zero
    low, high = min(-margin, *every), max(margin, *every)
    spaces = list(next(iter(slides.values())))
    rows = [[Box(), Box(), *(padded(label(space, bold=True), BAR_ROOM) for space in spaces)]]
    gaps = []
    for (parser, test_set), published in slides.items():
        own = ours[bias][parser, test_set]
        gaps += [abs(own[space] - published[space]) for space in spaces]
        names = stack(label("slides", 12), label("ours", 12, BLUE), gap=0)
        bars = [
            stack(gain_bar(published[s], low, high, GREY), gain_bar(own[s], low, high, BLUE), gap=0)
            for s in spaces
        ]
        rows.append([label(f"{parser}, {test_set}"), names, *bars])
    title = f"Gain in UAS over no reordering, with a bias of {bias:g}"
    gap = f"Mean gap between ours and the slides': {sum(gaps) / len(gaps):.1f} points"
    return figure(f"{title}. {gap}", heading(title, gap), grid(rows, row_gap=12), gap=10)


class BiasWidget(Widget):
    """Slide through the biases at which our gains were measured."""

    def __init__(self, slides: Gains, ours: Mapping[float, Gains], bias: float = 0) -> None:
        super().__init__()
        self.slides, self.ours = slides, ours
        self.bias = ipywidgets.SelectionSlider(options=sorted(ours), value=bias, description="Bias")
        self.show([self.watch(self.bias)])

    def picture(self) -> Svg:
        return bias_picture(self.slides, self.ours, self.bias.value)

"""Lesson 11: a cost for each inverted pair, on a slider."""

from collections.abc import Mapping, Sequence

import ipywidgets

from l2s_teach.corpus import Sentence, load_sample
from l2s_teach.transfer import Parser, Reorderer, inverted_pairs, parse_in_order
from l2s_teach.views.svg import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    WIDTH,
    Svg,
    circle,
    group,
    legend,
    line,
    line_key,
    polyline,
    svg,
    text,
)
from l2s_teach.views.transfer import SAMPLES, order_strip, right_heads
from l2s_teach.views.widget import Widget

Curves = Mapping[str, Mapping[float, float]]  # space -> cost -> UAS

STYLES = {"swaps": (BLUE, None), "segments": (ORANGE, "7 4"), "itg": (GREEN, "9 3 2 3")}
LEFT, RIGHT, TOP, BOTTOM = 40, 540, 28, 208  # the frame of the curves


def cost_curves(curves: Curves, baseline: float, chosen: float) -> str:
    """UAS against cost for each space, with the values at the chosen cost."""
    costs = sorted(next(iter(curves.values())))
    values = [baseline, *(uas for curve in curves.values() for uas in curve.values())]
    low, high = 5 * int(min(values) // 5), 5 * int(max(values) // 5 + 1)

    def x(cost: float) -> float:
        return LEFT + (RIGHT - LEFT) * cost / (costs[-1] or 1)

    def y(uas: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (uas - low) / (high - low)

    parts = [text(4, 14, "Mean UAS over the languages", font_weight=600)]
    for tick in range(low, high + 1, 5):
        parts.append(line((LEFT, y(tick)), (RIGHT, y(tick)), GREY, opacity=0.25))
        parts.append(text(LEFT - 10, y(tick) + 4, tick, "end", font_size=11))
    parts += [text(x(cost), BOTTOM + 16, f"{cost:g}", "middle", font_size=11) for cost in costs]
    parts.append(text((LEFT + RIGHT) / 2, BOTTOM + 34, "cost of an inverted pair", "middle"))
    parts.append(line((x(chosen), TOP), (x(chosen), BOTTOM), GREY, stroke_width=8, opacity=0.3))
    dotted = {"stroke_width": 2, "stroke_dasharray": "2 3"}
    parts.append(line((LEFT, y(baseline)), (RIGHT, y(baseline)), GREY, **dotted))
    keys = [(line_key(GREY, **dotted), f"no reordering: {baseline:.1f}")]
    for space, curve in curves.items():
        colour, dashes = STYLES[space]
        points = [(x(cost), y(curve[cost])) for cost in costs]
        parts.append(polyline(points, colour, stroke_width=2, stroke_dasharray=dashes))
        parts.append(circle(x(chosen), y(curve[chosen]), 4.5, fill=colour))
        keys.append((line_key(colour, stroke_dasharray=dashes), f"{space}: {curve[chosen]:.1f}"))
    parts.append(text(RIGHT + 30, TOP + 20, f"At cost {chosen:g}", font_weight=600))
    return group(*parts, legend(RIGHT + 30, TOP + 44, keys, width=0))


def cost_picture(
    curves: Curves, baseline: float, cost: float, parser: Parser, sentence: Sentence
) -> Svg:
    """The curves, and what each space does to one sentence at the chosen cost."""
    parts, y, width = [cost_curves(curves, baseline, cost)], BOTTOM + 46.0, float(WIDTH)
    parts.append(line((0, y), (WIDTH, y), GREY, opacity=0.4))
    for space in ("none", *curves):
        order = Reorderer(space, cost).order(sentence)
        right = right_heads(sentence, parse_in_order(parser, sentence, order))
        heads = f"{right.count(True)} of {len(right) - right.count(None)} heads right"
        strip, needed = order_strip(sentence, order)
        parts.append(text(4, y + 24, "as written" if space == "none" else space, font_weight=600))
        parts.append(
            text(4, y + 40, f"inverted pairs: {inverted_pairs(order)}; {heads}", font_size=11)
        )
        parts.append(group(strip, x=230, y=y + 24))
        y, width = y + 50, max(width, 230 + needed)
    parts.append(legend(232, y + 20, [(line_key(BLUE), "word moved")]))
    return svg(width, y + 28, f"UAS against the cost of an inverted pair, at cost {cost:g}", parts)


class CostWidget(Widget):
    """Slide the cost along measured curves, and watch the three spaces on a sample sentence."""

    def __init__(self, parser: Parser, curves: Curves, baseline: float, sentence: int = 1) -> None:
        super().__init__()
        self.parser, self.curves, self.baseline = parser, curves, baseline
        self.samples: dict[str, Sequence[Sentence]] = {
            name: load_sample(language) for name, language in SAMPLES.items()
        }
        costs = sorted(next(iter(curves.values())))
        self.cost = ipywidgets.SelectionSlider(options=costs, description="Cost")
        self.language = ipywidgets.Dropdown(options=list(SAMPLES), description="Text")
        last = len(self.samples[self.language.value])
        self.number = ipywidgets.BoundedIntText(sentence, min=1, max=last, description="Sentence")
        self.language.layout.width, self.number.layout.width = "200px", "150px"
        self.show([self.watch(control) for control in (self.cost, self.language, self.number)])

    def picture(self) -> Svg:
        sentence = self.samples[self.language.value][self.number.value - 1]
        return cost_picture(self.curves, self.baseline, self.cost.value, self.parser, sentence)

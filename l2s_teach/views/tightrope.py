"""Walks along tightropes."""

from collections.abc import Mapping
from itertools import accumulate

from l2s_teach.search import Policy, predict
from l2s_teach.search.tightrope import Tightrope
from l2s_teach.views.svg import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    WIDTH,
    Svg,
    circle,
    legend,
    line,
    line_key,
    polyline,
    svg,
    text,
)


def walks_picture(rope: Tightrope, policies: Mapping[str, Policy]) -> Svg:
    """One rope, walked by each of some named policies."""
    left, step = 60, (WIDTH - 80) / rope.horizon()
    parts = []
    for k, (name, policy) in enumerate(policies.items()):
        outcome, top = predict([rope], policy)[0], 50 + 92 * k
        states = list(accumulate(outcome.actions, rope.step, initial=rope.start()))
        points = [(left + step * state.t, top + 32 * (not state.on_rope)) for state in states]
        parts.append(text(2, top - 32, f"{name}: loss {outcome.loss}", font_weight="bold"))
        for level, y in (("rope", top), ("ground", top + 32)):
            parts += [
                text(2, y + 4, level, fill=GREY),
                line((left, y), (WIDTH - 20, y), GREY, opacity=0.5),
            ]
        parts.append(polyline(points, BLUE, stroke_width=2))
        for t, (x, y) in enumerate(points[:-1]):
            wrong = not states[t + 1].on_rope
            parts.append(
                text(x, y + 5, "✗", "middle", fill=RED, font_size=16)
                if wrong
                else circle(x, y, 3, fill=BLUE)
            )
            if rope.cues[t] != rope.needed[t]:
                parts.append(text(x, top - 12, "▼", "middle", fill=ORANGE))
    keys = [
        (line_key(BLUE), "the walk"),
        (circle(12, -4, 3, fill=BLUE), "right action"),
        (text(8, 1, "✗", fill=RED, font_size=16), "wrong action"),
        (text(8, 0, "▼", fill=ORANGE), "misleading cue"),
    ]
    height = 92 * len(policies) + 20
    return svg(
        WIDTH,
        height + 8,
        f"Walks on a tightrope: {', '.join(policies)}",
        [*parts, legend(2, height, keys)],
    )

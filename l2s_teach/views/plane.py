"""Situations as squares in the plane of their two features, and a separator among them."""

from collections.abc import Collection, Sequence
from math import cos, radians, sin

import numpy as np

from l2s_teach.search import Lattice, Separator, Situation
from l2s_teach.search.task import State
from l2s_teach.views.lattice import state_colours
from l2s_teach.views.svg import (
    GREY,
    INK,
    PAPER,
    WIDTH,
    Point,
    Svg,
    box_key,
    circle,
    draggable,
    group,
    legend,
    line,
    line_key,
    path,
    rect,
    svg,
    text,
)

HALO = {"stroke": PAPER, "stroke_width": 3, "paint_order": "stroke"}  # keeps lines off a label
FAINT = 0.4  # the opacity of a state outside the training set
SQUARE_KEYS = [
    (box_key(GREY), "chosen action"),
    (box_key("none", stroke=GREY, stroke_width=1.5), "other action"),
    (rect(0, -7, 6, 6, fill=GREY) + rect(9, -12, 15, 15, fill=GREY), "cost: 0, high"),
    (line_key(GREY, stroke_width=1), "same state"),
]


class Plane:
    """A square of this size, centred on (0, 0), that holds all of a lattice's points."""

    def __init__(self, lattice: Lattice, size: float) -> None:
        if lattice.points is None:
            raise ValueError("This lattice has no points in the plane. Build it with points=.")
        points = np.concatenate([lattice.features(state) for state in lattice.branching])
        self.centre = (points.min(axis=0) + points.max(axis=0)) / 2
        self.scale = size * 0.84 / (np.ptp(points, axis=0).max() or 1)
        self.size, self.colours = size, state_colours(lattice)

    def draw(
        self,
        situations: Sequence[Situation],
        separator: Separator | None,
        dimmed: Collection[State] = (),
    ) -> str:
        """The frame and the squares. The separator's choices are filled."""
        half = self.size / 2
        shapes = [rect(-half, -half, self.size, self.size, fill="none", stroke=GREY, opacity=0.6)]
        for situation in sorted(situations, key=lambda s: s.state not in dimmed):
            dim = situation.state in dimmed
            shapes.append(
                group(self.squares(situation, separator, dim), opacity=FAINT if dim else None)
            )
        return group(*shapes, pointer_events="none")

    def squares(self, situation: Situation, separator: Separator | None, dim: bool) -> str:
        """One state's actions, linked to their centre. A square's side grows with its cost."""
        state, actions, features, costs, _ = situation
        chosen = separator.choose(state, actions, features) if separator else None
        points = (features - self.centre) * (self.scale, -self.scale)
        colour, hub = self.colours[state], tuple(points.mean(axis=0).tolist())
        shapes = (
            [] if dim else [line(hub, (x, y), colour, opacity=0.55) for x, y in points.tolist()]
        )
        for k, (x, y) in enumerate(points.tolist()):
            side = self.size * (0.02 + 0.062 * min(float(costs[k]), 1))
            fill = colour if k == chosen else PAPER
            shapes.append(
                rect(
                    x - side / 2,
                    y - side / 2,
                    side,
                    side,
                    fill=fill,
                    stroke=colour,
                    stroke_width=1.6,
                )
            )
            name = f"{state}→{actions[k]}"
            weight = "bold" if k == chosen else None
            size = 10.5 if self.size > 280 else 9
            shapes.append(
                text(
                    x,
                    y + side / 2 + size,
                    name,
                    "middle",
                    font_size=size,
                    font_weight=weight,
                    **HALO,
                )
            )
        return group(*shapes)

    def separator(
        self, angle: float, colour: str = INK, dashed: bool = False, handles: bool = False
    ) -> str:
        """The line through the centre, and the arrow w at right angles to it."""

        def at(along: float, across: float = 0) -> Point:
            c, s = cos(radians(angle)), sin(radians(angle))
            return along * c - across * s, -(along * s + across * c)

        reach = self.size / 2 / max(map(abs, at(1)))
        ends, tip = (at(0, -reach), at(0, reach)), self.size * 0.16
        dashes = "7 5" if dashed else None
        rule = line(*ends, colour, stroke_width=2.2, stroke_dasharray=dashes)
        head = "M{:.1f} {:.1f}L{:.1f} {:.1f}L{:.1f} {:.1f}Z".format(
            *at(tip), *at(tip - 10, 5), *at(tip - 10, -5)
        )
        x, y = at(tip - 12, -14)
        arrow = line((0, 0), at(tip - 8), colour, stroke_width=2.2) + path(
            head, colour, fill=colour
        )
        arrow += text(x, y + 4, "w", "middle", font_style="italic", font_weight="bold", fill=colour)
        if not handles:
            return rule + arrow
        knobs = [
            circle(*at(0, side * (reach - 8)), 7, fill=PAPER, stroke=colour, stroke_width=2)
            for side in (-1, 1)
        ]
        return draggable(
            "line", line(*ends, "transparent", stroke_width=24), rule, *knobs
        ) + draggable("arrow", circle(*at(tip - 6), 18, fill="transparent"), arrow)


Panel = tuple[str, Sequence[Situation], Separator, str, bool]


def panels_picture(lattice: Lattice, panels: Sequence[Panel]) -> Svg:
    """Planes side by side. A panel is (title, situations, separator, its colour, fitted on them?).

    A title may have two lines. A separator that was fitted elsewhere is dashed.
    """
    columns = min(len(panels), 3)
    cell = min(WIDTH / columns, 360)
    plane, parts = Plane(lattice, cell - 12), []
    for k, (title, situations, separator, colour, fitted) in enumerate(panels):
        left, top = k % columns * cell + 2, k // columns * (cell + 40)
        for n, words in enumerate(title.splitlines()):
            parts.append(
                text(
                    left,
                    top + 15 + 17 * n,
                    words,
                    font_size=12.5,
                    font_weight=None if n else "bold",
                )
            )
        shapes = (
            plane.separator(separator.angle, colour, not fitted),
            plane.draw(situations, separator),
        )
        parts.append(group(*shapes, x=left + plane.size / 2, y=top + 40 + plane.size / 2))
    height = -(-len(panels) // columns) * (cell + 40)
    keys = [*SQUARE_KEYS, (line_key(INK), "fitted here")]
    keys += (
        []
        if all(panel[-1] for panel in panels)
        else [(line_key(INK, stroke_dasharray="7 5"), "applied here")]
    )
    description = "Actions in the plane. " + "; ".join(
        panel[0].replace("\n", ": ") for panel in panels
    )
    return svg(WIDTH, height + 16, description, [*parts, legend(2, height + 8, keys)])

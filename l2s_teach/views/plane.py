"""Situations as squares in the plane of their two features, and a separator among them."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import cycle
from math import cos, radians, sin

import numpy as np

from l2s_teach.search import Lattice, Separator, Situation
from l2s_teach.search.task import State
from l2s_teach.views import svg
from l2s_teach.views.boxes import Box, figure, flow, label, legend, stack
from l2s_teach.views.lattice import STATE_COLOURS
from l2s_teach.views.placement import Room
from l2s_teach.views.svg import GREY, INK, PAPER, Point, Svg

FAINT = 0.4  # the opacity of the squares of a state outside the training set
ARROW = 0.16  # the length of w, as a share of the plane's side
SQUARE_KEYS = [
    (svg.box_key(GREY), "chosen action"),
    (svg.box_key("none", stroke=GREY, stroke_width=1.5), "other action"),
    (svg.rect(0, -7, 6, 6, fill=GREY) + svg.rect(9, -12, 15, 15, fill=GREY), "cost: 0, high"),
    (svg.line_key(GREY, stroke_width=1), "same state"),
]


def turned(angle: float, along: float, across: float = 0) -> Point:
    """The point on the screen that lies this far along w, and this far to its left."""
    c, s = cos(radians(angle)), sin(radians(angle))
    return along * c - across * s, -(along * s + across * c)


class Plane:
    """A square of this size that holds all of a lattice's points. A drag counts from its centre."""

    def __init__(self, lattice: Lattice, size: float = 300) -> None:
        if lattice.points is None:
            raise ValueError("This lattice has no points in the plane. Build it with points=.")
        points = np.concatenate([lattice.features(state) for state in lattice.branching])
        self.centre = (points.min(axis=0) + points.max(axis=0)) / 2
        self.scale = size * 0.84 / (np.ptp(points, axis=0).max() or 1)
        self.size, self.colours = size, dict(zip(lattice.branching, cycle(STATE_COLOURS)))

    def draw(
        self,
        situations: Sequence[Situation],
        separator: Separator | None,
        dimmed: Collection[State] = (),
        colour: str = INK,
        dashed: bool = False,
        handles: bool = False,
    ) -> Box:
        """A square for each action: larger if it costs more, and filled if it is chosen.

        The colour, dashes and handles are the separator's. Names go last, where there is room.
        """
        half, room, names = self.size / 2, Room(self.size), []
        shapes = svg.rect(-half, -half, self.size, self.size, fill="none", stroke=GREY)
        if separator:
            shapes += self.separator(separator.angle, room, colour, dashed, handles)
        squares = ""
        for state, actions, features, costs, _ in situations:
            chosen = separator.choose(state, actions, features) if separator else None
            points = (features - self.centre) * (self.scale, -self.scale)
            own, dim, hub = self.colours[state], state in dimmed, points.mean(axis=0).tolist()
            for k, (x, y) in enumerate(points.tolist()):
                side, name = self.size * (0.02 + 0.062 * min(costs[k], 1)), f"{state}→{actions[k]}"
                style = {"fill": own if k == chosen else PAPER, "stroke": own, "stroke_width": 1.6}
                square = svg.rect(x - side / 2, y - side / 2, side, side, **style)
                squares += svg.group(square, opacity=FAINT) if dim else square
                shapes += "" if dim else svg.line(hub, (x, y), own, opacity=0.45)
                room.take((x, y), side + 2, side + 2)
                names.append((dim, name, (x, y), side, k == chosen and not dim))
        if separator:
            tip = turned(separator.angle, ARROW * self.size - 5)
            squares += room.write("w", tip, 10, 13, colour, bold=True)
        for dim, name, point, side, bold in sorted(names, key=lambda name: name[0]):
            squares += room.write(name, point, side, 10, GREY if dim else INK, bold)
        shapes += svg.group(room.ties, squares, pointer_events="none")
        return Box(svg.group(shapes, x=half, y=half), self.size, self.size)

    def separator(self, angle: float, room: Room, colour: str, dashed: bool, handles: bool) -> str:
        """The line through the centre, and the arrow w at right angles to it."""
        at = partial(turned, angle)
        reach, tip = self.size / 2 / max(map(abs, at(1))), ARROW * self.size
        ends, knobs = (at(0, -reach), at(0, reach)), (at(0, 12 - reach), at(0, reach - 12))
        line = svg.line(*ends, colour, stroke_width=2.2, stroke_dasharray="7 5" if dashed else None)
        arrow = svg.line((0, 0), at(tip - 8), colour, stroke_width=2.2)
        arrow += svg.polyline([at(tip - 10, 5), at(tip), at(tip - 10, -5)], "none", fill=colour)
        room.take_line(*ends)
        room.take_line((0, 0), at(tip))
        room.take(at(tip - 7), 13, 13)
        if not handles:
            return line + arrow
        for knob in knobs:
            line += svg.circle(*knob, 7, fill=PAPER, stroke=colour, stroke_width=2)
            room.take(knob, 17, 17)
        line = svg.draggable("line", svg.line(*ends, "transparent", stroke_width=24), line)
        return line + svg.draggable(
            "arrow", svg.circle(*at(tip - 6), 18, fill="transparent"), arrow
        )


def separator_key(colour: str = INK, dashed: bool = False) -> str:
    """The line and its arrow, as a mark for a legend."""
    line = svg.line(
        (0, 1), (22, 1), colour, stroke_width=2, stroke_dasharray="4 3" if dashed else None
    )
    return line + svg.path("M11 1V-10m-4 4l4 -4l4 4", colour, stroke_width=2)


Panel = tuple[str, Sequence[Situation], Separator, str, bool]


def panels_picture(lattice: Lattice, panels: Sequence[Panel]) -> Svg:
    """Planes side by side. A panel is (title, situations, separator, its colour, fitted on them?).

    A title may have two lines. A separator that was fitted elsewhere is dashed.
    """
    plane, boxes = Plane(lattice, 340 if len(panels) < 3 else 260), []
    for title, situations, separator, colour, fitted in panels:
        lines = [label(words, 12, bold=not n) for n, words in enumerate(title.splitlines())]
        drawn = plane.draw(situations, separator, colour=colour, dashed=not fitted)
        boxes.append(stack(*lines, drawn, gap=1))
    keys = [*SQUARE_KEYS, (separator_key(), "separator, fitted here")]
    if not all(fitted for *_, fitted in panels):
        keys.append((separator_key(dashed=True), "applied here"))
    titles = "; ".join(title.replace("\n", ": ") for title, *_ in panels)
    planes = flow(*boxes, gap=12, row_gap=10)
    return figure(f"Actions in the plane. {titles}", planes, legend(keys))

"""Drag a linear policy round the plane, and choose the states that it is trained on."""

from collections.abc import Collection, Sequence
from math import atan2, degrees

import ipywidgets

from l2s_teach.search import (
    EXPERT,
    RANDOM,
    ExactLearner,
    Lattice,
    Separator,
    as_table,
    cost_arcs,
    every_situation,
    mean_loss,
    predict,
    training_cost,
)
from l2s_teach.search.separator import Arc, critical_angles
from l2s_teach.search.task import State
from l2s_teach.views.lattice import Layout, Marks
from l2s_teach.views.plane import FAINT, SQUARE_KEYS, Plane
from l2s_teach.views.svg import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    WIDTH,
    Svg,
    box_key,
    circle,
    draggable,
    group,
    legend,
    line,
    line_key,
    polyline,
    rect,
    svg,
    text,
)
from l2s_teach.views.widget import InputProblem, Widget

PLANE, CURVE_LEFT, CURVE_WIDTH, CURVE_HEIGHT = 330, 130, 670, 48


def step_curve(arcs: Sequence[Arc], name: str, colour: str) -> str:
    """A step function of the angle, from 0° to 360°, with a bar under its lowest steps."""
    turned = [Arc(start - turn, end - turn, cost) for turn in (360, 0) for start, end, cost in arcs]
    visible = [
        Arc(max(a.start, 0), min(a.end, 360), a.cost) for a in turned if a.end > 0 and a.start < 360
    ]
    top, least = max(arc.cost for arc in arcs) or 1, min(arc.cost for arc in arcs)
    per_degree, shapes = CURVE_WIDTH / 360, []
    for start, end, cost in visible:
        if cost - least < 1e-9:
            shapes.append(
                rect(
                    start * per_degree,
                    0,
                    (end - start) * per_degree,
                    CURVE_HEIGHT,
                    fill=colour,
                    opacity=0.2,
                )
            )
    points = [
        (x * per_degree, CURVE_HEIGHT * (1 - arc.cost / top)) for arc in visible for x in arc[:2]
    ]
    return group(
        *shapes,
        line((0, CURVE_HEIGHT), (CURVE_WIDTH, CURVE_HEIGHT), GREY),
        polyline(points, colour, stroke_width=2),
        text(-6, 8, f"{top:.2f}", "end", font_size=10, fill=GREY),
        text(-6, CURVE_HEIGHT, "0", "end", font_size=10, fill=GREY),
        text(4 - CURVE_LEFT, CURVE_HEIGHT / 2 + 6, name, fill=colour, font_weight="bold"),
    )


def loss_arcs(lattice: Lattice) -> list[Arc]:
    """The true loss as a step function of the angle."""
    angles = critical_angles(every_situation([lattice], RANDOM, EXPERT)) or [0.0]
    arcs = zip(angles, [*angles[1:], angles[0] + 360])
    return [
        Arc(start, end, mean_loss([lattice], Separator((start + end) / 2))) for start, end in arcs
    ]


class SeparatorScene:
    """All that does not depend on the angle, worked out once so that a drag stays quick."""

    def __init__(self, lattice: Lattice, training: Collection[State]) -> None:
        self.lattice, self.plane = lattice, Plane(lattice, PLANE)
        self.layout = Layout(lattice, size=11, gap=34, row=27)
        self.situations = every_situation([lattice], RANDOM, EXPERT)
        self.training = [s for s in self.situations if s.state in training]
        self.dimmed = set(lattice.branching) - set(training)
        ticks = [
            text(a * CURVE_WIDTH / 360, 2 * CURVE_HEIGHT + 28, f"{a}°", "middle", font_size=11)
            for a in range(0, 361, 45)
        ]
        self.curves = group(
            step_curve(cost_arcs(self.training), "training cost", ORANGE),
            group(step_curve(loss_arcs(lattice), "true loss", BLUE), y=CURVE_HEIGHT + 12),
            *ticks,
        )

    def picture(self, angle: float) -> Svg:
        """The plane, the lattice and the two curves, for one separator."""
        lattice, separator = self.lattice, Separator(angle)
        final = predict([lattice], separator)[0].state
        colours = {s.state: self.plane.colours[s.state] for s in self.training}
        strokes = dict.fromkeys(as_table(lattice, separator).values(), 2.0)
        marks = Marks(
            lattice.path(final), strokes, scores=lattice.finals, colours=colours, click="states"
        )
        outcome = f"θ = {angle:.1f}° writes “{lattice.translation(final)}”"
        cost = training_cost(self.training, separator)
        numbers = f"2-BLEU {lattice.scores[final]:.2f} · true loss {lattice.loss(final):.2f}"
        numbers += f" · training cost {cost:.2f}"
        top, x = 34 + max(PLANE, self.layout.height) + 14, angle * CURVE_WIDTH / 360
        cursor = line((x, -4), (x, 2 * CURVE_HEIGHT + 14), INK, stroke_width=1.5) + circle(
            x, -4, 4, fill=INK
        )
        handle = draggable(
            "curve", rect(0, -8, CURVE_WIDTH, 2 * CURVE_HEIGHT + 22, fill="transparent"), cursor
        )
        squares = self.plane.draw(self.situations, separator, self.dimmed)
        keys = [
            *SQUARE_KEYS,
            (box_key(GREY, opacity=FAINT), "not in the training set"),
            (line_key(BLUE, stroke_width=4.5), "path"),
            (line_key(BLUE, stroke_width=2), "choice off the path"),
            (circle(12, -4, 7, fill=GREY), "state in the training set"),
            (box_key(ORANGE, opacity=0.25), "angles where a curve is lowest"),
        ]
        parts = [
            text(2, 18, outcome, font_size=14, font_weight="bold"),
            text(WIDTH - 4, 18, numbers, "end"),
            group(
                self.plane.separator(angle, handles=True),
                squares,
                x=2 + PLANE / 2,
                y=30 + PLANE / 2,
            ),
            group(self.layout.draw(marks), x=PLANE + 6, y=28),
            group(self.curves, handle, x=CURVE_LEFT, y=top),
            legend(2, top + 2 * CURVE_HEIGHT + 54, keys),
        ]
        return svg(
            max(WIDTH, PLANE + 6 + self.layout.width), top + 2 * CURVE_HEIGHT + 84, outcome, parts
        )


class SeparatorLab(Widget):
    """Drag the line, its arrow or the curves' cursor. Tick states to train on, and press Fit."""

    def __init__(self, lattice: Lattice, training: Collection[State], angle: float = 0.0) -> None:
        super().__init__()
        self.lattice = lattice
        self.angle = self.watch(
            ipywidgets.FloatSlider(
                angle % 360, min=0, max=360, step=0.1, description="θ", readout_format=".1f"
            )
        )
        self.ticks = {
            state: ipywidgets.Checkbox(
                description=str(state), indent=False, layout={"width": "auto"}
            )
            for state in sorted(lattice.branching, key=lambda state: str(state).rjust(9))
        }
        self.train_on(training)
        for tick in self.ticks.values():
            self.watch(tick, lambda _: self.train_on(self.ticked()))
        self.on_click(lambda key: self.train_on(self.ticked() ^ {lattice.states[int(key)]}))
        self.on_drag(self.drag)
        expert_path = lattice.path(predict([lattice], EXPERT)[0].state)
        presets = [
            self.button("Expert's path", lambda: self.train_on(expert_path)),
            self.button("All states", lambda: self.train_on(lattice.branching)),
        ]
        self.show(
            [ipywidgets.Label("Train on"), *self.ticks.values(), *presets],
            [self.angle, self.button("Fit", self.fit)],
        )

    def ticked(self) -> set[State]:
        """The states in the training set."""
        return {state for state, tick in self.ticks.items() if tick.value}

    def train_on(self, states: Collection[State]) -> None:
        """Change the training set."""
        for state, tick in self.ticks.items():
            tick.value = state in states
        self.scene = SeparatorScene(self.lattice, self.ticked())

    def fit(self) -> None:
        """Move to the exact learner's separator."""
        if not self.scene.training:
            raise InputProblem("Tick at least one state to train on.")
        self.angle.value = ExactLearner().fit(self.scene.training).angle

    def drag(self, key: str, x: float, y: float) -> None:
        """Turn the separator so that the part that is held follows the pointer."""
        angle = degrees(atan2(-y, x))
        if key == "curve":
            angle = min(max(360 * x / CURVE_WIDTH, 0), 359.9)
        elif key == "line":  # w is a quarter turn away, on the side where it already is
            angle += 90 if (self.angle.value - angle) % 360 < 180 else -90
        self.angle.value = round(angle, 1) % 360

    def picture(self) -> Svg:
        return self.scene.picture(self.angle.value)

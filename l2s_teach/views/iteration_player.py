"""Play a run on a lattice, one stage of one iteration at a time."""

from collections.abc import Sequence
from typing import Any

import ipywidgets

from l2s_teach.search import (
    BetaMixture,
    ExactLearner,
    Iteration,
    Lattice,
    Separator,
    aggrevate,
    exact_collect,
    expert,
    learned,
    merge,
    mixed,
    no_roll_out,
    one_step,
    predict,
    searn,
)
from l2s_teach.search.exact import reach
from l2s_teach.views.lattice import Layout, Marks, ring
from l2s_teach.views.plane import SQUARE_KEYS, Plane
from l2s_teach.views.svg import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    WIDTH,
    Svg,
    circle,
    group,
    legend,
    line_key,
    svg,
    text,
)
from l2s_teach.views.widget import Widget

PLANE = 330
STAGES = ["roll in", "price the actions", "fit"]
ROLL_INS = {"expert": expert, "learned": learned, "coin toss": mixed}
ROLL_OUTS = ROLL_INS | {"none (0/1 costs)": no_roll_out}
PAIRINGS = {
    "AggreVaTe": ("learned", "expert"),
    "DAgger": ("learned", "none (0/1 costs)"),
    "LOLS": ("learned", "coin toss"),
    "Expert's path": ("expert", "expert"),
}
INTERPOLATIONS: dict[str, Any] = {"SEARN, one step": one_step, "SEARN, β = 0.5": BetaMixture(0.5)}
OTHER = "Another pairing"


def iteration_picture(lattice: Lattice, history: Sequence[Iteration], n: int, stage: int) -> Svg:
    """Iteration n (from 0) at one of the STAGES: the plane, the lattice, and the new situations."""
    done, plane = history[n], Plane(lattice, PLANE)
    layout = Layout(lattice, size=11, gap=34, row=27)
    known = (
        done.training_set
        if stage
        else done.training_set[: len(done.training_set) - len(done.situations)]
    )
    previous = history[n - 1].classifier if n else None
    separator = done.classifier if stage == 2 else previous
    assert separator is None or isinstance(separator, Separator)
    marks = Marks(scores=lattice.finals, colours={s.state: plane.colours[s.state] for s in known})
    if stage < 2:
        chances = {state: reach(lattice, state, done.roll_in) for state in lattice.states}
        marks.strokes = {state: 1.5 + 4 * p for state, p in chances.items() if p > 0}
        marks.colour, marks.ringed = ORANGE, [s.state for s in done.situations]
        states = ", ".join(str(s.state) for s in done.situations)
        story = f"The roll-in meets a choice in states {states}."
        if stage:
            story = f"Situations: {len(done.situations)} new, {len(known)} in the training set."
    elif separator:
        final = predict([lattice], separator)[0].state
        marks.path = lattice.path(final)
        story = f"θ = {separator.angle:.1f}° writes “{lattice.translation(final)}”"
        story += f": 2-BLEU {lattice.scores[final]:.2f}."
    title = f"Iteration {n + 1}: {STAGES[stage]}"
    rule = plane.separator(separator.angle, dashed=stage < 2) if separator else ""
    if not known:
        rule += text(0, PLANE / 2 - 14, "The training set is empty.", "middle", opacity=0.7)
    top = 30 + max(PLANE, layout.height) + 24
    keys = [
        *SQUARE_KEYS,
        (line_key(INK, stroke_dasharray="7 5"), "previous separator"),
        (line_key(ORANGE, stroke_width=4), "roll-in (wider is likelier)"),
        (ring(12, -4, 7), "state met"),
        (circle(12, -4, 7, fill=GREY), "in the training set"),
        (line_key(BLUE, stroke_width=4.5), "the new separator's path"),
    ]
    scores = "  →  ".join(f"{1 - (past.loss or 0):.2f}" for past in history[: n + (stage == 2)])
    parts = [
        text(2, 18, title, font_size=14, font_weight="bold"),
        text(WIDTH - 4, 18, story, "end"),
        group(rule, plane.draw(merge(known), separator), x=2 + PLANE / 2, y=30 + PLANE / 2),
        group(layout.draw(marks), x=PLANE + 6, y=28),
        legend(2, top, keys),
        text(
            2,
            top + 48,
            f"2-BLEU of each separator so far:  {scores or 'none yet'}",
            font_weight="bold",
        ),
        text(2, top + 70, "This iteration's situations", font_weight="bold"),
    ]
    for k, situation in enumerate(done.situations):
        y, state = top + 90 + 18 * k, situation.state
        parts.append(text(2, y, f"state {state}, weight {situation.weight:.2f}", font_size=12))
        for j, (action, cost) in enumerate(
            zip(situation.actions, situation.costs) if stage else ()
        ):
            parts.append(text(170 + 130 * j, y, f"{state}→{action} costs {cost:.2f}", font_size=12))
    height = top + 82 + 18 * max(len(past.situations) for past in history)
    return svg(max(WIDTH, PLANE + 6 + layout.width), height, f"{title}. {story}", parts)


class IterationPlayer(Widget):
    """Pick an algorithm, or a roll-in and a roll-out, then step or play. Nothing is sampled."""

    def __init__(
        self, lattice: Lattice, algorithm: str = "AggreVaTe", iterations: int = 4, frame: int = 0
    ) -> None:
        super().__init__()
        self.lattice, self.iterations = lattice, iterations
        auto = {"width": "auto"}
        names = [*PAIRINGS, *INTERPOLATIONS, OTHER]
        self.algorithm = ipywidgets.Dropdown(
            options=names, value=algorithm, description="Algorithm", layout=auto
        )
        self.roll_in = ipywidgets.Dropdown(
            options=list(ROLL_INS), description="Roll-in", layout=auto
        )
        self.roll_out = ipywidgets.Dropdown(
            options=list(ROLL_OUTS), description="Roll-out", layout=auto
        )
        last = len(STAGES) * iterations - 1
        self.frame = self.watch(
            ipywidgets.IntSlider(frame, max=last, description="Step", readout=False)
        )
        self.play = ipywidgets.Play(frame, max=last, interval=1600, show_repeat=False)
        ipywidgets.link((self.play, "value"), (self.frame, "value"))
        self.switch(algorithm)
        self.watch(self.algorithm, self.switch)
        self.watch(self.roll_in, self.pair)
        self.watch(self.roll_out, self.pair)
        steps = [
            self.button("Back", lambda: self.move(-1)),
            self.button("Next", lambda: self.move(1)),
        ]
        self.show([self.algorithm, self.roll_in, self.roll_out], [self.play, *steps, self.frame])

    def move(self, frames: int) -> None:
        """Go forward or back. The slider stops at its ends."""
        self.frame.value += frames

    def pair(self, _: str) -> None:
        """Run the roll-in and roll-out that are selected, under their name if they have one."""
        names = {pairing: name for name, pairing in PAIRINGS.items()}
        self.algorithm.value = names.get((self.roll_in.value, self.roll_out.value), OTHER)
        self.switch(self.algorithm.value)

    def switch(self, name: str) -> None:
        """Run an algorithm. With one lattice and the exact learner, online and batch coincide."""
        setting = [self.lattice], ExactLearner(), self.iterations
        for control in (self.roll_in, self.roll_out):  # SEARN has its own: the composite policy
            control.layout.display = "none" if name in INTERPOLATIONS else None
        if name in INTERPOLATIONS:
            run = searn(*setting, interpolate=INTERPOLATIONS[name], collect=exact_collect)
        else:
            if name in PAIRINGS:
                self.roll_in.value, self.roll_out.value = PAIRINGS[name]
            roll_in, roll_out = ROLL_INS[self.roll_in.value], ROLL_OUTS[self.roll_out.value]
            run = aggrevate(*setting, roll_in=roll_in, roll_out=roll_out, collect=exact_collect)
        self.history = run.history

    def picture(self) -> Svg:
        return iteration_picture(self.lattice, self.history, *divmod(self.frame.value, len(STAGES)))

"""Walk through a lattice, and watch the translation and its score build up."""

from itertools import pairwise

import ipywidgets

from l2s_teach.search import Lattice
from l2s_teach.search.bleu import Tokens, brevity_penalty, matches, ngrams
from l2s_teach.search.task import State
from l2s_teach.views.lattice import FINAL_KEY, Layout, Marks
from l2s_teach.views.svg import (
    BLUE,
    GREEN,
    GREY,
    WIDTH,
    Svg,
    box_key,
    group,
    legend,
    line_key,
    path,
    rect,
    svg,
    text,
    text_width,
)
from l2s_teach.views.widget import Widget

MATCH = {"stroke": GREEN, "stroke_width": 2, "fill_opacity": 0.18}
MISS = {"stroke": GREY, "stroke_dasharray": "3 3"}


def matched(words: Tokens, reference: Tokens, n: int) -> list[bool]:
    """Which n-grams get credit: the first ones, until the reference has no copy left."""
    left, credited = ngrams(reference, n), []
    for i in range(len(words) - n + 1):
        gram = tuple(words[i : i + n])
        credited.append(left[gram] > 0)
        left[gram] -= 1
    return credited


def word_boxes(words: Tokens, reference: Tokens) -> tuple[str, float]:
    """Words in boxes with a link under each bigram, marked as matching or not; and their width."""
    shapes, centres, x = [], [], 0.0
    for word, match in zip(words, matched(words, reference, 1)):
        width = max(text_width(word, 15) + 14, 28)
        shapes.append(
            rect(
                x,
                -18,
                width,
                26,
                rx=4,
                fill=GREEN if match else "none",
                **(MATCH if match else MISS),
            )
        )
        shapes.append(text(x + width / 2, 0, word, "middle", font_size=15))
        centres.append(x + width / 2)
        x += width + 6
    for (left, right), match in zip(pairwise(centres), matched(words, reference, 2)):
        link = f"M{left + 4:.1f} 10v9H{right - 4:.1f}v-9"
        shapes.append(
            path(link, GREEN, stroke_width=2.5)
            if match
            else path(link, GREY, stroke_dasharray="3 3")
        )
    return group(*shapes), x


def score_line(lattice: Lattice, state: State) -> str:
    """2-BLEU, worked out."""
    words, reference = lattice.words(state), lattice.reference
    if len(words) < 2:
        return "2-BLEU is 0 until there is a bigram."
    p1, p2 = (f"{matches(words, reference, n)}/{len(words) - n + 1}" for n in (1, 2))
    penalty = f"{brevity_penalty(words, reference):.2f}"
    name = "2-BLEU so far" if lattice.actions(state) else "2-BLEU"
    formula = f"brevity {penalty} × √(unigrams {p1} × bigrams {p2})"
    return f"{name} = {formula} = {lattice.scores[state]:.2f}"


def path_picture(lattice: Lattice, state: State, found: set[State], rewards: bool = False) -> Svg:
    """The path to a state, its translation and its score. Final states in `found` show theirs."""
    layout, steps = Layout(lattice, row=38 if rewards else 28), lattice.path(state)
    notes = {to: f"{lattice.reward(s, to):+z.2f}" for s, to in lattice.graph.edges if rewards}
    boxes, boxes_width = word_boxes(lattice.words(state), lattice.reference)
    top, summary = layout.height + 12, score_line(lattice, state)
    reference = " ".join(lattice.reference)
    parts = [
        layout.draw(Marks(steps, notes=notes, scores=found, click="actions")),
        text(4, top, "Reference", fill=GREY),
        text(100, top, reference, font_size=15),
        text(4, top + 34, "Translation", fill=GREY),
        group(boxes, x=100, y=top + 34),
        text(4, top + 78, "Score", fill=GREY),
        text(100, top + 78, summary, font_size=14),
    ]
    if rewards:
        terms = [lattice.reward(*step) for step in pairwise(steps)]
        total = (
            " ".join(f"{r:+z.2f}" for r in terms) + f" = {sum(terms):.2f}" if terms else "none yet"
        )
        parts += [
            text(4, top + 102, "Rewards", fill=GREY),
            text(100, top + 102, total, font_size=14),
        ]
    keys = [
        (line_key(BLUE, stroke_width=4.5), "your path"),
        (FINAL_KEY, "final state"),
        (box_key(GREEN, **MATCH), "matching word"),
        (path("M2 -9v8h18v-8", GREEN, stroke_width=2.5), "matching bigram"),
        (box_key("none", **MISS), "no match"),
    ]
    bottom = top + (132 if rewards else 108)
    width = max(layout.width, 104 + boxes_width, 104 + text_width(reference, 15), WIDTH - 100)
    description = (
        f"A path through the lattice. Translation: {lattice.translation(state) or 'empty'}"
    )
    return svg(width, bottom + 10, description, [*parts, legend(4, bottom, keys)])


class PathExplorer(Widget):
    """Click an action to go there, or pick the next words from the list."""

    def __init__(self, lattice: Lattice, state: State = None, rewards: bool = False) -> None:
        super().__init__()
        self.lattice = lattice
        self.found: set[State] = set()
        self.next = ipywidgets.Dropdown(description="Next words")
        self.go(lattice.start() if state is None else state)
        self.watch(self.next, lambda k: self.go(lattice.actions(self.state)[k]))
        self.rewards = self.watch(
            ipywidgets.Checkbox(
                rewards, description="Show rewards", indent=False, layout={"width": "auto"}
            )
        )
        self.on_click(lambda key: self.go(lattice.states[int(key)]))
        back = self.button("Back", lambda: self.go(lattice.path(self.state)[-2:][0]))
        restart = self.button("Restart", lambda: self.go(lattice.start()))
        self.show([self.next, back, restart, self.rewards])

    def go(self, state: State) -> None:
        """Move to a state, and offer its actions."""
        self.state, actions = state, self.lattice.actions(state)
        if not actions:
            self.found.add(state)
        options = [
            (f"{state}→{a}  {self.lattice.label(state, a)}", k) for k, a in enumerate(actions)
        ]
        self.next.options = [("choose…" if actions else "(a final state)", None), *options]
        self.next.index, self.next.disabled = 0, not actions

    def picture(self) -> Svg:
        return path_picture(self.lattice, self.state, self.found, self.rewards.value)

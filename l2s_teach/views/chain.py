"""Metropolis-Hastings over word orders, one step at a time."""

from collections import Counter
from collections.abc import Sequence
from math import log10

import ipywidgets
import numpy as np

from l2s_teach.corpus import Sentence
from l2s_teach.ordering import OrderScores, Scorer, boltzmann, run_chain
from l2s_teach.views import svg
from l2s_teach.views.svg import BLUE, GREEN, GREY, INK, PURPLE, RED, WIDTH, Svg
from l2s_teach.views.widget import Widget
from l2s_teach.views.word_rows import bigrams, clipped, phrase, signed, threads, trip_row

LONGEST = 6  # the histogram lists all n! orders
BARS = 8


class Walk:
    """A 2-OPT chain in progress, and what it has seen so far."""

    def __init__(self, sentence: Sentence, scores: OrderScores) -> None:
        self.sentence, self.scores, self.exact = sentence, scores, boltzmann(scores)
        self.order = self.before = list(range(len(sentence)))  # after and before the last step
        self.cuts, self.probability, self.draw = (0, 0), 1.0, 0.0  # the last step
        self.steps = self.accepted = 0
        self.visits: Counter[tuple[int, ...]] = Counter()
        self.distances: list[tuple[int, float]] = []

    def advance(self, steps: int, rng: np.random.Generator) -> None:
        """Take some steps."""
        trace = run_chain(self.scores, steps, rng, start=self.order)
        orders = trace.orders.tolist()
        self.before, self.order = [self.order, *orders][-2:]
        self.cuts = tuple(trace.cuts[-1].tolist())
        self.probability, self.draw = float(trace.probabilities[-1]), float(trace.draws[-1])
        self.accepted += int(trace.accepted.sum())
        for order in orders:
            self.visits[tuple(order)] += 1
            self.steps += 1
            if not self.distances or self.steps > 1.15 * self.distances[-1][0]:
                self.distances.append((self.steps, self.distance()))

    def share(self, order: tuple[int, ...]) -> float:
        """The share of the steps that ended on an order."""
        return self.visits[order] / max(1, self.steps)

    def distance(self) -> float:
        """The total variation distance between the visits and the exact distribution."""
        return sum(abs(self.share(order) - exact) for order, exact in self.exact.items()) / 2


def proposal_panel(walk: Walk) -> tuple[list[str], float]:
    """The state, the proposal and the acceptance test; and the width that they need."""
    sentence, scores, (i, j) = walk.sentence, walk.scores, walk.cuts
    state = trip_row(sentence, walk.before, 90, 30)
    parts = [svg.text(4, 54, "State σ")]
    if not walk.steps:
        invitation = svg.text(90, 130, "Press Step to propose a move.")
        return [*parts, state.boxes(), state.links(scores), invitation], state.right()
    proposed = walk.before[:i] + walk.before[i:j][::-1] + walk.before[j:]
    proposal = trip_row(sentence, proposed, 90, 100)
    lost = [bigram for bigram in bigrams(walk.before) if bigram not in bigrams(proposed)]
    gained = [bigram for bigram in bigrams(proposed) if bigram not in bigrams(walk.before)]
    loss, gain = (sum(scores.matrix[bigram] for bigram in some) for some in (lost, gained))
    segment = dict.fromkeys(walk.before[i:j], PURPLE)
    accepted = walk.draw < walk.probability
    fate = "✓ accepted: move to σ′" if accepted else "✗ rejected: count σ again"
    sums = f"Δ = gained − lost = ({signed(gain)}) − ({signed(loss)}) = {signed(gain - loss)}"
    test = f"u = {walk.draw:.3f} {'<' if accepted else '≥'} min(1, exp Δ) = {walk.probability:.3f}"
    u = 90 + 240 * walk.draw
    parts += [
        threads(state, proposal),
        state.boxes(segment) + state.links(scores, lost, RED, dash="4 3"),
        svg.text(4, 124, "Proposal σ′"),
        proposal.boxes(segment) + proposal.links(scores, gained, GREEN),
        svg.text(4, 168, "Test") + svg.text(90, 168, sums),
        svg.rect(90, 182, 240 * walk.probability, 14, fill=GREEN, opacity=0.55),
        svg.rect(90, 182, 240, 14, fill="none", stroke=GREY),
        svg.text(85, 194, 0, "end", font_size=11) + svg.text(335, 194, 1, font_size=11),
        svg.line((u, 178), (u, 200), stroke_width=2) + svg.text(u, 212, "u", "middle"),
        svg.text(360, 194, test),
        svg.text(610, 194, fate, fill=GREEN if accepted else RED, font_weight="bold"),
    ]
    return parts, state.right()


def histogram_panel(walk: Walk) -> list[str]:
    """The visits to the likeliest orders, against their exact probabilities."""
    ranked = sorted(walk.exact, key=lambda order: -round(walk.exact[order], 9))
    groups = [(clipped(phrase(walk.sentence, order), 31), [order]) for order in ranked[:BARS]]
    if rest := ranked[BARS:]:
        groups.append((f"the other {len(rest)} orders", rest))
    bars = [
        (sum(map(walk.share, some)), sum(map(walk.exact.__getitem__, some))) for _, some in groups
    ]
    scale = 200 / max(map(max, bars))
    parts = [
        svg.text(490, 0, "visits", "end", font_size=11),
        svg.text(535, 0, "exact", "end", font_size=11),
    ]
    for row, ((name, some), (share, exact)) in enumerate(zip(groups, bars)):
        y, here = 8 + 20 * row, tuple(walk.order) in some
        name = f"▸ {name}" if here else name
        parts += [
            svg.text(236, y + 12, name, "end", font_size=12, font_weight="bold" if here else None),
            svg.rect(244, y + 2, scale * share, 12, fill=BLUE, opacity=0.8),
            svg.line((244 + scale * exact, y - 1), (244 + scale * exact, y + 17), stroke_width=2),
            svg.text(490, y + 12, f"{share:.1%}", "end", font_size=12),
            svg.text(535, y + 12, f"{exact:.1%}", "end", font_size=12),
        ]
    return parts


def distance_panel(walk: Walk) -> list[str]:
    """The distance to the exact distribution, against the steps on a logarithmic axis."""
    decades, distance = max(4, log10(walk.steps + 1)), walk.distance()
    title = "distance to exact" + (f": {distance:.3f}" if walk.steps else "")
    parts = [
        svg.text(100, 0, title, "middle", font_size=12),
        svg.polyline([(0, 10), (0, 150), (200, 150)], GREY),
        svg.text(-6, 14, 1, "end", font_size=11) + svg.text(-6, 153, 0, "end", font_size=11),
        svg.text(100, 182, "steps", "middle", font_size=11),
    ]
    for power in range(0, int(decades) + 1, 2):
        parts.append(svg.text(200 * power / decades, 165, f"{10**power:,}", "middle", font_size=11))
    if walk.steps:
        history = [*walk.distances, (walk.steps, distance)]
        points = [(200 * log10(steps) / decades, 150 - 140 * far) for steps, far in history]
        parts += [svg.polyline(points, BLUE, stroke_width=2), svg.circle(*points[-1], 3, fill=BLUE)]
    return parts


def chain_picture(walk: Walk) -> Svg:
    """The last step of a walk, above the histogram of all its steps."""
    proposal, right = proposal_panel(walk)
    heading = f"Step {walk.steps:,}"
    if walk.steps:
        heading += f" · {walk.accepted / walk.steps:.0%} of proposals accepted"
    step_keys = [
        (svg.box_key("none", stroke=PURPLE, stroke_width=2.5), "reversed segment"),
        (svg.line_key(RED, stroke_dasharray="4 3"), "bigram lost"),
        (svg.line_key(GREEN), "bigram gained"),
        (svg.box_key(GREEN, opacity=0.55), "accept if u lands here"),
    ]
    visit_keys = [
        (svg.box_key(BLUE, opacity=0.8), "share of visits"),
        (svg.line((14, -12), (14, 2), INK, stroke_width=2), "exact probability"),
        (svg.text(10, 0, "▸"), "where the chain is now"),
    ]
    parts = [
        svg.text(4, 16, heading, font_weight="bold"),
        *proposal,
        svg.legend(0, 236, step_keys),
        svg.line((0, 250), (WIDTH, 250), GREY, opacity=0.4),
        svg.group(*histogram_panel(walk), y=272),
        svg.group(*distance_panel(walk), x=590, y=272),
        svg.legend(0, 480, visit_keys),
    ]
    words = phrase(walk.sentence, range(len(walk.sentence)))
    return svg.svg(max(WIDTH, right + 4), 490, f"The chain on “{words}”. {heading}", parts)


class ChainWidget(Widget):
    """Step or play the 2-OPT chain, on any of the sentences that has at most six words."""

    def __init__(self, sentences: Sequence[Sentence], model: Scorer, seed: int = 0) -> None:
        super().__init__()
        self.sentences = [sentence for sentence in sentences if 0 < len(sentence) <= LONGEST]
        if not self.sentences:
            raise ValueError(f"The chain widget needs a sentence of 1 to {LONGEST} words.")
        self.model, self.rng = model, np.random.default_rng(seed)
        names = [(phrase(s, range(len(s))), k) for k, s in enumerate(self.sentences)]
        self.choice = ipywidgets.Dropdown(options=names, description="Sentence")
        self.temperature = ipywidgets.SelectionSlider(
            options=[0.25, 0.5, 0.75, 1, 1.5, 2, 4, 8], value=1, description="Temperature"
        )
        self.play = ipywidgets.Play(max=200, interval=500, repeat=True, show_repeat=False)
        self.pace = ipywidgets.Dropdown(
            options=[1, 10, 100, 1000], description="Steps a frame", layout={"width": "170px"}
        )
        self.restart()
        self.advance(1)
        self.show(
            [
                self.watch(control, lambda _: self.restart())
                for control in (self.choice, self.temperature)
            ],
            [
                self.button("Step", lambda: self.advance(1)),
                self.button("1,000 steps", lambda: self.advance(1000)),
                self.button("Reset", self.reset),
                self.watch(self.play, self.tick),
                self.watch(self.pace),
            ],
        )

    def restart(self) -> None:
        """Forget the visits, and go back to the original order."""
        sentence = self.sentences[self.choice.value]
        scores = self.model.scores(sentence.tags, sentence.words)
        self.walk = Walk(sentence, scores.at_temperature(self.temperature.value))

    def reset(self) -> None:
        """Stop playing, and restart."""
        self.play.playing = False
        self.restart()

    def advance(self, steps: int) -> None:
        """Take some steps."""
        self.walk.advance(steps, self.rng)

    def tick(self, frame: int) -> None:
        """Play one frame, unless it arrives after a stop or a reset."""
        if self.play.playing:
            self.advance(self.pace.value)

    def picture(self) -> Svg:
        return chain_picture(self.walk)

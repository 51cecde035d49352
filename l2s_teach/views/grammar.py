"""Word-order grammars: switches that invent a language, and fitted grammars beside gold ones."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

import numpy as np

from l2s_teach.corpus import Sentence, load_sample
from l2s_teach.ordering import SYMBOLS
from l2s_teach.transfer import KINDS, Grammar, Likeness, grammar_chain
from l2s_teach.transfer.grammar import MAIN_KINDS
from l2s_teach.transfer.invention import Step
from l2s_teach.transfer.mobile import Mobile
from l2s_teach.views import svg
from l2s_teach.views.arcs import Arc, arc_diagram
from l2s_teach.views.boxes import (
    END,
    MIDDLE,
    ROOM,
    START,
    Box,
    bar,
    beside,
    figure,
    flow,
    framed,
    grid,
    heading,
    label,
    legend,
    padded,
    rule,
)
from l2s_teach.views.svg import BLUE, GREY, INK, ORANGE, RED, Svg
from l2s_teach.views.widget import Widget, dropdown, sentence_list

SIDES = {0.0: "before", 0.5: "both", 1.0: "after"}
TRACK = 76  # the width of a scale from "before" to "after"


def nearest_side(share: float) -> float:
    """The one of SIDES that is nearest to a share."""
    return round(2 * share) / 2


def switches(grammar: Grammar, own: Grammar) -> Box:
    """A switch for each kind, in three columns. A click reports "kind side"."""

    def switch(kind: str) -> list[Box]:
        cards, changed = [], grammar[kind] != own[kind]
        for side, name in SIDES.items():
            on = side == nearest_side(grammar[kind])
            card = padded(label(name, 11, INK if on else GREY, bold=on and changed), 42, 19)
            if on:
                colour, width = (ORANGE, 2.5) if changed else (GREY, 0.8)
                card = framed(card, colour, padding=0, stroke_width=width)
            cards.append(card.clickable(f"{kind} {side}"))
        return [label(KINDS[kind][0], 12), beside(*cards, gap=0)]

    kinds, height = list(own), -(-len(own) // 3)
    rows = [[box for kind in kinds[row::height] for box in switch(kind)] for row in range(height)]
    return grid(rows, [END, START] * 3, gap=5, row_gap=3)


def invented_tree(sentence: Sentence, grammar: Grammar, own: Grammar) -> Box:
    """A tree in the grammar's order. The arcs of words that changed sides are marked."""
    mobile = Mobile([sentence])
    sides = mobile.new_sides({kind: share for kind, share in grammar.items() if share != own[kind]})
    order = np.argsort(mobile.positions(sides))
    tree, arcs = sentence.reordered(order.tolist()), []
    for word, (head, relation) in enumerate(zip(tree.heads or (), tree.relations), 1):
        crossed = (sides != mobile.sides)[order[word - 1]]
        style = (ORANGE, "5 3", 2.2) if crossed else (INK, None, 1.3)
        arcs.append(Arc(head, word, relation, *style))
    return padded(arc_diagram(tree.words, arcs, tree.tags, levels=4), ROOM)


def lacking(likeness: Likeness, grammar: Grammar) -> str:
    """The three trigrams that add most to KL(target ‖ invented): common there, and rare here."""
    counts, wanted = likeness.invented_counts(grammar) + 0.5, likeness.trigrams
    gaps = wanted * np.log(np.maximum(wanted, 1e-9) / (counts / counts.sum()))
    largest = np.argsort(-gaps, axis=None, kind="stable")[:3]
    trigrams = zip(*np.unravel_index(largest, gaps.shape))
    return "  ·  ".join(" ".join(SYMBOLS[code] for code in trigram) for trigram in trigrams)


class GrammarWidget(Widget):
    """Set the switches of a grammar, or let the chain do it, to make English look like a target."""

    def __init__(
        self,
        source: Sequence[Sentence],
        targets: Mapping[str, Sequence[Sentence]],
        target: str | None = None,
    ) -> None:
        super().__init__()
        self.source, self.targets, self.examples = source, targets, load_sample("en")
        self.target = dropdown("Target", list(targets), "170px")
        self.target.value = target or self.target.value
        self.turn_to(self.target.value)
        self.reset()
        self.watch(self.target, self.turn_to)
        self.sentence = self.watch(sentence_list(self.examples, width="460px", value=11))
        self.kind = self.watch(dropdown("Put", [(KINDS[k][0], k) for k in self.own], "200px"))
        buttons = [self.button(name, partial(self.put, side)) for side, name in SIDES.items()]
        buttons.append(self.button("Chain: 1 step", lambda: self.advance(1)))
        buttons.append(self.button("Chain: 1 round", lambda: self.advance(len(self.own))))
        back = self.button("Back to English", self.reset)
        self.on_click(self.click)
        self.show([self.target, self.sentence, back], [self.kind, *buttons])

    def turn_to(self, name: str) -> None:
        """Keep the switches, and score them against another target."""
        self.likeness = Likeness(self.source, self.targets[name])
        self.own = self.likeness.mobile.grammar
        self.stop_chain()

    def reset(self) -> None:
        self.grammar = dict(self.own)
        self.stop_chain()

    def stop_chain(self) -> None:
        self.chain: Iterator[Step] | None = None
        self.steps = 0
        self.latest: list[Step] = []  # those that the last button took

    def click(self, key: str) -> None:
        self.kind.value, side = key.split()
        self.put(float(side))

    def put(self, side: float) -> None:
        """Set the chosen switch. The side that the source prefers stands for its own share."""
        kind = self.kind.value
        self.grammar[kind] = self.own[kind] if side == nearest_side(self.own[kind]) else side
        self.stop_chain()

    def advance(self, steps: int) -> None:
        """Go on with the chain, or start one from the switches as they are."""
        rng = np.random.default_rng(0)
        self.chain = self.chain or grammar_chain(self.likeness, self.grammar, rng)
        self.latest = list(islice(self.chain, steps))
        self.steps += steps
        self.grammar = dict(self.latest[-1].grammar)

    def news(self) -> list[str]:
        """What the last button did: the result of one step, or all that a round changed."""
        if not self.latest:
            return ["Click on a switch, or let the chain start from these."]
        moves = [f"{KINDS[s.kind][0]} {SIDES[nearest_side(s.share)]}" for s in self.latest]
        taken = [f"{move};" for move, step in zip(moves, self.latest) if step.accepted]
        if len(moves) == 1:
            return [f"Step {self.steps}: {moves[0]}? {'Accepted' if taken else 'Rejected'}."]
        steps = f"Steps {self.steps - len(moves) + 1}–{self.steps}"
        return [f"{steps} accepted:", *taken, f"and rejected {len(moves) - len(taken)} proposals."]

    def picture(self) -> Svg:
        target, example = self.target.value, self.examples[self.sentence.value]
        scores = {"English": self.likeness.score({}), "Invented": self.likeness.score(self.grammar)}
        meters: list[list[Box | str]] = [
            [name, bar(np.exp(score) / 0.25, 170, colour), f"{score:.2f}".replace("-", "−")]
            for (name, score), colour in zip(scores.items(), (GREY, ORANGE))
        ]
        hint = [[label(f"{target} has more of these (# is a sentence's edge):", 12, GREY)]]
        hint += [[label(lacking(self.likeness, self.grammar), 12)]]
        keys = [
            (svg.box_key(GREY, fill_opacity=0.12, stroke=GREY), "as in English"),
            (svg.box_key(ORANGE, fill_opacity=0.12, stroke=ORANGE, stroke_width=2.5), "changed"),
            (svg.line_key(ORANGE, stroke_dasharray="5 3"), "this word changed sides"),
            (svg.box_key(ORANGE), "likeness: a longer bar is closer to the target"),
        ]
        note = "Mixed orders are normal in the first rounds."
        return figure(
            f"An invented language. Its likeness to {target} is {scores['Invented']:.2f}",
            heading("Which side of its head does each dependent take?", note * bool(self.steps)),
            switches(self.grammar, self.own),
            flow(*(label(part, 12) for part in self.news()), width=ROOM, gap=4),
            rule(),
            invented_tree(example, self.grammar, self.own),
            rule(),
            beside(label("Likeness", bold=True), grid(meters, gap=8), grid(hint), gap=22),
            legend(keys),
        )


def grammars_picture(
    fitted: Mapping[str, Grammar], gold: Mapping[str, Grammar], kinds: Sequence[str] = MAIN_KINDS
) -> Svg:
    """A row for each language, and a scale for each kind, with its fitted and its gold share."""

    def dot(x: float, y: float) -> str:
        return svg.circle(x, y, 4, fill=BLUE)

    def tick(x: float, y: float) -> str:
        return svg.line((x, y - 7), (x, y + 7), INK, stroke_width=2)

    def scale(found: float | None, true: float | None) -> Box:
        box = Box(svg.line((8, 9), (8 + TRACK, 9), GREY, opacity=0.5), TRACK + 16, 18)
        for mark, share in (dot, found), (tick, true):
            box = box if share is None else box.plus(mark(8 + TRACK * share, 9))
        if found is not None and true is not None and abs(found - true) > 0.4:
            return framed(box, RED, padding=0, stroke_dasharray="4 2")
        return box

    ends = beside(
        padded(label("before", 11, GREY), TRACK - 14, align=START), label("after", 11, GREY), gap=0
    )
    rows: list[list[Box | str]] = [["", *(label(KINDS[k][0], 12, bold=True) for k in kinds)]]
    rows.append(["", *[ends] * len(kinds)])
    for name, grammar in fitted.items():
        rows.append([name, *(scale(grammar.get(k), gold[name].get(k)) for k in kinds)])
    keys = [
        (dot(11, -4), "fitted to the tags"),
        (tick(11, -5), "counted on the gold trees, if they have this kind"),
        (svg.box_key(RED, fill_opacity=0.12, stroke=RED, stroke_dasharray="4 2"), "over 0.4 apart"),
    ]
    return figure(
        f"The fitted and the gold word order of {len(fitted)} languages",
        grid(rows, [END, *[MIDDLE] * len(kinds)], gap=12),
        legend(keys),
    )

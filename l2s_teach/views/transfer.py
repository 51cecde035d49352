"""Lesson 10: one sentence's gold tree, and its parses before and after reordering."""

from collections.abc import Mapping, Sequence

import ipywidgets

from l2s_teach.corpus import LANGUAGES, Sentence, load_sample, load_treebank
from l2s_teach.transfer import Parser, Reorderer, bigram_counts, gated_swaps, parse_in_order
from l2s_teach.views.arcs import SMALL_SIZE, WORD_SIZE, Arc, arc_diagram, reads_right_to_left
from l2s_teach.views.svg import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    RED,
    Svg,
    group,
    legend,
    line,
    line_key,
    svg,
    text,
    text_width,
)
from l2s_teach.views.widget import InputProblem, Widget

# (right before, right now) -> meaning, mark, colour, dashes, thickness
VERDICTS = {
    (True, True): ("right head", "", INK, None, 1.3),
    (False, False): ("wrong head", "", ORANGE, "2 3", 1.8),
    (False, True): ("✓ fixed", "✓ ", GREEN, None, 2.6),
    (True, False): ("✗ broken", "✗ ", RED, "7 3", 2.6),
}
SAMPLES = {"French sample": "fr", "Japanese sample": "ja", "English sample": "en"}
SEARCH_LIMIT = 100  # sentences that one press of a button looks through


def right_heads(gold: Sentence, parsed: Sentence) -> list[bool | None]:
    """Whether each word has its gold head. None for punctuation, and where there is no tree."""
    triples = zip(gold.tags, gold.heads or [None] * len(gold), parsed.heads or ())
    return [None if tag == "PUNCT" or head is None else head == got for tag, head, got in triples]


def judged_arcs(gold: Sentence, before: Sentence, now: Sentence) -> list[Arc]:
    """The arcs of `now`, styled by whether they are right, and were in `before`.

    Punctuation is not scored, and its long arcs would hide the rest, so it gets none.
    """
    arcs = []
    verdicts = zip(right_heads(gold, before), right_heads(gold, now))
    for i, (head, (was, is_now)) in enumerate(zip(now.heads or (), verdicts)):
        if gold.tags[i] != "PUNCT" or head == 0:
            _, mark, colour, dashes, thickness = VERDICTS[was is not False, is_now is not False]
            label = mark + now.relations[i].strip("_")
            arcs.append(Arc(head, i + 1, label, colour, dashes, thickness))
    return arcs


def order_strip(sentence: Sentence, order: Sequence[int]) -> tuple[str, float]:
    """The words and tags in a new order, with those that moved underlined, and their width."""
    moved = sentence.reordered(order)
    row = arc_diagram(moved.words, [], moved.tags)
    parts = [row.shapes]
    for place, (word, x) in enumerate(zip(moved.words, row.centres)):
        if order[place] != place:
            half, y = max(text_width(word, WORD_SIZE), SMALL_SIZE * 2) / 2, row.baseline + 21
            parts.append(line((x - half, y), (x + half, y), BLUE, stroke_width=3))
    return group(*parts, y=-row.baseline), row.width


def transfer_picture(
    gold: Sentence,
    before: Sentence,
    order: Sequence[int] = (),
    after: Sentence | None = None,
    too_long: bool = False,
) -> Svg:
    """The gold tree, the parse of the words as written and, given an order, the parse in it."""

    def tally(parsed: Sentence) -> str:
        scored = [right for right in right_heads(gold, parsed) if right is not None]
        return f": {sum(scored)} of {len(scored)} heads right" if scored else ""

    trees = {"Gold tree": judged_arcs(gold, gold, gold)} if gold.heads else {}
    trees[f"Parsed as written{tally(before)}"] = judged_arcs(gold, before, before)
    if after is not None:
        trees[f"Parsed in that order, then restored{tally(after)}"] = judged_arcs(
            gold, before, after
        )
    every = [arc for arcs in trees.values() for arc in arcs]
    rows = []  # title, shapes, width, height
    for title, arcs in trees.items():
        tree = arc_diagram(gold.words, arcs, gold.tags, room_for=every)
        rows.append((title, tree.shapes, tree.width, tree.height))
    if after is not None:
        strip, strip_width = order_strip(gold, order)
        title = "Reordered" if list(order) != sorted(order) else "Reordered: nothing moved"
        title += ", because the sentence is too long for this decoder" * too_long
        rows.insert(-1, (title, group(strip, y=20), strip_width, 46))

    shown = [v for (was, now), v in VERDICTS.items() if after is not None or was == now]
    keys = [(line_key(c, stroke_dasharray=d, stroke_width=t), name) for name, _, c, d, t in shown]
    keys = (keys if gold.heads else []) + [(line_key(BLUE), "word moved")] * (after is not None)
    width, backwards = max(600, *(row[2] for row in rows)), reads_right_to_left(gold.words)
    parts, y = [legend(width - 596 if backwards else 4, 16, keys, width)], 26.0
    for title, shapes, needed, height in rows:
        x, anchor = (width - 4, "end") if backwards else (4, "start")
        parts.append(line((0, y), (width, y), GREY, opacity=0.4))
        parts.append(text(x, y + 17, title, anchor, font_weight=600))
        parts.append(group(shapes, x=width - needed if backwards else 0, y=y + 22))
        y += height + 28
    return svg(width, y, f"{' '.join(gold.words)}. {'. '.join(row[0] for row in rows)}", parts)


class TransferWidget(Widget):
    """Pick a text, a sentence and a space, and see what reordering does to the parse.

    The texts are the bundled samples and every treebank, or else those given. With the `source`
    sentences, gated swaps are offered too.
    """

    def __init__(
        self,
        parser: Parser,
        texts: Mapping[str, Sequence[Sentence]] | None = None,
        source: Sequence[Sentence] | None = None,
        sentence: int = 1,
        space: str | None = None,
    ) -> None:
        super().__init__()
        if texts is not None and not (texts and all(texts.values())):
            raise ValueError("Give at least one text, each with at least one sentence.")
        self.parser, self.texts = parser, texts
        self.source_counts = bigram_counts(source or ())
        self.treebanks = {f"{LANGUAGES[name]} {name[3:].upper()}": name for name in LANGUAGES}
        names = list(texts or [*SAMPLES, *self.treebanks])
        spaces = ["gated"] * bool(source) + ["swaps", "segments", "itg"]
        self.language = ipywidgets.Dropdown(options=names, description="Text")
        self.number = ipywidgets.BoundedIntText(1, min=1, description="Sentence")
        self.space = ipywidgets.Dropdown(
            options=spaces, value=space or spaces[0], description="Reorder by"
        )
        self.language.layout.width, self.space.layout.width = "230px", "190px"
        self.number.layout.width = "150px"
        self.turn_to(names[0])
        self.number.value = sentence
        self.show(
            [
                self.watch(self.language, self.turn_to),
                self.watch(self.number),
                self.watch(self.space),
            ],
            [
                self.button("Next that improves", lambda: self.seek(+1)),
                self.button("Next that gets worse", lambda: self.seek(-1)),
            ],
        )

    def turn_to(self, name: str) -> None:
        """Turn to another text, at the same sentence if it has that many."""
        if self.texts:
            self.sentences = self.texts[name]
        elif name in SAMPLES:
            self.sentences = load_sample(SAMPLES[name])
        else:
            self.sentences = load_treebank(self.treebanks[name])
        self.gated = gated_swaps(self.source_counts, bigram_counts(self.sentences))
        self.number.max = len(self.sentences)

    def parses(self, index: int) -> tuple[Sentence, Sentence, list[int], Sentence]:
        """A sentence, its parse as written, its new order, and its parse in that order."""
        gold, space = self.sentences[index], self.space.value
        order = (self.gated if space == "gated" else Reorderer(space)).order(gold)
        before = parse_in_order(self.parser, gold, range(len(gold)))
        return gold, before, order, parse_in_order(self.parser, gold, order)

    def seek(self, sign: int) -> None:
        """Go to the next sentence whose count of right heads changes in this direction."""
        ahead = min(SEARCH_LIMIT, len(self.sentences))
        for step in range(ahead):
            index = (self.number.value + step) % len(self.sentences)
            gold, before, _, after = self.parses(index)
            old, new = (right_heads(gold, parsed).count(True) for parsed in (before, after))
            if sign * (new - old) > 0:
                self.number.value = index + 1
                return
        if not any(sentence.heads for sentence in self.sentences):
            raise InputProblem("This text has no gold trees to compare with.")
        change = "improves" if sign > 0 else "gets worse"
        raise InputProblem(f"None of the next {ahead} sentences {change}.")

    def picture(self) -> Svg:
        gold, before, order, after = self.parses(self.number.value - 1)
        # A right-to-left sentence that is too long for the page opens at its first word.
        backwards = reads_right_to_left(gold.words)
        self.canvas.layout.display = "flex"
        self.canvas.layout.flex_flow = "row-reverse" if backwards else "row"
        skipped = self.space.value != "gated" and Reorderer(self.space.value).too_long(gold)
        return transfer_picture(gold, before, order, after, skipped)

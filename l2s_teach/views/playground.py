"""The reordering playground: a decoder's order, its derivation, and the reader's own order."""

from collections.abc import Sequence

import ipywidgets

from l2s_teach.corpus import TAGS, Sentence
from l2s_teach.ordering import SPACES, OrderScores, Scorer, derivation, reorder
from l2s_teach.views import svg
from l2s_teach.views.boxes import Box, figure, flow, label, legend, stack
from l2s_teach.views.derivations import (
    DERIVATION_KEYS,
    chart_panel,
    derivation_panel,
    matrix_panel,
    steps,
)
from l2s_teach.views.svg import BLUE, GREEN, GREY, PURPLE, Svg
from l2s_teach.views.widget import InputProblem, Steps, Widget, dropdown, sentence_list
from l2s_teach.views.word_rows import named, order_row, phrase, signed
from l2s_teach.views.words import clipped, reads_right_to_left

LONGEST = 30
LONGEST_GRID = 12  # for the score matrix and the chart
EXAMPLE = "un/DET chien/NOUN noir/ADJ"
OUTLINES = {BLUE: "this step's first part", PURPLE: "its second part", GREEN: "picked up"}
KEYS = DERIVATION_KEYS + [
    (svg.box_key("none", stroke=colour, stroke_width=2.5), meaning)
    for colour, meaning in OUTLINES.items()
]


def typed_sentence(text: str) -> Sentence:
    """The sentence that is typed as word/TAG word/TAG …"""
    tokens = text.split()
    if not 0 < len(tokens) <= LONGEST:
        raise InputProblem(f"Type 1 to {LONGEST} words with their tags, such as {EXAMPLE}")
    words, tags = [], []
    for token in tokens:
        word, _, tag = token.rpartition("/")
        if not word or tag.upper() not in TAGS:
            problem = f"“{clipped(token, 30)}” should be a word, a slash and a tag"
            raise InputProblem(f"{problem}, as in {EXAMPLE}. The tags are {' '.join(TAGS)}.")
        words.append(word)
        tags.append(tag.upper())
    return Sentence(tuple(words), tuple(tags))


def verdict(scores: OrderScores, yours: list[int], best: list[int], space: str) -> tuple[str, str]:
    """In words: which spaces hold the reader's order, and how it compares with the decoder's."""
    inside = {name: derivation(yours, name) is not None for name in SPACES}
    spaces = " · ".join(f"{'✓ in' if inside[name] else '✗ not in'} {name}" for name in SPACES)
    lead = scores.score(yours) - scores.score(best)
    if abs(lead) < 1e-6:
        return spaces, "You match the decoder."
    if lead < 0:
        return spaces, f"The decoder is ahead by {-lead:.2f}."
    return spaces, f"You beat the decoder by {lead:.2f}, by leaving the {space} space."


class Playground(Widget):
    """Reorder any of the sentences that has at most 30 words, or one that the reader types."""

    def __init__(self, sentences: Sequence[Sentence], model: Scorer, space: str = "swaps") -> None:
        super().__init__()
        self.sentences = [sentence for sentence in sentences if 0 < len(sentence) <= LONGEST]
        if not self.sentences:
            raise ValueError(f"The playground needs a sentence of 1 to {LONGEST} words.")
        self.model = model
        self.choice = sentence_list(self.sentences)
        self.typed = ipywidgets.Text(
            description="or type word/TAG", continuous_update=False, layout={"width": "470px"}
        )
        self.space = self.watch(dropdown("Space", SPACES, "170px", value=space), self.decode)
        self.step = Steps(description="Derivation step")
        panels = {"score matrix": self.matrix, "chart": self.chart, "neither": None}
        self.grid = self.watch(dropdown("Show", panels, "170px"))
        self.word = dropdown("Word to move", width="230px")
        self.pick(0)
        self.on_click(self.click)
        self.show(
            [self.watch(self.choice, self.pick), self.watch(self.typed, self.type_in)],
            [self.space, self.watch(self.step), self.grid],
            [
                self.watch(self.word),
                self.button("Move left", lambda: self.nudge(-1)),
                self.button("Move right", lambda: self.nudge(+1)),
                self.button("Copy the decoder", lambda: self.arrange(self.found.order)),
                self.button("Original order", lambda: self.arrange(sorted(self.yours))),
            ],
        )

    def pick(self, index: int | None) -> None:
        """Load a sentence of the list, and write it out for editing."""
        if index is not None:
            sentence = self.sentences[index]
            self.typed.value = " ".join(map("/".join, zip(sentence.words, sentence.tags)))
            self.load(sentence)

    def type_in(self, text: str) -> None:
        """Load a typed sentence."""
        self.load(typed_sentence(text))
        self.choice.value = None

    def load(self, sentence: Sentence) -> None:
        """Start afresh on a sentence."""
        self.sentence, self.scores = sentence, self.model.scores(sentence.tags, sentence.words)
        self.arrange(range(len(sentence)))
        self.word.options = [(f"{k + 1}. {clipped(w)}", k) for k, w in enumerate(sentence.words)]
        self.word.value = None
        self.decode()

    def decode(self, _: object = None) -> None:
        """Run the decoder, and go to the end of its derivation."""
        self.found = reorder(self.scores, self.space.value)
        self.steps = steps(self.sentence, self.found.inversions, self.space.value)
        self.step.end_at(len(self.steps) - 1)

    def arrange(self, order: Sequence[int]) -> None:
        """Set the reader's order, with no word picked up."""
        self.yours = list(order)
        self.held: int | None = None  # the word that a first click has picked up

    def move(self, word: int, place: int) -> None:
        """Move a word to a place in the reader's order."""
        others = [other for other in self.yours if other != word]
        self.arrange([*others[:place], word, *others[place:]])

    def nudge(self, rightwards: int) -> None:
        """Move the chosen word past its neighbour on the screen."""
        if (word := self.word.value) is None:
            raise InputProblem("First choose a word to move.")
        later = -rightwards if reads_right_to_left(self.sentence.words) else rightwards
        self.move(word, max(0, self.yours.index(word) + later))

    def click(self, key: str) -> None:
        """A first click picks a word up, and a second puts it down in the clicked word's place."""
        if self.held is None:
            self.held = self.word.value = int(key)
        else:
            self.move(self.held, self.yours.index(int(key)))

    def matrix(self) -> Box:
        """The score of each bigram."""
        return matrix_panel(self.sentence, self.scores, self.found.order)

    def chart(self) -> Box:
        """The decoder's chart."""
        return chart_panel(self.sentence, self.found.chart, self.found.inversions, self.space.value)

    def picture(self) -> Svg:
        sentence, space, step = self.sentence, self.space.value, self.steps[self.step.value]
        orders = sorted(self.yours), self.found.order, self.yours
        original, best, yours = (signed(self.scores.score(order)) for order in orders)
        heading = f"The {space} decoder scores {best}, against {original} for the original order."
        held = {} if self.held is None else {self.held: GREEN}
        spaces, comparison = verdict(self.scores, self.yours, self.found.order, space)
        own = stack(
            named("Yours", order_row(sentence, self.yours, held, keys=self.yours)),
            named("", label("Click a word, then its new place.", 12, GREY)),
            label(f"You score {yours}.", bold=True),
            comparison,
            spaces,
            gap=3,
        )
        rows = stack(
            derivation_panel(sentence, self.found.inversions, step, "Decoder"), own, gap=24
        )
        panel = Box()
        if self.grid.value:
            too_long = label(f"The {self.grid.label} is drawn for up to {LONGEST_GRID} words.")
            panel = too_long if len(sentence) > LONGEST_GRID else self.grid.value()
        return figure(
            f"{heading} Its order is: {phrase(sentence, self.found.order)}",
            label(heading, bold=True),
            f"Step {self.step.value} of {self.step.max}. {step.caption}",
            legend(KEYS),
            flow(rows, panel, gap=24, row_gap=12),
            gap=8,
        )

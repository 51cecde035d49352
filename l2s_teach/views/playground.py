"""The reordering playground: a decoder's order, its derivation, and the reader's own order."""

from collections.abc import Sequence

import ipywidgets

from l2s_teach.corpus import TAGS, Sentence
from l2s_teach.ordering import SPACES, OrderScores, Scorer, derivation, reorder
from l2s_teach.views import svg
from l2s_teach.views.derivations import (
    MARGIN,
    chart_panel,
    derivation_keys,
    derivation_panel,
    matrix_panel,
    steps,
)
from l2s_teach.views.heat_map import Panel
from l2s_teach.views.svg import BLUE, GREEN, GREY, PURPLE, WIDTH, Svg
from l2s_teach.views.widget import InputProblem, Widget
from l2s_teach.views.word_rows import BOX_HEIGHT, Row, clipped, phrase, signed

LONGEST = 30
LONGEST_GRID = 12  # for the score matrix and the chart
EXAMPLE = "un/DET chien/NOUN noir/ADJ"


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
        names = [(phrase(s, range(len(s))), k) for k, s in enumerate(self.sentences)]
        self.choice = ipywidgets.Dropdown(options=names, description="Sentence")
        self.typed = ipywidgets.Text(
            description="or type word/TAG", continuous_update=False, layout={"width": "470px"}
        )
        narrow = {"width": "170px"}
        self.space = ipywidgets.Dropdown(
            options=SPACES, value=space, description="Space", layout=narrow
        )
        self.step = ipywidgets.IntSlider(description="Derivation step")
        self.grid = ipywidgets.Dropdown(
            options=["score matrix", "chart", "neither"], description="Show", layout=narrow
        )
        self.word = ipywidgets.Dropdown(description="Word to move", layout={"width": "230px"})
        self.pick(0)
        self.on_click(self.click)
        self.show(
            [self.watch(self.choice, self.pick), self.watch(self.typed, self.type_in)],
            [
                self.watch(self.space, lambda _: self.decode()),
                self.watch(self.step),
                self.watch(self.grid),
            ],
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

    def decode(self) -> None:
        """Run the decoder, and go to the end of its derivation."""
        self.found = reorder(self.scores, self.space.value)
        self.steps = steps(self.sentence, self.found.inversions, self.space.value)
        self.step.max = len(self.steps) - 1
        self.step.value = self.step.max

    def arrange(self, order: Sequence[int]) -> None:
        """Set the reader's order."""
        self.yours = list(order)

    def move_to(self, place: int) -> None:
        """Move the chosen word to a place in the reader's order."""
        self.yours.remove(self.word.value)
        self.yours.insert(max(0, place), self.word.value)

    def nudge(self, distance: int) -> None:
        """Move the chosen word past its neighbour."""
        if self.word.value is None:
            raise InputProblem("First choose a word to move.")
        self.move_to(self.yours.index(self.word.value) + distance)

    def click(self, key: str) -> None:
        """A first click picks a word up, and a second puts it down in the clicked word's place."""
        if self.word.value is None:
            self.word.value = int(key)
        else:
            self.move_to(self.yours.index(int(key)))
            self.word.value = None

    def grid_panel(self) -> Panel:
        """The score matrix, the chart, or nothing."""
        if self.grid.value == "neither":
            return Panel(0, 0, "Nothing", [])
        if len(self.sentence) > LONGEST_GRID:
            note = f"The {self.grid.value} is drawn for up to {LONGEST_GRID} words."
            return Panel(WIDTH, 24, note, [svg.text(4, 16, note)])
        if self.grid.value == "chart":
            return chart_panel(
                self.sentence, self.found.chart, self.found.inversions, self.space.value
            )
        return matrix_panel(self.sentence, self.scores, self.found.order)

    def picture(self) -> Svg:
        sentence, space, step = self.sentence, self.space.value, self.steps[self.step.value]
        orders = sorted(self.yours), self.found.order, self.yours
        original, best, yours = (signed(self.scores.score(order)) for order in orders)
        heading = f"The {space} decoder scores {best}, against {original} for the original order."
        caption = f"Step {self.step.value} of {self.step.max}. {step.caption}"
        panel, decoded = derivation_panel(sentence, self.found.inversions, step, "Decoder")
        own = Row(sentence, self.yours, MARGIN, decoded.y + BOX_HEIGHT + 96)
        spaces, comparison = verdict(self.scores, self.yours, self.found.order, space)
        step_keys = [
            (svg.box_key("none", stroke=colour, stroke_width=2.5), meaning)
            for colour, meaning in ((BLUE, "this step's first part"), (PURPLE, "its second part"))
        ]
        grid = self.grid_panel()
        parts = [
            svg.text(4, 16, heading, font_weight="bold"),
            svg.group(panel, y=22),
            svg.text(MARGIN, own.y - 54, caption),
            svg.legend(0, own.y - 28, [*derivation_keys(), *step_keys]),
            svg.line((0, own.y - 14), (WIDTH, own.y - 14), GREY, opacity=0.4),
            svg.text(4, own.y + 24, "Yours"),
            *(
                svg.clickable(word, own.box(place, GREEN if word == self.word.value else None))
                for place, word in enumerate(self.yours)
            ),
            svg.text(MARGIN, own.y + 58, f"You score {yours}. {comparison}", font_weight="bold"),
            svg.text(MARGIN, own.y + 78, spaces),
            svg.text(
                WIDTH - 4, own.y + 78, "Click a word, then its new place.", "end", font_size=12
            ),
            svg.line((0, own.y + 90), (WIDTH, own.y + 90), GREY, opacity=0.4),
            svg.group(*grid.parts, y=own.y + 100),
        ]
        width = max(WIDTH, own.right() + 4, grid.width, MARGIN + svg.text_width(caption))
        description = f"{heading} Its order is: {phrase(sentence, self.found.order)}"
        return svg.svg(width, own.y + 100 + grid.height, description, parts)

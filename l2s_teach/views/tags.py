"""Words over rows of labels, and the widgets in which taggers label a typed sentence."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets

from l2s_teach.tasks import Tagger, labelling_tasks, with_gold_history
from l2s_teach.views import svg
from l2s_teach.views.boxes import (
    END,
    ROOM,
    START,
    Box,
    figure,
    framed,
    grid,
    label,
    legend,
    padded,
    wrapped,
)
from l2s_teach.views.svg import BLUE, GREEN, GREY, RED, Svg
from l2s_teach.views.widget import InputProblem, Steps, Widget, dropdown
from l2s_teach.views.words import reads_right_to_left, word_row, word_width

MOST_WORDS, MOST_LETTERS = 60, 40
CHIP_KEYS = [(svg.box_key(GREEN, opacity=0.4), "right"), (svg.box_key(RED, opacity=0.4), "✗ wrong")]
LETTER = r"""[^\s.,;:!?()\[\]"“”«»…$%/'-]"""
CLITIC = r"'(?:s|re|ve|ll|d|m)\b"
TOKEN = re.compile(
    rf"{LETTER}+(?=n't\b)|n't\b|{CLITIC}"  # English clitics, split as in EWT
    r"|(?:(?:jus|lors|puis)?qu|[cdjlmnst])'(?=\w\w\w|[aày]\b|[aeiou]\w)"  # French elisions
    r"|(?:[a-z]\.){2,}|(?:mrs?|dr|prof|etc)\.|\d+(?:[.,:]\d+)+"  # U.S., Dr. and 3.50
    rf"|{LETTER}+(?:(?!{CLITIC})'{LETTER}+)*|\.+|\S",  # O'Brien is one word
    re.IGNORECASE,
)


def typed_words(sentence: str) -> list[str]:
    """The words and punctuation marks of a typed sentence."""
    if len(sentence) > MOST_WORDS * MOST_LETTERS:
        raise InputProblem(f"That is too long: type at most {MOST_WORDS} words.")
    words = TOKEN.findall(unicodedata.normalize("NFC", sentence).replace("’", "'"))
    if not 1 <= len(words) <= MOST_WORDS:
        raise InputProblem(f"Type between 1 and {MOST_WORDS} words, not {len(words)}.")
    if max(map(len, words)) > MOST_LETTERS:
        raise InputProblem(f"A word may have at most {MOST_LETTERS} letters.")
    return words


def labels_picture(
    words: Sequence[str], rows: Mapping[str, Sequence[str]], truth: str | None = None
) -> Svg:
    """Words, wrapped to the page, over named rows of labels. A row may stop before the end.

    If every word has the same true label, `truth`, the others are marked as wrong.
    """
    names, backwards = [label(name, 12, GREY) for name in rows], reads_right_to_left(words)
    widths = [max(word_width(word), 90 if truth else 54) for word in words]
    room, lines = ROOM - max(name.width for name in names) - 8, []
    for line in wrapped(widths, room, gap=4):
        row = word_row(words[line], widths=widths[line], gap=4, cards=False, backwards=backwards)
        lines.append([Box(), row])
        for name, labels in zip(names, rows.values()):
            chips = [
                chip(written, truth, width).at(x - width / 2, 0)
                for written, x, width in zip(labels[line], row.centres, row.widths)
            ]
            lines.append([name, Box("".join(chips), row.width, 23)])
    boxes = [grid(lines, [START, END if backwards else START], gap=8, row_gap=4)]
    if truth:
        boxes.append(legend(CHIP_KEYS))
    said = "; ".join(f"{name}: {' '.join(labels)}" for name, labels in rows.items())
    return figure(f"{' '.join(words)} — {said}", *boxes)


def chip(written: str, truth: str | None, width: float, size: float = 11.5) -> Box:
    """A label on a card that says if it is right, when the truth is known."""
    colour = BLUE if truth is None else GREEN if written == truth else RED
    face = padded(label(f"✗ {written}" if colour == RED else written, size), width, round(2 * size))
    return framed(face, colour, padding=0, fill_opacity=0.22, stroke=None)


def sentence_box(sentence: str) -> ipywidgets.Text:
    """A wide box to type a sentence in."""
    return ipywidgets.Text(sentence, description="Sentence", layout={"width": "620px"})


class TaggerWidget(Widget):
    """Type a sentence, and see each tagger's tags."""

    def __init__(self, taggers: Mapping[str, Tagger], sentence: str) -> None:
        super().__init__()
        self.taggers = dict(taggers)
        self.sentence = self.watch(sentence_box(sentence))
        self.show([self.sentence])

    def picture(self) -> Svg:
        words = typed_words(self.sentence.value)
        return labels_picture(words, {name: t.tag(words) for name, t in self.taggers.items()})


class DerailWidget(Widget):
    """Word by word: a tagger trained by imitation, its control, and one trained by DAgger."""

    def __init__(self, imitator: Tagger, explorer: Tagger, sentence: str, language: str) -> None:
        super().__init__()
        self.imitator, self.explorer = imitator, explorer
        self.sentence = self.watch(sentence_box(sentence), self.read_all)
        self.language = self.watch(dropdown("It is in", imitator.labels, value=language))
        count = len(typed_words(sentence))
        self.read = self.watch(Steps(count, 0, count, description="Words read"))
        buttons = self.button("Rewind", self.read.rewind), self.button("Next word", self.read.move)
        self.show([self.sentence], [self.language, self.read, *buttons])

    def read_all(self, sentence: str) -> None:
        """Fit the slider to a new sentence."""
        self.read.end_at(len(typed_words(sentence)))

    def picture(self) -> Svg:
        words, truth = typed_words(self.sentence.value), self.language.value
        names = self.imitator.labels
        (task,) = labelling_tasks([words], [[truth] * len(words)], names)
        classifier: Any = self.imitator.policy
        rows = {
            "Imitation": self.imitator.tag(words),
            "… history corrected": [names[k] for k in with_gold_history(task, classifier)],
            "DAgger": self.explorer.tag(words),
        }
        shown = {name: labels[: self.read.value] for name, labels in rows.items()}
        return labels_picture(words, shown, truth)

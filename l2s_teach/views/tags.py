"""Words over rows of labels, and the widgets in which taggers label a typed sentence."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets

from l2s_teach.tasks import Tagger, labelling_tasks, with_gold_history
from l2s_teach.views.arcs import reads_right_to_left
from l2s_teach.views.svg import (
    BLUE,
    GREEN,
    GREY,
    RED,
    WIDTH,
    Svg,
    box_key,
    legend,
    rect,
    svg,
    text,
    text_width,
)
from l2s_teach.views.widget import InputProblem, Widget

MOST_WORDS, MOST_LETTERS = 60, 40
ROW = 27
LETTER = r"""[^\s.,;:!?()\[\]"“”«»…$%/'-]"""
TOKEN = re.compile(
    rf"{LETTER}+(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b"  # English clitics, split as in EWT
    rf"|(?:qu|[cdjlmnst])'(?=\w\w\w|[aày]\b|[aeiou]\w)"  # French elisions
    rf"|\d+(?:[.,:]\d+)+|{LETTER}+|\.+|\S",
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
    margin = max(text_width(name, 12) for name in rows) + 12
    mirrored, parts = reads_right_to_left(words), []
    left, top = margin, 0.0
    for i, word in enumerate(words):
        width = max(text_width(word, 15) + 12, 84 if truth else 58)
        if left > margin and left + width > WIDTH:
            left, top = margin, top + ROW * (len(rows) + 1) + 12
        x = WIDTH + margin - left - width if mirrored else left
        parts.append(text(x + width / 2, top + 19, word, "middle", font_size=15))
        for k, (name, labels) in enumerate(rows.items(), start=1):
            if left == margin:
                parts.append(text(0, top + ROW * k + 16, name, font_size=12, fill=GREY))
            if i < len(labels):
                parts.append(_chip(x, top + ROW * k, width, labels[i], truth))
        left += width
    height = top + ROW * (len(rows) + 1) + 4
    if truth:
        marks = [(box_key(GREEN, opacity=0.4), "right"), (box_key(RED, opacity=0.4), "✗ wrong")]
        parts.append(legend(margin - 6, height + 16, marks))
        height += 26
    said = "; ".join(f"{name}: {' '.join(labels)}" for name, labels in rows.items())
    return svg(WIDTH, height, f"{' '.join(words)} — {said}", parts)


def _chip(x: float, y: float, width: float, label: str, truth: str | None) -> str:
    colour = BLUE if truth is None else GREEN if label == truth else RED
    box = rect(x + 2, y, width - 4, ROW - 4, rx=4, fill=colour, fill_opacity=0.22)
    written = f"✗ {label}" if colour == RED else label
    return box + text(x + width / 2, y + 16, written, "middle", font_size=11.5)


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
    """Word by word: a tagger trained on the expert's path, its control, and AggreVaTe's."""

    def __init__(self, imitator: Tagger, explorer: Tagger, sentence: str, language: str) -> None:
        super().__init__()
        self.imitator, self.explorer = imitator, explorer
        self.sentence = self.watch(sentence_box(sentence), self.read_all)
        self.language = self.watch(
            ipywidgets.Dropdown(options=imitator.labels, value=language, description="It is in")
        )
        count = len(typed_words(sentence))
        self.read = self.watch(ipywidgets.IntSlider(count, 0, count, description="Words read"))
        buttons = [self.button("Rewind", self.rewind), self.button("Next word", self.advance)]
        self.show([self.sentence], [self.language, self.read, *buttons])

    def read_all(self, sentence: str) -> None:
        """Fit the slider to a new sentence."""
        self.read.max = len(typed_words(sentence))
        self.read.value = self.read.max

    def rewind(self) -> None:
        """Go back to before the first word."""
        self.read.value = 0

    def advance(self) -> None:
        """Label one more word."""
        self.read.value += 1

    def picture(self) -> Svg:
        words, truth = typed_words(self.sentence.value), self.language.value
        names = self.imitator.labels
        (task,) = labelling_tasks([words], [[truth] * len(words)], names)
        classifier: Any = self.imitator.policy
        rows = {
            "Expert's path": self.imitator.tag(words),
            "… history corrected": [names[k] for k in with_gold_history(task, classifier)],
            "AggreVaTe": self.explorer.tag(words),
        }
        shown = {name: labels[: self.read.value] for name, labels in rows.items()}
        return labels_picture(words, shown, truth)

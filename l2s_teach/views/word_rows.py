"""Rows of words in boxes, which the pictures of word order are made of."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from l2s_teach.corpus import Sentence
from l2s_teach.ordering import OrderScores
from l2s_teach.views import svg
from l2s_teach.views.svg import GREY, INK, ORANGE, Svg

BOX_HEIGHT = 38
Bigram = tuple[int, int]


def clipped(word: str, longest: int = 14) -> str:
    """A word cut to a length that fits a box."""
    return word if len(word) <= longest else word[: longest - 1] + "…"


def phrase(sentence: Sentence, order: Sequence[int]) -> str:
    """Some words of a sentence, as text."""
    return " ".join(clipped(sentence.words[word]) for word in order)


def signed(score: float) -> str:
    """A score, with its sign."""
    return f"{score:+z.2f}".replace("-", "−")


def bigrams(order: Sequence[int]) -> list[Bigram]:
    """The n + 1 bigrams of an order, where word n is the boundary."""
    return list(pairwise([len(order), *order, len(order)]))


@dataclass(frozen=True)
class Row:
    """Words of a sentence in some order, from the point (x, y). Word n is the boundary, #."""

    sentence: Sentence
    order: Sequence[int]
    x: float
    y: float
    gap: float = 8

    def label(self, word: int) -> tuple[str, str]:
        """The text of a word's box, and its tag."""
        if word == len(self.sentence):
            return "#", ""
        return clipped(self.sentence.words[word]), self.sentence.tags[word]

    def width(self, word: int) -> float:
        """The width of a word's box."""
        form, tag = self.label(word)
        return max(svg.text_width(form, 14), svg.text_width(tag, 10)) + 14

    @cached_property
    def lefts(self) -> list[float]:
        """Where the box at each place in the row begins, and where one more would."""
        return list(
            accumulate((self.width(word) + self.gap for word in self.order), initial=self.x)
        )

    def right(self) -> float:
        """Where the row ends."""
        return self.lefts[-1] - self.gap

    def centre(self, word: int) -> float:
        """The middle of a word's box."""
        return self.lefts[self.order.index(word)] + self.width(word) / 2

    def box(self, place: int, colour: str | None = None) -> str:
        """One box. A colour also makes its outline heavy."""
        word = self.order[place]
        (form, tag), width = self.label(word), self.width(word)
        style = {"fill": colour or GREY, "stroke": colour or GREY, "fill_opacity": 0.14, "rx": 5}
        return svg.group(
            svg.rect(0, 0, width, BOX_HEIGHT, stroke_width=2.5 if colour else 0.8, **style),
            svg.text(width / 2, 17 if tag else 24, form, "middle", font_size=14),
            svg.text(width / 2, 31, tag, "middle", font_size=10, opacity=0.75),
            x=self.lefts[place],
            y=self.y,
        )

    def boxes(self, colours: Mapping[int, str] | None = None) -> str:
        """All the boxes, given the colours of some words."""
        return "".join(self.box(k, (colours or {}).get(word)) for k, word in enumerate(self.order))

    def links(
        self,
        scores: OrderScores,
        marked: Collection[Bigram] = (),
        colour: str = INK,
        dash: str = "",
    ) -> str:
        """Each bigram's score, in the gap between its words. Marked ones are heavy."""
        parts, y = [], self.y + 25
        for place, bigram in enumerate(pairwise(self.order), start=1):
            end, label = self.lefts[place], signed(scores.matrix[bigram])
            heavy = bigram in marked
            style = {"stroke_width": 3, "stroke_dasharray": dash or None} if heavy else {}
            parts += [
                svg.line((end - self.gap, y), (end, y), colour if heavy else GREY, **style),
                svg.text(end - self.gap / 2, y - 7, label, "middle", font_size=12,
                         fill=colour if heavy else INK, font_weight="bold" if heavy else None),
            ]  # fmt: skip
        return "".join(parts)


def trip_row(sentence: Sentence, order: Sequence[int], x: float, y: float) -> Row:
    """An order between two boundaries, with room for the scores of its bigrams."""
    return Row(sentence, [len(sentence), *order, len(sentence)], x, y, gap=46)


def threads(above: Row, below: Row) -> str:
    """A line from each word of one row to the same word of the next: heavy, if it crosses any."""
    words = [word for word in below.order if word < len(below.sentence)]
    earlier = [word for word in above.order if word in words]
    top, bottom = above.y + BOX_HEIGHT, below.y
    middle, parts = (top + bottom) / 2, []
    for place, word in enumerate(words):
        crosses = set(words[:place]) != set(earlier[: earlier.index(word)])
        start, end = above.centre(word), below.centre(word)
        curve = f"M{start:.1f} {top}C{start:.1f} {middle} {end:.1f} {middle} {end:.1f} {bottom}"
        parts.append(svg.path(curve, ORANGE if crosses else GREY, stroke_width=2 if crosses else 1))
    return "".join(parts)


def score_picture(sentence: Sentence, scores: OrderScores, *orders: Sequence[int]) -> Svg:
    """Orders of a sentence, each with the scores of its bigrams and their sum."""
    rows = [trip_row(sentence, order, 4, 6 + 50 * k) for k, order in enumerate(orders)]
    parts = []
    for row, order in zip(rows, orders):
        total = f"s = {signed(scores.score(order))}"
        label = svg.text(row.right() + 14, row.y + 24, total, font_weight="bold")
        parts += [row.boxes(), row.links(scores), label]
    description = "The bigram scores of: " + "; ".join(phrase(sentence, order) for order in orders)
    return svg.svg(rows[0].right() + 100, 50 * len(rows), description, parts)

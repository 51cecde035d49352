"""Lesson 19's game: read a sentence word by word and name its language, beside the policies."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from statistics import fmean
from typing import NamedTuple

import ipywidgets
import numpy as np

from l2s_teach.search import EXPERT, Policy, predict
from l2s_teach.tasks.reading import Reading, at_price, reading_scores
from l2s_teach.views import svg
from l2s_teach.views.boxes import (
    END,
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
    stack,
)
from l2s_teach.views.svg import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Point, Svg
from l2s_teach.views.widget import Widget, dropdown
from l2s_teach.views.words import clipped, word_row

YOU, THE_EXPERT = "You", "The expert"
STYLES = [(ORANGE, 0), (BLUE, 7), (PURPLE, 3)]  # each policy's colour, and how round its mark is
Curves = dict[str, dict[float, tuple[float, float, float]]]  # policy → price → reading_scores


class Answer(NamedTuple):
    """What a player said, and after how many words."""

    read: int
    language: str

    def loss(self, task: Reading) -> float:
        """As `Reading.loss`, but a person may name another language than the guesser does."""
        return (self.language != task.language) + task.price * (self.read - 1)


def answer_of(policy: Policy, task: Reading) -> Answer:
    """A policy only chooses when to stop. The language is the guesser's."""
    read, _ = predict([task], policy)[0].state
    return Answer(read, task.guesses[read - 1])


def sentence_box(task: Reading, read: int, over: bool) -> Box:
    """The words read so far, on cards. The others are hidden until the round is over."""
    cards = [word_row([clipped(word, 24)], colours={0: BLUE}) for word in task.words[:read]]
    rest = [word_row([clipped(word, 24) if over else "?"], cards=not over) for word in task.words]
    return padded(flow(*cards, *rest[read:], gap=6, row_gap=4), ROOM, 58, START)


def guess_box(task: Reading, read: int) -> Box:
    """The best guess, and its lead, which is all that a policy sees."""
    guess, lead = task.guesses[read - 1], task.leads[read - 1]
    said = padded(f"The guesser says {guess}.", 200, align=START)
    return beside(said, "Its lead:", bar(lead / 10, 160), f"{lead:.1f}")


def languages_box(languages: Sequence[str], task: Reading, answer: Answer | None) -> Box:
    """A card to click for each language. After the answer, they show the right one."""

    def card(name: str) -> Box:
        if answer is None:
            return framed(padded(name, 98)).clickable(name)
        if name not in (task.language, answer.language):
            return framed(padded(label(name, colour=GREY), 98), fill_opacity=0, stroke_opacity=0.4)
        mark, colour = ("✓", GREEN) if name == task.language else ("✗", RED)
        return framed(padded(f"{mark} {name}", 98), colour, stroke_width=2.5)

    return flow(*map(card, languages), gap=8, row_gap=6)


def score_box(
    task: Reading, answers: Mapping[str, Answer], read: int, means: Mapping[str, float]
) -> Box:
    """Who has answered so far. The expert's answer, and all the losses, wait for the student's."""

    def row(name: str) -> list[Box | str]:
        mean = f"{means[name]:.3f}" if means else "–"
        if YOU in answers:
            (words, language), loss = answers[name], f"{answers[name].loss(task):.3f}"
            mark, colour = ("✓", GREEN) if language == task.language else ("✗", RED)
            return [name, label(f"{mark} {language}", colour=colour), str(words), loss, mean]
        if name in (YOU, THE_EXPERT) or answers[name].read > read:
            doing = {YOU: "your move", THE_EXPERT: "hidden"}.get(name, "reads on")
            return [name, label(doing, colour=GREY), "", "", mean]
        return [name, answers[name].language, str(answers[name].read), "", mean]

    titles = [("Player", 0), ("Answer", 92), ("Words", 0), ("Loss", 36), ("Mean loss", 0)]
    top = [padded(label(title, bold=True), width, align=START) for title, width in titles]
    rows = map(row, dict.fromkeys([YOU, *answers]))
    return grid([top, *rows], [START, START, END, END, END], row_gap=10)


def mark(point: Point, colour: str, rounding: float) -> str:
    """A square or a disc, centred on a point."""
    x, y = point
    return svg.rect(x - 7, y - 7, 14, 14, rx=rounding, fill=colour, stroke=svg.INK)


def curve_box(curves: Curves, price: float) -> Box:
    """Right answers against words read: a line for each policy, with a large mark at this price."""
    left, top, width, height = 40, 12, 310, 160
    _, right, words = zip(*(scores for curve in curves.values() for scores in curve.values()))
    most, least = int(max(words)) + 1, int(min(*right, 99) // 10) * 10

    def place(words: float, right: float) -> Point:
        x, y = (words - 1) / (most - 1), (100 - right) / (100 - least)
        return left + width * x, top + height * y

    shapes = [svg.text(left + width / 2, top + height + 36, "words read, on average", "middle")]
    for percent in range(least, 101, 10):
        start, end = place(1, percent), place(most, percent)
        shapes.append(svg.line(start, end, GREY, opacity=0.3))
        shapes.append(svg.text(left - 6, start[1] + 4, f"{percent}%", "end", font_size=12))
    for count in range(1, most + 1):
        x, y = place(count, least)
        shapes.append(svg.text(x, y + 18, count, "middle", font_size=12))
    keys = []
    for (name, curve), (colour, rounding) in zip(curves.items(), cycle(STYLES)):
        points = {other: place(words, right) for other, (_, right, words) in curve.items()}
        shapes.append(svg.polyline(points.values(), colour, stroke_width=1.5))
        shapes += [svg.circle(*point, 3, fill=colour) for point in points.values()]
        shapes.append(mark(points[price], colour, rounding))
        keys.append((mark((11, -4), colour, rounding), f"{name}: loss {curve[price][0]:.3f}"))
    keys.append((svg.line_key(GREY) + svg.circle(11, -4, 3.5, fill=GREY), "at the other prices"))
    plot = Box("".join(shapes), left + width + 10, top + height + 42)
    title = label("Right answers on all the test sentences", bold=True)
    return stack(title, plot, legend(keys, plot.width))


class ReadingGame(Widget):
    """Play the `first` task, and then tasks drawn from `test`.

    `policies` gives, for each price of a word, the policies that were trained at that price.
    """

    def __init__(
        self,
        first: Reading,
        test: Sequence[Reading],
        policies: Mapping[float, Mapping[str, Policy]],
    ) -> None:
        super().__init__()
        self.test, self.policies, self.rng = test, policies, np.random.default_rng(0)
        self.languages = sorted({name for t in (first, *test) for name in (t.language, *t.guesses)})
        self.curves: Curves = {}
        for price, named in sorted(policies.items()):
            for name, policy in named.items():
                scores = reading_scores(at_price(test, price), policy)
                self.curves.setdefault(name, {})[price] = scores
        self.played: list[tuple[Reading, Answer]] = []
        prices = [(f"{price:g}", price) for price in sorted(policies)]
        slider = ipywidgets.SelectionSlider(
            options=prices, value=first.price, description="Price of a word"
        )
        slider.layout.width = "380px"
        self.price = self.watch(slider)
        self.language = self.watch(dropdown("Language", self.languages, "200px"))
        self.more = self.button("Read on", self.read_on)
        self.say = self.button("Answer", lambda: self.answer(self.language.value))
        again = self.button("Next sentence", self.next_sentence)
        self.on_click(self.answer)
        self.go_to(first, 1)
        self.show([self.more, self.language, self.say, again], [self.price])

    def go_to(self, task: Reading, read: int, yours: Answer | None = None) -> None:
        """Set the state of the round. Until it is over, the list offers the guesser's language."""
        self.task, self.read, self.yours = task, read, yours
        self.language.value = yours.language if yours else task.guesses[read - 1]
        self.say.disabled = self.language.disabled = yours is not None
        self.more.disabled = yours is not None or read == len(task.words)

    def read_on(self) -> None:
        """Show one more word, if the round is still open."""
        if not self.more.disabled:
            self.go_to(self.task, self.read + 1)

    def answer(self, language: str) -> None:
        """End the round, if it is still open."""
        if self.yours is None:
            self.played.append((self.task, yours := Answer(self.read, language)))
            self.go_to(self.task, self.read, yours)

    def next_sentence(self) -> None:
        """Start another round. One that was not answered counts for nobody."""
        self.go_to(self.test[int(self.rng.integers(len(self.test)))], 1)

    def round(self, task: Reading, yours: Answer | None) -> tuple[Reading, dict[str, Answer]]:
        """A task at the slider's price, and everyone's answer to it."""
        (task,) = at_price([task], self.price.value)
        players = {**self.policies[task.price], THE_EXPERT: EXPERT}
        answers = {name: answer_of(policy, task) for name, policy in players.items()}
        return task, ({YOU: yours} if yours else {}) | answers

    def picture(self) -> Svg:
        task, answers = self.round(self.task, self.yours)
        rounds, over = [self.round(*played) for played in self.played], self.yours is not None
        names = list(rounds[0][1]) if rounds else []
        means = {name: fmean(said[name].loss(t) for t, said in rounds) for name in names}
        title = f"It is {task.language}" if over else "Read on, or click the language"
        status = f"Words read: {self.read}. Sentences played: {len(rounds)}"
        scores = score_box(task, answers, self.read, means)
        return figure(
            f"{title}. {status}",
            heading(title, status),
            sentence_box(task, self.read, over),
            guess_box(task, self.read),
            languages_box(self.languages, task, self.yours),
            rule(),
            beside(
                padded(scores, 420, align=START), curve_box(self.curves, task.price), align=START
            ),
            gap=9,
        )

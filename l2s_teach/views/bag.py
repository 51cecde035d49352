"""Lesson 18's widget: put a bag of words in order by hand, beside the trained writers."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import permutations
from typing import Any

import numpy as np

from l2s_teach.search import EXPERT
from l2s_teach.search.pricing import finish
from l2s_teach.views.boxes import (
    END,
    START,
    Box,
    bar,
    beside,
    figure,
    flow,
    grid,
    heading,
    label,
    legend,
    padded,
    rule,
)
from l2s_teach.views.svg import BLUE, GREEN, GREY, Svg, box_key
from l2s_teach.views.widget import InputProblem, Widget, checkbox, dropdown
from l2s_teach.views.words import word_row

Words = Sequence[str]
Writer = Callable[[Any], Words]  # from a task, whose actions are words, to a whole sentence
MOST_WORDS = 8  # in a bag that has a word twice, whose every ending is tried


def state_after(task: Any, written: Words) -> Any:
    """The state in which these words have been written."""
    return reduce(task.step, written, task.start())


def score(task: Any, sentence: Words) -> float:
    """BLEU, out of 100."""
    return 100 * (1 - task.loss(state_after(task, sentence)))


def finished(task: Any, written: Words) -> list[str]:
    """The sentence that the expert makes from this beginning."""
    draw = EXPERT.draw(task.horizon(), rng := np.random.default_rng(0))
    return [*written, *finish(task, state_after(task, written), len(written), draw, rng)[0]]


@lru_cache(maxsize=1024)
def best_sentence(task: Any, *written: str) -> list[str]:
    """A best sentence with this beginning. The expert finds one, unless a word occurs twice."""
    experts = finished(task, written)
    if len(set(experts)) == len(experts) or not written:
        return experts
    if len(experts) > MOST_WORDS:
        raise InputProblem(f"A bag that has a word twice may have {MOST_WORDS} words at most.")
    endings = dict.fromkeys(permutations(experts[len(written) :]))  # the expert's comes first
    return max(([*written, *ending] for ending in endings), key=lambda words: score(task, words))


def word_costs(task: Any, written: Words) -> dict[str, float]:
    """For each word in the bag, the points of BLEU that are lost by writing it next."""
    words = task.actions(state_after(task, written))
    scores = {word: score(task, best_sentence(task, *written, word)) for word in words}
    return {word: max(scores.values()) - found for word, found in scores.items()}


def bag_picture(task: Any, written: Words, others: Mapping[str, Words], hidden: bool) -> Svg:
    """The words so far, the bag with its costs, and the BLEU of each writer's sentence."""
    costs, whole = word_costs(task, written), best_sentence(task, *written)
    secret = hidden and bool(costs)

    def card(word: str) -> Box:
        free = costs[word] < 1e-9 and not secret
        cost = "?" if secret else "free" if free else f"{costs[word]:.0f}"
        return word_row([word], [cost], {0: GREEN} if free else {}, keys=[word], widths=[42])

    def part(name: str, cards: Sequence[Box]) -> Box:
        row = flow(*cards, width=700, gap=6) if cards else label("no words", colour=GREY)
        return beside(padded(name, 90, align=START), padded(row, height=40))

    def result(name: str, sentence: Words, colour: str = GREY) -> list[Box | str]:
        if secret:
            return [name, "?", "?", bar(0, 90)]
        points = score(task, sentence)
        return [name, " ".join(sentence), f"{points:.0f}", bar(points / 100, 90, colour)]

    rows: list[list[Box | str]] = [
        [label(title, bold=True) for title in ("Writer", "Sentence", "BLEU")],
        result("You, with the best ending" if costs else "You", whole, BLUE),
        *(result(name, sentence) for name, sentence in others.items()),
        result("The reference", finished(task, [])),
    ]
    status = f"{len(written)} of {len(whole)} words written"
    if not secret:
        status += (
            f". BLEU {'within reach' if costs else 'of your sentence'}: {score(task, whole):.0f}"
        )
    return figure(
        status,
        heading("Click the word that comes next" if costs else "Your sentence is finished", status),
        part("You wrote", [word_row([word], colours={0: BLUE}) for word in written]),
        part("In the bag", [card(word) for word in sorted(whole[len(written) :])]),
        legend(
            [
                (box_key(GREY, fill_opacity=0.3), "a word, over its cost in points of BLEU"),
                (box_key(GREEN), "free: the same BLEU stays within reach"),
            ]
        ),
        rule(),
        grid(rows, [START, START, END], row_gap=4),
    )


class BagOfWords(Widget):
    """Order a bag by hand. It opens on the first task, with the words of `written` in place."""

    def __init__(
        self, tasks: Sequence[Any], writers: Mapping[str, Writer], written: Words = ()
    ) -> None:
        super().__init__()
        self.tasks, self.writers = list(tasks), dict(writers)
        bags = [("  ".join(sorted(finished(task, []))), k) for k, task in enumerate(tasks)]
        self.bag = self.watch(dropdown("Bag", bags, "380px"), self.take_bag)
        self.hide = self.watch(checkbox("Hide costs and sentences until I finish"))
        self.word = self.watch(dropdown("Next word", width="220px"))
        self.on_click(self.write)
        self.put = self.button("Write it", lambda: self.write(self.word.value))
        self.undo = self.button("Undo", lambda: self.go_to(self.written[:-1]))
        again = self.button("Start again", lambda: self.go_to([]))
        self.take_bag(0)
        self.go_to(list(written))
        self.show([self.bag, self.hide], [self.word, self.put, self.undo, again])

    def take_bag(self, number: int) -> None:
        """Take another bag."""
        self.task = self.tasks[number]
        self.others = {name: writer(self.task) for name, writer in self.writers.items()}
        self.go_to([])

    def go_to(self, written: list[str]) -> None:
        """Set the words written so far, and offer those that are left."""
        self.written = written
        self.word.options = self.task.actions(state_after(self.task, written))
        self.word.index = 0 if self.word.options else None
        self.put.disabled, self.undo.disabled = not self.word.options, not written

    def write(self, word: str) -> None:
        """Take a word from the bag, if it is still there."""
        if word in self.word.options:
            self.go_to([*self.written, word])

    def picture(self) -> Svg:
        return bag_picture(self.task, self.written, self.others, self.hide.value)

"""An arc-hybrid parse in progress: its arcs, its stack and buffer, and what each action costs."""

from collections.abc import Sequence
from functools import partial, reduce

import numpy as np

from l2s_teach.corpus import Sentence
from l2s_teach.search import EXPERT
from l2s_teach.search.pricing import finish
from l2s_teach.tasks.parser import parsing_tasks
from l2s_teach.tasks.parsing import (
    ACTION_NAMES,
    LEFT,
    SHIFT,
    ParserState,
    Parsing,
    heads_of,
    stack_of,
)
from l2s_teach.views import svg
from l2s_teach.views.arcs import Arc, arc_diagram, arc_levels, arcs_of
from l2s_teach.views.boxes import START, Box, beside, figure, framed, label, legend, padded, stack
from l2s_teach.views.svg import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, WIDTH, Svg
from l2s_teach.views.widget import InputProblem, Widget, sentence_list
from l2s_teach.views.words import word_row

KEYS = [
    (svg.line_key(GREEN), "built, right"),
    (svg.line_key(RED), "✗ built, wrong"),
    (svg.line_key(GREY, stroke_dasharray="5 4", stroke_width=1.3), "gold, still within reach"),
    (svg.line_key(ORANGE, stroke_dasharray="2 3"), "gold, lost"),
]


def position(sentence: Sentence, taken: Sequence[int] = ()) -> tuple[Parsing, ParserState]:
    """A sentence's task, and the state that these actions lead to."""
    (task,) = parsing_tasks([sentence])
    return task, reduce(task.step, taken, task.start())


def oracle(task: Parsing, state: ParserState) -> tuple[list[int], ParserState]:
    """What the expert does from a state to the end, and where that leads."""
    rng = np.random.default_rng(0)  # the expert draws nothing
    return finish(task, state, 0, EXPERT.draw(task.horizon(), rng), rng)


def parse_picture(sentence: Sentence, taken: Sequence[int] = ()) -> Svg:
    """The state that these actions lead to, for a sentence with a projective tree."""
    task, state = position(sentence, taken)
    _, best = oracle(task, state)
    arcs = _arcs(sentence.heads or (), heads_of(state), heads_of(best))
    levels = max(arc_levels(arcs_of(sentence)).values(), default=0) + 1
    column = min(84, 0.8 * WIDTH / len(sentence))
    diagram = arc_diagram(sentence.words, arcs, levels=levels, column=column)
    names = ["", *sentence.words, "ROOT"]
    stacked, buffer = [names[k] for k in stack_of(state)], names[state[1] :]
    memory = beside(
        _words("Stack", stacked, ([""] * len(stacked) + ["s1", "s0"])[2:], PURPLE),
        _words("Buffer", buffer, ["b0"] + [""] * (len(buffer) - 1), BLUE),
        gap=30,
    )
    n, right = len(sentence), len(sentence) - int(task.loss(best))
    outlook = "The finished tree has" if len(taken) == 2 * n else "The oracle can still get"
    status = f"Step {len(taken)} of {2 * n}. {outlook} {right} of {n} heads right."
    cards = beside(*_cards(task, state, stacked, buffer))
    description = f"Stack: {' '.join(stacked)}. Buffer: {' '.join(buffer)}. {status}"
    return figure(
        description, diagram, legend(KEYS), memory, cards, label(status, bold=True), gap=12
    )


def _arcs(gold: Sequence[int], built: list[int | None], best: list[int | None]) -> list[Arc]:
    arcs = []
    for word, (truth, head, reachable) in enumerate(zip(gold, built, best), start=1):
        if head == truth:
            arcs.append(Arc(truth, word, "", GREEN, None, 2))
        elif reachable == truth:
            arcs.append(Arc(truth, word, "", GREY, "5 4"))
        else:
            arcs.append(Arc(truth, word, "lost", ORANGE, "2 3", 1.8))
        if head is not None and head != truth:
            arcs.append(Arc(head, word, "✗", RED, None, 2))
    return arcs


def _words(title: str, words: list[str], names: list[str], colour: str) -> Box:
    """The stack or the buffer, with the names that the features give to its words."""
    row = word_row(words, names, dict.fromkeys(range(len(words)), colour), backwards=False)
    empty = padded(label("empty", colour=GREY), height=38)
    return stack(label(title, colour=colour, bold=True), row if words else empty, gap=3)


def _cards(task: Parsing, state: ParserState, stacked: list[str], buffer: list[str]) -> list[Box]:
    """One card for each action: what it would do, and its cost."""
    actions = task.actions(state).tolist()
    costs = dict(zip(actions, task.costs(state))) if actions else {}
    cards = []
    for action, name in enumerate(ACTION_NAMES):
        colour, verdict, effect = GREY, "not allowed", ""
        if action in costs:
            colour, verdict = RED if costs[action] else GREEN, f"cost {costs[action]:.0f}"
            verdict += " · the oracle's move" if action == task.expert(state) else ""
            if action == SHIFT:
                effect = f"push “{buffer[0]}”"
            else:
                head = buffer[0] if action == LEFT else stacked[-2]
                effect = f"“{stacked[-1]}” gets head “{head}”"
        face = stack(beside(label(name, bold=True), verdict), label(effect, 12), gap=2)
        card = framed(padded(face, 244, align=START), colour, padding=8)
        cards.append(card.clickable(action) if action in costs else card)
    return cards


class ParseWidget(Widget):
    """Parse a sentence by hand, with the dynamic oracle looking on."""

    def __init__(self, sentences: Sequence[Sentence], taken: Sequence[int] = ()) -> None:
        """Opens on the first sentence, after `taken`. Trees with crossing arcs are left out."""
        super().__init__()
        self.sentences = [sentence for sentence in sentences if _is_projective(sentence)]
        if not self.sentences:
            raise InputProblem("Give at least one sentence whose tree has no crossing arcs.")
        self.taken: list[int] = []
        self.picker = sentence_list(self.sentences, width="620px")
        self.watch(self.picker, lambda _: self.taken.clear())
        for action in taken:
            self.take(action)
        self.on_click(lambda key: self.take(int(key)))
        buttons = [self.button(name, partial(self.take, a)) for a, name in enumerate(ACTION_NAMES)]
        buttons += [
            self.button("Oracle: one move", partial(self.follow_oracle, 1)),
            self.button("Oracle: finish", self.follow_oracle),
            self.button("Undo", lambda: self.taken and self.taken.pop()),
            self.button("Restart", self.taken.clear),
        ]
        self.show([self.picker], buttons)

    def take(self, action: int) -> None:
        """Take an action, good or bad, if it is allowed."""
        task, state = position(self.sentences[self.picker.value], self.taken)
        if action not in (allowed := task.actions(state)):
            names = " or ".join(ACTION_NAMES[a] for a in allowed)
            advice = f"choose {names}" if names else "the tree is finished"
            raise InputProblem(f"{ACTION_NAMES[action]} is not allowed here: {advice}.")
        self.taken.append(action)

    def follow_oracle(self, moves: int | None = None) -> None:
        """Let the oracle make this many moves, or all that remain."""
        task, state = position(self.sentences[self.picker.value], self.taken)
        self.taken += oracle(task, state)[0][:moves]

    def picture(self) -> Svg:
        return parse_picture(self.sentences[self.picker.value], self.taken)


def _is_projective(sentence: Sentence) -> bool:
    task, start = position(sentence)
    return task.loss(oracle(task, start)[1]) == 0

"""An arc-hybrid parse in progress: its arcs, its stack and buffer, and what each action costs."""

from collections.abc import Sequence
from functools import partial, reduce

import ipywidgets

from l2s_teach.corpus import Sentence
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
from l2s_teach.views.arcs import Arc, arc_diagram, arc_levels, arcs_of
from l2s_teach.views.svg import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    WIDTH,
    Svg,
    clickable,
    group,
    legend,
    line_key,
    rect,
    svg,
    text,
    text_width,
)
from l2s_teach.views.widget import InputProblem, Widget

KEYS = [
    (line_key(GREEN), "built, right"),
    (line_key(RED), "✗ built, wrong"),
    (line_key(GREY, stroke_dasharray="5 4", stroke_width=1.3), "gold, still within reach"),
    (line_key(ORANGE, stroke_dasharray="2 3"), "gold, lost"),
]


def oracle_actions(task: Parsing, state: ParserState) -> list[int]:
    """What the expert does from a state to the end."""
    taken = []
    while len(task.actions(state)) > 0:
        taken.append(int(task.expert(state)))
        state = task.step(state, taken[-1])
    return taken


def parse_picture(sentence: Sentence, taken: Sequence[int] = ()) -> Svg:
    """The state that these actions lead to, for a sentence with a projective tree."""
    (task,) = parsing_tasks([sentence])
    state = reduce(task.step, taken, task.start())
    best = reduce(task.step, oracle_actions(task, state), state)
    arcs = _arcs(sentence.heads or (), heads_of(state), heads_of(best))
    levels = max(arc_levels(arcs_of(sentence)).values(), default=0) + 1
    column = min(84, 0.8 * WIDTH / len(sentence))
    diagram = arc_diagram(sentence.words, arcs, levels=levels, column=column)
    names = ["", *sentence.words, "ROOT"]
    stack, buffer = [names[k] for k in stack_of(state)], names[state[1] :]
    memory, memory_width = _stack_and_buffer(stack, buffer)
    n, right = len(sentence), len(sentence) - int(task.loss(best))
    outlook = "The finished tree has" if len(taken) == 2 * n else "The oracle can still get"
    status = f"Step {len(taken)} of {2 * n}. {outlook} {right} of {n} heads right."
    y = diagram.height
    parts = [
        diagram.shapes,
        legend(4, y + 16, KEYS),
        group(memory, x=4, y=y + 48),
        group(*_cards(task, state, stack, buffer), x=4, y=y + 110),
        text(4, y + 192, status, font_weight="bold"),
    ]
    description = f"Stack: {' '.join(stack)}. Buffer: {' '.join(buffer)}. {status}"
    return svg(max(WIDTH, diagram.width, memory_width + 8), y + 202, description, parts)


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


def _stack_and_buffer(stack: list[str], buffer: list[str]) -> tuple[str, float]:
    """Two rows of boxes that face each other, and their width."""
    parts, x = [], 0.0
    marks = [*[""] * len(stack), "s1", "s0"][-len(stack) :], ["b0", *[""] * len(buffer)]
    for title, words, colour, names in zip(
        ("Stack", "Buffer"), (stack, buffer), (PURPLE, BLUE), marks
    ):
        parts.append(text(x, 0, title, fill=colour, font_weight="bold"))
        least = x + 60
        if not words:
            parts.append(text(x, 25, "empty", fill=GREY, font_style="italic"))
        for word, name in zip(words, names):
            width = text_width(word) + 14
            parts.append(rect(x, 7, width, 26, rx=4, fill=colour, fill_opacity=0.2, stroke=colour))
            parts.append(text(x + width / 2, 25, word, "middle"))
            parts.append(text(x + width / 2, 47, name, "middle", font_size=11, fill=GREY))
            x += width + 4
        x = max(x, least) + 30
    return group(*parts), x - 30


def _cards(task: Parsing, state: ParserState, stack: list[str], buffer: list[str]) -> list[str]:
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
                effect = f"“{stack[-1]}” gets head “{buffer[0] if action == LEFT else stack[-2]}”"
        card = group(
            rect(0, 0, 262, 56, rx=6, fill=colour, fill_opacity=0.12, stroke=colour),
            text(10, 22, name, font_weight="bold"),
            text(252, 22, verdict, "end"),
            text(10, 43, effect, font_size=12),
            x=270 * action,
            opacity=1 if action in costs else 0.55,
        )
        cards.append(clickable(action, card) if action in costs else card)
    return cards


class ParseWidget(Widget):
    """Parse a sentence by hand, with the dynamic oracle looking on."""

    def __init__(self, sentences: Sequence[Sentence], taken: Sequence[int] = ()) -> None:
        """Opens on the first sentence, after `taken`. Trees with crossing arcs are left out."""
        super().__init__()
        self.sentences = [sentence for sentence in sentences if _is_projective(sentence)]
        self.taken = list(taken)
        options = [(" ".join(s.words), k) for k, s in enumerate(self.sentences)]
        picker = ipywidgets.Dropdown(options=options, description="Sentence")
        picker.layout.width = "620px"
        self.picker = self.watch(picker, lambda _: self.taken.clear())
        self.on_click(lambda key: self.take(int(key)))
        buttons = [self.button(name, partial(self.take, a)) for a, name in enumerate(ACTION_NAMES)]
        buttons += [
            self.button("Oracle: one move", partial(self.follow_oracle, 1)),
            self.button("Oracle: finish", self.follow_oracle),
            self.button("Undo", lambda: self.taken and self.taken.pop()),
            self.button("Restart", self.taken.clear),
        ]
        self.show([self.picker], buttons)

    def position(self) -> tuple[Parsing, ParserState]:
        """The chosen sentence's task, and the state reached in it."""
        (task,) = parsing_tasks([self.sentences[self.picker.value]])
        return task, reduce(task.step, self.taken, task.start())

    def take(self, action: int) -> None:
        """Take an action, good or bad, if it is allowed."""
        task, state = self.position()
        if action not in (allowed := task.actions(state)):
            names = " or ".join(ACTION_NAMES[a] for a in allowed)
            advice = f"choose {names}" if names else "the tree is finished"
            raise InputProblem(f"{ACTION_NAMES[action]} is not allowed here: {advice}.")
        self.taken.append(action)

    def follow_oracle(self, moves: int | None = None) -> None:
        """Let the oracle make this many moves, or all that remain."""
        self.taken += oracle_actions(*self.position())[:moves]

    def picture(self) -> Svg:
        return parse_picture(self.sentences[self.picker.value], self.taken)


def _is_projective(sentence: Sentence) -> bool:
    (task,) = parsing_tasks([sentence])
    return task.loss(reduce(task.step, oracle_actions(task, task.start()), task.start())) == 0

"""Lesson 15: the word ladders of several models, each judged by the teacher."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, pairwise

from l2s_teach.stop import stop_held
from l2s_teach.views.boxes import (
    ROOM,
    START,
    Box,
    beside,
    figure,
    flow,
    framed,
    label,
    padded,
    stack,
)
from l2s_teach.views.svg import GREEN, GREY, INK, ORANGE, RED, Svg
from l2s_teach.views.widget import InputProblem, Widget, dropdown

Writer = Callable[[str, str], Sequence[str]]  # from a start and a goal, to words from the start on
with stop_held():
    import networkx as nx

Distances = Mapping[str, int]  # from each word to the goal

CLOSER, DETOUR, ILLEGAL = "closer", "detour", "illegal"
STYLES = {  # mark, colour, dashes, meaning
    CLOSER: ("", GREY, None, "one step closer to the goal"),
    DETOUR: ("?", ORANGE, "4 2", "a detour: legal, but no closer"),
    ILLEGAL: ("✗", RED, None, "illegal: it does not change exactly one letter"),
}


def advice(graph: nx.Graph, left: Distances, word: str) -> list[str]:
    """The teacher's choices after a word: its neighbours that are closer to the goal."""
    return sorted(other for other in graph[word] if left[other] < left[word])


def step_kinds(graph: nx.Graph, left: Distances, ladder: Sequence[str]) -> list[str]:
    """CLOSER, DETOUR or ILLEGAL, for each step."""
    return [
        ILLEGAL if new not in graph[old] else CLOSER if left[new] < left[old] else DETOUR
        for old, new in pairwise(ladder)
    ]


def verdict(kinds: Sequence[str], arrives: bool) -> tuple[str, str]:
    """Whether a ladder is a solution, and where it first went wrong."""
    mistakes = [step for step, kind in enumerate(kinds, 1) if kind != CLOSER]
    first = f"first mistake at step {mistakes[0]}" if mistakes else "no mistake"
    if not arrives:
        return "✗ never reaches the goal", first
    if ILLEGAL in kinds:
        return "✗ arrives, but illegally", first
    return f"✓ solved in {len(kinds)} step{'s' * (len(kinds) != 1)}", first


def card(word: str, kind: str) -> Box:
    """A word, marked by the kind of step that led to it."""
    mark, colour, dashes, _ = STYLES[kind]
    face = padded(label(f"{word} {mark}".strip(), 14), 58)
    return framed(face, colour, 2, stroke_dasharray=dashes, stroke_width=2 if mark else 0.8)


def ladder_column(graph: nx.Graph, left: Distances, name: str, ladder: Sequence[str]) -> Box:
    """A ladder from top to bottom. Beside each mistake stands one of the teacher's choices."""
    kinds, rungs = step_kinds(graph, left, ladder), [card(ladder[0], CLOSER)]
    for (old, new), kind in zip(pairwise(ladder), kinds):
        note = "" if kind == CLOSER else f"teacher: {advice(graph, left, old)[0]}"
        rungs.append(beside(card(new, kind), label(note, 12), gap=6))
    outcome, first = verdict(kinds, arrives=left[ladder[-1]] == 0)
    colour = GREEN if outcome.startswith("✓") else RED
    titles = label(name, bold=True), label(outcome, colour=colour), label(first, 12, INK)
    return stack(stack(*titles, gap=0), *rungs, gap=5)


def ladders_picture(graph: nx.Graph, goal: str, ladders: Mapping[str, Sequence[str]]) -> Svg:
    """The ladders side by side, each as far as the goal."""
    left = nx.shortest_path_length(graph, goal)
    cut = {k: own[: own.index(goal) + 1] if goal in own else own for k, own in ladders.items()}
    columns = [ladder_column(graph, left, name, ladder) for name, ladder in cut.items()]
    keys = [
        beside(card("word", kind), label(style[-1], 12), gap=5) for kind, style in STYLES.items()
    ]
    return figure(
        ". ".join(f"{name}: {' '.join(ladder)}" for name, ladder in cut.items()),
        flow(*keys, gap=16),
        beside(
            *(padded(c, ROOM // len(columns), align=START) for c in columns), gap=0, align=START
        ),
        gap=12,
    )


class LadderWidget(Widget):
    """Pick two words, and see each writer's ladder beside the teacher's.

    `graph` joins the words that differ by one letter. A button goes through the `examples`, which
    are pairs of a start and a goal.
    """

    def __init__(
        self,
        graph: nx.Graph,
        writers: Mapping[str, Writer],
        examples: Sequence[tuple[str, str]],
        most_steps: int,
    ) -> None:
        super().__init__()
        if not examples:
            raise InputProblem("There is no example to show. Give at least one pair of words.")
        self.graph, self.writers, self.most_steps = graph, dict(writers), most_steps
        self.examples = cycle(examples)
        start, goal = next(self.examples)
        self.start = self.watch(dropdown("Start", sorted(graph), "140px", value=start))
        self.goal = self.watch(dropdown("Goal", sorted(graph), "140px", value=goal))
        self.show([self.start, self.goal, self.button("Next example", self.next_example)])

    def next_example(self) -> None:
        """Choose the next pair of words."""
        self.start.value, self.goal.value = next(self.examples)

    def picture(self) -> Svg:
        start, goal = self.start.value, self.goal.value
        shortest = min(nx.all_shortest_paths(self.graph, start, goal))
        if len(shortest) - 1 > self.most_steps:
            raise InputProblem(
                f'From "{start}" to "{goal}" takes {len(shortest) - 1} steps, and a ladder may have'
                f" only {self.most_steps}. Choose another word."
            )
        written = {name: write(start, goal) for name, write in self.writers.items()}
        return ladders_picture(self.graph, goal, {"The teacher": shortest} | written)

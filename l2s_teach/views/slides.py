"""Pictures for the lecture slides. They have no legends, and their labels are large."""

from collections.abc import Mapping, Sequence
from itertools import product

from l2s_teach.corpus import Sentence
from l2s_teach.ordering import OrderScores
from l2s_teach.search import Lattice, Separator, Situation
from l2s_teach.search.task import State
from l2s_teach.tasks.parsing import heads_of, stack_of
from l2s_teach.views import svg
from l2s_teach.views.arcs import Arc, arc_diagram
from l2s_teach.views.boxes import END, MIDDLE, Box, bar, beside, figure, grid, label, stack
from l2s_teach.views.lattice import Layout, Marks
from l2s_teach.views.plane import Plane
from l2s_teach.views.svg import BLUE, GREY, INK, ORANGE, PAPER, PURPLE, Svg
from l2s_teach.views.transitions import oracle, position
from l2s_teach.views.word_rows import bigrams, phrase, scored_row, threaded
from l2s_teach.views.words import word_row


def large_lattice(
    lattice: Lattice, through: State = None, scores: bool = True, **marks: object
) -> Svg:
    """A lattice, perhaps with the path to one state in bold, and any other `Marks`."""
    bold = [] if through is None else lattice.path(through)
    marked = Marks(bold, scores=lattice.finals if scores else (), **marks)  # type: ignore[arg-type]
    drawn = Layout(lattice, size=21, spare=22, row=41).draw(marked)
    picture = figure(f"A lattice of {len(lattice.finals)} translations", drawn)
    return Svg(picture.replace('stroke-width="1"', 'stroke-width="1.6"'))  # for a projector


def large_plane(
    lattice: Lattice, situations: Sequence[Situation], separator: Separator | None = None
) -> Svg:
    """The actions of some situations, in the plane of their two features."""
    states = ", ".join(str(situation.state) for situation in situations)
    drawn = Plane(lattice, 270).draw(situations, separator)
    return figure(f"The actions of states {states}, in the plane", drawn)


def bars(title: str, figures: Mapping[str, str], most: float = 100) -> Svg:
    """A bar from 0 for each figure, such as "62.9 ± 0.8". A full bar stands for `most`."""
    rows = [
        (name, bar(float(text.split()[0].rstrip("%")) / most, 300), label(text, bold=True))
        for name, text in figures.items()
    ]
    said = "; ".join(f"{name}: {text}" for name, text in figures.items())
    return figure(f"{title}. {said}", label(title, colour=GREY), grid(rows, [END], row_gap=8))


def trellis(words: Sequence[str], tags: Sequence[str], path: Sequence[str]) -> Svg:
    """The states of a first-order tagger, one for each word and tag, with one path in bold."""
    at = {
        (t, tag): (30 + 130 * t, 36 + 38 * k)
        for t in range(len(words))
        for k, tag in enumerate(tags)
    }
    shapes = ""
    for t, before, after in product(range(1, len(words)), tags, tags):
        taken = (before, after) == (path[t - 1], path[t])
        ends = at[t - 1, before], at[t, after]
        shapes += svg.line(*ends, BLUE if taken else GREY, stroke_width=4 if taken else 0.6)
    for (t, tag), (x, y) in at.items():
        colour = BLUE if tag == path[t] else GREY
        shapes += svg.rect(x - 27, y - 11, 54, 22, rx=11, fill=PAPER, stroke=colour)
        shapes += svg.text(x, y + 4, tag, "middle", font_size=12)
    for t, word in enumerate(words):
        shapes += svg.text(at[t, tags[0]][0], 14, word, "middle", font_size=15, font_weight="bold")
    box = Box(shapes, 130 * len(words) - 70, 38 * len(tags) + 12)
    return figure(f"Every way to tag: {' '.join(words)}", box)


def parser_picture(sentence: Sentence, taken: Sequence[int]) -> Svg:
    """A transition parser's stack and buffer, and the gold arcs: built, within reach or lost."""
    task, state = position(sentence, taken)
    built, best = heads_of(state), heads_of(oracle(task, state)[1])
    arcs = []
    for k, head in enumerate(sentence.heads or ()):
        if built[k] == head:
            arcs.append(Arc(head, k + 1, "", BLUE, thickness=2))
        elif best[k] == head:
            arcs.append(Arc(head, k + 1, "", GREY, "4 3"))
        else:
            arcs.append(Arc(head, k + 1, "lost", ORANGE, "2 2", 2))
    names = ["", *sentence.words, "ROOT"]
    lists = {"Stack": [names[k] for k in stack_of(state)], "Buffer": names[state[1] :]}
    memory = [beside(label(name, bold=True), word_row(words)) for name, words in lists.items()]
    said = "; ".join(f"{name}: {' '.join(words)}" for name, words in lists.items())
    diagram = arc_diagram(sentence.words, arcs, column=66)
    return figure(said, diagram, beside(*memory, gap=24), gap=14, align=MIDDLE)


def reversal_picture(sentence: Sentence, scores: OrderScores, start: int, end: int) -> Svg:
    """A sentence, and the same with start:end reversed. The bigrams that change are heavy."""
    old = list(range(len(sentence)))
    new = old[:start] + old[start:end][::-1] + old[end:]
    segment, changed = dict.fromkeys(old[start:end], PURPLE), set(bigrams(old)) ^ set(bigrams(new))
    rows = {
        name: scored_row(sentence, scores, order, segment, changed)
        for name, order in [("Order σ", old), ("Proposal σ′", new)]
    }
    drawn = threaded(rows, [0, *(word + 1 for word in new), len(new) + 1], 50)
    return figure(f"{phrase(sentence, old)} becomes {phrase(sentence, new)}", drawn)


def span(left: str, right: str, heights: tuple[int, int], colour: str, name: str) -> Box:
    """A piece of Eisner's chart between two words. It is tallest at its head."""
    corners = [(10, 50), (10, 50 - heights[0]), (110, 50 - heights[1]), (110, 50), (10, 50)]
    shapes = svg.polyline(corners, colour, fill=colour, fill_opacity=0.25, stroke_width=1.5)
    for x, word, anchor in (7, left, "start"), (113, right, "end"):
        shapes += svg.text(x, 65, word, anchor, font_style="italic")
    return stack(Box(shapes, 120, 68), label(name, colour=INK), align=MIDDLE, gap=2)


def eisner_picture(case: str) -> Svg:
    """One of Eisner's two recurrences, "arc" or "half", for a head on the left."""
    rightwards, leftwards, arc = (44, 0), (0, 44), (44, 22)
    whole, first, second = {
        "arc": [
            span("h", "d", arc, ORANGE, "arc[h, d]"),
            span("h", "m", rightwards, BLUE, "half[h, m]"),
            span("m+1", "d", leftwards, BLUE, "half[d, m+1]"),
        ],
        "half": [
            span("h", "e", rightwards, BLUE, "half[h, e]"),
            span("h", "d", arc, ORANGE, "arc[h, d]"),
            span("d", "e", rightwards, BLUE, "half[d, e]"),
        ],
    }[case]
    sum_ = beside(whole, label("=", 22), first, label("+", 22), second, gap=14)
    return figure(f"How Eisner's algorithm builds a piece of the kind {case}", sum_)

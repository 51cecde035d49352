"""A lattice, drawn from left to right."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from l2s_teach.search import Lattice
from l2s_teach.search.task import Action, State
from l2s_teach.stop import stop_held
from l2s_teach.views import svg
from l2s_teach.views.boxes import Box, figure, legend
from l2s_teach.views.svg import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PURPLE, RED, YELLOW, Svg
from l2s_teach.views.widget import InputProblem

with stop_held():
    import networkx as nx

MOST_DRAWN_STATES = 300
STATE_COLOURS = [RED, BLUE, GREEN, PURPLE, ORANGE, "#12a5b8", "#d85fb0", YELLOW, "#a07850"]
RING = {"stroke": ORANGE, "stroke_width": 3, "stroke_dasharray": "5 2"}
NOTE = {"font_size": 11, "fill": BLUE}

STATE_KEY = svg.circle(12, -4, 6, fill=PAPER, stroke=INK)
FINAL_KEY = STATE_KEY + svg.circle(12, -4, 8, fill="none", stroke=INK, stroke_width=0.7)
COLOURED_KEY = svg.circle(12, -4, 6, fill=GREY, fill_opacity=0.3, stroke=GREY, stroke_width=2.5)
RING_KEY = svg.circle(12, -4, 7, fill="none", **RING)
PATH_KEY = svg.line_key(BLUE, stroke_width=4.5)


@dataclass
class Marks:
    """What to add to a bare lattice. An action is named by the state that it leads to."""

    path: Collection[State] = ()  # drawn bold
    strokes: Mapping[Action, float] = field(default_factory=dict)  # widths of coloured actions
    notes: Mapping[Action, str] = field(default_factory=dict)  # under an action's words
    badges: Mapping[Action, str] = field(default_factory=dict)  # after an action's words
    values: Mapping[State, str] = field(default_factory=dict)  # below a state, to its left
    scores: Collection[State] = ()  # final states whose 2-BLEU is shown
    colours: Mapping[State, str] = field(default_factory=dict)  # of states
    ringed: Collection[State] = ()
    colour: str = BLUE
    clickable_states: Collection[State] = ()  # `clicked` reads the key that a click reports
    clickable_actions: Collection[Action] = ()


def clicked(lattice: Lattice, key: str) -> tuple[str, State]:
    """What was clicked: ("state", the state) or ("action", the action)."""
    kind, index = key.split()
    return kind, lattice.states[int(index)]


class Layout:
    """Where each state goes: its depth gives x, and a state sits between its children.

    Columns of states alternate with columns of words, each as wide as its widest text. So no name
    can cover another. `spare` is the extra room round the words, for their marks.
    """

    def __init__(
        self, lattice: Lattice, size: float = 13, spare: float = 32, row: float = 30
    ) -> None:
        if len(lattice.states) > MOST_DRAWN_STATES:
            raise InputProblem(f"A picture can hold {MOST_DRAWN_STATES} states at most.")
        self.lattice, self.size, self.radius = lattice, size, 0.8 * size
        self.words = {to: words for _, to, words in lattice.graph.edges(data="label")}
        self.half_width = {
            state: max(self.radius, svg.text_width(str(state), size - 2) / 1.9 + 3)
            for state in lattice.states
        }
        ys: dict[State, float] = {}
        leaves = 0
        for state in nx.dfs_postorder_nodes(lattice.graph, lattice.start()):
            below = [ys[child] for child in lattice.actions(state)]
            middle = (below[0] + below[-1]) / 2 if below else size + 6 + row * leaves
            ys[state] = next((y for y in below if abs(y - middle) < row / 3), middle)
            leaves += not below
        self.at: dict[State, svg.Point] = {}
        self.words_at: dict[Action, float] = {}  # the x of their middle
        x = 0.0
        for layer in nx.bfs_layers(lattice.graph, lattice.start()):
            room = spare + max(svg.text_width(self.words.get(s, ""), size, True) for s in layer)
            half = max(self.half_width[state] for state in layer)
            self.words_at |= dict.fromkeys(layer, x + room / 2)
            self.at |= {state: (x + room + half, ys[state]) for state in layer}
            x += room + 2 * half
        self.width = x + 6 + svg.text_width("0.00", size, bold=True)
        self.height = max(ys.values()) + size + 3

    def draw(self, marks: Marks) -> Box:
        """The lattice, with these marks."""
        actions = [self.action(origin, to, marks) for origin, to in self.lattice.graph.edges]
        states = [self.state(state, marks) for state in self.lattice.states]
        return Box("".join(actions + states), self.width, self.height)

    def action(self, origin: State, to: State, marks: Marks) -> str:
        """An edge, with its words above it and its note below."""
        (x1, y1), (x2, y2), middle = self.at[origin], self.at[to], self.words_at[to]
        curve = f"M{x1:.1f} {y1:.1f}Q{x1:.1f} {y2:.1f} {x1 + self.size:.1f} {y2:.1f}H{x2:.1f}"
        width, weight = (4.5, "bold") if to in marks.path else (marks.strokes.get(to, 0), None)
        words = f"{self.words[to]} {marks.badges.get(to, '')}".strip()
        shapes = svg.path(curve, marks.colour if width else GREY, stroke_width=width or 1)
        shapes += svg.text(middle, y2 - 6, words, "middle", font_size=self.size, font_weight=weight)
        if to in marks.notes:
            shapes += svg.text(middle, y2 + 13, marks.notes[to], "middle", **NOTE)
        if to not in marks.clickable_actions:
            return shapes
        target = svg.path(curve, "transparent", stroke_width=18)
        return svg.clickable(f"action {self.lattice.states.index(to)}", target, shapes)

    def state(self, state: State, marks: Marks) -> str:
        """A circle, stretched to hold a long name, and doubled for a final state."""
        (x, y), half, size = self.at[state], self.half_width[state], self.size

        def outline(margin: float = 0, **style: object) -> str:
            across, down, style = half + margin, self.radius + margin, {"fill": "none"} | style
            return svg.rect(x - across, y - down, 2 * across, 2 * down, rx=down, **style)

        shapes = outline(fill=PAPER, stroke=INK)
        if colour := marks.colours.get(state):
            shapes += outline(fill=colour, fill_opacity=0.3, stroke=colour, stroke_width=2.5)
        if not self.lattice.actions(state):
            shapes += outline(2.2, stroke=INK, stroke_width=0.7)
        if state in marks.ringed:
            shapes += outline(4, **RING)
        shapes += svg.text(x, y + 0.3 * size, state, "middle", font_size=size - 2)
        if state in marks.scores:
            score, weight = self.lattice.scores[state], "bold" if state in marks.path else None
            shapes += svg.text(
                x + half + 6, y + 4, f"{score:.2f}", font_size=size, font_weight=weight
            )
        if value := marks.values.get(state):
            shapes += svg.text(x - half - 6, y + 13, value, "end", **NOTE)
        if state not in marks.clickable_states:
            return shapes
        return svg.clickable(f"state {self.lattice.states.index(state)}", shapes)


def compact_layout(lattice: Lattice) -> Layout:
    """A layout small enough to stand beside the plane."""
    return Layout(lattice, size=11, spare=12, row=24.5)


def lattice_picture(lattice: Lattice, through: State = None, scores: bool = True) -> Svg:
    """A lattice with the 2-BLEU of its translations, and perhaps the path to one state in bold."""
    bold = [] if through is None else lattice.path(through)
    keys = [(STATE_KEY, "state"), (svg.line_key(GREY, stroke_width=1), "action")]
    keys += [(FINAL_KEY, "final state" + ", with its 2-BLEU" * scores)]
    keys += [(PATH_KEY, "the path taken")] if bold else []
    drawn = Layout(lattice).draw(Marks(bold, scores=lattice.finals if scores else ()))
    return figure(f"A lattice of {len(lattice.finals)} translations", drawn, legend(keys))

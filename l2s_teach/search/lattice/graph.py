"""A translation lattice: a search space small enough to draw and to enumerate."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from l2s_teach.linear import hashed
from l2s_teach.search.bleu import bleu
from l2s_teach.search.task import Action, State
from l2s_teach.slips import Slip
from l2s_teach.stop import stop_held

with stop_held():
    import networkx as nx

Edge = tuple[State, State, str]  # from, to, the words that it adds
MOST_STATES = 2000


class LatticeError(Slip, ValueError):
    """These edges do not make a lattice. A notebook shows the reason, with no traceback."""


class Lattice:
    """The partial translations of one sentence, as a tree. It is a Task, with loss 1 − 2-BLEU.

    The action from→to is named by `to`. The start is the first edge's origin, unless it is given.
    A state stands for one partial translation, so where paths merge it is split: the copies of
    state 3 are "3.2", "3.3" and so on.

    r(s, a) = Φ(a) − Φ(s), for a potential Φ that is 0 at the start and the 2-BLEU at a final
    state. In between it is the 2-BLEU of the words so far, unless `potentials` says otherwise.
    `points` gives each action (from, to) real features; without it, each has a feature of its own.
    """

    def __init__(
        self,
        edges: Iterable[Edge],
        reference: str | Sequence[str],
        *,
        start: State = None,
        potentials: Mapping[State, float] | None = None,
        points: Mapping[tuple[State, State], Sequence[float]] | None = None,
    ) -> None:
        self.edges, self.points = list(edges), points
        self.reference = reference.split() if isinstance(reference, str) else list(reference)
        self.options = {"start": start, "potentials": potentials, "points": points}
        if not self.edges or not self.reference:
            raise LatticeError(
                "A lattice needs at least one edge, and a reference with a word in it."
            )
        for edge in self.edges:
            if not isinstance(edge, tuple | list) or len(edge) != 3 or not isinstance(edge[2], str):
                raise LatticeError(f'The edge {edge!r} should be written (from, to, "words").')
        self.initial = self.edges[0][0] if start is None else start
        self.graph = unfold(checked_graph(self.edges, self.initial), self.initial)
        self.states = list(self.graph)  # parents come before their children
        self.finals = [state for state in self.states if not self.actions(state)]
        self.branching = [state for state in self.states if len(self.actions(state)) > 1]
        self.scores = {state: bleu(self.words(state), self.reference) for state in self.states}
        ends = {state: self.scores[state] for state in (self.initial, *self.finals)}
        self.potentials = self.scores | dict(potentials or {}) | ends
        self.best: dict[State, float] = {}  # the best 2-BLEU within reach of each state
        for state in reversed(self.states):
            below = (self.best[action] for action in self.actions(state))
            self.best[state] = max(below, default=self.scores[state])
        self.longest = nx.dag_longest_path_length(self.graph)

    def __repr__(self) -> str:
        options = "".join(f", {k}={v!r}" for k, v in self.options.items() if v is not None)
        return f"Lattice({self.edges}, {' '.join(self.reference)!r}{options})"

    def node(self, state: State) -> dict[str, Any]:
        """What the graph knows of a state."""
        if state not in self.graph:
            raise ValueError(f"The lattice has no state {state!r}.")
        return self.graph.nodes[state]

    def path(self, state: State) -> list[State]:
        """The states from the start to this one."""
        return list(self.node(state)["path"])

    def words(self, state: State) -> list[str]:
        """The translation so far."""
        return list(self.node(state)["words"])

    def translation(self, state: State) -> str:
        """The translation so far, as one string."""
        return " ".join(self.words(state))

    def label(self, state: State, action: Action) -> str:
        """The words that an action adds."""
        return self.graph.edges[state, self.step(state, action)]["label"]

    def reward(self, state: State, action: Action) -> float:
        """r(s, a)."""
        return self.potentials[self.step(state, action)] - self.potentials[state]

    # The Task protocol.

    def horizon(self) -> int:
        return self.longest

    def start(self) -> State:
        return self.initial

    def actions(self, state: State) -> list[Action]:
        self.node(state)
        return list(self.graph.succ[state])

    def step(self, state: State, action: Action) -> State:
        if action not in self.actions(state):
            legal = ", ".join(f"{state}→{to}" for to in self.actions(state)) or "none (it is final)"
            raise ValueError(f"{state}→{action} is not an action. State {state} allows: {legal}.")
        return action

    def features(self, state: State) -> np.ndarray:
        actions = self.actions(state)
        if self.points is None:
            return hashed([[f"{state}→{action}"] for action in actions])
        origin = self.node(state)["name"]
        return np.array([self.points[origin, self.node(a)["name"]] for a in actions], dtype=float)

    def loss(self, state: State) -> float:
        return 1 - self.scores[state]

    def expert(self, state: State) -> Action:
        return max(self.actions(state), key=self.best.__getitem__)


def checked_graph(edges: list[Edge], start: State) -> nx.MultiDiGraph:
    """The edges as a graph, if it has no cycle and every state can be reached."""
    graph = nx.MultiDiGraph()
    for origin, to, words in edges:
        graph.add_edge(origin, to, label=words)
    if start not in graph:
        raise LatticeError(f"No edge leaves the start state, {start!r}.")
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [str(origin) for origin, *_ in nx.find_cycle(graph)]
        raise LatticeError(f"The edges form a cycle: {'→'.join([*cycle, cycle[0]])}.")
    reached = nx.descendants(graph, start) | {start}
    if lost := [state for state in graph if state not in reached]:
        raise LatticeError(f"State {lost[0]!r} cannot be reached from the start state, {start!r}.")
    return graph


def unfold(graph: nx.MultiDiGraph, start: State) -> nx.DiGraph:
    """The tree of the graph's paths: one state for each way of reaching one of the graph's."""
    tree, copies, queue = nx.DiGraph(), Counter[State](), deque([start])
    tree.add_node(start, name=start, path=(start,), words=())
    while queue:
        state = queue.popleft()
        here = tree.nodes[state]
        for _, name, label in graph.out_edges(here["name"], data="label"):
            copies[name] += 1
            child = name if copies[name] == 1 else f"{name}.{copies[name]}"
            while child != name and (child in graph or child in tree):
                child += "′"
            words = (*here["words"], *label.split())
            tree.add_node(child, name=name, path=(*here["path"], child), words=words)
            tree.add_edge(state, child, label=label)
            queue.append(child)
        if len(tree) > MOST_STATES:
            raise LatticeError(f"The lattice has more than {MOST_STATES:,} partial translations.")
    return tree

"""Watch a stochastic policy's probabilities move on a lattice, under several ways of training."""

from collections.abc import Mapping, Sequence

from l2s_teach.search import Lattice, Table, value, visits
from l2s_teach.views.boxes import bar, figure, grid, heading, label, legend
from l2s_teach.views.lattice import FINAL_KEY, Layout, Marks
from l2s_teach.views.svg import BLUE, GREY, Svg, line_key
from l2s_teach.views.widget import InputProblem, Steps, Widget, dropdown

THICKEST = 7
KEYS = [
    (line_key(BLUE, stroke_width=5), "thicker: more of the policy's paths go this way"),
    (line_key(GREY, stroke_width=1), "under 1% of them"),
    (FINAL_KEY, "final state, with its 2-BLEU"),
]


def soft_policy_picture(lattice: Lattice, policies: Mapping[str, Table], shown: str) -> Svg:
    """One policy's probabilities on the lattice, and the values of all the policies."""
    policy, reach = policies[shown], visits(lattice, policies[shown])
    marks = Marks(
        strokes={to: round(1 + (THICKEST - 1) * p, 1) for to, p in reach.items() if p >= 0.01},
        badges={a: f"{p:.0%}" for state in lattice.branching for a, p in policy[state].items()},
        scores=lattice.finals,
    )
    rows = []
    for name, other in policies.items():
        score, chosen = value(lattice, lattice.start(), other), name == shown
        length = bar(round(score, 2), 300, BLUE if chosen else GREY)
        rows.append([label(name, bold=chosen), length, label(f"V = {score:.2f}")])
    return figure(
        f"The probabilities of a policy on a lattice: {shown}",
        heading(shown, "After each action's words: π(a | s)"),
        Layout(lattice, size=12, spare=50, row=28).draw(marks),
        legend(KEYS),
        grid(rows),
    )


class SoftPolicyPlayer(Widget):
    """`runs` maps a name to the policy after each step, as a table of probabilities."""

    def __init__(
        self, lattice: Lattice, runs: Mapping[str, Sequence[Table]], shown: str = "", step: int = 0
    ) -> None:
        super().__init__()
        if not runs or not all(runs.values()):
            raise InputProblem("Give at least one run, and at least one policy in each.")
        self.lattice, self.runs = lattice, dict(runs)
        last = min(map(len, runs.values())) - 1
        self.signal = self.watch(dropdown("Signal", list(runs), value=shown or next(iter(runs))))
        self.step = self.watch(Steps(step, max=last, description="Step"))
        self.show([self.signal, self.step.player(250), self.step])

    def picture(self) -> Svg:
        policies = {name: run[self.step.value] for name, run in self.runs.items()}
        return soft_policy_picture(self.lattice, policies, self.signal.value)

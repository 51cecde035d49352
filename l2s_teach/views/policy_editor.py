"""Edit a policy, and watch its values and its tutor's advice."""

from collections.abc import Mapping

import ipywidgets

from l2s_teach.search import Lattice, expert_table, follow, potential_loss, q_value, tutor, value
from l2s_teach.search.task import Action, State
from l2s_teach.views.lattice import Layout, Marks, ring
from l2s_teach.views.svg import (
    BLUE,
    GREY,
    ORANGE,
    WIDTH,
    Svg,
    group,
    legend,
    line,
    line_key,
    svg,
    text,
)
from l2s_teach.views.widget import InputProblem, Widget

EXPERT_MARK, TUTOR_MARK = "★", "▲"


def state_table(lattice: Lattice, policy: Mapping[State, Action], state: State) -> list[list[str]]:
    """The rows that explain one state: each action's reward, Q values and potential losses."""
    best = expert_table(lattice)
    rows = [
        [f"State {state}", "r", "Q for τ", "ℓ for τ", "Q for expert", "ℓ for expert", "chosen by"]
    ]
    for action in lattice.actions(state):
        numbers = [lattice.reward(state, action)]
        for future in (policy, best):
            numbers += [
                q_value(lattice, state, action, future),
                potential_loss(lattice, state, action, future),
            ]
        choosers = {
            "τ": policy[state],
            f"{TUTOR_MARK} tutor": tutor(lattice, state, policy),
            f"{EXPERT_MARK} expert": best[state],
        }
        names = ", ".join(name for name, choice in choosers.items() if choice == action)
        rows.append(
            [
                f"{state}→{action} {lattice.label(state, action)}",
                *(f"{n:z.2f}" for n in numbers),
                names,
            ]
        )
    return rows


def policy_picture(lattice: Lattice, policy: Mapping[State, Action], focus: State) -> Svg:
    """A policy with its values, the expert's and the tutor's choices, and one state in detail."""
    layout, best = Layout(lattice, gap=72, row=29), expert_table(lattice)
    advice = {state: tutor(lattice, state, policy) for state in lattice.branching}
    disputed = [state for state in lattice.branching if advice[state] != best[state]]
    badges = {
        a: EXPERT_MARK * (a in best.values()) + TUTOR_MARK * (a in advice.values())
        for a in lattice.states
    }
    values = {s: f"{value(lattice, s, policy):z.2f}" for s in lattice.states if lattice.actions(s)}
    final = follow(lattice, lattice.start(), policy)
    marks = Marks(
        lattice.path(final),
        dict.fromkeys(policy.values(), 2.2),
        badges=badges,
        values=values,
        scores=lattice.finals,
        ringed=disputed,
        click="actions",
    )
    outcome = f"τ writes “{lattice.translation(final)}”, with 2-BLEU {lattice.scores[final]:.2f}."
    where = ", ".join(map(str, disputed))
    dispute = (
        f"Tutor and expert disagree in state{'s' * (len(disputed) > 1)} {where}."
        if disputed
        else "Tutor and expert agree everywhere."
    )
    keys = [
        (line_key(BLUE, stroke_width=2.2), "τ's choice"),
        (line_key(BLUE, stroke_width=4.5), "τ's path"),
        (text(0, 0, "0.36", font_size=11, fill=BLUE), "V(s; τ)"),
        (text(10, 0, EXPERT_MARK), "expert's choice"),
        (text(10, 0, TUTOR_MARK), "tutor's choice"),
        (ring(12, -4, 7), "they disagree"),
    ]
    top = layout.height + 48
    parts = [
        text(4, 16, outcome, font_size=14),
        text(4, 36, dispute, font_size=14, fill=ORANGE if disputed else GREY),
        group(layout.draw(marks), y=44),
        legend(4, top + 4, keys),
        line((4, top + 40), (WIDTH - 30, top + 40), GREY),
    ]
    rows = state_table(lattice, policy, focus)
    for k, row in enumerate(rows):
        y, weight = top + 34 + 22 * k, None if k else "bold"
        parts += [
            text(x, y, cell, "end", font_weight=weight)
            for x, cell in zip((200, 285, 360, 480, 585), row[1:-1])
        ]
        parts += [text(4, y, row[0], font_weight=weight), text(620, y, row[-1], font_weight=weight)]
    return svg(max(layout.width, WIDTH - 20), top + 24 + 22 * len(rows), outcome, parts)


class PolicyEditor(Widget):
    """Click an action to make it the policy's choice, or use the two lists."""

    def __init__(self, lattice: Lattice, policy: Mapping[State, Action]) -> None:
        super().__init__()
        if not lattice.branching:
            raise InputProblem("This lattice offers no choice, so there is no policy to edit.")
        self.lattice, self.policy = lattice, dict(policy)
        narrow = {"width": "auto"}
        self.state = ipywidgets.Dropdown(
            options=lattice.branching, description="In state", layout=narrow
        )
        self.action = ipywidgets.Dropdown(description="τ takes", layout=narrow)
        self.change({})
        self.watch(self.state, lambda _: self.change({}))
        self.watch(self.action, lambda action: self.change({self.state.value: action}))
        self.on_click(lambda key: self.choose(lattice.states[int(key)]))
        advise = self.button("Follow the tutor", self.follow_tutor)
        reset = self.button("Reset", lambda: self.change(policy))
        self.show([self.state, self.action, advise, reset])

    def change(self, choices: Mapping[State, Action]) -> None:
        """Change some of the policy's choices, and bring the list of actions up to date."""
        self.policy |= choices
        state = self.state.value
        self.action.options = [
            (f"{state}→{a}  {self.lattice.label(state, a)}", a) for a in self.lattice.actions(state)
        ]
        self.action.value = self.policy[state]

    def choose(self, action: Action) -> None:
        """Make this action the choice in its state, if there is a choice there."""
        origin = self.lattice.path(action)[-2:][0]
        if origin != action and origin in self.lattice.branching:
            self.state.value = origin
            self.change({origin: action})

    def follow_tutor(self) -> None:
        """Take the tutor's advice in every state at once."""
        self.change({s: tutor(self.lattice, s, self.policy) for s in self.lattice.branching})

    def picture(self) -> Svg:
        return policy_picture(self.lattice, self.policy, self.state.value)

"""Edit a policy, and watch its values and its tutor's advice."""

from collections.abc import Mapping

from l2s_teach.search import Lattice, expert_table, follow, potential_loss, q_value, tutor, value
from l2s_teach.search.task import Action, State
from l2s_teach.views import svg
from l2s_teach.views.boxes import END, START, figure, grid, heading, label, legend, rule
from l2s_teach.views.lattice import COLOURED_KEY, PATH_KEY, RING_KEY, Layout, Marks, clicked
from l2s_teach.views.svg import BLUE, GREY, Svg
from l2s_teach.views.widget import InputProblem, Widget, dropdown

EXPERT_MARK, TUTOR_MARK = "★", "▲"
KEYS = [
    (svg.line_key(BLUE, stroke_width=2.2), "τ's choice"),
    (PATH_KEY, "τ's path"),
    (svg.text(0, 0, "0.36", font_size=10, fill=BLUE), "V(s; τ)"),
    (svg.text(10, 0, EXPERT_MARK), "expert's choice"),
    (svg.text(10, 0, TUTOR_MARK), "tutor's choice"),
    (RING_KEY, "they disagree"),
    (COLOURED_KEY, "in the table"),
]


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
        words = f"{state}→{action} {lattice.label(state, action)}"
        rows.append([words, *(f"{number:z.2f}" for number in numbers), names])
    return rows


def policy_picture(lattice: Lattice, policy: Mapping[State, Action], focus: State) -> Svg:
    """A policy with its values, the expert's and the tutor's choices, and one state in detail."""
    best = expert_table(lattice)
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
        colours={focus: GREY},
        ringed=disputed,
        clickable_states=lattice.branching,
        clickable_actions=[a for state in lattice.branching for a in lattice.actions(state)],
    )
    outcome = f"τ writes “{lattice.translation(final)}”: 2-BLEU {lattice.scores[final]:.2f}."
    where = f"state{'s' * (len(disputed) > 1)} {', '.join(map(str, disputed))}"
    dispute = "Tutor and expert " + (f"disagree in {where}." if disputed else "agree everywhere.")
    header, *rows = state_table(lattice, policy, focus)
    table = grid([[label(cell, bold=True) for cell in header], *rows], [START, *[END] * 5], gap=20)
    drawn = Layout(lattice, spare=38, row=31).draw(marks)
    return figure(outcome, heading(outcome, dispute), drawn, legend(KEYS), rule(), table, gap=4)


class PolicyEditor(Widget):
    """Click an action to make it the policy's choice, or a state to inspect it."""

    def __init__(self, lattice: Lattice, policy: Mapping[State, Action]) -> None:
        super().__init__()
        if not lattice.branching:
            raise InputProblem("This lattice offers no choice, so there is no policy to edit.")
        self.lattice, self.policy = lattice, dict(policy)
        self.state = dropdown("In state", lattice.branching, "auto")
        self.action = dropdown("τ takes", width="auto")
        self.change({})
        self.watch(self.state, lambda _: self.change({}))
        self.watch(self.action, lambda action: self.change({self.state.value: action}))
        self.on_click(lambda key: self.click(*clicked(lattice, key)))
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

    def click(self, kind: str, target: State) -> None:
        """Turn to a state, or make an action the choice in its state."""
        self.state.value = target if kind == "state" else self.lattice.path(target)[-2]
        self.change({} if kind == "state" else {self.state.value: target})

    def follow_tutor(self) -> None:
        """Take the tutor's advice in every state at once."""
        self.change({s: tutor(self.lattice, s, self.policy) for s in self.lattice.branching})

    def picture(self) -> Svg:
        return policy_picture(self.lattice, self.policy, self.state.value)

"""Exercises on roll-outs, AggreVaTe and DAgger."""

from typing import Any

from numpy.random import Generator

from l2s_teach.exercises.checker import Cases, Exercise, Question, Wrong, same
from l2s_teach.search import (
    EXPERT,
    ExactLearner,
    Lattice,
    Policy,
    Separator,
    Situation,
    Table,
    aggrevate,
    collect,
    expert,
    follow,
    learned,
    random_lattice,
    survey_lattice,
)
from l2s_teach.search.task import State

from .lattices import full_policy, lattices
from .lesson03 import cost_on_expert_path


def clf_prob(lattice: Lattice, roll_in: Table, roll_out: Table) -> dict[State, list[float]]:
    """The costs in each state of one episode."""
    situations = collect([lattice], roll_in, roll_out)
    return {situation.state: situation.costs.tolist() for situation in situations}


def raw_losses(lattice: Lattice, roll_in: Table, roll_out: Table) -> dict[State, list[float]]:
    """The final losses, which are not yet costs."""
    return {
        state: [lattice.loss(follow(lattice, a, roll_out)) for a in lattice.actions(state)]
        for state in clf_prob(lattice, roll_in, roll_out)
    }


def two_policies(rng: Generator) -> Cases:
    """A lattice and two policies."""
    for lattice in lattices(rng):
        yield lattice, full_policy(lattice, rng), full_policy(lattice, rng)


def classifiers(lattice: Lattice, iterations: int, **options: Any) -> list[Policy]:
    """π_1 … π_N."""
    run = aggrevate([lattice], ExactLearner(), iterations, **options)
    return [done.classifier for done in run.history]


def forgetful(lattice: Lattice, iterations: int) -> list[Policy]:
    """The loop without aggregation."""
    policies: list[Policy] = [EXPERT]
    for _ in range(iterations):
        policies.append(ExactLearner().fit(collect([lattice], policies[-1], EXPERT)))
    return policies[1:]


def appended(lattice: Lattice, iterations: int) -> Policy:
    """The first fit, on a list that holds a list of situations. It raises an error."""
    nested: Any = [collect([lattice], EXPERT, EXPERT)]
    return ExactLearner().fit(nested)


def each_state_once(lattice: Lattice, iterations: int) -> list[Policy]:
    """The loop that keeps one situation for each state."""
    policies: list[Policy] = [EXPERT]
    known: dict[State, Situation] = {}
    for _ in range(iterations):
        known |= {found.state: found for found in collect([lattice], policies[-1], EXPERT)}
        policies.append(ExactLearner().fit(list(known.values())))
    return policies[1:]


def runs(rng: Generator) -> Cases:
    """A lattice and a number of iterations."""
    for size in sorted([1, 2] * 4):
        yield random_lattice(rng, size), size
    yield random_lattice(37, 2), 3  # here a policy comes twice, and then still changes
    for size in sorted([3, 4] * 4):
        yield random_lattice(rng, size), size
    yield survey_lattice(), 5


def same_angles(yours: list[Separator], expected: list[Separator], *case: object) -> bool:
    """Whether two lists of separators agree."""
    if not isinstance(yours, list | tuple):
        raise Wrong("Return a list, with the policy of every iteration.")
    if any(isinstance(policy, ExactLearner) for policy in yours):
        raise Wrong("That is the learner. The policy is what its `fit` returns.")
    if not all(isinstance(policy, Policy) for policy in yours):
        raise Wrong("The list should hold the policies themselves, as `fit` returns them.")
    left, right = ([getattr(p, "angle", p) for p in policies] for policies in (yours, expected))
    return same(left, right)


def rope_loss(epsilon: float, length: int) -> float:
    """The expected loss of a walker who follows the cue and climbs back after a fall."""
    wrong, total = 0.0, 0.0
    for _ in range(length):
        wrong = (1 - wrong) * epsilon  # a step after a mistake is a climb, which never fails
        total += wrong
    return total


# fmt: off
EXERCISES = {
    "5.1": Exercise(
        clf_prob,
        two_policies,
        {
            "Those are losses. Subtract the least, so that the best costs 0.":
                raw_losses,
            "The roll-out policy, not the roll-in, finishes the path after each action.":
                lambda solve, roll_in: solve(roll_out=roll_in),
            "The roll-in policy, not the roll-out, decides which state comes next.":
                lambda solve, roll_out: solve(roll_in=roll_out),
            "You price the actions with the expert. Use `roll_out`.":
                lambda solve: solve(roll_out=EXPERT),
        },
    ),
    "5.2": Exercise(
        classifiers,
        runs,
        {
            "You fit on the newest situations alone. Keep all the earlier ones too.":
                forgetful,
            "Roll in with the latest policy, not always with the expert.":
                lambda solve: solve(roll_in=expert),
            "AggreVaTe rolls out with the expert.":
                lambda solve: solve(roll_out=learned),
            "The two policies have changed places. The latest one rolls in, and the expert rolls "
            "out: collect([lattice], roll_in=policy, roll_out=EXPERT).":
                lambda solve: solve(roll_in=expert, roll_out=learned),
            "Leave π₀, the expert, out of the list.":
                lambda solve: [EXPERT, *solve()],
            "Add each policy to the list after you have fitted it, not before.":
                lambda solve: [EXPERT, *solve()[:-1]],
            "The loop stops one iteration early. It should fit `iterations` policies.":
                lambda solve: solve()[:-1],
            "You return after the first iteration. Is `return` inside the loop?":
                lambda solve: solve(iterations=1),
            "A state that is met again is added again, so that it counts for more.":
                each_state_once,
            "`collect` returns a list, so `append` makes a list of lists. Use `+=` or `extend`.":
                appended,
        },
        agree=same_angles,
    ),
    "5.3": Question(
        lambda: cost_on_expert_path(88.6, roll_out=None),
        {
            "That is its cost for AggreVaTe. DAgger charges 1 for a mistake.":
                lambda: cost_on_expert_path(88.6),
        },
    ),
    "5.4": Question(
        rope_loss(0.002, 1000),
        {
            "That is εT², the bound for a walker who stays down.":
                0.002 * 1000**2,
            "The fall is a mistake, but climbing back is the right action, and costs nothing.":
                2 * rope_loss(0.002, 1000),
        },
        tolerance=0.05,
    ),
}

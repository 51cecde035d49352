"""Run policies on tasks: roll in, roll out, and collect situations.

The functions marked `@jitable` run as plain Python on a plain task, and compiled on a compilable
one. They draw nothing at random: their plans hold the draws.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from l2s_teach.compiling import jitable, suited_to
from l2s_teach.linear import Floats
from l2s_teach.search.plans import Plan, Planner, decide
from l2s_teach.search.policies import EXPERT, Policy, share_one_draw
from l2s_teach.search.task import Action, Seed, Situation, State, Task


class Outcome(NamedTuple):
    """A complete path: its actions, its final state, and the loss there."""

    actions: list[Action]
    state: State
    loss: float


@jitable
def finish(task: Task, state: State, t: int, plan: Plan, draw: int) -> tuple[list, State, float]:
    """Follow a plan from a state, reached at step t, to the end. Returns an Outcome's fields."""
    taken: list[Action] = []
    actions = task.actions(state)
    while len(actions) > 0:
        action = decide(plan, draw, t, task, state, actions)
        taken.append(action)
        state, t = task.step(state, action), t + 1
        actions = task.actions(state)
    return taken, state, task.loss(state)


@jitable
def action_costs(task: Any, state: State, actions: Any, t: int, out: Plan, imitate: bool) -> Floats:
    """ℓ(s, a; π_out) for each action a: its mean final loss, less that of the best action.

    A roll-out plan with no draws asks for the task's closed form. To imitate is to charge 1 for
    any action but the expert's.
    """
    draws = len(out.who)
    if draws == 0 and not imitate:
        return task.costs(state)
    losses = np.zeros(len(actions))
    if imitate:
        best = task.expert(state)
        for k, action in enumerate(actions):
            losses[k] = action != best
    else:
        for k, action in enumerate(actions):
            after = task.step(state, action)
            for draw in range(draws):  # the same draws for every action, which lowers the variance
                losses[k] += finish(task, after, t + 1, out, draw)[2] / draws
    return losses - min(losses)


@jitable
def episode(task: Task, roll_in: Plan, roll_out: Plan, imitate: bool) -> list[Any]:
    """Walk with the roll-in, and note (state, actions, features, costs) at every choice."""
    found = []
    state, t = task.start(), 0
    actions = task.actions(state)
    while len(actions) > 0:
        features = task.features(state)
        if len(actions) > 1:
            costs = action_costs(task, state, actions, t, roll_out, imitate)
            found.append((state, actions, features, costs))
        state, t = task.step(state, decide(roll_in, 0, t, task, state, actions, features)), t + 1
        actions = task.actions(state)
    return found


def planned(
    like: Task, roll_in: Policy, roll_out: Policy | None, roll_outs: int = 1
) -> Callable[[Task, Generator], Iterator[tuple[Plan, Plan, bool, float]]]:
    """A function that gives the plans, `imitate` and the weight of the episodes of a task.

    Equation 8 draws once for a whole trajectory, roll-in and roll-out together. So its roll-outs
    are averaged by repeating the episode, and those of other policies within one episode.
    """
    if roll_outs < 1:
        raise ValueError(f"roll_outs must be at least 1, not {roll_outs}.")
    shared = share_one_draw(roll_in, roll_out)
    no_draws = roll_out is None or (roll_out is EXPERT and hasattr(like, "costs"))
    planner_in = Planner(roll_in, like)
    planner_out = Planner(roll_out or EXPERT, like, 0 if no_draws or shared else roll_outs)

    def episodes(task: Task, rng: Generator) -> Iterator[tuple[Plan, Plan, bool, float]]:
        for _ in range(roll_outs if shared else 1):
            plan = planner_in.plan(task, rng)
            if shared:
                yield plan, plan, False, 1 / roll_outs
            else:
                yield plan, planner_out.plan(task, rng), roll_out is None, 1.0

    return episodes


def collect(
    tasks: Sequence[Task],
    roll_in: Policy,
    roll_out: Policy | None,
    seed: Seed = 0,
    roll_outs: int = 1,
) -> list[Situation]:
    """Clf_Prob(π_in, π_out): the states that π_in visits, with each action's cost under π_out.

    Costs are means over `roll_outs` draws. With roll_out=None there is no roll-out: the expert's
    action costs 0, and all others 1.
    """
    rng, situations = np.random.default_rng(seed), []
    run = suited_to(first(tasks), episode)
    episodes = planned(first(tasks), roll_in, roll_out, roll_outs)
    for task in tasks:
        for plan_in, plan_out, imitate, weight in episodes(task, rng):
            situations += as_situations(run(task, plan_in, plan_out, imitate), weight)
    return situations


def as_situations(found: list[Any], weight: float) -> list[Situation]:
    """What an episode found, as situations."""
    return [Situation(s, a, f, np.asarray(costs, float), weight) for s, a, f, costs in found]


def predict(tasks: Sequence[Task], policy: Policy, seed: Seed = 0) -> list[Outcome]:
    """What a policy makes of each task, from its start to its end."""
    if len(tasks) == 0:
        return []
    rng, planner = np.random.default_rng(seed), Planner(policy, tasks[0])
    run = suited_to(tasks[0], finish)
    return [Outcome(*run(task, task.start(), 0, planner.plan(task, rng), 0)) for task in tasks]


def mean_loss(tasks: Sequence[Task], policy: Policy, seed: Seed = 0) -> float:
    """L(π), from one trajectory of each task."""
    first(tasks)
    return sum(outcome.loss for outcome in predict(tasks, policy, seed)) / len(tasks)


def first(tasks: Sequence[Task]) -> Task:
    """The first of a list of tasks, which stands for the kind of them all."""
    if hasattr(tasks, "start"):
        raise TypeError("Pass a list of tasks, even if there is just one: [task].")
    if len(tasks) == 0:
        raise ValueError("The list of tasks is empty.")
    return tasks[0]

"""Collect a training set: one episode on each task."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from l2s_teach.progress import progress_bar
from l2s_teach.search.episodes import episode
from l2s_teach.search.fast import fastest
from l2s_teach.search.inputs import (
    PolicyLike,
    RollOut,
    as_policy,
    as_roll_out,
    checked_tasks,
    horizon_of,
)
from l2s_teach.search.mixtures import share_one_draw
from l2s_teach.search.policies import EXPERT, Draw, Policy
from l2s_teach.search.pricing import ClosedForm, Pricing, RollOuts
from l2s_teach.search.task import Seed, Situation, Task

CLOSED_FORM = ClosedForm()


def collect(
    tasks: Sequence[Task],
    roll_in: PolicyLike,
    roll_out: RollOut,
    seed: Seed = 0,
    roll_outs: int = 1,
) -> list[Situation]:
    """A training set: the states that π_in visits, with each action's cost under π_out.

    The survey calls it Clf_Prob(π_in, π_out), a classification problem. Costs are means over
    `roll_outs` draws. In place of π_out, you can give any way of pricing.
    """
    if roll_outs < 1:
        raise ValueError(f"roll_outs must be at least 1, not {roll_outs}.")
    policies = as_policy(roll_in), as_roll_out(roll_out)
    if share_one_draw(*policies) and roll_outs > 1:
        # Such an episode has just one draw. So we average by running it several times.
        repeated = collect([task for task in tasks for _ in range(roll_outs)], *policies, seed)
        return [situation._replace(weight=1 / roll_outs) for situation in repeated]
    rng, situations = np.random.default_rng(seed), []
    with fastest(episode, checked_tasks(tasks, *policies)) as run:  # compiled, if it can be
        for task in progress_bar(tasks, "Collecting"):
            situations += run(task, *plan_episode(task, *policies, rng, roll_outs), rng)
    return situations


def plan_episode(
    task: Task, roll_in: Policy, roll_out: Policy | Pricing, rng: Generator, roll_outs: int = 1
) -> tuple[Draw, Pricing]:
    """Who decides at each step of the roll-in, and how the actions are priced."""
    horizon = horizon_of(task)
    draw = roll_in.draw(horizon, rng)
    if not isinstance(roll_out, Policy):  # it is a way of pricing already
        return draw, roll_out
    has_formula = hasattr(task, "costs")  # for the expert's roll-outs
    if has_formula and roll_out is EXPERT:
        return draw, CLOSED_FORM
    shared = share_one_draw(roll_in, roll_out)
    draws = [draw] if shared else [roll_out.draw(horizon, rng) for _ in range(roll_outs)]
    all_expert = has_formula and draws == [[EXPERT] * horizon] * len(draws)  # a mixture can be so
    return draw, CLOSED_FORM if all_expert else RollOuts(draws)

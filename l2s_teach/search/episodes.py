"""An episode: walk through a task with the roll-in, and price the actions on the way.

`collect` runs one episode on each task of a list. Its file, collecting.py, adds no new idea.
"""

from numpy.random import Generator

from l2s_teach.compiling import jitable
from l2s_teach.search.policies import Draw
from l2s_teach.search.pricing import Pricing, choice_in, policy_at
from l2s_teach.search.task import Situation, Task


@jitable
def episode(task: Task, roll_in: Draw, pricing: Pricing, rng: Generator) -> list[Situation]:
    """Walk through one task with the roll-in, and price the actions at every choice."""
    situations = []
    state, t = task.start(), 0
    actions = task.actions(state)
    while len(actions) > 0:
        policy, action = policy_at(roll_in, t, state), actions[0]
        if len(actions) > 1:
            costs = pricing.costs(task, state, actions, t, rng)
            if len(costs) != len(actions):
                raise ValueError("costs must give exactly one number for each action.")
            situation = Situation(state, actions, task.features(state), costs, 1.0)
            situations.append(situation)
            action = choice_in(policy, task, situation, rng)
        state, t = task.step(state, action), t + 1
        actions = task.actions(state)
    return situations

"""What callers may pass to the engine, and plain errors for what they may not."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from math import isclose, prod
from numbers import Integral
from traceback import walk_tb
from typing import Any, TypeVar

from numpy.random import Generator

from l2s_teach.search.policies import Classifier, Decisions, Policy
from l2s_teach.search.pricing import Imitation, Pricing
from l2s_teach.search.schema import check_schema, schema_of
from l2s_teach.search.task import Action, State, Task

Table = Mapping[State, Any]  # for each state, an action, or a dictionary of their probabilities
PolicyLike = Policy | Table
RollOut = PolicyLike | Pricing | None
Function = TypeVar("Function", bound=Callable[..., Any])
LONGEST_HORIZON = 1_000_000


@dataclass(frozen=True)
class Lookup(Classifier):
    """A policy written out as a Table. Wherever a policy is expected, the bare table will do."""

    table: Table

    def scores(self, state: State, actions: Any, features: Any = None) -> list[float]:
        """π(a | s) for each action."""
        if state not in self.table and len(actions) > 1:
            raise ValueError(f"The policy does not say what to do in state {state!r}.")
        entry = self.table.get(state, actions[0])
        chances = entry if isinstance(entry, Mapping) else {entry: 1.0}
        if illegal := [action for action in chances if action not in actions]:
            raise ValueError(f"{state}→{illegal[0]} is not an action. That state allows {actions}.")
        if not isclose(sum(chances.values()), 1) or min(chances.values()) < 0:
            raise ValueError(f"In state {state!r}, {chances} are not probabilities that sum to 1.")
        return [chances.get(action, 0.0) for action in actions]

    def act(self, task: Task, state: State, rng: Generator) -> Action:
        actions = task.actions(state)
        return actions[rng.choice(len(actions), p=self.scores(state, actions))]

    def probability(self, task: Task, decisions: Decisions) -> float:
        options = [(state, list(task.actions(state)), action) for state, action in decisions]
        return prod(self.scores(s, actions)[actions.index(a)] for s, actions, a in options)

    def __hash__(self) -> int:
        return len(self.table)


def as_policy(policy: PolicyLike) -> Policy:
    """The policy itself, or the Lookup of a table."""
    if isinstance(policy, Policy):
        return policy
    if isinstance(policy, Mapping):
        return Lookup(policy)
    raise TypeError(
        f"A {type(policy).__name__} is not a policy. Pass EXPERT, RANDOM, a run's .policy, a"
        " dictionary of actions, or an instance of your own subclass of Policy or Classifier."
    )


def as_roll_out(roll_out: Any) -> Policy | Pricing:
    """A policy or a way of pricing. `roll_out=None` is another way to write `Imitation()`."""
    if roll_out is None:
        return Imitation()
    return roll_out if hasattr(roll_out, "costs") else as_policy(roll_out)


def checked_tasks(tasks: Sequence[Any], *policies: Any, least: int = 1) -> Sequence[Any]:
    """The tasks, if they are a list that is long enough, and these policies can be used on them."""
    if hasattr(tasks, "start"):
        raise TypeError("Pass a list of tasks, even if there is just one: [task].")
    if len(tasks) < least:
        raise ValueError("The list of tasks is empty.")
    if len(tasks) > 0 and not hasattr(tasks[0], "horizon"):
        raise TypeError(f"A {type(tasks[0]).__name__} is not a task: it has no method `horizon`.")
    schema = schema_of(tasks)
    for policy in policies:
        check_schema(policy, schema)
    return tasks


def horizon_of(task: Task) -> int:
    """task.horizon(), if it is within the engine's limit."""
    if not 0 <= (horizon := task.horizon()) <= LONGEST_HORIZON:
        raise ValueError(f"A horizon must be between 0 and {LONGEST_HORIZON:,}, not {horizon}.")
    return horizon


def where_it_happened(error: Exception, task: Task, tasks: Sequence[Task]) -> str:
    """The task of an error, and the last state that the calls in its traceback were working on."""
    place = next((k for k, other in enumerate(tasks) if other is task), None)
    calls = [frame.f_locals for frame, _ in walk_tb(error.__traceback__)]
    states = [f", in state {names['state']!r:.200}" for names in calls if "state" in names]
    return f"It happened in task {place} of the list{''.join(states[-1:])}: {task!r:.200}"


def rounds(count: int) -> range:
    """1 … N."""
    if not (isinstance(count, Integral) and count >= 1):
        raise ValueError(f"An algorithm needs at least one round, not {count!r:.60}.")
    return range(1, count + 1)


def passes_for(learner: Any, passes: int | None) -> int:
    """How many passes an online algorithm makes: by default, as many as the learner's batch fit."""
    return len(rounds(getattr(learner, "passes", 10) if passes is None else passes))


def check_learner(learner: Any, method: str) -> None:
    """Refuse what is not a learner with this method: `fit` for batches, and `start` for online."""
    if isinstance(learner, type):
        raise TypeError(f"Pass a learner, not its class: {learner.__name__}().")
    if not hasattr(learner, method):
        raise TypeError(f"This needs a learner with a method `{method}`, such as Perceptron().")
    if method == "fit" and "X" in signature(learner.fit).parameters:
        raise TypeError(
            f"{type(learner).__name__} fits a matrix X, but a learner fits a list of situations."
            ' Use Perceptron() or LeastSquares(), or see "Add a learner" in docs/library.md.'
        )


def explains_options(algorithm: Function) -> Function:
    """Make an algorithm name the option that is unknown or of the wrong kind, and the cure."""
    known = signature(algorithm).parameters

    @wraps(algorithm)
    def run(*arguments: Any, **options: Any) -> Any:
        for name, value in options.items():
            if name not in known:
                raise TypeError(
                    f"This algorithm has no option `{name}`. It takes {', '.join(known)}."
                    " A batch algorithm counts `iterations`, and an online one counts `passes`."
                )
            if name in ("roll_in", "roll_out") and not callable(value):
                raise TypeError(
                    f"Here {name} is a rule that gives a policy for each round, not {value!r:.60}."
                    f" Write {name}=expert or {name}=learned, in lower case, or a function such as"
                    " `lambda policy: RANDOM`. For DAgger's costs, write roll_out=no_roll_out."
                )
            if name == "interpolate" and (isinstance(value, type) or not callable(value)):
                raise TypeError(
                    f"interpolate is one_step, or BetaMixture(0.5) for a β, not {value!r:.60}."
                )
        return algorithm(*arguments, **options)

    return run  # type: ignore[return-value]

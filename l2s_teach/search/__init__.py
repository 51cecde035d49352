"""Part I, learning to search.

The core, in the order to read it:    task, policies, pricing, episodes, algorithms.
Read when you need one:               online (and LOLS), mixtures (SEARN's policies), outcomes
                                      (`predict`), training_data (held-out roll-ins), comparing,
                                      beam, beam_training, learners/, lattice/.
Small examples:                       tightrope, bleu.
Checks and speed, which you can skip: checking, collecting, fast, inputs, remembering, runs, schema.
"""

from l2s_teach.linear import hashed, valued
from l2s_teach.saving import load_model, save_model
from l2s_teach.search.algorithms import (
    aggrevate,
    dagger,
    expert,
    learned,
    no_roll_out,
    searn,
    train_on_expert_path,
    train_on_whole_space,
)
from l2s_teach.search.beam import beam_search
from l2s_teach.search.beam_training import early_update, max_violation, train_for_beam
from l2s_teach.search.bleu import bleu
from l2s_teach.search.checking import check_task
from l2s_teach.search.collecting import collect
from l2s_teach.search.comparing import compare_methods
from l2s_teach.search.episodes import episode
from l2s_teach.search.inputs import Table
from l2s_teach.search.lattice.exact import (
    as_table,
    every_situation,
    exact_collect,
    local_loss,
    merge,
)
from l2s_teach.search.lattice.examples import (
    random_lattice,
    random_policy,
    survey_lattice,
    survey_policy,
)
from l2s_teach.search.lattice.graph import Lattice
from l2s_teach.search.lattice.values import (
    expected_loss,
    expert_table,
    follow,
    path_potential_loss,
    policy_loss,
    potential_loss,
    q_value,
    tutor,
    value,
    visits,
)
from l2s_teach.search.learners.least_squares import LeastSquares
from l2s_teach.search.learners.perceptron import Perceptron
from l2s_teach.search.learners.saving import load_policy, save_policy
from l2s_teach.search.learners.scoring import Linear
from l2s_teach.search.learners.separator import (
    Arc,
    ExactLearner,
    Separator,
    best_arc,
    cost_arcs,
    training_cost,
)
from l2s_teach.search.mixtures import (
    BetaMixture,
    Interpolation,
    Mixture,
    mixed,
    noisy_expert,
    one_step,
)
from l2s_teach.search.online import lols, online_aggrevate
from l2s_teach.search.outcomes import Outcome, mean_loss, predict
from l2s_teach.search.policies import EXPERT, RANDOM, Classifier, Policy
from l2s_teach.search.pricing import Imitation
from l2s_teach.search.runs import Iteration, Run
from l2s_teach.search.schema import Schema
from l2s_teach.search.task import Situation, Task

__all__ = [
    "Arc",
    "BetaMixture",
    "Classifier",
    "EXPERT",
    "ExactLearner",
    "Imitation",
    "Interpolation",
    "Iteration",
    "Lattice",
    "LeastSquares",
    "Linear",
    "Mixture",
    "Outcome",
    "Perceptron",
    "Policy",
    "RANDOM",
    "Run",
    "Schema",
    "Separator",
    "Situation",
    "Table",
    "Task",
    "aggrevate",
    "as_table",
    "beam_search",
    "best_arc",
    "bleu",
    "check_task",
    "collect",
    "compare_methods",
    "cost_arcs",
    "dagger",
    "early_update",
    "episode",
    "every_situation",
    "exact_collect",
    "expected_loss",
    "expert",
    "expert_table",
    "follow",
    "hashed",
    "learned",
    "load_model",
    "load_policy",
    "local_loss",
    "lols",
    "max_violation",
    "mean_loss",
    "merge",
    "mixed",
    "no_roll_out",
    "noisy_expert",
    "one_step",
    "online_aggrevate",
    "path_potential_loss",
    "policy_loss",
    "potential_loss",
    "predict",
    "q_value",
    "random_lattice",
    "random_policy",
    "save_model",
    "save_policy",
    "searn",
    "survey_lattice",
    "survey_policy",
    "train_for_beam",
    "train_on_expert_path",
    "train_on_whole_space",
    "training_cost",
    "tutor",
    "value",
    "valued",
    "visits",
]

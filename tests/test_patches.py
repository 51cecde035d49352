"""After a patch or a reload, the live Python is what runs, and nothing of it is stored."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import l2s_teach
from l2s_teach import linear
from l2s_teach.corpus import load_sample
from l2s_teach.ordering import OrderScores, mcmc, run_chain
from l2s_teach.search import (
    EXPERT,
    Classifier,
    Linear,
    Perceptron,
    collect,
    online_aggrevate,
    predict,
    pricing,
)
from l2s_teach.search.learners import scoring
from l2s_teach.tasks import Tagging, parsing, parsing_tasks, tagging, tagging_tasks

SAMPLE = load_sample("en")[:2]
TAGGING, FEATURES = tagging_tasks(SAMPLE), Tagging.features


def features():
    return [s.features.tolist() for s in collect(TAGGING, EXPERT, EXPERT)]


def weights():
    return online_aggrevate(TAGGING, Perceptron(1, bits=8)).policy.weights.tolist()


def actions():
    return [found.actions for found in predict(TAGGING, Linear(np.sin(np.arange(64))))]


def scores():
    return Linear(np.arange(8)).scores(None, [0, 1], np.array([2, 3])).tolist()


def chain():
    rng = np.random.default_rng(0)
    return run_chain(OrderScores.from_matrix(rng.normal(size=(5, 5))), 9, rng).orders.tolist()


@pytest.mark.parametrize(
    ("result", "owner", "name", "value"),
    [
        (features, Tagging, "features", lambda self, state: FEATURES(self, state)[:1]),
        (features, tagging, "NOTHING", 5),
        (features, tagging, "combine", lambda a, b: a + b),
        (features, linear, "LOW_31_BITS", 0xFFFFF),
        (features, linear.combine, "__code__", (lambda a, b: a + b).__code__),
        (features, type(EXPERT), "act", lambda *_: 0),
        (weights, linear.Weights, "tick", lambda self: None),
        (weights, pricing.ClosedForm, "costs", lambda *_: np.arange(17.0)),
        (actions, Linear, "scores", lambda *_: np.arange(17)),
        (actions, Classifier, "choose", lambda *_: 1),
        (actions, pricing, "choice", lambda *_: 2),
        (scores, scoring, "slot", lambda *_: 1),
        (chain, mcmc.Reversal, "delta", lambda *_: -np.inf),
        (chain, mcmc, "reverse", lambda *_: None),
    ],
)
def test_a_patch_gives_what_python_gives_until_it_is_undone(
    monkeypatch, result, owner, name, value
):
    before = result()
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, value)
        with pytest.warns(UserWarning, match="which has changed"):
            patched = result()
        for module in ("compiling", "search.fast"):
            patch.setattr(f"l2s_teach.{module}.can_compile", lambda: False)
        assert patched == result() != before
    assert result() == before


def test_a_constant_that_is_edited_in_place_is_noticed():
    tasks, both = parsing_tasks(SAMPLE), parsing.SUBSETS[4 + 1]
    before = collect(tasks, EXPERT, EXPERT)[0].actions.tolist()
    both[:] = both[::-1].copy()
    try:
        with pytest.warns(UserWarning, match="SUBSETS"):
            assert collect(tasks, EXPERT, EXPERT)[0].actions.tolist() == before[::-1]
    finally:
        both.sort()


def test_a_subclass_is_not_taken_for_its_parent(monkeypatch):
    class Never(mcmc.Reversal):
        def delta(self, *_):
            return -np.inf

    monkeypatch.setitem(mcmc.MOVES, "2-opt", Never())
    assert chain() == [[0, 1, 2, 3]] * 9


def python(program, folder):
    home = dict.fromkeys(["XDG_CACHE_HOME", "HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(folder))
    command = [sys.executable, "-W", "ignore", "-c", program]
    return subprocess.check_output(command, env=os.environ | home, cwd=folder, text=True).split()


@pytest.mark.slow
def test_a_patch_before_the_first_call_is_never_stored(tmp_path):
    program = """
import numpy as np
from l2s_teach.ordering import OrderScores, mcmc, run_chain
def accepted():
    scores = OrderScores.from_matrix(np.ones((5, 5)))
    print(run_chain(scores, 9, np.random.default_rng(0)).accepted.sum())
"""
    patch = "delta, mcmc.Reversal.delta = mcmc.Reversal.delta, lambda *_: -np.inf\naccepted()\n"
    assert python(program + patch, tmp_path) == ["0"]
    assert not any(path.is_file() for path in tmp_path.rglob("*"))
    undone = f"{patch}mcmc.Reversal.delta = delta\naccepted()"
    assert python(program + undone, tmp_path) == ["0", "9"]
    assert python(f"{program}accepted()\n{patch}", tmp_path) == ["9", "0"]


@pytest.mark.slow
@pytest.mark.parametrize("autoreload", [True, False])
def test_an_edit_and_a_reload_change_what_collect_returns(tmp_path, autoreload):
    shutil.copytree(Path(l2s_teach.__file__).parent, tmp_path / "l2s_teach")
    program = f"""
from IPython import InteractiveShell
run = InteractiveShell.instance().run_cell
run("%load_ext autoreload\\n%autoreload {2 if autoreload else 0}")
run('''
import importlib, os, pathlib
from l2s_teach.corpus import load_sample
from l2s_teach.search import EXPERT, collect
from l2s_teach.tasks import tagging, tagging_tasks
def cost():
    print(collect(tagging_tasks(load_sample("en")), EXPERT, EXPERT)[0].costs.max())
cost()
''')
run('''
file = pathlib.Path(tagging.__file__)
file.write_bytes(file.read_bytes().replace(b"np.ones(", b"7 * np.ones("))
os.utime(file, (2e9, 2e9))
''')
run("cost()" if {autoreload} else "importlib.reload(tagging); cost()")
"""
    assert python(program, tmp_path) == ["1.0", "7.0"]
    assert len(list(tmp_path.rglob("l2s_teach.search.episodes.episode-*"))) == 1

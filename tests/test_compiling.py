"""The bridge to numba: its cache, the stop button, life without it, and students' own tasks."""

import _thread
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import l2s_teach
from l2s_teach.compiling import compilable, jitable
from l2s_teach.linear import combine
from l2s_teach.search import (
    EXPERT,
    Perceptron,
    check_task,
    collect,
    online_aggrevate,
    predict,
)

pytestmark = pytest.mark.slow

# It prints a result that depends on two files of the library, and how many functions it compiled.
PROGRAM = """
import numpy as np
from numba.core.event import install_recorder
from l2s_teach.search import Linear
with install_recorder("numba:compile") as recorder:
    print(Linear(np.arange(8)).scores(None, [0, 1], np.array([2, 3])).sum(), len(recorder.buffer))
"""


def start(cache, program=PROGRAM, folder=None, **variables):
    home = dict.fromkeys(["XDG_CACHE_HOME", "HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(cache))
    return subprocess.Popen(
        [sys.executable, "-c", program],
        env=os.environ | home | variables,
        cwd=folder,
        stdout=subprocess.PIPE,
        text=True,
    )


def result(process):
    output = process.communicate()[0].split()
    assert process.returncode == 0
    return float(output[0]), int(output[1]) > 0


def test_ten_kernels_start_at_once_and_later_ones_compile_nothing(tmp_path):
    assert {result(p)[0] for p in [start(tmp_path) for _ in range(10)]} == {12}
    assert result(start(tmp_path)) == (12, False)
    (file,) = (path for path in tmp_path.rglob("*") if path.is_file())
    whole, middle = file.read_bytes(), file.stat().st_size // 3
    for damaged in (whole[:1000], whole[:middle] + bytes(300) + whole[middle + 300 :]):
        file.write_bytes(damaged)
        assert result(start(tmp_path)) == (12, True)


@pytest.mark.parametrize(
    "removal",
    [
        "import numba.core.caching as module; del module.NullCache",
        "from numba.core.compiler import CompileResult; del CompileResult._reduce",
    ],
)
def test_when_a_private_name_of_numbas_is_gone_it_just_compiles(tmp_path, removal):
    program = f"import numba; numba.njit(lambda: 1)(); {removal}" + PROGRAM
    assert result(start(tmp_path, program)) == (12, True)
    assert not any(path.is_file() for path in tmp_path.rglob("*"))


def test_an_edit_in_any_file_is_noticed(tmp_path):
    copy = shutil.copytree(Path(l2s_teach.__file__).parent, tmp_path / "l2s_teach")
    if os.name == "posix":
        (copy / "search" / ".#task.py").symlink_to("nowhere")  # Emacs's lock file
    with (copy / "linear.py").open("a") as file:
        file.write("\n@jitable\ndef answer():\n    return 1\n")
    with (copy / "ordering" / "swaps.py").open("a") as file:
        file.write(
            "from l2s_teach.compiling import compiled\nfrom l2s_teach.linear import answer\n"
            "@compiled\ndef ask():\n    return answer()\n"
        )
    program = PROGRAM.replace("search import Linear", "ordering.swaps import ask")
    program = program[: program.index("Linear(")] + "ask(), len(recorder.buffer))"
    run = [tmp_path / "cache", program, tmp_path]
    assert [result(start(*run)), result(start(*run))] == [(1, True), (1, False)]
    source = (copy / "linear.py").read_text(encoding="utf-8")
    (copy / "linear.py").write_text(source.replace("return 1\n", "return 22\n"), encoding="utf-8")
    assert result(start(*run)) == (22, True)


def test_a_cache_that_has_long_been_unused_is_removed_but_never_the_one_in_use(tmp_path):
    assert result(start(tmp_path)) == (12, True)
    (own,) = (path.parent for path in tmp_path.rglob("*") if path.is_file())
    old, recent, foreign = (own.with_name(name) for name in ("a" * 20, "b" * 20, "my notes"))
    for folder in (old, recent, foreign):
        shutil.copytree(own, folder)
    for folder in (own, old, foreign):
        os.utime(folder, (0, 0))
    assert result(start(tmp_path)) == (12, False)
    assert set(own.parent.iterdir()) == {own, recent, foreign}


def test_with_no_writable_cache_it_just_compiles(tmp_path):
    (tmp_path / "file").touch()  # no folder can be made here, even by root
    assert result(start(tmp_path / "file")) == (12, True)


def test_stop_while_numba_is_imported_or_compiles_and_then_run_again(tmp_path):
    program = """
import signal, sys
from l2s_teach.search import Perceptron, online_aggrevate, predict
from l2s_teach.search.tightrope import tightropes
ropes, stops = tightropes(5, 5, 0), 0
def trace(frame, *_):
    if frame.f_code.co_name == place and "numba" in frame.f_code.co_filename:
        sys.settrace(None)
        signal.raise_signal(signal.SIGINT)
# In numba's import, in its compiler, and in the Python that machine code runs to return an array.
for place in ["<module>", "compile_extra", "_numba_unpickle"]:
    try:
        sys.settrace(trace)
        online_aggrevate(ropes, Perceptron(bits=8))
    except KeyboardInterrupt:
        stops += 1
policy = online_aggrevate(ropes, Perceptron(bits=8)).policy
print(stops, int(all(outcome.loss == 0 for outcome in predict(ropes, policy))))
"""
    assert result(start(tmp_path, program)) == (3, True)


def test_stop_while_other_libraries_are_imported_and_then_run_again(tmp_path):
    program = """
import collections, signal, sys
seen, stops = collections.Counter(), 0
class Stopper:  # it presses Stop at every tenth module of these libraries
    def find_spec(name, *_):
        if (top := name.split(".")[0]) in ("networkx", "matplotlib", "urllib3"):
            seen[top] += 1
            if seen[top] % 10 == 0:
                signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Stopper)
for attempt in range(50):
    try:
        from l2s_teach.corpus import load_sample
        from l2s_teach.search import EXPERT, predict, survey_lattice
        from l2s_teach.views.plots import axes
        import l2s_teach.views.separator_lab
        break
    except KeyboardInterrupt:
        stops += 1
sys.meta_path.remove(Stopper)
axes().figure.savefig("empty.svg")
print(len(predict([survey_lattice()], EXPERT)), stops)
"""
    assert result(start(tmp_path, program, tmp_path, MPLBACKEND="agg")) == (1, True)


def test_other_code_finds_numba_and_python_as_they_were(tmp_path):
    program = """
import collections, signal, numba, numpy as np
from numba.core import pythonapi, rewrites
Point = collections.namedtuple("Point", "start loss")
def own_code():
    kernel = numba.njit(lambda rows, point: (rows[1:], point.start + point.loss))
    assert kernel(np.ones(2), Point(1, 2))[1] == 3
    passes = {kind: list(found) for kind, found in rewrites.rewrite_registry.rewrites.items()}
    boxers = [pythonapi._boxers.functions[numba.types.NamedTuple]]
    return passes, boxers, signal.getsignal(signal.SIGINT), numba.core.runtime.nrtdynmod.__dict__
before = own_code()
from l2s_teach.search import Linear
Linear(np.zeros(8)).scores(None, [0, 1], np.array([2, 3]))
refused = 0
for method in (lambda x: x.scores(0, x, x), lambda x: Point(x, x).horizon()):
    try:
        numba.njit(method)(np.arange(2))
    except numba.TypingError:
        refused += 1
print(refused, int(own_code() == before))
"""
    assert result(start(tmp_path, program)) == (2, True)


# One number from each kind of kernel, through the public functions.
EVERY_KERNEL = """
import numpy as np
from zlib import crc32
from l2s_teach import corpus, ordering, search, tasks, transfer
english, french = corpus.load_sample("en")[:6], corpus.load_sample("fr")[:3]
tagging, learner = tasks.tagging_tasks(english), search.Perceptron(2, bits=12, margin=0.3)
rng = np.random.default_rng(0)
scores = ordering.OrderScores(*rng.normal(size=(2, 7)), rng.normal(size=(7, 7)))
uneven = [s._replace(weight=rng.random()) for s in search.collect(tagging, *[search.EXPERT] * 2)]
policies = [
    learner.fit(uneven),
    search.LeastSquares(2, bits=12).fit(uneven),
    tasks.train_tagger(english, 2).policy,
    tasks.train_parser(english, passes=2).policy,
    tasks.train_labeller(english).policy,
    tasks.structured_perceptron(tagging, learner, 2).policy,
    search.train_for_beam(tagging, learner, 2, 1).policy,
]
found = [crc32(policy.weights.tobytes()) for policy in policies]
found += [list(map(int, ordering.best_order(scores, space))) for space in ordering.SPACES]
found += [ordering.sample_orders(scores, 50, rng).tolist()]
found += [round(float(ordering.log_partition(scores)), 9)]
found += [transfer.train_source_parser("graph", english, 0).parse(s).heads for s in french]
found += [s.words for s in transfer.reorder_treebank(english, transfer.count_grammar(french))]
"""


def test_without_numba_the_results_are_the_same():
    program = f"import sys; sys.modules['numba'] = None\n{EVERY_KERNEL}\nprint(ascii(found))"
    without = subprocess.check_output([sys.executable, "-W", "error", "-c", program], text=True)
    exec(EVERY_KERNEL, names := {})
    assert without.strip() == ascii(names["found"])


def test_every_kernel_of_the_library_is_found_unchanged_and_so_can_be_stored():
    program = f"""
from l2s_teach.compiling import numba_bridge
made, original = [], numba_bridge.dependencies
numba_bridge.dependencies = lambda *key: made.append(original(*key)) or made[-1]
{EVERY_KERNEL}
assert len(made) > 15 and all(needed.all_ours for needed in made)
"""
    subprocess.run([sys.executable, "-W", "error", "-c", program], check=True)


def test_the_small_cases_pass_with_compiling_switched_off():
    tests = Path(__file__).parent
    small = [tests / "search" / "test_own_parts.py", tests / "tasks" / "test_parsing.py"]
    command = [sys.executable, "-m", "pytest", "-n0", "-q", "-p", "no:cacheprovider", *small]
    subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True)


class Copy(NamedTuple):
    """A student's compilable task, with no closed form: copy some bits."""

    bits: np.ndarray

    def horizon(self):
        return len(self.bits)

    def start(self):
        return 0, 0

    def actions(self, state):
        return np.arange(2 * (state[0] < len(self.bits)))

    def step(self, state, action):
        return state[0] + 1, state[1] + int(action != self.bits[state[0]])

    def features(self, state):
        return np.array([combine(1, self.bits[state[0]])])

    def loss(self, state):
        return state[1]

    def expert(self, state):
        return self.bits[state[0]]


def copying(**methods):
    return [compilable(type("Changed", (Copy,), methods))(np.array([0, 1, 1, 0]))]


def test_a_compiled_task_that_reads_past_its_last_word_is_shown_the_line():
    def features(self, state):
        return np.array([combine(1, self.bits[state[0] + 1])])

    with pytest.raises(IndexError) as caught:
        predict(copying(features=features), Perceptron(bits=4).fit([]))
    assert caught.traceback[-1].name == "features"


def test_a_task_that_numba_cannot_compile_is_interpreted():
    def loss(self, state):
        return state[1] if state[0] == 0 else self.loss((0, state[1]))  # it calls itself

    tasks = copying(loss=loss)
    with pytest.warns(UserWarning, match="runs uncompiled"):
        policy = online_aggrevate(tasks, Perceptron(bits=8)).policy
    assert predict(tasks, policy)[0].actions == [0, 1, 1, 0]


def costs(tasks):
    return collect(tasks, EXPERT, EXPERT)[0].costs.tolist()


@pytest.mark.filterwarnings("error")
def test_a_class_defined_again_is_compiled_again_and_keeps_its_name():
    once, twice = (copying(loss=lambda _, state, k=k: k * state[1]) for k in (1, 2))
    assert [costs(once), costs(twice)] == [[0, 1], [0, 2]]
    assert type(once[0]).__name__ == type(twice[0]).__name__ == "Changed"


PRICE, PRICES = 1, np.ones(1)


@jitable
def priced(errors):
    return PRICES[0] * errors


def test_a_global_that_has_changed_is_never_read_as_it_was(monkeypatch):
    tasks = copying(loss=lambda _, state: PRICE * priced(state[1]))
    assert costs(tasks) == [0, 1]
    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="PRICE, which"):
        patch.setitem(globals(), "PRICE", 5)
        assert costs(tasks) == [0, 5]
    PRICES[0] = 3  # in place, and behind another function
    with pytest.warns(UserWarning, match="PRICES, which"):
        assert costs(tasks) == [0, 3]


@pytest.mark.parametrize(
    "field",
    [[[1], [2, 3]], [1, "a"], {1}, {"a": [1]}, ([[1]], 2), "text", 2**70, np.array([{}]), len]
    + [np.ones(2, ">i8"), np.ma.masked_all(2)],
    ids=ascii,
)
def test_a_task_with_a_field_that_numba_cannot_hold_is_interpreted(field):
    class Fields(NamedTuple):
        bits: np.ndarray
        other: object

    methods = {name: f for name, f in vars(Copy).items() if callable(f) and name[0] != "_"}
    tasks = [compilable(type("Odd", (Fields,), methods))(np.array([0, 1, 1, 0]), field)]
    with pytest.warns(UserWarning, match=f"field of type {type(field).__name__}"):
        policy = online_aggrevate(tasks, Perceptron(bits=8)).policy
        assert predict(tasks, policy)[0].actions == [0, 1, 1, 0]


def test_a_signal_handler_that_is_set_during_a_run_stays():
    def expert(self, state):
        signal.signal(signal.SIGINT, mine)
        return 0

    usual, mine = signal.getsignal(signal.SIGINT), lambda *_: None
    predict([type("Plain", (Copy,), {"expert": expert})(np.zeros(2))], EXPERT)
    assert signal.signal(signal.SIGINT, usual) is mine


def test_stop_ends_an_endless_loop_under_check_task_and_in_a_plain_task():
    def expert(self, state):
        threading.Timer(0.01, _thread.interrupt_main).start()
        while self.bits[0] < 2:
            pass

    with pytest.raises(KeyboardInterrupt):
        check_task(copying(expert=expert)[0])
    with pytest.raises(KeyboardInterrupt):
        predict([type("Plain", (Copy,), {"expert": expert})(np.zeros(2))], EXPERT)

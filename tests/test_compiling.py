"""The bridge to numba: its cache, the stop button, and tasks that try to kill the kernel."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import l2s_teach
from l2s_teach.compiling import compilable, compiled
from l2s_teach.linear import combine
from l2s_teach.search import EXPERT, RANDOM, Perceptron, online_aggrevate, predict

needs_a_timer = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer")

# It prints a result that depends on two files of the library, and how many functions it compiled.
PROGRAM = """
import numpy as np
from numba.core.event import install_recorder
from l2s_teach.search import Linear
with install_recorder("numba:compile") as recorder:
    print(Linear(np.arange(8)).scores(None, [0, 1], np.array([2, 3])).sum(), len(recorder.buffer))
"""


def start(cache, program=PROGRAM, folder=None, **variables):
    home = {"XDG_CACHE_HOME": str(cache), "HOME": str(cache)}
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
    file.write_bytes(file.read_bytes()[:1000])
    assert result(start(tmp_path)) == (12, True)


def test_an_edit_in_any_file_is_noticed(tmp_path):
    copy = shutil.copytree(Path(l2s_teach.__file__).parent, tmp_path / "l2s_teach")
    with (copy / "linear.py").open("a") as file:
        file.write("\n@jitable\ndef answer():\n    return 1\n")
    (copy / "asking.py").write_text(
        "from l2s_teach.compiling import compiled\nfrom l2s_teach.linear import answer\n"
        "@compiled\ndef ask():\n    return answer()\n"
    )
    program = PROGRAM.replace("search import Linear", "asking import ask")
    program = program[: program.index("Linear(")] + "ask(), len(recorder.buffer))"
    run = [tmp_path / "cache", program, tmp_path]
    assert [result(start(*run)), result(start(*run))] == [(1, True), (1, False)]
    source = (copy / "linear.py").read_text(encoding="utf-8")
    (copy / "linear.py").write_text(source.replace("return 1\n", "return 22\n"), encoding="utf-8")
    assert result(start(*run)) == (22, True)


def test_with_no_writable_cache_it_just_compiles(tmp_path):
    (tmp_path / "file").touch()  # no folder can be made here, even by root
    assert result(start(tmp_path / "file")) == (12, True)


@needs_a_timer
def test_stop_during_the_first_compile_and_then_run_again(tmp_path):
    program = """
import signal, time
from l2s_teach.corpus import load_sample
from l2s_teach.tasks import train_tagger
sample, stops = load_sample("en"), 0
signal.signal(signal.SIGALRM, signal.default_int_handler)
for delay in [0.05, 0.1, 0.1, 0.2, 0.2, 0.3]:
    try:
        signal.setitimer(signal.ITIMER_REAL, delay)
        train_tagger(sample)
    except KeyboardInterrupt:
        stops += 1
print(stops, int(train_tagger(sample).tag(sample[0].words) == list(sample[0].tags)))
"""
    assert result(start(tmp_path, program)) == (6, True)


def test_counting_without_locks_frees_every_array():
    program = """
import gc
from numba.core.runtime import rtsys
from l2s_teach.corpus import load_sample
from l2s_teach.search import EXPERT, RANDOM, collect
from l2s_teach.tasks import parsing_tasks
def alive():
    gc.collect()
    counts = rtsys.get_allocation_stats()
    return counts.mi_alloc - counts.mi_free
situations = collect(parsing_tasks(load_sample("en")), EXPERT, RANDOM)
in_use = alive() >= 3 * len(situations)  # a state, its features and its costs
del situations
print(alive(), int(in_use))
"""
    environment = os.environ | {"NUMBA_NRT_STATS": "1"}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.split() == ["0", "1"]


def test_the_small_cases_pass_with_compiling_switched_off():
    tests = Path(__file__).parent
    small = [tests / "search" / "test_own_parts.py", tests / "tasks" / "test_parsing.py"]
    command = [sys.executable, "-m", "pytest", "-n0", "-q", "-p", "no:cacheprovider", *small]
    subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True)


def test_a_class_defined_again_is_compiled_again():
    def define(answer):
        @compilable
        class Box(NamedTuple):
            size: int

            def total(self, more):
                return self.size + more + answer

        return Box(1)

    total = compiled(lambda box: box.total(10))
    assert [total(define(100)), total(define(200))] == [111, 211]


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


@needs_a_timer
def test_stop_ends_an_endless_loop_in_a_compiled_task():
    def expert(self, state):
        k = 0
        while self.bits[k] < 2:
            k = (k + 1) % 4
        return k

    tasks = copying(expert=expert)
    predict(tasks, RANDOM)  # compiles, with no call to the expert
    before, began = signal.signal(signal.SIGPROF, signal.default_int_handler), time.process_time()
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_PROF, 0.05)
            predict(tasks, EXPERT)
    finally:
        signal.signal(signal.SIGPROF, before)
    assert time.process_time() - began < 2

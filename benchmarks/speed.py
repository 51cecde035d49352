"""Our speed beside the peers', in one run on one thread, as Markdown tables.

    uv run --group peers python benchmarks/speed.py [--json] [PART ...]

It needs the treebanks, Chromium, and for the notebooks' memory, Linux. Times are CPU seconds,
except where the wait itself is the point: the drag, and a notebook's cold run.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # before numpy is imported

import argparse
import gc
import json
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple
from unittest.mock import patch

import speed_ordering
from nbformat.v4 import new_code_cell

from l2s_teach.commands import course
from l2s_teach.corpus import load_sample, load_treebank
from l2s_teach.tasks import train_parser, train_tagger
from l2s_teach.transfer import train_source_parser

Work = Callable[[], object]

KERNEL_USAGE = """
import re, time, pathlib
status = pathlib.Path("/proc/self/status").read_text()
print(time.process_time(), int(re.search(r"VmHWM:\\s*(\\d+)", status)[1]) * 1024 / 1e6)
"""


class Entrant(NamedTuple):
    """One side of a comparison."""

    name: str
    seconds: list[float]
    accuracy: float | None = None

    def __str__(self) -> str:
        low, middle, high = quantiles(self.seconds, method="inclusive")
        unit, scale = ("s", 1) if middle >= 0.5 else ("ms", 1000)
        digits = 2 if unit == "s" else 0 if middle >= 0.02 else 1
        times = [f"{scale * t:.{digits}f}" for t in (middle, low, high)]
        accuracy = "" if self.accuracy is None else f", {self.accuracy:.2f}%"
        return f"{times[0]} {unit} ({times[1]}–{times[2]}){accuracy}"


class Comparison(NamedTuple):
    """Some work, and the entrants, of which ours is the first."""

    work: str
    entrants: list[Entrant]

    @property
    def ratio(self) -> float:
        """The fastest peer's median time, over ours."""
        ours, *peers = (median(entrant.seconds) for entrant in self.entrants)
        return min(peers) / ours


def timed(works: Sequence[Work], repeats: int) -> list[list[float]]:
    """The CPU times of each work. They take turns, so that all meet the same noise."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats):
        for work, seconds in zip(works, times):
            gc.collect()
            seconds.append(speed_ordering.seconds(work, repeats=1))
    return times


def tagging_comparisons(repeats: int) -> list[Comparison]:
    """Training and tagging on EWT, from sentences in memory."""
    import speed_tagging as tagging

    train, test = load_treebank("en_ewt", "train"), load_treebank("en_ewt", "test")
    gc.freeze()  # so that nobody is charged for the collector's visits to the corpus

    def training(systems: list, train: list = train) -> list[Entrant]:
        for system in systems:  # compile, and warm up
            system.train(train[:20])
            system.tag(test[:20])
        times = timed([partial(system.train, train) for system in systems], repeats)
        scores = [tagging.accuracy(system.tag(test), test) for system in systems]
        return [Entrant(s.name, *result) for s, *result in zip(systems, times, scores)]

    with tempfile.TemporaryDirectory() as folder:
        vw = tagging.VowpalWabbit(Path(folder))
        systems = [tagging.Ours(), vw, tagging.CrfSuite(Path(folder))]
        trained = training(systems)
        works = [partial(system.tag, test) for system in systems]
        *times, loading = timed([*works, partial(vw.tag, [])], 3 * repeats)
        times[1] = [seconds - median(loading) for seconds in times[1]]
    tagged = [Entrant(system.name, seconds) for system, seconds in zip(systems, times)]
    peers = map(tagging.VowpalWabbitInPython, ("learn", "oracle"))
    in_python = training([tagging.OursInPython(), *peers])
    if in_python[0].accuracy < max(entrant.accuracy for entrant in in_python) - 0.3:
        raise SystemExit(f"In plain Python the accuracies are not equal: {in_python}")
    rolled_out = training([tagging.OurLols(), tagging.VowpalWabbitLols()], train[::50])
    return [
        Comparison(f"Train the tagger on EWT, {tagging.PASSES} passes", trained),
        Comparison("Tag EWT test", tagged),
        Comparison("Train a tagging task in plain Python", in_python),
        Comparison("LOLS on that task, one pass over a fiftieth of EWT", rolled_out),
    ]


def ordering_comparisons(repeats: int) -> list[Comparison]:
    """The ITG decoder and the sampler, against their own slower forms."""
    comparisons = []
    for work, peer, pair in (
        ("ITG on 100 words", "one class per word", speed_ordering.itg_pair()),
        ("100,000 2-OPT steps on 20 words", "plain Python", speed_ordering.sampler_pair()),
    ):
        if pair[0]() != pair[1]():
            raise SystemExit(f"{work}: the two results differ")
        ours, theirs = timed(pair, repeats)
        comparisons.append(Comparison(work, [Entrant("", ours), Entrant(peer, theirs)]))
    return comparisons


def compare(repeats: int) -> list[Comparison]:
    """The seven comparisons."""
    from speed_separator import drag_latencies

    ours, theirs = drag_latencies()
    entrants = [Entrant("", ours), Entrant("matplotlib in `Output`", theirs)]
    drag = Comparison("Drag the separator, to the repaint", entrants)
    return [*tagging_comparisons(repeats), *ordering_comparisons(repeats), drag]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, row by row as they come."""
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def report_peers(repeats: int) -> None:
    rows = []
    for comparison in compare(repeats):
        work, (ours, *peers) = comparison
        against = "<br>".join(f"{peer.name}: {peer}" for peer in peers)
        rows.append((work, ours, against, f"{comparison.ratio:.1f}×"))
    print("Median time (first and third quartiles), and accuracy on EWT test.\n")
    print_table(("Work", "Ours", "Against", "Speed-up"), rows)


def first_calls(name: str) -> dict[str, float]:
    """The time to compile or load, from first calls on a tiny input. Needs a fresh process."""
    if name == "ordering":
        return {f"Word order: {k}": t for k, t in speed_ordering.compile_times().items()}
    sample = load_sample("en")[:2]
    work = {
        "Tagger: train and tag": lambda: train_tagger(sample).tag(sample[0].words),
        "Transition parser: train and parse": lambda: train_parser(sample).parse(sample[0]),
        "Graph parser and labeller: train": lambda: train_source_parser("graph", sample, 0),
    }[name]
    return {name: speed_ordering.seconds(work, repeats=1)}


def report_compiling(repeats: int) -> None:
    names = ["Tagger: train and tag", "Transition parser: train and parse"]
    names += ["Graph parser and labeller: train", "ordering"]
    with (
        tempfile.TemporaryDirectory() as cache,
        patch.dict(os.environ, XDG_CACHE_HOME=cache),
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        first, second = ([*pool.map(first_calls, names)] for _ in range(2))
    rows = [(n, f"{a[n]:.1f} s", f"{b[n]:.1f} s") for a, b in zip(first, second) for n in a]
    print_table(("First call", "In a user's first kernel", "In later kernels"), rows)


def report_growth(repeats: int) -> None:
    train, rows = load_treebank("en_ewt", "train"), []
    tenth = train[::10]
    for name, trainer in (
        ("Tagger", train_tagger),
        ("Transition parser", train_parser),
        ("Graph parser and labeller", lambda data: train_source_parser("graph", data, 0)),
    ):
        trainer(train[:20])
        small, large = map(median, timed([partial(trainer, tenth), partial(trainer, train)], 3))
        rows.append((name, f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f}×"))
    sizes = [f"{sum(map(len, data)):,} words" for data in (tenth, train)]
    print_table(("Training on EWT", *sizes, "Growth"), rows)
    exponents = speed_ordering.fitted_exponents().items()
    rows = [(name, f"{fitted:.1f}", theory) for name, (fitted, theory) in exponents]
    print_table(("Decoder", "Fitted exponent", "In theory"), rows)


def cold_run(lesson: Path) -> tuple[str, ...]:
    """A lesson's row: from starting its kernel to the end of its last cell."""
    notebook = course.read(lesson)
    notebook.cells.append(new_code_cell(KERNEL_USAGE))
    start = time.perf_counter()
    cpu, megabytes = map(float, course.execute(notebook).cells[-1].outputs[0].text.split())
    wait = time.perf_counter() - start
    return f"`{lesson.stem}`", f"{wait:.0f} s", f"{cpu:.0f} s", f"{megabytes:.0f} MB"


def report_notebooks(repeats: int) -> None:
    header = ("Notebook", "Wait", "CPU", "Peak memory")
    print_table(header, map(cold_run, course.lessons()))


PARTS = {
    "peers": report_peers,
    "compiling": report_compiling,
    "growth": report_growth,
    "notebooks": report_notebooks,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)"
    )
    parser.add_argument("--json", action="store_true", help="print only the seven speed-ups")
    parser.add_argument("--repeats", type=int, default=5, help="of each comparison (default: 5)")
    arguments = parser.parse_args()
    if set(arguments.parts) - set(PARTS) or arguments.repeats < 2:
        parser.error(f"a part is one of {', '.join(PARTS)}, and --repeats is at least 2")
    if arguments.json:
        print(json.dumps([round(comparison.ratio, 2) for comparison in compare(arguments.repeats)]))
        return
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.repeats)


if __name__ == "__main__":
    main()

"""Lesson 19's table over three seeds, with the batch algorithms: python -m benchmarks.three_tasks

Each task has the lesson's data, learner and number of passes. A batch algorithm makes that many
passes in each of its fits, so it makes more updates in all than an online one.
"""

from collections.abc import Callable, Iterator
from functools import partial
from time import process_time
from typing import Any

from l2s_teach.corpus import load_treebank
from l2s_teach.search import (
    BetaMixture,
    Perceptron,
    Run,
    aggrevate,
    expert,
    lols,
    mean_loss,
    no_roll_out,
    online_aggrevate,
    searn,
)
from l2s_teach.stats import Scores
from l2s_teach.tasks import (
    accuracy,
    language_tasks,
    lemma_accuracy,
    lemma_tasks,
    pud_guesser,
    reading_tasks,
)

SEEDS = 3
METHODS: dict[str, Callable[..., Run]] = {
    "Imitation": partial(online_aggrevate, roll_in=expert, roll_out=no_roll_out),
    "DAgger": partial(online_aggrevate, roll_out=no_roll_out),
    "AggreVaTe": online_aggrevate,
    "LOLS": lols,
    "AggreVaTe, batch": partial(aggrevate, iterations=3),
    "SEARN, β = 0.5": partial(searn, iterations=4, interpolate=BetaMixture(0.5)),
}


def problems() -> Iterator[tuple[str, Any, Any, Callable[..., float], int]]:
    """For each task: its name, training set, test set, measure and number of passes."""
    train, test = language_tasks(range(70), range(700, 800))
    yield "Language of a word (%)", train, test, accuracy, 5

    guesser = pud_guesser(range(0, 1000, 10))
    readings, new_readings = (reading_tasks(guesser, range(k, 1000, 5)) for k in (1, 2))
    yield "Reading (loss)", readings, new_readings, mean_loss, 2

    lemmas = lemma_tasks(load_treebank("en_ewt", "train"))[:500]
    new_lemmas = lemma_tasks(load_treebank("en_ewt", "dev"), without=lemmas)[:500]
    yield "Right lemmas (%)", lemmas, new_lemmas, lemma_accuracy, 1


def main() -> None:
    """Print a line for each task and method: its score, and the CPU time of its quickest run."""
    for title, train, test, measure, passes in problems():
        print(title)
        digits = 3 if measure is mean_loss else 1
        for name, method in METHODS.items():
            runs, seconds = [], []
            for seed in range(SEEDS):
                start = process_time()
                runs.append(method(train, Perceptron(passes, bits=18), seed=seed))
                seconds.append(process_time() - start)
            found = Scores(tuple(measure(test, run.policy) for run in runs))
            line = f"{found.mean:.{digits}f} ± {found.spread:.{digits}f}, {min(seconds):.1f} s"
            if name.startswith("SEARN"):  # its policy is a mixture, which keeps the early ones
                last = Scores(tuple(measure(test, run.history[-1].classifier) for run in runs))
                line += f"; its last classifier, {last.mean:.{digits}f} ± {last.spread:.{digits}f}"
            print(f"  {name:18}{line}", flush=True)


if __name__ == "__main__":
    main()

"""Lesson 07's experiments on test sets, with SEARN and LOLS too, as Markdown tables.

Usage: python benchmarks/real_text.py [whole] [methods] [held-out] [searn] [grid]  (all by default)
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any

from l2s_teach.corpus import attachment_scores, load_treebank
from l2s_teach.search import (
    EXPERT,
    RANDOM,
    BetaMixture,
    Imitation,
    Perceptron,
    Policy,
    Run,
    aggrevate,
    collect,
    expert,
    learned,
    lols,
    mixed,
    no_roll_out,
    noisy_expert,
    online_aggrevate,
    searn,
    train_on_expert_path,
)
from l2s_teach.stats import Scores, over_seeds
from l2s_teach.tasks import (
    accuracy,
    labelling_tasks,
    language_tasks,
    parsing_tasks,
    tagging_tasks,
    train_labeller,
    train_parser,
    train_tagger,
    uas,
)

Method = Callable[..., Run]
LEARNER = Perceptron(cap=1)
online = partial(online_aggrevate, passes=10)
beta_searn = partial(searn, iterations=5, interpolate=BetaMixture(0.5))
ewt = cache(partial(load_treebank, "en_ewt"))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)


def compare(
    methods: dict[Any, Method], train: list, test: list, metric: Any, learner: Any = LEARNER
) -> dict[Any, Scores]:
    """Each method's score on `test`, over three seeds."""
    return over_seeds(
        lambda method, seed: metric(test, method(train, learner, seed=seed).policy), methods
    )


def parsing(sentences: int) -> tuple[list, list, Any]:
    """Every sixth training sentence, so that all of EWT's genres are there."""
    return parsing_tasks(ewt("train")[::6][:sentences]), parsing_tasks(ewt("test")), uas


def identification() -> tuple[list, list, Any]:
    train, test = language_tasks(range(143), range(800, 1000))
    return train, test, accuracy


def whole() -> None:
    """The library's default tagger and parsers, trained on all of EWT."""
    train, test = ewt("train"), ewt("test")
    tasks = tagging_tasks(test)
    rows = over_seeds(
        lambda _, seed: accuracy(tasks, train_tagger(train, seed=seed).policy), {"Tagger": None}
    )
    for name, lexicalised in {"Lexicalised parser": True, "Parser on tags alone": False}.items():
        found = []
        for seed in range(3):
            trees = train_parser(train, lexicalised, seed).parse_all(test)
            trees = train_labeller(train, lexicalised, seed).label_all(trees)
            found.append(attachment_scores(test, trees, punctuation=True))
        rows[f"{name}, UAS"], rows[f"{name}, LAS"] = map(Scores, zip(*found))
    print_table(["Trained on all of EWT", "Score"], rows.items())


def methods() -> None:
    """Each training method on each task, with 2,000 training sentences."""
    settings: dict[str, Method] = {
        "Expert's path": partial(online, roll_in=expert, roll_out=no_roll_out),
        "Random states": partial(online, roll_in=lambda policy: RANDOM),
        "AggreVaTe, online": online,
        "AggreVaTe, 3 batch rounds": partial(aggrevate, iterations=3),
        "SEARN, β = 0.5, 5 rounds": beta_searn,
        "LOLS": partial(lols, passes=10),
    }
    tagging = tagging_tasks(ewt("train")[::6][:2000]), tagging_tasks(ewt("test")), accuracy
    columns = [compare(settings, *data) for data in (tagging, identification(), parsing(2000))]
    rows = [[name, *(column[name] for column in columns)] for name in settings]
    print_table(["Training", "Tagging", "Language identification", "Parsing"], rows)


def segmenting(language: str) -> tuple[list, list, Any]:
    """Does each character begin a word (B), or is it inside one (I)?"""
    sentences = [sentence.words for sentence in load_treebank(language)]
    gold = ["".join("B".ljust(len(word), "I") for word in words) for words in sentences]
    tasks = labelling_tasks([list("".join(words)) for words in sentences], gold, "BI")
    return tasks[:100], tasks[800:], accuracy


def held_out() -> None:
    """The batch algorithms as printed and with held-out roll-ins, on small training sets."""
    three_rounds = partial(aggrevate, iterations=3)
    settings: dict[str, Method] = {
        "Expert's path, batch": train_on_expert_path,
        "AggreVaTe, as printed": partial(three_rounds, held_out=False),
        "AggreVaTe, held out": three_rounds,
        "SEARN, as printed": partial(beta_searn, held_out=False),
        "SEARN, held out": beta_searn,
        "AggreVaTe, online": online,
    }
    tasks = {
        "Language identification": (*language_tasks(range(70), range(800, 1000)), accuracy),
        "Parsing": parsing(500),
        "Parsing, no cap": (*parsing(500), Perceptron()),
        "Segmenting Chinese": segmenting("zh_pud"),
        "Segmenting Thai": segmenting("th_pud"),
    }
    columns = [compare(settings, *data) for data in tasks.values()]
    rows = [[name, *(column[name] for column in columns)] for name in settings]
    print_table(["Training", *tasks], rows)

    def mistakes(method: Method, train: list) -> str:
        path = method(train, LEARNER).history[-1].situations
        wrong = [after.state[-1] > before.state[-1] for before, after in pairwise(path)]
        return f"{100 * sum(wrong) / len(wrong):.1f}%"

    del tasks["Parsing"], tasks["Parsing, no cap"]  # only a Tagging task's state counts its errors
    batch = {name: settings[name] for name in list(settings)[1:3]}
    rows = [[name, *(mistakes(batch[name], data[0]) for data in tasks.values())] for name in batch]
    print_table(["Wrong steps in the last roll-in", *tasks], rows)


def searn_causes() -> None:
    """SEARN, with one suspect removed at a time."""

    def exact_costs(tasks: list, roll_in: Policy, roll_out: Policy, seed: Any) -> list:
        return collect(tasks, roll_in, EXPERT, seed)

    def no_ties_at_first(tasks: list, roll_in: Policy, roll_out: Policy, seed: Any) -> list:
        return collect(tasks, roll_in, Imitation() if roll_out == EXPERT else roll_out, seed)

    settings: dict[str, Method] = {
        "Expert's path, batch": partial(train_on_expert_path, roll_out=no_roll_out),
        "SEARN": beta_searn,
        "SEARN, the expert's costs": partial(beta_searn, collect=exact_costs),
        "SEARN, 2 roll-outs": partial(beta_searn, collect=partial(collect, roll_outs=2)),
        "SEARN, 4 roll-outs": partial(beta_searn, collect=partial(collect, roll_outs=4)),
        "SEARN, no ties in round 1": partial(beta_searn, collect=no_ties_at_first),
    }
    print_table(["Parsing, 1,000 sentences", "UAS"], compare(settings, *parsing(1000)).items())


def grid() -> None:
    """Roll-in × roll-out for the parser: 1,000 sentences, 5 passes."""
    data, rows = parsing(1000), []
    for teacher in (EXPERT, noisy_expert(0.5)):
        rules = {"expert": lambda policy, teacher=teacher: teacher, "learned": learned}
        outs = [rules["expert"], partial(mixed, reference=teacher), learned]
        for name, roll_in in rules.items():
            run = partial(online_aggrevate, passes=5, roll_in=roll_in)
            cells = compare({out: partial(run, roll_out=out) for out in outs}, *data)
            rows.append([f"{uas(data[1], teacher):.1f}", name, *cells.values()])
    print_table(["Expert's own UAS", "Roll-in", "Expert roll-out", "Mixed", "Learned"], rows)


if __name__ == "__main__":
    tables = {"whole": whole, "methods": methods, "held-out": held_out}
    tables |= {"searn": searn_causes, "grid": grid}
    if not set(sys.argv[1:]) <= set(tables):
        sys.exit(__doc__)
    for chosen in sys.argv[1:] or tables:
        tables[chosen]()

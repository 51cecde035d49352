"""The taggers that speed.py compares: ours, Vowpal Wabbit's and python-crfsuite's.

All read the same templates of the words, and all work out a word type's features only once.
Earlier tags enter as each tool offers: the last two for Vowpal Wabbit, the last for CRFsuite, and
for ours the last two and the last with the word. Importing this needs the `peers` group.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import pycrfsuite
from vowpalwabbit import Workspace, pyvw

from l2s_teach.corpus import TAGS, Sentence
from l2s_teach.linear import Floats, Ints, hashed
from l2s_teach.search import EXPERT, Perceptron, collect, lols, predict
from l2s_teach.tasks import train_tagger
from l2s_teach.tasks.tagger import MARGIN, SPELLINGS, TEMPLATES, Words, spellings, word_features

Sentences = Sequence[Sentence]
Tags = list[list[str]]

PASSES = 5
OFFSETS = range(-MARGIN, MARGIN + 1)
READ = [
    [
        (chr(ord("A") + k), SPELLINGS.index(view))
        for k, (at, view) in enumerate(TEMPLATES)
        if at == offset
    ]
    for offset in OFFSETS
]
ACTIONS, COSTS = tuple(range(len(TAGS))), 1 - np.eye(len(TAGS))
VW_ESCAPES = str.maketrans({":": "¦", "|": "¬", " ": "_"})
VW_LABELS = {tag: number for number, tag in enumerate(TAGS, 1)}
VW_SEARCH = (
    f"--quiet -b 22 --search {len(TAGS)} --search_rollin learn --search_rollout none"
    " --search_history_length 2 --search_max_bias_ngram_length 2"
).split()


def names(word: str) -> list[list[str]]:
    """The features that a word gives to the word being tagged, from each offset."""
    views = spellings(word)
    return [[template + views[view] for template, view in read] for read in READ]


def vw_names(word: str) -> list[str]:
    """The same, in Vowpal Wabbit's text format."""
    return [" ".join(some) for some in names(word.translate(VW_ESCAPES))]


def windows(words: Words, features: Callable[[str], list]) -> Iterator[tuple]:
    """For each word, what each of the five words around it gives it."""
    padded = [features(word) for word in (*[""] * MARGIN, *words, *[""] * MARGIN)]
    return zip(*([given[k] for given in padded[k : k + len(words)]] for k in range(len(OFFSETS))))


def feature_lists(sentences: Sentences, of_word: Callable[[str], list]) -> Iterator[list[list]]:
    """For each sentence, the list of features of each word."""
    features = cache(of_word)
    for sentence in sentences:
        yield [[*a, *b, *c, *d, *e] for a, b, c, d, e in windows(sentence.words, features)]


class Ours:
    """The library's compiled tagger."""

    name = "l2s-teach"

    def train(self, sentences: Sentences) -> None:
        self.tagger = train_tagger(sentences, PASSES)

    def tag(self, sentences: Sentences) -> Tags:
        return self.tagger.tag_all([sentence.words for sentence in sentences])


class CrfSuite:
    """The averaged perceptron, which is its fastest trainer."""

    name = "python-crfsuite"

    def __init__(self, folder: Path) -> None:
        self.model = str(folder / "crfsuite")

    def train(self, sentences: Sentences) -> None:
        trainer = pycrfsuite.Trainer("ap", {"max_iterations": PASSES}, verbose=False)
        for features, sentence in zip(feature_lists(sentences, names), sentences):
            trainer.append(features, sentence.tags)
        trainer.train(self.model)
        self.tagger = pycrfsuite.Tagger()
        self.tagger.open(self.model)

    def tag(self, sentences: Sentences) -> Tags:
        return [self.tagger.tag(features) for features in feature_lists(sentences, names)]


class VowpalWabbit:
    """The built-in `sequence` task, fed through files, which is its fastest way."""

    name = "Vowpal Wabbit"

    def __init__(self, folder: Path) -> None:
        self.data, self.model, self.output = (folder / name for name in ("data", "vw", "output"))

    def write(self, sentences: Sentences, labelled: bool) -> None:
        features = cache(vw_names)
        with self.data.open("w", encoding="utf-8") as file:
            for sentence in sentences:
                rows = zip(sentence.tags, map(" ".join, windows(sentence.words, features)))
                lines = [f"{VW_LABELS[tag] if labelled else ''} |w {row}\n" for tag, row in rows]
                file.write("".join(lines) + "\n")

    def run(self, *options: object) -> None:
        Workspace(arg_list=[*map(str, options), "-d", str(self.data)]).finish()

    def train(self, sentences: Sentences) -> None:
        self.write(sentences, labelled=True)
        passes = "-k", "-c", "--passes", PASSES, "--holdout_off"
        self.run(*VW_SEARCH, "--search_task", "sequence", *passes, "-f", self.model)

    def tag(self, sentences: Sentences) -> Tags:
        """This also loads the model, so speed.py subtracts the time of tagging nothing."""
        self.write(sentences, labelled=False)
        self.run("--quiet", "-t", "-i", self.model, "-p", self.output)
        lines = self.output.read_text(encoding="utf-8").splitlines()
        return [[TAGS[int(label) - 1] for label in line.split()] for line in lines if line.strip()]


@cache
def history(last: int, before: int) -> Ints:
    """The features of the last two tags."""
    return hashed([("last", last), ("before", before), ("both", last, before)])


class RolledOut:
    """A task that is not compiled. A state is (position, last tag, the one before, errors)."""

    def __init__(self, observed: Ints, gold: list[int]) -> None:
        self.observed, self.gold = observed, gold

    def horizon(self) -> int:
        return len(self.gold)

    def start(self) -> tuple:
        return 0, -1, -1, 0

    def actions(self, state: tuple) -> tuple:
        return ACTIONS if state[0] < len(self.gold) else ()

    def step(self, state: tuple, tag: int) -> tuple:
        position, last, _, errors = state
        return position + 1, tag, last, errors + (tag != self.gold[position])

    def features(self, state: tuple) -> Ints:
        position, last, before, _ = state
        return np.concatenate((self.observed[position], history(last, before)))

    def loss(self, state: tuple) -> float:
        return state[3]

    def expert(self, state: tuple) -> int:
        return self.gold[state[0]]


class PlainTagging(RolledOut):
    """The same task, with a formula in place of the expert's roll-outs."""

    def costs(self, state: tuple) -> Floats:
        return COSTS[self.gold[state[0]]]


class OursInPython:
    """Walk once through each plain task with the expert, then fit in three compiled passes.

    One online pass would be a point less accurate than Vowpal Wabbit's one pass.
    """

    name = "l2s-teach"
    task: type[RolledOut] = PlainTagging

    def tasks(self, sentences: Sentences) -> list[RolledOut]:
        return [
            self.task(rows, [VW_LABELS[tag] - 1 for tag in sentence.tags])
            for rows, sentence in zip(word_features([s.words for s in sentences]), sentences)
        ]

    def train(self, sentences: Sentences) -> None:
        self.policy = Perceptron(3, bits=22).fit(collect(self.tasks(sentences), EXPERT, EXPERT))

    def tag(self, sentences: Sentences) -> Tags:
        outcomes = predict(self.tasks(sentences), self.policy)
        return [[TAGS[action] for action in outcome.actions] for outcome in outcomes]


class OurLols(OursInPython):
    """One pass of LOLS. Every action is rolled out to the end, even by the expert."""

    task = RolledOut

    def train(self, sentences: Sentences) -> None:
        self.policy = lols(self.tasks(sentences), Perceptron(bits=22), passes=1).policy


class VwTagging(pyvw.SearchTask):
    """The same task for Vowpal Wabbit, with its automatic loss and history features."""

    def __init__(self, vw: Workspace, search: object, actions: int) -> None:
        super().__init__(vw, search, actions)
        self.sch.set_options(self.sch.AUTO_HAMMING_LOSS | self.sch.AUTO_CONDITION_FEATURES)

    def _run(self, sentence: list[tuple[int, pyvw.Example]]) -> list[int]:
        return [
            self.sch.predict(example, n + 1, label, condition=[(n, "p"), (n - 1, "q")])
            for n, (label, example) in enumerate(sentence)
        ]


class VowpalWabbitInPython:
    """One pass over a Python `SearchTask`.

    Examples are parsed from text, and outside `_run`, which is called twice for each sentence.
    That is faster than the usual way, from a dictionary inside `_run`.
    """

    def __init__(self, roll_in: str) -> None:
        self.name = f"Vowpal Wabbit, roll-in `{roll_in}`"
        self.options = [roll_in if word == "learn" else word for word in VW_SEARCH]

    def examples(self, sentences: Sentences) -> Iterator[list[tuple[int, pyvw.Example]]]:
        features = cache(vw_names)
        for sentence in sentences:
            rows = zip(sentence.tags, map(" ".join, windows(sentence.words, features)))
            yield [(VW_LABELS[tag], self.vw.example(f"|w {row}")) for tag, row in rows]

    def train(self, sentences: Sentences) -> None:
        self.vw = Workspace(arg_list=[*self.options, "--search_task", "hook"])
        self.task = self.vw.init_search_task(VwTagging)
        self.task.learn(self.examples(sentences))

    def tag(self, sentences: Sentences) -> Tags:
        outputs = map(self.task.predict, self.examples(sentences))
        return [[TAGS[label - 1] for label in output] for output in outputs]


class VowpalWabbitLols(VowpalWabbitInPython):
    """One pass in which every action is rolled out to the end, by the expert or the classifier.

    The classifier's chance is not fixed: after n words it is 1 − (1 − α)^n. We choose α so that
    its mean over the pass is a half, as in our LOLS. That is so when α × words = 1.594.
    """

    def __init__(self) -> None:
        self.name = "Vowpal Wabbit"

    def train(self, sentences: Sentences) -> None:
        alpha = 1.594 / sum(map(len, sentences))
        self.options = ["mix_per_roll" if word == "none" else word for word in VW_SEARCH]
        self.options += ["--search_alpha", str(alpha)]
        super().train(sentences)


def accuracy(predicted: Tags, sentences: Sentences) -> float:
    """The percentage of words whose tag is right."""
    gold = [tag for sentence in sentences for tag in sentence.tags]
    return 100 * sum(a == b for a, b in zip(chain(*predicted), gold, strict=True)) / len(gold)

"""Learning from a few trees of the target language, after training on the source.

Training goes on from the source's weights, and now the words are features too. Those weights are
multiplied first, so that each new update is small beside them. The margin is wide, so that a tree
gives an update even where it is already parsed correctly. The settings were chosen on PUD.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from l2s_teach.corpus import Sentence
from l2s_teach.linear import Floats
from l2s_teach.search import Perceptron, Policy, Task, online_aggrevate
from l2s_teach.search.online import Pupil
from l2s_teach.tasks import Labeller, Parser, parsing_tasks, train_tagger
from l2s_teach.tasks.labeller import relation_tasks
from l2s_teach.transfer.grammar import Grammar, count_grammar, kinds_of
from l2s_teach.transfer.graph_parser import GraphParser, train_graph_parser
from l2s_teach.transfer.pipeline import LabelledParser

PASSES = 10
GRAPH_MARGIN, ACTION_MARGIN = 150, 60  # between two arcs, and between two actions of a policy
GUESS_WEIGHT = 5  # a share that was fitted to tags counts as this many dependents in real trees
FOLDS = 5


def corrected_grammar(guess: Grammar, trees: Sequence[Sentence]) -> dict[str, float]:
    """For each kind, the mean of the guess and of what the trees show, weighted by their counts."""
    trees = [tree for tree in trees if tree.labels]
    counts, shown = Counter(kind for tree in trees for kind in kinds_of(tree)), count_grammar(trees)
    weight = {kind: counts[kind] / (counts[kind] + GUESS_WEIGHT) for kind in guess}
    return {k: share + weight[k] * (shown.get(k, share) - share) for k, share in guess.items()}


def adapt(source: LabelledParser, trees: Sequence[Sentence], seed: int = 0) -> LabelledParser:
    """The parser and labeller of `train_source_parser`, after they have learned from the trees."""
    parser: Any = source.parser
    method = adapt_graph_parser if isinstance(parser, GraphParser) else _adapt_transition_parser
    return LabelledParser(
        method(parser, trees, seed), _adapt_labeller(source.labeller, trees, seed)
    )


def adapt_graph_parser(
    parser: GraphParser, trees: Sequence[Sentence], seed: int = 0
) -> GraphParser:
    """The source's parser, after it has learned from the trees."""
    scale = _scale(len(trees))
    start, margin = scale * parser.weights, scale * GRAPH_MARGIN
    return train_graph_parser(trees, seed, PASSES, lexicalised=True, margin=margin, start=start)


def _scale(trees: int) -> float:
    """What the source's weights are multiplied by. It is more if the trees are very few."""
    return 2 + 4 / max(trees, 1)


def _adapt_transition_parser(parser: Parser, trees: Sequence[Sentence], seed: int) -> Parser:
    return Parser(_continue_training(parser.policy, parsing_tasks(trees), seed))


def _adapt_labeller(labeller: Labeller, trees: Sequence[Sentence], seed: int) -> Labeller:
    """Relations that the source lacks come last, so that the others keep their weights."""
    if not (trees := [tree for tree in trees if "_" not in tree.relations]):
        return labeller
    gold = [[name for name, head in zip(t.relations, t.heads or ()) if head] for t in trees]
    new = sorted({name for names in gold for name in names}.difference(labeller.relations))
    relations = [*labeller.relations, *new]
    tasks = relation_tasks(trees, gold, relations, lexicalised=True)
    return Labeller(_continue_training(labeller.policy, tasks, seed), relations)


@dataclass(frozen=True)
class _WarmStart:
    """A perceptron that does not start from zero."""

    weights: Floats
    margin: float

    def start(self) -> Pupil:
        pupil = Perceptron(bits=int(np.log2(len(self.weights))), margin=self.margin, cap=1).start()
        pupil.trainer.weights.current[:] = self.weights
        return pupil


def _continue_training(policy: Any, tasks: Sequence[Task], seed: int) -> Policy:
    """The features that read tags come first in every task, so their weights keep their meaning."""
    scale = _scale(len(tasks))
    learner = _WarmStart(scale * policy.weights, scale * ACTION_MARGIN)
    return online_aggrevate(tasks, learner, PASSES, seed=seed).policy


def tagger_accuracy(trees: Sequence[Sentence], seed: int = 0) -> float | None:
    """Cross-validation: tag each fifth of the trees with a tagger trained on the rest.

    The result is a percentage of words, or None if there are not two different sentences.
    """
    trees, right = list({tree.words: tree for tree in trees}.values()), 0
    if len(trees) < 2:
        return None
    for fold in range(min(FOLDS, len(trees))):
        others = [tree for k, tree in enumerate(trees) if k % FOLDS != fold]
        tagger = train_tagger(others, PASSES, seed=seed)
        for tree in trees[fold::FOLDS]:
            right += sum(guess == tag for guess, tag in zip(tagger.tag(tree.words), tree.tags))
    return 100 * right / sum(map(len, trees))

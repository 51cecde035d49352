"""Real text as search tasks.

The search spaces are in tagging.py, parsing.py, reading.py and lemmatising.py.
"""

from l2s_teach.tasks.labeller import Labeller, train_labeller
from l2s_teach.tasks.languages import LATIN_SCRIPT, language_tasks
from l2s_teach.tasks.lemmatising import Lemmatise, lemma_accuracy, lemma_tasks
from l2s_teach.tasks.parser import Parser, parsing_task, parsing_tasks, train_parser, uas
from l2s_teach.tasks.parsing import Parsing
from l2s_teach.tasks.reading import Reading, at_price, pud_guesser, reading_scores, reading_tasks
from l2s_teach.tasks.tagger import (
    Tagger,
    accuracy,
    labelling_tasks,
    tagging_tasks,
    train_tagger,
    with_gold_history,
)
from l2s_teach.tasks.tagging import Tagging
from l2s_teach.tasks.viterbi import structured_perceptron, viterbi_search

__all__ = [
    "LATIN_SCRIPT",
    "Labeller",
    "Lemmatise",
    "Parser",
    "Parsing",
    "Reading",
    "Tagger",
    "Tagging",
    "accuracy",
    "at_price",
    "labelling_tasks",
    "language_tasks",
    "lemma_accuracy",
    "lemma_tasks",
    "parsing_task",
    "parsing_tasks",
    "pud_guesser",
    "reading_scores",
    "reading_tasks",
    "structured_perceptron",
    "tagging_tasks",
    "train_labeller",
    "train_parser",
    "train_tagger",
    "uas",
    "viterbi_search",
    "with_gold_history",
]

"""Real text as search tasks. tagging.py and parsing.py hold the two search spaces."""

from l2s_teach.tasks.labeller import Labeller, train_labeller
from l2s_teach.tasks.parser import Parser, parsing_task, parsing_tasks, train_parser
from l2s_teach.tasks.parsing import Parsing
from l2s_teach.tasks.tagger import Tagger, accuracy, labelling_tasks, tagging_tasks, train_tagger
from l2s_teach.tasks.tagging import Tagging

__all__ = [
    "Labeller",
    "Parser",
    "Parsing",
    "Tagger",
    "Tagging",
    "accuracy",
    "labelling_tasks",
    "parsing_task",
    "parsing_tasks",
    "tagging_tasks",
    "train_labeller",
    "train_parser",
    "train_tagger",
]

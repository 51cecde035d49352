"""Real text as search tasks."""

from l2s_teach.tasks.tagger import Tagger, accuracy, labelling_tasks, tagging_tasks, train_tagger
from l2s_teach.tasks.tagging import Tagging

__all__ = ["Tagger", "Tagging", "accuracy", "labelling_tasks", "tagging_tasks", "train_tagger"]

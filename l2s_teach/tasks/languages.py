"""Word-level language identification: the tagger's task, with languages for labels."""

from collections.abc import Sequence
from functools import cache

from l2s_teach.corpus import LANGUAGES, load_treebank
from l2s_teach.tasks.tagger import labelling_tasks
from l2s_teach.tasks.tagging import Tagging

CODES = ("cs", "de", "en", "es", "fi", "fr", "gl", "id", "is", "it", "pl", "pt", "sv", "tr")
LATIN_SCRIPT = tuple(LANGUAGES[f"{code}_pud"] for code in CODES)


@cache
def pud_texts() -> dict[str, list[Sequence[str]]]:
    """PUD's 1,000 sentences, in each of the 14 languages of LATIN_SCRIPT."""
    treebanks = (load_treebank(f"{code}_pud") for code in CODES)
    return {name: [s.words for s in sentences] for name, sentences in zip(LATIN_SCRIPT, treebanks)}


def language_tasks(*spans: range) -> list[list[Tagging]]:
    """For each span of PUD's 1,000 sentences, their tasks in the 14 languages of LATIN_SCRIPT.

    PUD is parallel, so spans that do not overlap share no sentence, even in translation.
    """

    def tasks(span: range) -> list[Tagging]:
        rows = [(text[k], name) for k in span for name, text in pud_texts().items()]
        gold = [[name] * len(words) for words, name in rows]
        return labelling_tasks([words for words, _ in rows], gold, LATIN_SCRIPT)

    return [tasks(span) for span in spans]

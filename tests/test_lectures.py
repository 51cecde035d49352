"""The decks' sources, and the saved outputs that they read. No test here needs Sphinx."""

import re
from pathlib import Path

import pytest

from l2s_teach.commands import lectures
from l2s_teach.commands.saved_outputs import Lesson, MissingOutput
from l2s_teach.files import MATERIAL
from l2s_teach.search import survey_lattice
from l2s_teach.views.lattice import lattice_picture

DECKS = sorted(lectures.DECKS.glob("*.md"))
each_deck = pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.stem)


@each_deck
def test_a_deck_has_its_lessons_votes_and_notes_and_no_typed_result(deck):
    text = deck.read_text("utf-8")
    for name in lectures.lessons_of(deck):
        assert (MATERIAL / "notebooks" / f"{name}.ipynb").exists()
    slides = lectures.PYTHON.sub("", text).split("\n## ")
    assert all("\n% " in slide for slide in slides)
    votes = [slide for slide in slides if "{.vote}" in slide]
    assert len(votes) in (2, 3)
    assert all(re.search("answer .*is [ABC]", vote) for vote in votes)
    prose = re.sub(r"(Lemma|Theorem|sections?|and) \d\.\d", "", " ".join(slides))
    assert not re.findall(r"\d+\.\d+|\d+%", prose)


@pytest.mark.slow
@each_deck
def test_a_deck_finds_its_figures_with_no_treebank(deck, monkeypatch, tmp_path):
    monkeypatch.setenv("L2S_TEACH_DATA", str(tmp_path))
    monkeypatch.setattr("l2s_teach.corpus.treebanks.BASE_URL", "tests-never-download://")
    assert not re.search(r"\{eval\}|\{code-cell\}", lectures.filled(deck))


def test_a_course_with_none_of_these_lessons_gets_no_slides(tmp_path):
    assert lectures.write_decks(tmp_path / "lectures", [Path("00_start_here.ipynb")]) == ""
    assert not list(tmp_path.iterdir())


def test_python_is_run_in_order_and_a_failure_names_its_line(tmp_path):
    deck = tmp_path / "mine.md"
    deck.write_text("```{code-cell}\nx = 1 / 3\n```\n$y = {eval}`2 * x`$", "utf-8")
    assert lectures.filled(deck) == "\n$y = 0.67$"
    deck.write_text("# Mine\n\n```{code-cell}\nassert 1 > 2, 'my claim'\n```", "utf-8")
    with pytest.raises(lectures.BrokenDeck, match="mine.md, from line 3: .*my claim"):
        lectures.filled(deck)


def test_saved_outputs_are_what_the_library_gives():
    lesson, lattice = Lesson("01"), survey_lattice()
    ranking = lesson.table("final state", "loss")
    assert ranking.column("translation") == {str(s): lattice.translation(s) for s in lattice.finals}
    assert ranking.number("12", "2-BLEU") == round(lattice.scores[12], 2)
    assert lesson.printed(r"T = (\d+)") == str(lattice.horizon())
    assert lesson.picture("A lattice of 12") == lattice_picture(lattice, through=13, scores=False)


@pytest.mark.parametrize(
    "find",
    [
        lambda lesson: lesson.table("no such heading"),
        lambda lesson: lesson.table("translation"),  # two tables have it
        lambda lesson: lesson.table("final state").cell("99", "loss"),
        lambda lesson: lesson.table("final state").cell("12", "gain"),
        lambda lesson: lesson.picture("no such picture"),
        lambda lesson: lesson.printed("no such (line)"),
    ],
)
def test_an_output_that_is_gone_or_ambiguous_is_refused(find):
    with pytest.raises(MissingOutput, match="expected one"):
        find(Lesson("01"))


def test_the_example_in_the_docs_saves_two_pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    guide = (MATERIAL / "docs" / "lectures.md").read_text("utf-8")
    exec(re.search("```python\n(.*?)```", guide, re.DOTALL)[1], {})
    saved = [path.read_text("utf-8") for path in tmp_path.glob("*.svg")]
    assert len(saved) == 2
    assert not re.findall(r"var\(|color-mix|currentColor|@media", "".join(saved))

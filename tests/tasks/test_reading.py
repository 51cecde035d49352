"""Read until you are sure: the guesser, the task, and lesson 19's game."""

import re
from math import log

import pytest

from l2s_teach.search import EXPERT, Policy, check_task, predict
from l2s_teach.tasks import Reading, at_price, pud_guesser, reading_scores, reading_tasks
from l2s_teach.tasks.reading import ANSWER, READ, Guesser
from l2s_teach.views.reading import ReadingGame

LATE = Reading(["uno", "<b>", "tres"], "Czech", ["Polish", "Polish", "Czech"], [0.5, 2, 9], 0.1)
LUCKY = Reading(["yksi", "kaksi"], "Polish", ["Polish", "Czech"], [0.1, 0.2], 0.1)


class After(Policy):
    def __init__(self, words):
        self.words = words

    def act(self, task, state, rng):
        return ANSWER if state[0] >= self.words else READ


def test_the_lead_is_a_log_likelihood_ratio_as_worked_by_hand():
    guesser = Guesser({"A": ["a", "a", "b"], "B": ["b"]})  # two trigrams: " a " and " b "
    task = guesser.task(["B", "unseen", "a"], "A")
    after_b = log(2 / 3) - log(2 / 5)
    assert task.guesses == ["B", "B", "A"]
    assert task.leads == pytest.approx([after_b, after_b, log(3 / 5) - log(1 / 3) - after_b])


@pytest.mark.parametrize("words, language", [("a b", "A"), ([], "A"), (["a"], "a")])
def test_a_slip_in_a_new_task_is_named(words, language):
    with pytest.raises(ValueError, match="a list of words, and one of A, B"):
        Guesser({"A": ["a"], "B": ["b"]}).task(words, language)


@pytest.mark.parametrize("price, read", [(0.1, 3), (0.6, 1)])
def test_the_expert_waits_for_a_right_guess_only_if_that_pays(price, read):
    tasks = at_price([LATE], price)
    assert predict(tasks, EXPERT)[0].state == (read, True)
    assert check_task(tasks[0])


def test_the_scores_are_means_over_the_tasks():
    assert reading_scores([LATE, LUCKY], After(3)) == pytest.approx(((0.2 + 1.1) / 2, 50, 2.5))


def test_twelve_words_of_real_text_nearly_always_give_the_language(treebanks):
    tasks = reading_tasks(pud_guesser(range(100)), range(100, 120))
    assert len(tasks) == 14 * 20 and max(task.horizon() for task in tasks) == 12
    assert reading_scores(tasks, After(12))[1] > 95


@pytest.fixture
def game():
    policies = {
        0.1: {"Hasty": After(1), "Slow": After(3)},
        0.3: dict.fromkeys(["Hasty", "Slow"], After(1)),
    }
    return ReadingGame(LATE, [LUCKY], policies)


def texts(game):
    assert game.error is None
    return re.findall(r">([^<]+)</text>", game.canvas.svg)


def row(game, name):
    found = texts(game)
    return found[found.index(name) + 1 :][:4]


def click(game, language):
    game.canvas.clicked = {"key": language, "stamp": game.canvas.clicked.get("stamp", 0) + 1}


def test_the_game_gives_nothing_away_before_the_answer(game):
    game.more.click()
    assert "&lt;b&gt;" in texts(game) and "tres" not in texts(game)
    assert row(game, "Hasty")[:2] == ["Polish", "1"] and row(game, "Slow")[0] == "reads on"
    assert row(game, "The expert")[0] == "hidden"
    assert not re.search("[✓✗]|It is", game.canvas.svg)


def test_the_game_scores_everyone_at_the_sliders_price(game):
    game.more.click()
    click(game, "Czech")  # against the guesser
    click(game, "Polish")  # too late
    assert row(game, "You") == ["✓ Czech", "2", "0.100", "0.100"]
    assert row(game, "Slow") == ["✓ Czech", "3", "0.200", "0.200"]
    game.handle(game.next_sentence)
    game.say.click()
    assert row(game, "You") == ["✓ Polish", "1", "0.000", "0.050"]
    game.price.value = 0.3
    assert row(game, "You")[3] == "0.150" and row(game, "Slow")[3] == "0.500"


def test_nobody_reads_past_the_last_word(game):
    for _ in range(5):
        game.more.click()
    assert game.read == 3 and game.more.disabled and game.language.value == "Czech"

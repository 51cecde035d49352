"""The lemmatiser, against a search of all its paths."""

from functools import cache

import pytest

from l2s_teach.corpus import load_treebank
from l2s_teach.search import EXPERT, RANDOM, check_task, collect, predict
from l2s_teach.tasks import Lemmatise, lemma_accuracy, lemma_tasks
from l2s_teach.tasks.lemmatising import distances

PRICES = [0, 0.2, 0.7, 2]


@pytest.mark.parametrize(
    "a, b, distance", [("kitten", "sitting", 3), ("", "be", 2), ("ab", "ba", 2)]
)
def test_the_edit_distance_of_known_pairs(a, b, distance):
    assert distances(a, b)[-1] == distances(b, a)[-1] == distance


@pytest.mark.parametrize("price", PRICES)
@pytest.mark.parametrize("word, lemma", [("is", "be"), ("a", "ababa"), ("és", "éé")])
def test_the_costs_are_those_of_the_best_paths(word, lemma, price):
    task = Lemmatise(word, "VERB", lemma, price)

    @cache
    def best(state):
        useful = [a for a in task.actions(state) if len(a) > 1 or a in lemma]
        return min((best(task.step(state, a)) for a in useful), default=task.loss(state))

    for s in collect([task], EXPERT, EXPERT) + collect([task], RANDOM, EXPERT):
        losses = [best(task.step(s.state, action)) for action in s.actions]
        assert list(s.costs) == pytest.approx([loss - min(losses) for loss in losses])
        assert task.expert(s.state) == s.actions[s.costs.argmin()]


@pytest.mark.parametrize("price", PRICES)
def test_only_a_task_with_no_price_gets_the_warning(price):
    report = check_task(Lemmatise("cats", "NOUN", "cat", price), walks=2)
    assert report and ("Warning" in report.details) == (price == 0)


def test_the_expert_copies_what_it_can():
    (outcome,) = predict([Lemmatise("tried", "VERB", "try")], EXPERT)
    assert outcome.actions == ["COPY", "COPY", "DELETE", "DELETE", "DELETE", "y", "STOP"]


def test_held_out_words_are_new(treebanks):
    sentences = load_treebank("en_ewt", "dev")
    train = lemma_tasks(sentences[:300])
    test = lemma_tasks(sentences[:400], without=train)
    assert test and not {task.word for task in train} & {task.word for task in test}
    assert lemma_accuracy(test, EXPERT) == 100

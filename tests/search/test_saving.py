import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from l2s_teach.corpus import load_sample
from l2s_teach.search import (
    EXPERT,
    BetaMixture,
    ExactLearner,
    Perceptron,
    aggrevate,
    beam_search,
    load_model,
    load_policy,
    lols,
    noisy_expert,
    predict,
    save_model,
    save_policy,
    searn,
    survey_lattice,
    train_for_beam,
)
from l2s_teach.search.inputs import Lookup
from l2s_teach.search.tightrope import tightropes
from l2s_teach.tasks import (
    Labeller,
    Parser,
    Tagger,
    labelling_tasks,
    parsing_tasks,
    structured_perceptron,
    tagging_tasks,
    train_labeller,
    train_parser,
    viterbi_search,
)

SAVED = Path(__file__).with_name("saved_tagger_v1.npz")


@pytest.mark.parametrize(
    ("tasks", "learner"),
    [([survey_lattice()], ExactLearner()), (tightropes(4, 5, 0.2), Perceptron(bits=8))],
)
@pytest.mark.parametrize(
    "train", [aggrevate, lols, searn, partial(searn, interpolate=BetaMixture(np.float64(0.5)))]
)
def test_every_policy_of_a_run_comes_back_equal(tmp_path, tasks, learner, train):
    run = train(tasks, learner, 2)
    for policy in (run.policy, run.history[-1].policy, run.history[0].roll_in, noisy_expert(0.3)):
        save_policy(policy, tmp_path / "model")
        loaded = load_policy(tmp_path / "model")
        assert loaded == policy and predict(tasks, loaded) == predict(tasks, policy)


def test_the_models_for_a_beam_and_for_viterbi_come_back_equal(tmp_path):
    tasks, learner = tagging_tasks(load_sample("en")), Perceptron(bits=12)
    for run, search in [
        (train_for_beam(tasks, learner, 2, passes=1), partial(beam_search, width=2)),
        (structured_perceptron(tasks, learner, passes=1), viterbi_search),
    ]:
        save_policy(run.policy, tmp_path / "model")
        loaded = load_policy(tmp_path / "model")
        assert loaded == run.policy and search(tasks, loaded) == search(tasks, run.policy)


def test_a_file_of_version_1_still_opens_and_tags():
    """Never write this file again. It is SEARN's policy on the bundled English sample."""
    tags = Tagger(load_policy(SAVED)).tag("The student reads a difficult book .".split())
    assert tags == "DET NOUN VERB DET ADJ NOUN PUNCT".split()


def test_files_of_version_2_still_open_and_work():
    """Never write these files again. Release 0.3.0 trained them on the bundled English sample."""
    sample, folder = load_sample("en"), SAVED.parent
    assert Tagger(load_policy(folder / "searn_v2.npz")).tag(sample[0].words) == [*sample[0].tags]
    found = viterbi_search(tagging_tasks(sample), load_policy(folder / "first_order_v2.npz"))
    assert sum(outcome.loss for outcome in found) == 0
    parser = load_model(folder / "parser_v2.npz", Parser)
    assert [s.heads for s in parser.parse_all(sample)] == [s.heads for s in sample]


@pytest.mark.slow
def test_a_file_opens_even_if_its_class_has_not_been_imported():
    program = "import sys; from l2s_teach.search import load_policy; load_policy(sys.argv[1])"
    subprocess.run([sys.executable, "-c", program, SAVED.parent / "first_order_v2.npz"], check=True)


def test_a_cut_or_foreign_file_is_refused(tmp_path):
    path, content = tmp_path / "model.npz", SAVED.read_bytes()
    for size in np.linspace(0, len(content) - 1, 12).astype(int):
        path.write_bytes(content[:size])
        with pytest.raises(ValueError, match="damaged"):
            load_policy(path)
    for arrays in ({"weights": np.zeros(4)}, {"header": np.array({}, object)}):
        np.savez(path, **arrays)
        with pytest.raises(ValueError, match="not saved by l2s-teach"):
            load_policy(path)
    np.savez(path, header=json.dumps({"format": "l2s-teach policy", "version": 99}))
    with pytest.raises(ValueError, match="newer version"):
        load_policy(path)


def test_a_failed_save_keeps_the_old_file(tmp_path):
    save_policy(EXPERT, tmp_path / "model.npz")
    with pytest.raises(TypeError, match="not Lookup.* use pickle"):
        save_policy(Lookup({}), tmp_path / "model.npz")
    for no_model in (
        None,
        3,
        "model.npz",
        [],
        np.zeros(2),
        aggrevate([survey_lattice()], ExactLearner()),
    ):
        with pytest.raises(TypeError, match="Pass a run's .policy"):
            save_model(no_model, tmp_path / "model.npz")
    assert [load_policy(path) for path in tmp_path.iterdir()] == [EXPERT]


@pytest.mark.parametrize("train", [aggrevate, lols, searn, partial(train_for_beam, width=2)])
def test_a_saved_policy_keeps_its_labels_and_refuses_others(tmp_path, train):
    texts, path = [["the", "cat"], ["le", "chat"]], tmp_path / "model.npz"
    tasks = labelling_tasks(texts, gold := [["en", "en"], ["fr", "fr"]], ["en", "fr"])
    save_policy(train(tasks, Perceptron(bits=10)).policy, path)
    assert Tagger(policy := load_policy(path)).tag_all(texts) == gold
    for misuse in (
        lambda: Tagger(policy, ["fr", "en"]),
        lambda: predict(tagging_tasks(load_sample("en")), policy),
        lambda: aggrevate(parsing_tasks(load_sample("en")), Perceptron(), initial=policy),
    ):
        with pytest.raises(ValueError, match="trained with .* the actions en, fr"):
            misuse()


def test_parsers_and_labellers_come_back_whole_and_know_whether_they_read_words(tmp_path):
    sample, path = load_sample("en"), tmp_path / "model.npz"
    for train, kind in ((train_labeller, Labeller), (train_parser, Parser)):
        save_model(model := train(sample, lexicalised=False, passes=1), path)
        assert load_model(path, kind) == model
    with pytest.raises(ValueError, match="holds a Parser, which is not a Tagger"):
        load_model(path, Tagger)
    with pytest.raises(ValueError, match="cannot be used with the features 'the words and tags"):
        Parser(load_model(path, Parser).policy).parse(sample[0])

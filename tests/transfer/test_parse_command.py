"""`l2s-teach parse`, trained on the bundled English sample."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import pytest

from l2s_teach.commands.cli import main, parse_arguments
from l2s_teach.corpus import Sentence, attachment_scores, load_sample, read_conllu, write_conllu
from l2s_teach.corpus.treebanks import HERE
from l2s_teach.saving import NotAModel, load_model, save_model
from l2s_teach.transfer import PARSERS, REORDERERS, ParsingModel, train_model
from l2s_teach.transfer.model import sentence_hash
from tests.corpus.test_forms import CLEAN, FORMS

pytestmark = pytest.mark.slow  # most of these train a parser

ENGLISH, FRENCH, JAPANESE = (HERE / "sample" / f"{name}.conllu" for name in ("en", "fr", "ja"))
SAVED_MODEL = Path(__file__).with_name("saved_model.npz")
ENHANCED = """\
# sent_id = 1
# text = Il va au lit, elle aussi
1|Il|il|PRON|_|_|2|nsubj|2:nsubj|_
2|va|aller|VERB|_|_|0|root|0:root|_
3-4|au|_|_|_|_|_|_|_|_
3|à|à|ADP|_|_|5|case|5:case|_
4|le|le|DET|_|_|5|det|5:det|_
5|lit|lit|NOUN|_|Number=Sing|2|obl:arg|2:obl|SpaceAfter=No
6|,|,|PUNCT|_|_|7|punct|7.1:punct|_
7|elle|elle|PRON|_|_|2|conj|7.1:nsubj|_
7.1|va|aller|VERB|_|_|_|_|2:conj|_
8|aussi|aussi|ADV|_|_|7|orphan|7.1:advmod|_

""".replace("|", "\t")


@pytest.fixture
def parse(capsys):
    def run(target, *options, source=ENGLISH):
        options += ("--source", source) if source else ()
        arguments = parse_arguments([*map(str, ["parse", target, *options])])
        arguments.run(arguments)
        return capsys.readouterr().out

    return run


def without_trees(path):
    rows = (line.split(b"\t") for line in path.read_bytes().split(b"\n"))
    added_or_dropped = b"7.1", b"# guessed_by", b"# l2s_teach_checksum"
    return [row[:6] + row[9:] for row in rows if not row[0].startswith(added_or_dropped)]


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize("reorderer", ["source", *REORDERERS])
def test_the_output_has_new_trees_that_score_as_reported(parse, tmp_path, parser, reorderer):
    target, output = tmp_path / "in.conllu", tmp_path / "out.conllu"
    target.write_bytes(ENHANCED.encode() + FRENCH.read_bytes())
    report = parse(target, "--parser", parser, "--reorder", reorderer, "--output", output)
    assert without_trees(output) == without_trees(target)
    uas, las = attachment_scores(read_conllu(target), read_conllu(output))
    assert f"UAS {uas:.2f}  LAS {las:.2f}" in report
    assert 0 < las < 100
    assert b":nsubj" not in output.read_bytes(), "the gold graph is still there"


@pytest.mark.parametrize("parser", PARSERS)
def test_the_output_passes_the_ud_validator(parse, tmp_path, parser):
    command = [sys.executable, "-c", "import sys, udtools.cli; sys.exit(udtools.cli.main())"]
    enhanced = tmp_path / "enhanced.conllu"
    enhanced.write_bytes(ENHANCED.encode())
    for target in (enhanced, FRENCH):
        parse(target, "--parser", parser, "--reorder", "itg", "--output", tmp_path / "out.conllu")
        files = ["--lang=ud", "--level=2", tmp_path / "out.conllu"]
        result = subprocess.run([*command, *files], capture_output=True)
        assert result.returncode == 0 and b"PASSED" in result.stderr, result.stderr


def test_a_file_without_trees_gets_the_same_trees_and_no_scores(parse, tmp_path):
    bare, output = tmp_path / "bare.conllu", tmp_path / "out.conllu"
    write_conllu([sentence.without_tree() for sentence in load_sample("fr")], bare)
    assert "UAS" not in parse(bare, "--output", tmp_path / "first.conllu")
    parse(FRENCH, "--output", output)
    assert read_conllu(tmp_path / "first.conllu") == read_conllu(output)


def test_only_what_is_annotated_is_scored(parse, tmp_path):
    first, second = load_sample("fr")[:2]
    write_conllu([first.with_tree(first.heads), second.without_tree()], tmp_path / "part.conllu")
    report = parse(tmp_path / "part.conllu")
    assert re.search(r"UAS [\d.]+ .*on 1 sentence with a tree", report)
    assert "LAS" not in report


def test_a_sentence_past_the_limit_is_parsed_in_its_own_order_and_counted(parse, tmp_path):
    target, outputs = tmp_path / "long.conllu", [tmp_path / "itg", tmp_path / "none"]
    write_conllu([Sentence(["x"] * 210, ["NOUN", "ADJ", "DET"] * 70)], target)
    reports = [parse(target, "--reorder", output.name, "--output", output) for output in outputs]
    assert "Not reordered: 1 sentence of more than 200 words" in reports[0]
    assert "Not reordered" not in reports[1]
    assert outputs[0].read_bytes() == outputs[1].read_bytes()


def test_gold_trees_are_never_overwritten(parse, tmp_path):
    gold = tmp_path / "gold.conllu"
    gold.write_bytes(FRENCH.read_bytes())
    for target, source in ((gold, ENGLISH), (ENGLISH, gold)):
        with pytest.raises(ValueError, match="would replace .*gold.conllu, which is an input"):
            parse(target, "--output", gold, source=source)
    assert gold.read_bytes() == FRENCH.read_bytes()


def saved(path, text):
    path.write_text(text.replace("|", "\t"), encoding="utf-8")
    return path


@pytest.mark.parametrize("name", ["placeholder heads", "two roots", "UD version 1", "word/TAG"])
def test_every_form_gets_the_trees_of_a_clean_file(parse, tmp_path, name):
    text, sentences, faults = FORMS[name]
    parse(saved(tmp_path / "clean", CLEAN), "--output", tmp_path / "expected")
    report = parse(saved(tmp_path / "mine", text), "--output", tmp_path / "out")
    assert read_conllu(tmp_path / "out") == read_conllu(tmp_path / "expected")
    assert ("UAS" in report) == any(sentence.heads for sentence in sentences)
    assert (f"Parsed but not scored: {len(faults)} sentence" in report) == bool(faults)


def test_without_an_output_the_first_trees_are_shown(parse, tmp_path):
    report = parse(saved(tmp_path / "mine", "The/DET cat/NOUN sleeps/VERB"), "--reorder", "gated")
    assert (
        "\nThe cat sleeps\n  root: sleeps (3)\n    nsubj: cat (2)\n      det: The (1)\n" in report
    )
    assert "No word was moved" in report


def test_by_default_a_lone_french_sentence_gets_its_tree(treebanks, tmp_path):
    mine = saved(tmp_path / "mine", "Le/DET chat/NOUN noir/ADJ dort/VERB")
    main(["parse", str(mine), "--output", str(tmp_path / "out")])
    assert read_conllu(tmp_path / "out")[0].heads == (2, 4, 2, 0)


def test_the_report_says_what_word_order_it_found(parse):
    assert "auxiliaries precede the verb" in parse(FRENCH)
    assert "auxiliaries follow the verb" in parse(JAPANESE)


def test_only_an_unchanged_output_is_replaced_without_force(parse, tmp_path):
    output, options = tmp_path / "out", ["--reorder", "none", "--output", tmp_path / "out"]
    parse(FRENCH, *options)
    parse(FRENCH, *options, "--seed", 1)
    ours = output.read_bytes()
    edits = ours.replace(b"nsubj", b"obj", 1), ours + b"# a note", ours + ours, ours[:-200]
    for work in (*edits, ENGLISH.read_bytes(), SAVED_MODEL.read_bytes()):
        output.write_bytes(work)
        with pytest.raises(FileExistsError, match="--force"):
            parse(FRENCH, *options)
        assert output.read_bytes() == work
    parse(FRENCH, *options, "--force")
    assert read_conllu(output)[0].words == load_sample("fr")[0].words


def test_an_output_that_is_edited_during_the_run_is_kept(parse, tmp_path, monkeypatch):
    output = tmp_path / "out"
    monkeypatch.setattr("l2s_teach.commands.report.moves", lambda *_: [saved(output, "my work")])
    with pytest.raises(FileExistsError):
        parse(FRENCH, "--model", SAVED_MODEL, "--output", output, source=None)
    assert output.read_text("utf-8") == "my work"


def test_a_saved_model_is_replaced_only_by_force(parse, tmp_path):
    model, options = tmp_path / "model", [FRENCH, "--reorder", "none"]
    parse(*options, "--save", model)
    parse(*options, "--output", tmp_path / "out")
    for option, file in (("--save", model), ("--output", model), ("--save", tmp_path / "out")):
        with pytest.raises(FileExistsError, match="--force"):
            parse(*options, option, file)
    parse(*options, "--save", model, "--force", "--parser", "transition")
    assert "transition" in load_model(model, ParsingModel).settings


def test_a_text_is_never_parsed_in_place(parse, tmp_path):
    mine = saved(tmp_path / "mine.txt", "Un/DET merle/NOUN")
    with pytest.raises(ValueError, match="which is an input"):
        parse(mine, "--output", mine, "--force")
    assert mine.read_text("utf-8") == "Un/DET merle/NOUN"


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_its_own_guesses_are_never_scored_or_learned_from(parse, tmp_path, line_end):
    first, second, options = tmp_path / "first", tmp_path / "second", ["--reorder", "none"]
    parse(FRENCH, *options, "--output", first)
    written = first.read_bytes()
    first.write_bytes(written.replace(b"\n", line_end))
    report = parse(first, *options, "--output", second)
    assert "Not scored: 30 trees that l2s-teach guessed" in report
    assert "UAS" not in report and "--trees" not in report
    assert second.read_bytes() == written
    with pytest.raises(ValueError, match="no finished tree"):
        parse(FRENCH, "--trees", first)


def test_a_tree_becomes_yours_when_you_correct_it_or_delete_its_comment(parse, tmp_path):
    first, second, options = tmp_path / "first", tmp_path / "second", ["--reorder", "none"]
    parse(JAPANESE, *options, "--output", first)
    trees, gold = read_conllu(first), load_sample("ja")
    assert trees[1] != gold[1]
    trees[1] = trees[1].with_tree(gold[1].heads, gold[1].labels)
    write_conllu(trees, first)
    first.write_bytes(re.sub(b"# guessed_by.*\n", b"", first.read_bytes(), count=1))
    assert "on 2 sentences with a tree" in parse(first, *options)
    assert "Your trees: 2 sentences" in parse(first, *options, "--trees", first, "--output", second)
    assert second.read_bytes().count(b"# guessed_by") == 28
    assert "Your trees: 2 sentences" in parse(second, *options, "--trees", second)


def test_a_name_may_begin_with_a_tilde_that_is_nobodys_home(parse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "~draft.txt", "The/DET cat/NOUN sleeps/VERB")
    parse("~draft.txt", "--reorder", "none", "--output", "~draft.conllu")
    assert read_conllu(tmp_path / "~draft.conllu")[0].words == ("The", "cat", "sleeps")


def test_a_read_only_folder_is_found_before_training(parse, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(os, "access", lambda path, mode: path != tmp_path)  # root writes anywhere
    with pytest.raises(OSError, match="read-only"):
        parse(FRENCH, "--output", tmp_path / "out")
    assert capsys.readouterr().out == ""


def test_bad_files_are_refused_before_training(parse, tmp_path, capsys):
    write_conllu([load_sample("en")[0].without_tree()], tmp_path / "bare.conllu")
    with pytest.raises(ValueError, match="bare.conllu, sentence 1: a source needs HEAD"):
        parse(FRENCH, source=tmp_path / "bare.conllu")
    with pytest.raises(OSError, match="folder that exists"):
        parse(FRENCH, "--output", tmp_path / "nowhere" / "out.conllu")
    assert capsys.readouterr().out == ""


def test_glosses_are_kept_in_the_output(parse, tmp_path):
    mine = saved(tmp_path / "mine", "1|Le|_|DET|_|_|_|_|DEF.M|_\n2|chat|_|NOUN|_|_|_|_|cat|_\n")
    parse(mine, "--reorder", "none", "--output", output := tmp_path / "out")
    assert "\t2\tdet\tDEF.M\t_\n" in output.read_text("utf-8")
    assert "\t0\troot\tcat\t_\n" in output.read_text("utf-8")


def test_relations_of_another_scheme_are_named_with_what_will_work(parse, tmp_path):
    other = saved(tmp_path / "other", CLEAN.replace("nsubj", "subj").replace("|cc", "|comp:aux"))
    with pytest.raises(ValueError, match="others: subj, comp.*--reorder none"):
        parse(FRENCH, source=other)
    with pytest.raises(ValueError, match="source lacks: subj, comp"):
        parse(FRENCH, "--trees", other)
    assert "UAS" in parse(FRENCH, "--reorder", "none", "--trees", other, source=other)


def test_a_large_bias_keeps_every_word_in_its_place(parse):
    assert "Words moved" in parse(FRENCH, "--reorder", "itg")
    assert "No word was moved" in parse(FRENCH, "--reorder", "itg", "--bias", 1000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--bias", 1], "target to be reordered"),
        (["--reorder", "itg", "--bias", -1], "bias"),
        (["--model", "any"], "cannot be used with --source"),
        (["--save", FRENCH, "--force"], "--save would replace .* an input"),
        (["--save", "same", "--output", "same"], "two different files"),
    ],
)
def test_options_that_make_no_sense_are_refused(parse, options, message):
    with pytest.raises(ValueError, match=message):
        parse(FRENCH, *options)


@pytest.fixture
def own(tmp_path):
    """The first 20 trees of the Japanese sample."""
    write_conllu(load_sample("ja")[:20], tmp_path / "own.conllu")
    return tmp_path / "own.conllu"


@pytest.mark.parametrize("parser", PARSERS)
def test_own_trees_help_are_kept_and_are_never_scored(parse, own, tmp_path, parser):
    gold, options = load_sample("ja"), ["--parser", parser, "--reorder", "none", "--output"]
    assert "30 finished trees. With --trees" in parse(JAPANESE, *options, tmp_path / "before")
    report = parse(JAPANESE, *options, tmp_path / "after", "--trees", own)
    before, after = (read_conllu(tmp_path / name) for name in ("before", "after"))
    assert after[:20] == gold[:20]
    uas, las = attachment_scores(gold[20:], after[20:])
    assert f"UAS {uas:.2f}  LAS {las:.2f}" in report and "Not scored: 20 sentences" in report
    assert las > attachment_scores(gold[20:], before[20:]).las + 20


def test_the_source_is_never_scored_either(parse):
    assert "UAS" not in parse(ENGLISH, "--reorder", "none")


def test_a_half_finished_file_can_be_its_own_trees(parse, tmp_path):
    mine = saved(tmp_path / "mine", FORMS["half annotated"][0])
    report = parse(mine, "--trees", mine, "--reorder", "none")
    assert "Your trees: 1 sentence" in report and "line 6: missing head" in report
    with pytest.raises(ValueError, match="no finished tree"):
        parse(mine, "--trees", saved(tmp_path / "bare", "Un/DET merle/NOUN"))


@pytest.mark.parametrize(
    "options", [["--parser", "graph"], ["--parser", "transition", "--reorder", "gated"]]
)
def test_a_saved_model_gives_plain_text_the_same_trees(parse, own, tmp_path, monkeypatch, options):
    text = saved(tmp_path / "text", "\n".join(" ".join(s.words) for s in load_sample("ja")))
    model, first, second = (tmp_path / name for name in ("model", "first", "second"))
    report = parse(text, "--trees", own, "--save", model, "--output", first, *options)
    assert 50 < float(re.search(r"cross-validated accuracy is ([\d.]+)%", report)[1]) < 100
    monkeypatch.setattr("l2s_teach.commands.parse.load_treebank", None)
    assert report.endswith(parse(text, "--model", model, "--output", second, source=None))
    assert first.read_bytes() == second.read_bytes()
    assert "Not scored: 20 sentences" in parse(JAPANESE, "--model", model, source=None)


def test_a_model_saved_by_an_earlier_release_still_parses():
    model = load_model(SAVED_MODEL, ParsingModel)  # trained on the sample, with 20 French trees
    parsed = model.parse("Le chat noir dort .")
    assert parsed.tags == ("DET", "NOUN", "ADJ", "VERB", "PUNCT")
    assert parsed.heads == (2, 4, 2, 0, 4)
    assert parsed.labels == ("det", "nsubj", "amod", "root", "punct")


@pytest.mark.parametrize("reorderer", ["none", "itg"])
def test_missing_relations_in_your_trees_are_filled_in(reorderer):
    french = load_sample("fr")
    gold = french[:10]
    trees = [tree.with_tree(tree.heads, ["dep:mine", *"_" * (len(tree) - 1)]) for tree in gold[:5]]
    trees += [tree.with_tree(tree.heads) for tree in gold[5:]]
    model = train_model(load_sample("en"), french, trees, reorder=reorderer)
    parsed = [model.parse(tree.without_tree()) for tree in gold]
    assert all("_" not in tree.labels for tree in parsed)
    assert all(tree.labels[0] == "dep:mine" for tree in parsed[:5])
    assert attachment_scores(gold, parsed).uas == 100
    assert attachment_scores(gold[5:], parsed[5:]).las > 80


def test_plain_text_is_split_as_your_trees_are_and_the_model_remembers_how(parse, tmp_path):
    words, tags = ["M.", "Roy", "l'", "aime"], ["NOUN", "PROPN", "PRON", "VERB"]
    write_conllu([Sentence(words, tags, [4, 1, 4, 0])], own := tmp_path / "own")
    text = saved(tmp_path / "text", "L’eau plaît à M. Roy, dit-on.")
    model, first, second = (tmp_path / name for name in ("model", "first", "second"))
    parse(text, "--trees", own, "--reorder", "none", "--save", model, "--output", first)
    parse(text, "--model", model, "--output", second, source=None)
    assert first.read_bytes() == second.read_bytes()
    (parsed,) = read_conllu(first)
    assert " ".join(parsed.words) == "L’ eau plaît à M. Roy , dit-on ."
    assert "# text = L’eau plaît à M. Roy, dit-on.\n" in parsed.lines
    assert load_model(model, ParsingModel).parse(text.read_text("utf-8")) == parsed


def decomposed(sentence):
    return replace(sentence, words=[normalize("NFD", word) for word in sentence.words])


def test_decomposed_accents_change_no_tag_and_no_tree():
    japanese = load_sample("ja")  # が is also か with a mark
    typed = list(map(decomposed, japanese))
    assert typed[:10] != japanese[:10]
    model, other = (
        train_model(load_sample("en"), trees, trees[:10], reorder="none")
        for trees in (japanese, typed)
    )
    for sentence in japanese:
        untagged = Sentence(sentence.words, "_" * len(sentence))
        expected = model.parse(untagged)
        assert model.parse(decomposed(untagged)) == decomposed(expected)
        assert other.parse(untagged) == expected
    assert all(map(model.has_seen, typed[:10])) and all(map(other.has_seen, japanese[:10]))


def test_your_trees_decide_the_tags_of_curly_apostrophes_and_of_the_marks_that_they_hold():
    trees = [Sentence(["l'", "as", "-"], ["DET", "NOUN", "SYM"], [2, 0, 2])]
    trees += [Sentence(["l’", "as"], ["DET", "NOUN"], [2, 0]), *load_sample("fr")[:5]]
    model = train_model(load_sample("en"), trees, trees, reorder="none")
    assert model.has_seen("l’as -") and model.has_seen("l'as")
    assert model.tag("l’as - (« dort »)").tags[:5] == ("DET", "NOUN", "SYM", "PUNCT", "PUNCT")


def test_an_older_model_still_finds_a_tree_that_had_decomposed_accents():
    tree = decomposed(Sentence(["été", "gâché"], ["X", "X"], [0, 1], ["root", "flat"]))
    own = {sentence_hash(tree): (tree.tags, tree.heads, tree.labels)}
    model = replace(load_model(SAVED_MODEL, ParsingModel), own_trees=own)
    assert model.parse(tree.without_tree()) == tree


def test_a_guess_that_is_written_from_python_is_not_scored_either(parse, tmp_path):
    model = load_model(SAVED_MODEL, ParsingModel)
    guesses = [model.parse("Le merle chante."), model.parse(Sentence(["Viens"], ["VERB"]))]
    write_conllu(guesses, tmp_path / "mine")
    assert read_conllu(tmp_path / "mine") == guesses
    assert "Not scored: 2 trees" in parse(tmp_path / "mine", "--model", SAVED_MODEL, source=None)


def test_a_model_reads_one_sentence_as_a_file_would_hold_it():
    model = load_model(SAVED_MODEL, ParsingModel)
    assert model.parse("Le chat\nnoir dort.") == model.parse("Le chat noir dort .")
    assert model.tag("Le chat dort.").tags == ("DET", "NOUN", "VERB", "PUNCT")
    assert model.parse("Oui").heads == (0,)
    assert replace(model, tagger=None).parse("Il/PRON dort/VERB").heads == (2, 0)
    with pytest.raises(ValueError, match="give the tags"):
        replace(model, tagger=None).parse("Il dort.")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("", "no words"),
        (" \n\u200b", "no words"),
        (Sentence([], []), "no words"),
        (["Il", "dort"], "not list"),
        (None, "not NoneType"),
        (FRENCH, "one sentence"),
        ("Il/PRON dort", "'dort' should be a word, a slash and a tag"),
        ("我们明天去北京看朋友。", "put spaces between the words"),
        ("Il\0 dort", "control character"),
        pytest.param("mot " * 1001, "more than 1,000 words", id="too long"),
    ],
)
def test_a_model_names_what_is_wrong_with_its_input(mistake, message):
    model = load_model(SAVED_MODEL, ParsingModel)
    for method in (model.parse, model.tag, model.has_seen):
        with pytest.raises((ValueError, TypeError), match=message):
            method(mistake)


def test_training_names_what_is_wrong_with_its_input():
    english = load_sample("en")
    for mistake in ("mine.conllu", FRENCH, english[0], ["Il dort ."]):
        with pytest.raises(TypeError, match="`target` must be a list of Sentence"):
            train_model(english, mistake)
    with pytest.raises(ValueError, match="`source` has no sentences"):
        train_model([], english)


def test_a_cut_or_foreign_model_is_refused(parse, tmp_path):
    (tmp_path / "cut").write_bytes(SAVED_MODEL.read_bytes()[:-100])
    save_model(load_model(SAVED_MODEL, ParsingModel).reorderer, tmp_path / "part")
    for file in (tmp_path / "cut", tmp_path / "part", FRENCH):
        with pytest.raises(NotAModel, match="damaged|not a ParsingModel"):
            parse(FRENCH, "--model", file, source=None)


def test_declaring_the_arguments_imports_nothing_heavy():
    code = "import sys; from l2s_teach.commands.cli import make_parser; make_parser();"
    code += "print({'numpy', 'numba', 'nbformat'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"

"""`l2s-teach parse`: train on a source language, or load a model, and parse a file of another."""

from argparse import Namespace
from pathlib import Path

from l2s_teach.commands import report
from l2s_teach.commands.output import check_output, write_output
from l2s_teach.corpus import NO_TAG, Sentence, load_treebank, read_conllu, read_leniently
from l2s_teach.corpus.guesses import is_guess
from l2s_teach.corpus.words import word_hashes
from l2s_teach.progress import progress_bar
from l2s_teach.saving import load_model, save_model
from l2s_teach.transfer import ParsingModel, train_model

SETTINGS = ("parser", "reorder", "bias", "seed")  # the options that `train_model` takes


def run(arguments: Namespace) -> None:
    """Check the files, train or load, parse, write and report."""
    _check_options(arguments)
    _check_output(arguments, "--output", arguments.output)
    _check_output(arguments, "--save", arguments.save)
    model = load_model(arguments.model, ParsingModel) if arguments.model else None
    trees = _read_trees(arguments.trees) if arguments.trees else []
    can_tag = bool(trees or (model and model.tagger))
    known = model.own_words if model else word_hashes(trees)
    target, faults = read_leniently(arguments.target, can_tag, known)
    if model:
        print(f"Target: {report.size(target)}")
    else:
        model = _train(arguments, target, trees)
    print(*report.about(model, target), sep="\n", flush=True)

    tagged = [model.tag(sentence.without_tree()) for sentence in target]
    orders = [model.reorderer.order(sentence) for sentence in progress_bar(tagged, "Reordering")]
    sentences = progress_bar(target, "Parsing")
    parsed = [model.parse(sentence, order) for sentence, order in zip(sentences, orders)]
    for line in report.moves(model.reorderer, tagged, orders):
        print(line)
    if faults:
        print(report.unusable_trees("Parsed but not scored", faults))
    print(*report.results(model, target, parsed), sep="\n", flush=True)
    if arguments.output:
        _check_output(arguments, "--output", arguments.output)  # it may have been edited meanwhile
        write_output(parsed, arguments.output)
    else:
        print(*report.first_trees(parsed), sep="\n")
        print("\nEach word stands under its head. To save all the trees, add --output FILE")


def _check_options(arguments: Namespace) -> None:
    for name in (*SETTINGS, "source", "trees", "save"):
        if arguments.model and getattr(arguments, name) is not None:
            raise ValueError(f"--model trains nothing, so it cannot be used with --{name}")
    if arguments.seed and arguments.seed < 0:
        raise ValueError("--seed must be 0 or more")
    output, save = arguments.output, arguments.save
    if output and save and output.resolve() == save.resolve():
        raise ValueError("--output and --save need two different files")


def _check_output(arguments: Namespace, option: str, output: Path | None) -> None:
    inputs = arguments.target, arguments.source, arguments.trees, arguments.model
    if output:
        check_output(option, output, filter(None, inputs), arguments.force)


def _train(arguments: Namespace, target: list[Sentence], trees: list[Sentence]) -> ParsingModel:
    source = _read_source(arguments.source)
    print(f"Source: {report.size(source)}")
    print(f"Target: {report.size(target)}", flush=True)
    settings = {name: value for name in SETTINGS if (value := getattr(arguments, name)) is not None}
    model = train_model(source, target, trees, **settings)
    if model.grammar and len(target) + len(trees) < 10:
        print("This is very little text to guess a word order from. Ten sentences do much better.")
    if arguments.save:
        save_model(model, arguments.save)
    return model


def _read_source(path: Path | None) -> list[Sentence]:
    source = read_conllu(path) if path else load_treebank("en_ewt", "train")
    for number, sentence in enumerate(source, 1):
        if "_" in sentence.relations:
            raise ValueError(
                f"{path}, sentence {number}: a source needs HEAD and DEPREL to train on"
            )
    return source


def _read_trees(path: Path) -> list[Sentence]:
    """The finished trees of a file. Its other sentences may be in any state."""
    sentences, faults = read_leniently(path, untagged=True)
    for number, sentence in enumerate(sentences, 1):
        if sentence.heads and NO_TAG in sentence.tags:
            raise ValueError(f"{path}, sentence {number}: a tree needs a UPOS tag for each word")
    if faults:
        print(report.unusable_trees(f"Left out of {path}", faults))
    if guesses := sum(map(is_guess, sentences)):
        print(report.guessed_trees(f"Left out of {path}", guesses))
    if not (trees := [s for s in sentences if s.heads and not is_guess(s)]):
        raise ValueError(f"{path} has no finished tree: --trees needs CoNLL-U with your own HEAD")
    print(f"Your trees: {report.size(trees)}")
    return trees

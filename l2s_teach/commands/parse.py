"""`l2s-teach parse`: train on a source language, and parse a tagged file of another."""

from argparse import Namespace
from pathlib import Path

from l2s_teach.commands import report
from l2s_teach.commands.output import check_output, is_annotated, write_output
from l2s_teach.corpus import TAGS, Sentence, load_treebank, read_conllu, read_leniently
from l2s_teach.ordering import word_limit
from l2s_teach.progress import progress_bar
from l2s_teach.transfer import (
    describe_grammar,
    fit_grammar,
    make_reorderer,
    parse_in_order,
    reorder_treebank,
    train_source_parser,
)


def run(arguments: Namespace) -> None:
    """Check the files, train, parse, write and report."""
    if arguments.seed < 0:
        raise ValueError("--seed must be 0 or more")
    target, faults = read_leniently(arguments.target)
    source = _read_source(arguments.source) if arguments.source else None
    if output := arguments.output:
        inputs = {arguments.target: is_annotated(target, faults)}
        if arguments.source:
            inputs[arguments.source] = True
        check_output(output, inputs, arguments.force)
    source = source or load_treebank("en_ewt", "train")
    print(f"Source: {report.size(source)}")
    print(f"Target: {report.size(target)}")
    print(f"Parser: {arguments.parser}, reordering: {arguments.reorder}", flush=True)

    tagged = [sentence.without_tree() for sentence in target]
    if arguments.reorder == "source":
        source = _reordered_source(source, tagged, arguments.seed)
        orders = [list(range(len(sentence))) for sentence in target]
    else:
        orders = _target_orders(arguments.reorder, source, tagged, arguments.seed)
    parser = train_source_parser(arguments.parser, source, arguments.seed)
    sentences = progress_bar(target, "Parsing")
    parsed = [parse_in_order(parser, sentence, order) for sentence, order in zip(sentences, orders)]

    if faults:
        print(report.unusable_trees(faults))
    print(report.scores(target, parsed), flush=True)
    if output:
        write_output(parsed, output)
    else:
        print(*report.first_trees(parsed), sep="\n")
        print("\nEach word stands under its head. To save all the trees, add --output FILE")


def _reordered_source(source: list[Sentence], target: list[Sentence], seed: int) -> list[Sentence]:
    """The source's trees in the target's word order, which is guessed from its tags."""
    grammar = fit_grammar(source, target, seed)
    print(report.word_order(describe_grammar(grammar), target), flush=True)
    return reorder_treebank(source, grammar, seed)


def _target_orders(
    method: str, source: list[Sentence], target: list[Sentence], seed: int
) -> list[list[int]]:
    """For each target sentence, the order that makes it look like the source."""
    reorderer = make_reorderer(method, source, target, seed=seed)
    orders = [reorderer.order(sentence) for sentence in progress_bar(target, "Reordering")]
    if moved := sum(order != sorted(order) for order in orders):
        print(f"Words moved in {moved:,} of {report.count(len(target), 'sentence')}")
    elif method != "none":
        print("No word was moved")
    if skipped := sum(map(reorderer.too_long, target)):
        limit = word_limit(reorderer.space, len(TAGS))
        print(f"Not reordered: {report.count(skipped, 'sentence')} of more than {limit} words")
    return orders


def _read_source(path: Path) -> list[Sentence]:
    source = read_conllu(path)
    for number, sentence in enumerate(source, 1):
        if "_" in sentence.relations:
            raise ValueError(
                f"{path}, sentence {number}: a source needs HEAD and DEPREL to train on"
            )
    return source

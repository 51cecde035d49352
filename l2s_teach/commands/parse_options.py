"""The options of `l2s-teach parse`. This file imports little, so that --help is quick."""

from argparse import ArgumentParser

from l2s_teach.files import user_path


def add_parse_arguments(parser: ArgumentParser) -> None:
    """Declare the arguments of `parse`."""
    parser.add_argument(
        "target",
        type=user_path,
        metavar="FILE",
        help="text with UPOS tags: CoNLL-U, CoNLL-U Plus, or word/TAG with one sentence a line."
        " With --trees it may be untagged: one sentence a line, with spaces between the words.",
    )

    def add_file(option: str, metavar: str, help: str) -> None:
        parser.add_argument(option, type=user_path, metavar=metavar, help=help)

    add_file("--output", "FILE", "write the target with a new HEAD and DEPREL")
    add_file("--trees", "OWN", "also learn from a few trees of the target language, in CoNLL-U")
    add_file("--save", "MODEL", "keep all that was trained in this file")
    add_file("--model", "MODEL", "parse with a saved model: no training, and no treebank")
    add_file("--source", "FILE", "trees to train on (default: English EWT)")
    parser.add_argument("--parser", choices=("graph", "transition"), help="(default: graph)")
    parser.add_argument(
        "--reorder",
        choices=("source", "gated", "none", "swaps", "segments", "itg"),
        help="source: put the training trees in the target's word order (the default, and the best"
        " on average). The others put the target in the source's order, or do nothing.",
    )
    parser.add_argument(
        "--bias",
        type=float,
        metavar="B",
        help="when the target is reordered, a bonus for each pair of neighbours that stays as it"
        " was (default: 0; try 1)",
    )
    parser.add_argument("--seed", type=int, help="for training (default: 0)")
    parser.add_argument(
        "--force", action="store_true", help="let --output or --save replace any file but an input"
    )

"""Cross-lingual parsing: reorder a sentence, parse it with a source parser, restore its order.

parser = train_source_parser("graph", english)
parsed = transfer(parser, make_reorderer("gated", english, french), french)
"""

from l2s_teach.transfer.diagnostics import crossing_arcs, inverted_pairs, leave_one_out
from l2s_teach.transfer.eisner import best_tree
from l2s_teach.transfer.graph_parser import GraphParser, train_graph_parser
from l2s_teach.transfer.pipeline import (
    PARSERS,
    LabelledParser,
    Parser,
    gain,
    parse_in_order,
    restore_heads,
    train_source_parser,
    transfer,
)
from l2s_teach.transfer.reorderers import (
    REORDERERS,
    Reorderer,
    bigram_counts,
    excess,
    gated_swaps,
    make_reorderer,
)

__all__ = [
    "PARSERS",
    "REORDERERS",
    "GraphParser",
    "LabelledParser",
    "Parser",
    "Reorderer",
    "best_tree",
    "bigram_counts",
    "crossing_arcs",
    "excess",
    "gain",
    "gated_swaps",
    "inverted_pairs",
    "leave_one_out",
    "make_reorderer",
    "parse_in_order",
    "restore_heads",
    "train_graph_parser",
    "train_source_parser",
    "transfer",
]

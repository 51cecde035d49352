"""Rebuild the bundled ordering table from English EWT, and compare it with the other scorers.

python benchmarks/english_table.py             # rewrites l2s_teach/ordering/english_table.txt
python benchmarks/english_table.py --compare   # prints held-out likelihoods, writes nothing
"""

import argparse
from collections.abc import Callable, Sequence

import numpy as np

from l2s_teach.corpus import load_treebank
from l2s_teach.ordering import Network, Scorer, TagTable, english_table, exact_nll, train
from l2s_teach.ordering.table import ENGLISH_TABLE, symbol_numbers

HEADER = """\
The score of a column's tag coming straight after a row's tag. # is the sentence boundary.
Learned from the training set of UD English EWT r2.16 by: python benchmarks/english_table.py

"""


def counted_table(tags: Sequence[Sequence[str]]) -> TagTable:
    """The baseline that needs no sampling: log P(tag | previous tag), from counts plus one."""
    counts = np.ones_like(TagTable().weights)
    for symbols in map(symbol_numbers, tags):
        np.add.at(counts, (np.roll(symbols, 1), symbols), 1)
    return TagTable(np.log(counts / counts.sum(axis=1, keepdims=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--compare", action="store_true", help="compare scorers over three seeds")
    compare = parser.parse_args().compare
    tags = [sentence.tags for sentence in load_treebank("en_ewt", "train")]
    dev = [s.tags for s in load_treebank("en_ewt", "dev") if 2 <= len(s.tags) <= 12]
    if not compare:
        table = train(TagTable(), tags, np.random.default_rng(0))
        ENGLISH_TABLE.write_text(HEADER + table.as_text(), encoding="utf-8", newline="\n")

    print(f"Exact NLL a word, on the {len(dev)} dev sentences of 2 to 12 words")
    print(f"{'bundled table':16}{exact_nll(english_table(), dev):.4f}")
    if compare:
        print(f"{'uniform':16}{exact_nll(TagTable(), dev):.4f}")
        print(f"{'smoothed counts':16}{exact_nll(counted_table(tags), dev):.4f}")
        makers: dict[str, Callable[[np.random.Generator], Scorer]]
        makers = {"table": lambda rng: TagTable(), "network": Network}
        for name, make in makers.items():
            generators = map(np.random.default_rng, range(3))
            runs = [exact_nll(train(make(rng), tags, rng), dev) for rng in generators]
            print(f"{name:16}{np.mean(runs):.4f} ± {np.std(runs, ddof=1):.4f}")


if __name__ == "__main__":
    main()

"""Part II: a bigram model of word order, its training by MCMC, and three reordering algorithms.

    scores = english_table().scores(["PRON", "PRON", "VERB", "NOUN"])
    best_order(scores, "swaps")

Every algorithm refuses input past its limit with TooLong. Ask `word_limit` to know beforehand.
"""

from l2s_teach.ordering.decoding import (
    SPACES,
    best_order,
    derivation,
    reorder,
    word_limit,
)
from l2s_teach.ordering.exact import best_of_all, bigram_marginals, log_partition
from l2s_teach.ordering.mcmc import run_chain, sample_orders
from l2s_teach.ordering.network import Network
from l2s_teach.ordering.scores import OrderScores, TooLong, bigram_frequencies, boltzmann
from l2s_teach.ordering.table import SYMBOLS, TagTable, english_table
from l2s_teach.ordering.training import Scorer, exact_nll, likelihood_slope, train
from l2s_teach.ordering.vectors import read_vectors

__all__ = [
    "SPACES",
    "SYMBOLS",
    "Network",
    "OrderScores",
    "Scorer",
    "TagTable",
    "TooLong",
    "best_of_all",
    "best_order",
    "bigram_frequencies",
    "bigram_marginals",
    "boltzmann",
    "derivation",
    "english_table",
    "exact_nll",
    "likelihood_slope",
    "log_partition",
    "read_vectors",
    "reorder",
    "run_chain",
    "sample_orders",
    "train",
    "word_limit",
]

"""Inventing a language: the grammar under which the source's tags look like the target's.

The idea is Wang and Eisner's (2016, 2018), who fit a richer model by gradient descent.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from l2s_teach.compiling import unchecked
from l2s_teach.corpus import TAGS, Sentence
from l2s_teach.corpus.sentence import checked_tags
from l2s_teach.linear import Ints
from l2s_teach.progress import progress_bar
from l2s_teach.stop import listening
from l2s_teach.transfer.grammar import Grammar
from l2s_teach.transfer.mobile import Mobile

SOURCE_WORDS = 15_000  # about this much of the source is reordered to score a grammar
SMOOTHING = 10.0  # a context must be seen this often before its own counts get half the weight
NOISE = 0.1  # the share of the target's tags that is predicted from their frequency alone
MOST_EVIDENCE = 250  # the largest weight of the likeness against the prior, however long the text
SWITCH_COST = 2.5  # in log probability, for each kind that differs from the chain's start
TEMPERATURE = 3.0  # above 1, so that a chain which is nearly the best still has some weight
SOURCE_TAGS = 3  # the source's own grammar counts as much as this many tags of the target

# The chains' starts: the source, and three common types of language.
# Function words tend to stand on the opposite side from objects (Greenberg, 1963).
FUNCTION_WORDS = ("aux", "cop", "mark", "case", "case:part")
PHRASES = "obj obj:pron obl xcomp ccomp amod compound nmod:poss nmod acl acl:relcl".split()
OFTEN_FIRST = "nsubj advmod:verb advmod advcl det nummod".split()  # in head-initial ones too
OFTEN_FREE = "nsubj obj:pron obl advmod:verb cop amod compound".split()
STARTS: dict[str, Grammar] = {
    "source": {},
    "head-final": dict.fromkeys(PHRASES + OFTEN_FIRST, 0.0) | dict.fromkeys(FUNCTION_WORDS, 1.0),
    "head-initial": dict.fromkeys(PHRASES, 1.0) | dict.fromkeys(FUNCTION_WORDS, 0.0),
    "free order": dict.fromkeys(OFTEN_FREE, 0.5),
}

# Punctuation is skipped, because it depends more on the text than on the language. Names are kept
# apart from nouns, because NOUN PROPN against PROPN NOUN is what shows the order of compounds.
SKIP, EDGE = -1, len(TAGS)  # EDGE stands before and after each sentence
CODES = {tag: k for k, tag in enumerate(TAGS)} | {"PUNCT": SKIP}
SMALL_WORDS = ("ADP", "AUX", "DET", "PART", "PRON", "SCONJ")  # a language may use endings instead


class Likeness:
    """How much the source, reordered by a grammar, looks like the tags of a target."""

    def __init__(
        self, source: Sequence[Sentence], target: Sequence[Sentence], seed: int = 0
    ) -> None:
        if not source or not target:
            raise ValueError("Both the source and the target need at least one sentence.")
        self.mobile = Mobile(source[:: max(1, round(sum(map(len, source)) / SOURCE_WORDS))], seed)
        target_codes = _codes(target)
        self.codes = _skip_small_words(_codes(self.mobile.trees), target_codes, seed)
        counts = _trigram_counts(target_codes, np.cumsum([0, *map(len, target)]))
        self.tags = float(counts.sum())
        self.trigrams = counts / self.tags  # the target's, as shares
        # A short text counts for as many tags as it has, and a long one for MOST_EVIDENCE.
        self.evidence = 1 / (1 / self.tags + 1 / MOST_EVIDENCE)

    def invented_counts(self, grammar: Grammar) -> np.ndarray:
        """The counts of tag trigrams in the source, once the grammar has reordered it."""
        codes = np.empty_like(self.codes)
        with listening():
            codes[self.mobile.positions(self.mobile.new_sides(grammar))] = self.codes
            return _trigram_counts(codes, self.mobile.starts)

    def score(self, grammar: Grammar) -> float:
        """The mean of log P(tag | two tags before) over the target, in the invented language."""
        model = _smoothed(self.invented_counts(grammar))
        model = (1 - NOISE) * model + NOISE * self.trigrams.sum(axis=(0, 1))
        return float(np.vdot(self.trigrams, np.log(model)))


class Step(NamedTuple):
    """One step of a chain: the proposal, whether it was accepted, and the state after the step."""

    kind: str
    share: float
    accepted: bool
    grammar: Grammar
    score: float
    log_posterior: float


def log_prior(grammar: Grammar, start: Grammar) -> float:
    """Each changed kind costs SWITCH_COST. A function word on both sides is rare, and costs 3×."""
    changed = [kind for kind in start if grammar[kind] != start[kind]]
    both_sides = [kind for kind in changed if kind in FUNCTION_WORDS and grammar[kind] == 0.5]
    return -SWITCH_COST * (len(changed) + 2 * len(both_sides))


def grammar_chain(likeness: Likeness, start: Grammar, rng: np.random.Generator) -> Iterator[Step]:
    """Metropolis-Hastings, without end, on log posterior = evidence × score + log prior.

    Each step proposes a new value for one kind, and the kinds take turns. The possible values are
    the start's, and those of 0, ½ and 1 that are more than 0.1 away from it. The proposal is
    uniform over all but the present value, so it is symmetric.
    """
    grammar = start = {kind: start.get(kind, own) for kind, own in likeness.mobile.grammar.items()}
    score = likeness.score(start)
    log_posterior = likeness.evidence * score
    for kind in cycle(start):
        values = [start[kind], *(v for v in (0.0, 0.5, 1.0) if abs(v - start[kind]) > 0.1)]
        values.remove(grammar[kind])
        proposal = grammar | {kind: values[rng.integers(len(values))]}
        new_score = likeness.score(proposal)
        new = likeness.evidence * new_score + log_prior(proposal, start)
        if accepted := bool(rng.random() < np.exp(min(0.0, new - log_posterior))):
            grammar, score, log_posterior = proposal, new_score, new
        yield Step(kind, proposal[kind], accepted, grammar, score, log_posterior)


def fit_grammar(
    source: Sequence[Sentence], target: Sequence[Sentence], seed: int = 0, steps: int = 600
) -> dict[str, float]:
    """The mean of the grammars that a chain visits from each start. It reads no target tree.

    The first fifth of each chain is dropped. A chain's weight in the mean is exp(its mean log
    posterior / TEMPERATURE). The source's own grammar is mixed in, which matters for a tiny text.
    """
    if steps < 1:
        raise ValueError(f"A chain needs at least one step, not {steps}.")
    likeness, rng = Likeness(source, target, seed), np.random.default_rng(seed)
    kinds, means, log_posteriors = list(likeness.mobile.grammar), [], []
    if not kinds:  # nothing in the source can move
        return {}
    with listening():
        for start in progress_bar(STARTS.values(), "Fitting the grammar"):
            samples = list(islice(grammar_chain(likeness, start, rng), steps // 5, steps))
            means.append(np.mean([[s.grammar[kind] for kind in kinds] for s in samples], axis=0))
            log_posteriors.append(np.mean([s.log_posterior for s in samples]))
    weights = np.exp((np.array(log_posteriors) - max(log_posteriors)) / TEMPERATURE)
    fitted, own = np.average(means, axis=0, weights=weights), [*likeness.mobile.grammar.values()]
    shares = np.average([fitted, own], axis=0, weights=[likeness.tags, SOURCE_TAGS])
    return dict(zip(kinds, shares.clip(0, 1).tolist()))


def _codes(sentences: Sequence[Sentence]) -> Ints:
    return np.array([CODES[tag] for s in sentences for tag in checked_tags(s.tags)], np.int64)


def _skip_small_words(source: Ints, target: Ints, seed: int) -> Ints:
    """The source's codes, with so many SMALL_WORDS skipped that they are as rare as the target's.

    Turkish has endings where English has prepositions. If we kept them all, English with
    postpositions would look less like Turkish than English with prepositions does.
    """
    codes, draws = source.copy(), np.random.default_rng([seed, 1]).random(len(source))
    for code in {CODES[tag] for tag in SMALL_WORDS}.intersection(source):
        share = np.sum(source == code) / np.sum(source != SKIP)
        wanted = (np.sum(target == code) + SMOOTHING * share) / (np.sum(target != SKIP) + SMOOTHING)
        codes[(source == code) & (draws > wanted / share)] = SKIP
    return codes


@unchecked
def _trigram_counts(codes: Ints, starts: Ints) -> np.ndarray:
    """counts[x, y, z], with two EDGEs before each sentence and one after it."""
    counts = np.zeros((EDGE + 1, EDGE + 1, EDGE + 1))
    for sentence in range(len(starts) - 1):
        x = y = EDGE
        for z in codes[starts[sentence] : starts[sentence + 1]]:
            if z != SKIP:
                counts[x, y, z] += 1
                x, y = y, z
        counts[x, y, EDGE] += 1
    return counts


def _smoothed(trigrams: np.ndarray) -> np.ndarray:
    """P(z | x, y) = (N(x, y, z) + SMOOTHING × P(z | y)) / (N(x, y) + SMOOTHING).

    In the same way, P(z | y) is smoothed with P(z), and P(z) with the uniform distribution.
    """
    model = np.full(len(trigrams), 1 / len(trigrams))
    for counts in (trigrams.sum(axis=(0, 1)), trigrams.sum(axis=0), trigrams):
        model = (counts + SMOOTHING * model) / (counts.sum(axis=-1, keepdims=True) + SMOOTHING)
    return model

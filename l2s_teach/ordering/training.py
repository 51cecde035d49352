"""Maximum likelihood for a model of word order, with Monte Carlo gradients."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

import numpy as np

from l2s_teach.ordering.exact import log_partition
from l2s_teach.ordering.mcmc import sample_orders
from l2s_teach.ordering.scores import OrderScores, bigram_frequencies
from l2s_teach.ordering.table import Text
from l2s_teach.progress import progress_bar, shuffled_passes
from l2s_teach.stop import listening


class Scorer(Protocol):
    """A TagTable or a Network: parameters θ that give scores to any sentence."""

    learning_rate: float
    parameters: list[np.ndarray]

    def scores(self, tags: Text, words: Text | None = None) -> OrderScores: ...

    def gradient(self, tags: Text, words: Text | None, slope: np.ndarray) -> list[np.ndarray]: ...


Model = TypeVar("Model", bound=Scorer)


def likelihood_slope(
    scores: OrderScores, steps: int, rng: np.random.Generator, move: str = "2-opt"
) -> np.ndarray:
    """∂ log P(observed order) / ∂ scores.matrix ≈ observed bigrams − the chain's mean bigrams.

    The chain starts at the observed order, which is likely under a good model: no burn-in.
    """
    observed = bigram_frequencies([range(len(scores))])
    return observed - bigram_frequencies(sample_orders(scores, steps, rng, move=move))


def train(
    model: Model,
    tags: Sequence[Text],
    rng: np.random.Generator,
    words: Sequence[Text] | None = None,
    epochs: int = 3,
    steps_per_word: int = 20,
    batch_size: int = 16,
    move: str = "2-opt",
) -> Model:
    """Fit the model, in place, to sentences in their observed order, and return it.

    This is gradient ascent on Σ log P(σ) with RMSProp: each parameter's step is divided by the
    typical size of its gradient, so that rare tags learn too. The rate falls linearly to zero.
    """
    sentences = [sentence for sentence in paired(tags, words) if len(sentence[0]) > 1]
    if not sentences or min(epochs, steps_per_word, batch_size) < 1:
        raise ValueError("Training needs a sentence of two words or more, and settings above 0.")
    passes = shuffled_passes(range(len(sentences)), epochs, rng)
    visits = [index for one_pass in passes for index in one_pass]
    batches = np.array_split(visits, max(1, len(visits) // batch_size))
    squares = [np.zeros_like(parameter) for parameter in model.parameters]
    with listening():
        for done, batch in enumerate(progress_bar(batches, "Learning the word order")):
            gradients = []
            for its_tags, its_words in (sentences[index] for index in batch):
                scores = model.scores(its_tags, its_words)
                slope = likelihood_slope(scores, steps_per_word * len(scores), rng, move)
                gradients.append(model.gradient(its_tags, its_words, slope))
            rate = model.learning_rate * (1 - done / len(batches))
            totals = [sum(parts) for parts in zip(*gradients)]
            for parameter, square, gradient in zip(model.parameters, squares, totals):
                square += max(0.01, 1 / (done + 1)) * (gradient**2 - square)  # a running mean
                parameter += rate * gradient / (np.sqrt(square) + 0.1)
    return model


def exact_nll(model: Scorer, tags: Sequence[Text], words: Sequence[Text] | None = None) -> float:
    """−log P(observed order) = c − s(observed order), in nats a word, over short sentences."""
    if not any(map(len, tags)):
        raise ValueError("There are no words to measure the likelihood of.")
    every = (model.scores(*sentence) for sentence in paired(tags, words))
    total = sum(log_partition(scores) - scores.score(range(len(scores))) for scores in every)
    return total / sum(map(len, tags))


def paired(tags: Sequence[Text], words: Sequence[Text] | None) -> list[tuple[Text, Text | None]]:
    """Each sentence's tags, with its words if there are any."""
    if words is not None and len(words) != len(tags):
        raise ValueError(f"There are tags for {len(tags)} sentences, and words for {len(words)}.")
    return [(own, None if words is None else words[k]) for k, own in enumerate(tags)]

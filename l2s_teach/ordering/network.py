"""Order scores from a small neural network over tags and, optionally, word vectors."""

from collections.abc import Mapping

import numpy as np

from l2s_teach.ordering.scores import OrderScores, check_length, numbered
from l2s_teach.ordering.table import SYMBOLS, Text, symbol_numbers

MAX_NETWORK_WORDS = 500  # the hidden layer takes n² × width numbers


class Network:
    """D[i, j] = v · tanh(xᵢ L + xⱼ R + x̄ C), where x̄ is the mean of the sentence's x.

    A word's x is its tag, one-hot, then its vector scaled to length 1 (zeros if it has none).
    The boundary is an 18th tag, which gives a and b. No input tells where a word stands: the
    network would learn to copy the order that it is given.

    `vectors` maps words to vectors. To score another language, assign that language's vectors,
    aligned with the first, to the attribute of the same name.
    """

    learning_rate = 0.02

    def __init__(
        self,
        rng: np.random.Generator,
        vectors: Mapping[str, np.ndarray] | None = None,
        width: int = 64,
    ) -> None:
        if vectors is not None and not vectors:
            raise ValueError("The mapping holds no word vectors.")
        self.vectors = vectors or {}
        self.dimension = len(next(iter(self.vectors.values()), ()))
        layers = rng.normal(0, 0.5, (3, len(SYMBOLS) + self.dimension, width))
        layers[:, len(SYMBOLS) :] = layers[2] = 0  # at first, only the two tags count
        self.parameters = [*layers, rng.normal(0, 0.1, width)]

    def inputs(self, tags: Text, words: Text | None) -> tuple[np.ndarray, np.ndarray]:
        """The distinct rows x, and which of them each word has (the boundary comes last)."""
        check_length(len(tags), MAX_NETWORK_WORDS, "The network")
        x = np.eye(len(SYMBOLS), len(SYMBOLS) + self.dimension)[symbol_numbers(tags)]
        if self.dimension:
            if words is None or len(words) != len(tags):
                raise ValueError("A network with word vectors needs one word for each tag.")
            for row, word in zip(x, words):
                vector = self.vectors.get(word, self.vectors.get(word.lower()))
                if vector is not None:
                    if np.shape(vector) != (self.dimension,):
                        raise ValueError(f"The vector of {word!r} is not {self.dimension} long.")
                    row[len(SYMBOLS) :] = np.divide(vector, np.linalg.norm(vector) or 1)
        classes = numbered(row.tobytes() for row in x)
        return x[np.unique(classes, return_index=True)[1]], classes

    def hidden(self, x: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """The hidden layer, for each pair of distinct rows."""
        left, right, context, _ = self.parameters
        return np.tanh((x @ left)[:, None] + x @ right + x[classes].mean(axis=0) @ context)

    def scores(self, tags: Text, words: Text | None = None) -> OrderScores:
        """The scores of a sentence."""
        x, classes = self.inputs(tags, words)
        matrix = self.hidden(x, classes) @ self.parameters[-1]
        return OrderScores.from_matrix(matrix[classes][:, classes], classes[:-1])

    def gradient(self, tags: Text, words: Text | None, slope: np.ndarray) -> list[np.ndarray]:
        """The gradient of Σ slope · scores.matrix, by back-propagation."""
        x, classes = self.inputs(tags, words)
        hidden, one_hot = self.hidden(x, classes), np.eye(len(x))[classes]
        by_class = (one_hot.T @ slope @ one_hot)[:, :, None]
        inside = by_class * self.parameters[-1] * (1 - hidden**2)  # the slope before the tanh
        return [
            x.T @ inside.sum(axis=1),
            x.T @ inside.sum(axis=0),
            np.outer(x[classes].mean(axis=0), inside.sum(axis=(0, 1))),
            (by_class * hidden).sum(axis=(0, 1)),
        ]

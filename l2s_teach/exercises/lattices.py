"""Random lattices for the exercises of Part I, smallest first."""

from collections.abc import Iterator

from numpy.random import Generator

from l2s_teach.search import Lattice, random_lattice


def lattices(rng: Generator, each: int = 3) -> Iterator[Lattice]:
    """Some lattices with each number of branching states from 1 to 6."""
    for branching in range(1, 7):
        for _ in range(each):
            yield random_lattice(rng, branching)

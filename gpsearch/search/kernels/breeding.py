"""Selection and Ferreira's recombinations, on a whole population."""

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import Population
from gpsearch.search.kernels.chance import Dice, below, uniform
from gpsearch.search.kernels.jit import inner, kernel

ONE_POINT_RATE = 0.1
TWO_POINT_RATE = 0.1
GENE_RECOMBINATION_RATE = 0.3


@kernel
def hold_tournaments(
    fitness: NDArray[np.float64], entrants: int, dice: Dice, winners: NDArray[np.int64]
) -> None:
    for place in range(len(winners)):
        best = below(dice, len(fitness))
        for _ in range(entrants - 1):
            rival = below(dice, len(fitness))
            best = rival if fitness[rival] < fitness[best] else best
        winners[place] = best


@kernel
def recombine(population: Population, dice: Dice) -> None:
    """Neighbours mate, in place."""
    count, genes, length = population.symbols.shape
    end = genes * length
    for first in range(0, count - 1, 2):
        if uniform(dice) < ONE_POINT_RATE:
            _exchange(population, first, below(dice, end), end)
        if uniform(dice) < TWO_POINT_RATE:
            one, other = below(dice, end), below(dice, end)
            _exchange(population, first, min(one, other), max(one, other))
        if uniform(dice) < GENE_RECOMBINATION_RATE:
            gene = below(dice, genes)
            _exchange(population, first, gene * length, (gene + 1) * length)


@inner
def _exchange(population: Population, first: int, start: int, stop: int) -> None:
    """Swap a stretch of one chromosome with the next. A gene's weight goes with its root."""
    symbols, constants, weights = population.symbols, population.constants, population.weights
    second, length = first + 1, symbols.shape[2]
    for gene in range(start // length, (stop + length - 1) // length):
        low, high = max(start - gene * length, 0), min(stop - gene * length, length)
        if low == 0:
            weights[first, gene], weights[second, gene] = weights[second, gene], weights[first, gene]
        for at in range(np.uint64(low), np.uint64(high)):
            one, other = (first, gene, at), (second, gene, at)
            symbols[one], symbols[other] = symbols[other], symbols[one]
            constants[one], constants[other] = constants[other], constants[one]


@kernel
def keep_best_of_each_size(population: Population, best: Population) -> None:
    """`best` is indexed by size."""
    for individual in range(len(population.losses)):
        size = population.sizes[individual]
        if size < len(best.losses) and population.losses[individual] < best.losses[size]:
            best.losses[size], best.sizes[size] = population.losses[individual], size
            for comparison in range(2):
                best.offsets[size, comparison] = population.offsets[individual, comparison]
            for gene in range(best.symbols.shape[1]):
                copy_gene(population, individual, gene, best, size, gene)


@inner
def copy_gene(
    source: Population, donor: int, gene: int, target: Population, receiver: int, place: int
) -> None:
    target.weights[receiver, place] = source.weights[donor, gene]
    for at in range(source.symbols.shape[2]):
        target.symbols[receiver, place, at] = source.symbols[donor, gene, at]
        target.constants[receiver, place, at] = source.constants[donor, gene, at]

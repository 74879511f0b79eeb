"""Selection and Ferreira's recombinations, on a whole population."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import Population
from gpsearch.search.kernels.chance import Dice, below, uniform
from gpsearch.search.kernels.jit import ZERO, inner, kernel

ONE_POINT_RATE = 0.1
TWO_POINT_RATE = 0.1
GENE_RECOMBINATION_RATE = 0.3
_QUANTILES = 1024


@cache
def winning_places(entrants: int) -> NDArray[np.float64]:
    """Evenly spaced quantiles of a tournament winner's rank, as shares of the population."""
    return 1 - ((np.arange(_QUANTILES) + 0.5) / _QUANTILES) ** (1 / entrants)


@kernel
def hold_tournaments(
    ranking: NDArray[np.intp],
    places: NDArray[np.float64],
    dice: Dice,
    parents: Population,
    winners: Population,
) -> None:
    """`ranking` lists the parents, best first. A winner's rank is drawn from `winning_places`."""
    for place in range(len(winners.losses)):
        rank = int(len(ranking) * places[below(dice, len(places))])
        _copy_individual(parents, ranking[rank], winners, place)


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
            _copy_individual(population, individual, best, size)


@kernel
def keep_elite(population: Population, best: Population, charge: float) -> None:
    """Update `best`, and give the population's first place to the fittest of it."""
    keep_best_of_each_size(population, best)
    elite = 0
    for size in range(len(best.losses)):
        if best.losses[size] + charge * size < best.losses[elite] + charge * elite:
            elite = size
    _copy_individual(best, elite, population, ZERO)


@inner
def _copy_individual(source: Population, individual: int, target: Population, place: int) -> None:
    _copy(source.symbols[individual], target.symbols[place])
    _copy(source.constants[individual], target.constants[place])
    _copy(source.weights[individual], target.weights[place])
    _copy(source.offsets[individual], target.offsets[place])
    target.losses[place], target.sizes[place] = source.losses[individual], source.sizes[individual]


@inner
def _copy(source: NDArray[Any], target: NDArray[Any]) -> None:
    for i in range(source.size):
        target.flat[i] = source.flat[i]


@inner
def copy_gene(
    source: Population, donor: int, gene: int, target: Population, receiver: int, place: int
) -> None:
    target.weights[receiver, place] = source.weights[donor, gene]
    for at in range(source.symbols.shape[2]):
        target.symbols[receiver, place, at] = source.symbols[donor, gene, at]
        target.constants[receiver, place, at] = source.constants[donor, gene, at]

"""Selection and Ferreira's recombinations, on a whole population."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import inlined, kernel
from gpsearch.search.genome import Population
from gpsearch.search.kernels.random import RandomState, below, uniform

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
    state: RandomState,
    parents: Population,
    winners: Population,
) -> None:
    """`ranking` lists the parents, best first. A winner's rank is drawn from `winning_places`."""
    for place in range(len(winners.losses)):
        rank = int(len(ranking) * places[below(state, len(places))])
        _copy_individual(parents, ranking[rank], winners, place)


@kernel
def recombine(population: Population, state: RandomState) -> None:
    """Neighbours mate, in place."""
    count, genes, length = population.symbols.shape
    end = genes * length
    for first in range(0, count - 1, 2):
        draw, one, other = uniform(state), below(state, end), end
        if draw < GENE_RECOMBINATION_RATE:
            one -= one % length
            other = one + length
        elif draw < GENE_RECOMBINATION_RATE + TWO_POINT_RATE:
            other = below(state, end)
        elif draw >= GENE_RECOMBINATION_RATE + TWO_POINT_RATE + ONE_POINT_RATE:
            continue
        _swap(population.symbols[first], population.symbols[first + 1], min(one, other), max(one, other))
        _swap(population.constants[first], population.constants[first + 1], min(one, other), max(one, other))


@inlined
def _swap(one: NDArray[Any], other: NDArray[Any], start: int, stop: int) -> None:
    for i in range(np.uint64(start), np.uint64(stop)):
        one.flat[i], other.flat[i] = other.flat[i], one.flat[i]


@kernel
def keep_elites(population: Population, elites: Population, parsimony: float) -> None:
    """Update `elites`, the fittest chromosome of each size, and let them replace unscored chromosomes."""
    losses, complexities, vacancy = population.losses, population.complexities, 0
    for individual in range(len(losses)):
        size = population.sizes[individual]
        if size < len(elites.losses) and (
            losses[individual] + parsimony * complexities[individual]
            < elites.losses[size] + parsimony * elites.complexities[size]
        ):
            _copy_individual(population, individual, elites, size)
    for size in range(len(elites.losses)):
        while vacancy < len(losses) and losses[vacancy] < math.inf:
            vacancy += 1
        if vacancy < len(losses) and elites.losses[size] < math.inf:
            _copy_individual(elites, size, population, vacancy)


@inlined
def _copy_individual(source: Population, individual: int, target: Population, place: int) -> None:
    _copy(source.symbols[individual], target.symbols[place])
    _copy(source.constants[individual], target.constants[place])
    for gene in range(source.weights.shape[1]):
        target.weights[place, gene] = source.weights[individual, gene]
    for side in range(2):
        target.offsets[place, side] = source.offsets[individual, side]
        target.noise[place, side] = source.noise[individual, side]
    target.losses[place], target.sizes[place] = source.losses[individual], source.sizes[individual]
    target.complexities[place] = source.complexities[individual]


@inlined
def _copy(source: NDArray[Any], target: NDArray[Any]) -> None:
    for i in range(source.size):
        target.flat[i] = source.flat[i]

"""An island's best chromosomes at each size, and the rules that can be put together from them."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import CONSTANT, Population, Shape, join

Fronts = dict[tuple[int, Shape], Population]
"""By clause and shape. Each is sorted by size."""

_PARSIMONIES = (0.0, 1.0)
"""A front holds the closest fits, for users to look through, and the fittest, which give the rule."""


class Formula(NamedTuple):
    """One chromosome, and how to read it."""

    shape: Shape
    chromosome: Population


def loss_of(formulas: Iterable[Formula]) -> float:
    return sum(float(formula.chromosome.losses[0]) for formula in formulas)


def plain_sums(population: Population) -> Population:
    """Those with no operator in any gene."""
    return population.take(np.flatnonzero((population.symbols[:, :, 0] >= CONSTANT).all(axis=1)))


def merged(front: Population, newcomers: Population) -> Population:
    """Those that beat all others of their size or less, in loss or in fitness; of equals, the earliest."""
    population = join([front, newcomers])
    is_kept = np.zeros(len(population.losses), bool)
    for fitness in map(population.fitness, _PARSIMONIES):
        is_kept[_undominated(fitness, population.sizes)] = True
    kept = np.flatnonzero(is_kept)
    return population.take(kept[population.sizes[kept].argsort(kind="stable")])


def is_near_front(population: Population, front: Population, share: float) -> NDArray[np.bool_]:
    """Whether each would join the front if its loss fell by that share."""
    places = np.searchsorted(front.sizes, population.sizes, side="right")
    is_near = np.zeros(len(places), bool)
    for parsimony in _PARSIMONIES:
        hope = population.losses * (1 - share) + parsimony * population.complexities
        is_near |= hope < _best_before(front.fitness(parsimony))[places]
    return is_near


def _undominated(values: NDArray[np.float64], sizes: NDArray[np.int64]) -> NDArray[np.intp]:
    """By rising size, the places of the values that are below all others of their size or less."""
    order = np.lexsort((values, sizes))
    return order[values[order] < _best_before(values[order])[:-1]]


def _best_before(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.minimum.accumulate(np.append(np.inf, values))


class Candidates:
    """Every rule within the size limit that takes one formula from the fronts for each clause."""

    def __init__(self, fronts: Fronts, max_size: int) -> None:
        clauses = sorted({clause for clause, _ in fronts})
        self._pools = [join([fronts[clause, shape] for shape in Shape]) for clause in clauses]
        self._shapes = [
            [shape for shape in Shape for _ in fronts[clause, shape].losses] for clause in clauses
        ]
        self._sizes = reduce(np.add.outer, (pool.sizes for pool in self._pools))
        self._max_size = max_size

    def best_fitness(self) -> float:
        """Infinite where there is no rule."""
        return float(self._fitness(1.0).min(initial=np.inf))

    def fittest_first(self) -> Iterator[list[Formula]]:
        fitness = self._fitness(1.0).ravel()
        return map(self._formulas, fitness.argsort(kind="stable")[: np.isfinite(fitness).sum()])

    def closest_fit(self, max_size: int) -> list[Formula]:
        """No formulas where no rule is that small."""
        losses = np.where(self._sizes <= max_size, self._fitness(0.0), np.inf)
        return self._formulas(int(losses.argmin())) if np.isfinite(losses).any() else []

    def closest_fits(self) -> Iterator[list[Formula]]:
        """By rising size, the rules whose loss is less than that of any other of their size or less."""
        return map(self._formulas, _undominated(self._fitness(0.0).ravel(), self._sizes.ravel()))

    def _fitness(self, parsimony: float) -> NDArray[np.float64]:
        fitness = reduce(np.add.outer, (pool.fitness(parsimony) for pool in self._pools))
        return np.where(self._sizes <= self._max_size, fitness, np.inf)

    def _formulas(self, place: int) -> list[Formula]:
        places = np.unravel_index(place, self._sizes.shape)
        return [
            Formula(shapes[own], pool.take([int(own)]))
            for shapes, pool, own in zip(self._shapes, self._pools, places, strict=True)
        ]

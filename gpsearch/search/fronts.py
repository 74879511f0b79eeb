"""An island's best chromosomes at each size, and the rules that can be put together from them."""

from collections.abc import Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import CONSTANT, Population, Shape, join

Fronts = dict[tuple[int, Shape], Population]
"""By clause and shape. In each, sizes rise and losses fall."""


class Taste(NamedTuple):
    """How to choose a rule from the fronts. Held-out pairs decide between tastes."""

    linear_only: bool
    charge: float
    """The loss, in nats, that a node must save. Unlike a size, it carries over to more training pairs."""


TASTES = tuple(
    Taste(*taste)
    for taste in product((True, False), (32.0, 16.0, 8.0, 5.0, 3.0, 2.0, 1.4, 1.0, 0.6, 0.3, 0.05))
)
"""The plainest come first."""
DEFAULT_TASTE = Taste(False, 2.0)


class Entry(NamedTuple):
    """One chromosome's place in the fronts."""

    clause: int
    shape: Shape
    place: int


Pick = tuple[Entry, ...]
"""An entry for each clause."""


class Formula(NamedTuple):
    """One chromosome, and how to read it."""

    shape: Shape
    chromosome: Population

    @property
    def loss(self) -> float:
        return float(self.chromosome.losses[0])

    @property
    def size(self) -> int:
        return int(self.chromosome.sizes[0])


def formulas_at(fronts: Fronts, pick: Pick) -> list[Formula]:
    return [Formula(shape, fronts[clause, shape].take([place])) for clause, shape, place in pick]


def thinned(fronts: Fronts, max_size: int) -> Fronts:
    """Only the entries that some taste picks."""
    menu = Menu(fronts, max_size)
    picked = sorted({entry for taste in TASTES for entry in menu.pick(taste)})
    return {
        key: front.take([entry.place for entry in picked if entry[:2] == key])
        for key, front in fronts.items()
    }


def plain_sums(population: Population) -> Population:
    """Those with no operator in any gene."""
    return population.take(np.flatnonzero((population.symbols[:, :, 0] >= CONSTANT).all(axis=1)))


def undominated(population: Population) -> Population:
    """Those that beat every smaller chromosome; of equals, the earliest."""
    order = np.lexsort((population.losses, population.sizes))
    losses = population.losses[order]
    best_before = np.minimum.accumulate(np.append(np.inf, losses))[:-1]
    return population.take(order[losses < best_before])


def merged(front: Population, newcomers: Population) -> Population:
    return undominated(join([front, newcomers]))


class Menu:
    """Every rule within the size limit that has one entry for each clause."""

    def __init__(self, fronts: Fronts, max_size: int) -> None:
        clauses = sorted({clause for clause, _ in fronts})
        self._entries = [
            [
                Entry(clause, shape, place)
                for shape in Shape
                for place in range(len(fronts[clause, shape].losses))
            ]
            for clause in clauses
        ]
        joined = [[fronts[clause, shape] for shape in Shape] for clause in clauses]
        self._sizes = _sums([np.concatenate([front.sizes for front in own]) for own in joined])
        losses = _sums([np.concatenate([front.losses for front in own]) for own in joined])
        self._losses = np.where(self._sizes <= max_size, losses, np.inf)
        shapes = _sums([np.array([entry.shape for entry in own]) for own in self._entries])
        self._linear_losses = np.where(shapes == Shape.LINEAR, self._losses, np.inf)

    def is_empty(self) -> bool:
        return not np.isfinite(self._linear_losses).any()

    def fitness(self, taste: Taste) -> NDArray[np.float64]:
        return (self._linear_losses if taste.linear_only else self._losses) + taste.charge * self._sizes

    def pick(self, taste: Taste) -> Pick:
        return self._pick_least(self.fitness(taste))

    def by_size(self, linear_only: bool) -> dict[int, Pick]:
        """The best rule at each size where it beats all smaller ones."""
        losses, picks, best = self.fitness(Taste(linear_only, 0)), {}, np.inf
        for size in np.unique(self._sizes):
            own = np.where(self._sizes == size, losses, np.inf)
            if own.min() < best:
                picks[int(size)], best = self._pick_least(own), own.min()
        return picks

    def _pick_least(self, values: NDArray[np.float64]) -> Pick:
        places = np.unravel_index(np.argmin(values), values.shape)
        return tuple(own[place] for own, place in zip(self._entries, places, strict=True))


def _sums(per_clause: Sequence[NDArray[np.generic]]) -> NDArray[np.float64]:
    """An axis for each clause."""
    return np.asarray(reduce(np.add.outer, per_clause), dtype=np.float64)

"""Ferreira's chromosomes, a whole population at a time.

A chromosome is a row of fixed-length genes. A gene has a head, which holds any symbol, and a tail of
terminals, and is read in Karva order: level by level from the root. Each gene is one weighted term of
`sum of terms + offset > 0`; the sign of its weight says on which side of the printed inequality it stands.
A gene whose root is a constant is silent.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.settings import EVOLVED_OPERATORS

ADD, SUB, MUL, MIN, MAX, DAMP, ABS, SQUARE, CUBE = range(len(EVOLVED_OPERATORS))
FIRST_UNARY = ABS
CONSTANT = len(EVOLVED_OPERATORS)
FIRST_FEATURE = CONSTANT + 1
MOST_FEATURES = np.iinfo(np.int16).max - FIRST_FEATURE


class Shape(IntEnum):
    """How the genes link. `AND` and `OR` join two comparisons, each made of half of the genes."""

    LINEAR = 0
    FREE = 1
    AND = 2
    OR = 3

    @property
    def comparisons(self) -> int:
        return 2 if self >= Shape.AND else 1


class Population(NamedTuple):
    symbols: NDArray[np.int16]
    """[individual, gene, position]: an operator, `CONSTANT`, or `FIRST_FEATURE` plus a column."""
    constants: NDArray[np.float32]
    """Like `symbols`: a constant's value, or a feature's coefficient where it is a second operand."""
    weights: NDArray[np.float32]
    """[individual, gene]"""
    offsets: NDArray[np.float32]
    """[individual, comparison]"""
    losses: NDArray[np.float64]
    """The penalised loss in nats; infinite where the chromosome makes no valid formula."""
    sizes: NDArray[np.int64]

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return cast(tuple[NDArray[Any], ...], self)

    def take(self, individuals: NDArray[Any] | Sequence[int]) -> "Population":
        return Population(*(array.take(individuals, axis=0) for array in self.arrays))

    def fitness(self, charge: float) -> NDArray[np.float64]:
        """Lower is better. `charge` is the loss that a node must save to earn its place."""
        return self.losses + charge * self.sizes


class Alphabet(NamedTuple):
    """What mutation may write."""

    operators: NDArray[np.int16]
    feature_count: int


def silent_population(count: int, genes: int, head: int) -> Population:
    shape = (count, genes, 2 * head + 1)
    return Population(
        np.full(shape, CONSTANT, np.int16),
        np.ones(shape, np.float32),
        np.zeros((count, genes), np.float32),
        np.zeros((count, 2), np.float32),
        np.full(count, np.inf),
        np.zeros(count, np.int64),
    )


def join(populations: Sequence[Population]) -> Population:
    return Population(*map(np.concatenate, zip(*populations, strict=True)))

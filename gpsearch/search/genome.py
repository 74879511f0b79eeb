"""Ferreira's chromosomes, a whole population at a time.

A chromosome is a row of fixed-length genes. A gene has a head, which holds any symbol, and a tail of
terminals, and is read in Karva order: level by level from the root. Each gene is one weighted term of
`sum of terms + offset > 0`. A gene whose root is a constant is silent: it adds no term.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.settings import EVOLVED_OPERATORS

ADD, SUB, MUL, MIN, MAX, DAMP, DIV, ABS, SQUARE, CUBE, SQRT, LOG, EXP = range(len(EVOLVED_OPERATORS))
FIRST_UNARY = ABS
CONSTANT = len(EVOLVED_OPERATORS)
FIRST_FEATURE = CONSTANT + 1
MOST_FEATURES = np.iinfo(np.int16).max - FIRST_FEATURE
LEAST_NOISE = 0.001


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
    """Like `symbols`: a constant's value, or the coefficient of a feature inside a gene."""
    weights: NDArray[np.float32]
    """[individual, gene]"""
    offsets: NDArray[np.float32]
    """[individual, comparison]"""
    noise: NDArray[np.float32]
    """[individual, 2]: the chances of a positive and of a negative label whatever the formula says."""
    losses: NDArray[np.float64]
    """In nats; infinite where the chromosome is invalid, or was passed over."""
    sizes: NDArray[np.int64]
    """The nodes of the printed formula, at most."""
    complexities: NDArray[np.float64]
    """The loss that the formula's parts could save by chance, and the penalty on its weights."""

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return cast(tuple[NDArray[Any], ...], self)

    def take(self, individuals: NDArray[Any] | Sequence[int]) -> Population:
        return Population(*(array.take(individuals, axis=0) for array in self.arrays))

    def fitness(self, parsimony: float = 1.0) -> NDArray[np.float64]:
        """Lower is better. The final rule is chosen under a parsimony coefficient of 1."""
        return self.losses + parsimony * self.complexities


class Alphabet(NamedTuple):
    """What mutation may write."""

    operators: NDArray[np.int16]
    quantiles: NDArray[np.float32]
    """[feature, quantile]: typical values of each feature, to compare it with."""


def arity(symbol: int) -> int:
    return 0 if symbol >= CONSTANT else 1 if symbol >= FIRST_UNARY else 2


def has_coefficient(operator: int, operand: int) -> bool:
    """Whether a feature in this place has a coefficient. Elsewhere the gene's weight does that job."""
    return operator == EXP or (operand == 1 and operator != MUL and operator != DIV)


def silent_population(count: int, genes: int, head: int) -> Population:
    shape = (count, genes, 2 * head + 1)
    return Population(
        np.full(shape, CONSTANT, np.int16),
        np.ones(shape, np.float32),
        np.zeros((count, genes), np.float32),
        np.zeros((count, 2), np.float32),
        np.full((count, 2), LEAST_NOISE, np.float32),
        np.full(count, np.inf),
        np.zeros(count, np.int64),
        np.zeros(count),
    )


def join(populations: Sequence[Population]) -> Population:
    return Population(*map(np.concatenate, zip(*populations, strict=True)))

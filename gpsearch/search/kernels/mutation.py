"""Ferreira's mutation, inversion and transpositions, and changes to whole terms and to constants."""

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import CONSTANT, Alphabet, Population
from gpsearch.search.kernels.breeding import copy_gene
from gpsearch.search.kernels.chance import Dice, bell, below, uniform
from gpsearch.search.kernels.expression import Symbols
from gpsearch.search.kernels.grafting import Nursery, expressed_length, graft, hoist, write_symbol
from gpsearch.search.kernels.jit import ONE, TWO, YES, ZERO, inner, kernel
from gpsearch.search.kernels.workspace import Row

POINT, INVERSION, IS, RIS, GENE_TRANSPOSITION, NUDGE, NEW_TERM, SILENCE, REPLACE, WRAP, MERGE, HOIST = range(
    12
)
RATES = np.array([0.24, 0.02, 0.02, 0.02, 0.04, 0.06, 0.14, 0.08, 0.14, 0.14, 0.05, 0.05])
"""How often each of those is chosen."""
_FURTHER_CHANGE_RATE = 0.35
_LONGEST_TRANSPOSON = 3


@kernel
def mutate_population(
    population: Population, alphabet: Alphabet, rates: NDArray[np.float64], dice: Dice, nursery: Nursery
) -> None:
    """Change every chromosome once or more, in place."""
    for individual in range(len(population.losses)):
        _change(population, individual, alphabet, rates, dice, nursery)
        while uniform(dice) < _FURTHER_CHANGE_RATE:
            _change(population, individual, alphabet, rates, dice, nursery)


@kernel
def randomise(population: Population, alphabet: Alphabet, dice: Dice) -> None:
    """Give each silent chromosome a few random terms."""
    count, genes, _ = population.symbols.shape
    for individual in range(count):
        for term in range(2 + below(dice, 3)):
            gene = below(dice, genes // 2) + term % 2 * (genes // 2)  # a term for each comparison
            _write_gene(population, individual, gene, alphabet, dice)


@inner
def _change(
    population: Population,
    individual: int,
    alphabet: Alphabet,
    rates: NDArray[np.float64],
    dice: Dice,
    nursery: Nursery,
) -> None:
    kind, draw = 0, uniform(dice) - rates[0]
    while draw > 0 and kind < len(rates) - 1:
        kind += 1
        draw -= rates[kind]
    gene = _pick_gene(population.symbols[individual], dice, kind != NEW_TERM)
    symbols, constants = population.symbols[individual, gene], population.constants[individual, gene]
    head, expressed, spare = len(symbols) // 2, expressed_length(symbols), nursery.genes
    if kind == POINT:
        position = below(dice, expressed)
        stays_operator = 0.8 if symbols[position] < CONSTANT else 0.2
        write_symbol(symbols, constants, position, stays_operator, alphabet, dice)
    elif kind in (NEW_TERM, REPLACE):
        _write_gene(population, individual, gene, alphabet, dice)
    elif kind == SILENCE:
        symbols[0] = CONSTANT
    elif kind == NUDGE:
        reach = uniform(dice) ** 2
        constants[below(dice, expressed)] *= 1 + reach * bell(dice)
        population.weights[individual, gene] *= 1 + reach * bell(dice)
        population.offsets[individual, below(dice, TWO)] += reach * bell(dice)
    elif kind == INVERSION:
        _invert(symbols, constants, below(dice, min(head, expressed)), below(dice, head))
    elif kind == GENE_TRANSPOSITION:
        # Order is idle in a sum, so the gene changes places with any other, not only the first. That can
        # take it to the other comparison of an `and` or `or`.
        other = below(dice, population.symbols.shape[1])
        copy_gene(population, individual, gene, spare, ZERO, ZERO)
        copy_gene(population, individual, other, population, individual, gene)
        copy_gene(spare, ZERO, ZERO, population, individual, other)
    elif kind == HOIST:
        copy_gene(population, individual, gene, spare, ZERO, ZERO)
        hoist(nursery, symbols, constants, dice)
    else:
        donor = gene if kind == RIS else _pick_gene(population.symbols[individual], dice, YES)
        copy_gene(population, individual, gene, spare, ZERO, ZERO)
        copy_gene(population, individual, donor, spare, ZERO, ONE)
        if kind in (IS, RIS):
            _transpose(spare.symbols[0, 1], spare.constants[0, 1], symbols, constants, kind == RIS, dice)
        elif len(alphabet.operators):
            graft(nursery, symbols, constants, kind == MERGE, alphabet, dice)
            if kind == MERGE and donor != gene and uniform(dice) < 0.5:
                population.symbols[individual, donor, 0] = CONSTANT


@inner
def _pick_gene(chromosome: Symbols, dice: Dice, expressed: bool) -> int:
    """An expressed gene or a silent one, as asked; any gene where there is none."""
    gene = below(dice, len(chromosome))
    for _ in range(2 * len(chromosome)):
        if (chromosome[gene, 0] != CONSTANT) == expressed:
            break
        gene = below(dice, len(chromosome))
    return gene


@inner
def _write_gene(population: Population, individual: int, gene: int, alphabet: Alphabet, dice: Dice) -> None:
    symbols, constants = population.symbols[individual, gene], population.constants[individual, gene]
    for position in range(len(symbols)):
        write_symbol(symbols, constants, position, 0.2 if position else 0.5, alphabet, dice)
    population.weights[individual, gene] = bell(dice)


@inner
def _invert(symbols: Symbols, constants: Row, one: int, other: int) -> None:
    """Reverse a stretch of the head."""
    low, high = min(one, other), max(one, other)
    while low < high:
        symbols[low], symbols[high] = symbols[high], symbols[low]
        constants[low], constants[high] = constants[high], constants[low]
        low, high = low + 1, high - 1


@inner
def _transpose(
    donor: Symbols, donor_constants: Row, symbols: Symbols, constants: Row, to_root: bool, dice: Dice
) -> None:
    """Insert a short copied stretch into the head, whose end is lost.

    An IS element goes anywhere but the root. An RIS element starts with an operator, and becomes the root.
    """
    head = len(symbols) // 2
    start = below(dice, head if to_root else len(donor))
    while to_root and donor[start] >= CONSTANT:
        start += 1
        if start == head:
            return
    target = 0 if to_root else 1 + below(dice, head - 1)
    length = min(1 + below(dice, _LONGEST_TRANSPOSON + ZERO), head - target, len(donor) - start)
    for at in range(head - 1, target + length - 1, -1):
        symbols[at], constants[at] = symbols[at - length], constants[at - length]
    for at in range(length):
        symbols[target + at], constants[target + at] = donor[start + at], donor_constants[start + at]

"""Ferreira's mutation, inversion and transpositions, and changes to whole terms and to constants."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import CONSTANT, Alphabet, Population
from gpsearch.search.kernels.breeding import copy_gene
from gpsearch.search.kernels.chance import Dice, bell, below, uniform
from gpsearch.search.kernels.expression import Symbols, arity
from gpsearch.search.kernels.grafting import Nursery, expressed_length, graft, hoist, write_symbol
from gpsearch.search.kernels.jit import ONE, TWO, YES, ZERO, inner, kernel
from gpsearch.search.kernels.workspace import Row


class Change(IntEnum):
    POINT = 0
    INVERSION = 1
    IS_TRANSPOSITION = 2
    RIS_TRANSPOSITION = 3
    GENE_TRANSPOSITION = 4
    NUDGE = 5
    NEW_TERM = 6
    SILENCE = 7
    REPLACE = 8
    GRAFT = 9
    MERGE = 10
    HOIST = 11


def lottery(tickets: dict[Change, int]) -> NDArray[np.int64]:
    return np.repeat(np.array(list(tickets), np.int64), list(tickets.values()))


FREE_CHANGES = lottery(dict(zip(Change, (24, 2, 2, 2, 4, 6, 16, 6, 16, 14, 4, 4), strict=True)))
LINEAR_CHANGES = lottery({Change.NUDGE: 1, Change.NEW_TERM: 4, Change.SILENCE: 2, Change.REPLACE: 5})
_FURTHER_CHANGE_RATE = 0.3
_LONGEST_TRANSPOSON = 3 * ONE


@kernel
def mutate_population(
    population: Population,
    alphabet: Alphabet,
    changes: NDArray[np.int64],
    max_size: int,
    dice: Dice,
    nursery: Nursery,
) -> None:
    """Change every chromosome in place, by draws from `changes`, until its formula is likely to be new."""
    for individual in range(len(population.losses)):
        chromosome, is_new = population.symbols[individual], False
        room = max_size - population.sizes[individual]
        while not is_new or uniform(dice) < _FURTHER_CHANGE_RATE:
            change = changes[below(dice, len(changes))]
            if change in (Change.NEW_TERM.value, Change.GRAFT.value, Change.MERGE.value):
                if room < 2:  # an oversized child would be thrown away
                    chromosome[_pick_gene(chromosome, nursery, dice, YES), 0] = CONSTANT
                room -= 2
            is_new |= _apply(change, population, individual, alphabet, dice, nursery)


@kernel
def randomise(population: Population, alphabet: Alphabet, dice: Dice) -> None:
    """Give each silent chromosome a few random terms."""
    count, genes, _ = population.symbols.shape
    for individual in range(count):
        for term in range(2 + below(dice, TWO)):
            gene = below(dice, genes // 2) + term % 2 * (genes // 2)  # a term for each comparison
            _write_gene(population, individual, gene, alphabet, dice)


@inner
def _apply(
    change: int, population: Population, individual: int, alphabet: Alphabet, dice: Dice, nursery: Nursery
) -> bool:
    """Make one change; return whether it can have given a formula that is worth computing."""
    chromosome, spare = population.symbols[individual], nursery.genes
    gene = _pick_gene(chromosome, nursery, dice, change != Change.NEW_TERM.value)
    symbols, constants = chromosome[gene], population.constants[individual, gene]
    head, expressed = len(symbols) // 2, expressed_length(symbols)
    if change == Change.POINT.value:
        position = below(dice, expressed)
        write_symbol(
            symbols, constants, position, 0.8 if symbols[position] < CONSTANT else 0.2, alphabet, dice
        )
        _grow(symbols, constants, expressed, alphabet, dice)
        return True
    if change in (Change.NEW_TERM.value, Change.REPLACE.value):
        _write_gene(population, individual, gene, alphabet, dice)
        return True
    if change == Change.SILENCE.value:
        symbols[0] = CONSTANT
        return uniform(dice) < 0.3  # there are few ways to lose a term, and they are soon all tried
    if change == Change.NUDGE.value:
        reach = uniform(dice) ** 2
        constants[below(dice, expressed)] *= 1 + reach * bell(dice)
        population.weights[individual, gene] *= 1 + reach * bell(dice)
        population.offsets[individual, below(dice, TWO)] += reach * bell(dice)
        return expressed > 1
    if change == Change.INVERSION.value:
        invert(symbols, constants, below(dice, min(head, expressed)), below(dice, head))
        return expressed > 1
    copy_gene(population, individual, gene, spare, ZERO, ZERO)
    if change == Change.GENE_TRANSPOSITION.value:
        # Order is idle in a sum, so the gene changes places with any other, not only the first. That can
        # take it to the other comparison of an `and` or `or`.
        other = below(dice, len(chromosome))
        copy_gene(population, individual, other, population, individual, gene)
        copy_gene(spare, ZERO, ZERO, population, individual, other)
        return False
    if change == Change.HOIST.value:
        hoist(nursery, symbols, constants, dice)
        return expressed > 1
    to_root, donor = change == Change.RIS_TRANSPOSITION.value, gene
    if change in (Change.IS_TRANSPOSITION.value, Change.MERGE.value):
        donor = _pick_gene(chromosome, nursery, dice, YES)
    copy_gene(population, individual, donor, spare, ZERO, ONE)
    if to_root or change == Change.IS_TRANSPOSITION.value:
        transpose(spare.symbols[0, 1], spare.constants[0, 1], symbols, constants, to_root, dice)
        return expressed > 1
    graft(nursery, symbols, constants, change == Change.MERGE.value, alphabet, dice)
    if donor != gene and uniform(dice) < 0.5:
        chromosome[donor, 0] = CONSTANT
    return True


@inner
def _pick_gene(chromosome: Symbols, nursery: Nursery, dice: Dice, expressed: bool) -> int:
    """An expressed gene or a silent one, as asked; the last where there is none. It does not branch."""
    count, candidates = np.uint64(0), nursery.candidates
    for gene in range(len(chromosome)):
        candidates[count] = gene
        count += np.uint64((chromosome[gene, 0] != CONSTANT) == expressed)
    return int(candidates[below(dice, int(np.int64(count)))])


@inner
def _write_gene(population: Population, individual: int, gene: int, alphabet: Alphabet, dice: Dice) -> None:
    symbols, constants = population.symbols[individual, gene], population.constants[individual, gene]
    _grow(symbols, constants, ZERO, alphabet, dice)
    population.weights[individual, gene] = 4 * uniform(dice) - 2


@inner
def _grow(symbols: Symbols, constants: Row, kept: int, alphabet: Alphabet, dice: Dice) -> None:
    """Write random symbols after the first `kept`, as far as the gene is expressed."""
    length, position = 1, 0
    while position < length:
        if position >= kept:
            write_symbol(symbols, constants, position, 0.15 if position else 0.6, alphabet, dice)
        length += arity(symbols[position])
        position += 1


@inner
def invert(symbols: Symbols, constants: Row, one: int, other: int) -> None:
    """Reverse a stretch of the head."""
    low, high = min(one, other), max(one, other)
    while low < high:
        symbols[low], symbols[high] = symbols[high], symbols[low]
        constants[low], constants[high] = constants[high], constants[low]
        low, high = low + 1, high - 1


@inner
def transpose(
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
    length = min(1 + below(dice, _LONGEST_TRANSPOSON), head - target, len(donor) - start)
    for at in range(head - 1, target + length - 1, -1):
        symbols[at], constants[at] = symbols[at - length], constants[at - length]
    for at in range(length):
        symbols[target + at], constants[target + at] = donor[start + at], donor_constants[start + at]

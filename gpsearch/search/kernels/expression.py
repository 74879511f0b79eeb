"""Reading genes in Karva order, and computing them over all pairs."""

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import inlined
from gpsearch.search import genome
from gpsearch.search.complexity import MIN_OR_MAX, OPERATOR
from gpsearch.search.genome import (
    ABS,
    ADD,
    CONSTANT,
    DAMP,
    DIV,
    MAX,
    MIN,
    MUL,
    SUB,
    Population,
    Shape,
)
from gpsearch.search.kernels.arithmetic import apply_operator
from gpsearch.search.kernels.bounds import INVALID, trend_of_gene
from gpsearch.search.kernels.random import scramble
from gpsearch.search.kernels.workspace import CACHED_PER_GENE, FIRST_CHILD, IS_TUNED, WEIGHT_SIZE, Workspace

Symbols = NDArray[np.int16]

_ONE = np.float32(1)


arity, has_coefficient = inlined(genome.arity), inlined(genome.has_coefficient)


@inlined
def comparison_count(shape: int) -> int:
    return 2 if shape >= Shape.AND.value else 1


@inlined
def _feature_bit(symbol: int) -> np.uint64:
    return np.uint64(symbol != CONSTANT) << np.uint64(symbol & 63)


@inlined
def _describe_gene(
    population: Population, individual: int, gene: int, space: Workspace
) -> tuple[int, float, np.uint64, np.uint64]:
    """Fill in a gene's layout, and return its printed size with a weight, complexity, hash and features."""
    symbols, constants = population.symbols[individual, gene], population.constants[individual, gene]
    layout, leaves = space.layouts[gene], space.leaves
    length, position, layout[IS_TUNED, 0] = 1, 0, 0
    while position < length:
        layout[FIRST_CHILD, position] = length
        for operand in range(arity(symbols[position])):
            is_scaled = symbols[length] > CONSTANT and has_coefficient(symbols[position], operand)
            layout[IS_TUNED, length] = is_scaled or symbols[length] == CONSTANT
            length += 1
        position += 1
    space.lengths[gene] = length
    size, complexity, key, features = 0, 0.0, np.uint64(1), np.uint64(0)
    for position in range(length - 1, -1, -1):
        symbol, is_tuned = symbols[position], layout[IS_TUNED, position]
        bits = np.float32(constants[position]).view(np.uint32) if is_tuned else np.uint32(0)
        key = scramble(key + (np.uint64(bits) << np.uint64(16)) + np.uint64(symbol))
        if symbol >= CONSTANT:
            size += leaves.sizes[symbol - CONSTANT]
            complexity += leaves.complexities[symbol - CONSTANT, 1]
            layout[WEIGHT_SIZE, position] = 0
            features |= _feature_bit(symbol)
        else:
            size += 1
            complexity += MIN_OR_MAX if symbol in (MIN, MAX) else OPERATOR
            layout[WEIGHT_SIZE, position] = _weight_size(symbols, position, layout)
    return size + layout[WEIGHT_SIZE, 0], complexity, key, features


@inlined
def _weight_size(symbols: Symbols, position: int, layout: NDArray[np.int64]) -> int:
    """The most nodes that a factor adds in print: none where it can become a coefficient, otherwise two."""
    symbol, first = symbols[position], layout[FIRST_CHILD, position]
    last = first + arity(symbol) - 1
    left, right = layout[WEIGHT_SIZE, first], layout[WEIGHT_SIZE, last]
    has_constant = symbols[first] == CONSTANT or symbols[last] == CONSTANT
    if symbol in (ADD, SUB) or (has_constant and (symbol in (MUL, DAMP))):
        return left + right  # a sum is multiplied out
    if symbol in (DAMP, DIV, ABS):
        return min(left, 2)
    if symbol == MUL:
        return min(min(left, right), 2)
    return min(left + right, 2) if symbol in (MIN, MAX) else 2


@inlined
def list_terms(population: Population, individual: int, shape: int, space: Workspace) -> int:
    """Put a chromosome's distinct genes in `space.terms`; return its size, or 0 if a comparison is empty."""
    terms, comparisons = space.terms, comparison_count(shape)
    genes_each = population.symbols.shape[1] // comparisons
    size = 2 * comparisons - 1
    for comparison in range(comparisons):
        count = 0
        for gene in range(comparison * genes_each, (comparison + 1) * genes_each):
            root = population.symbols[individual, gene, 0]
            if root == CONSTANT:
                continue
            if root > CONSTANT:  # its size is 1, since a centre joins the threshold
                gene_size, key, features = 1, scramble(np.uint64(root)), _feature_bit(root)
                complexity = space.leaves.complexities[root - CONSTANT, comparisons - 1]
            else:
                gene_size, complexity, key, features = _describe_gene(population, individual, gene, space)
            repeats = 0
            for term in range(count):
                repeats += terms.keys[comparison, term] == key
            if repeats:  # it would become a term of its own once its twin's constants move
                population.symbols[individual, gene, 0] = CONSTANT
                continue
            terms.keys[comparison, count], terms.genes[comparison, count] = key, gene
            terms.complexities[comparison, count], terms.positions[comparison, count] = complexity, -1
            terms.features[comparison, count] = features
            count += 1
            size += gene_size + 1
        if count == 0:
            return 0
        terms.counts[comparison] = count
    return size


@inlined
def compute_gene(population: Population, individual: int, gene: int, space: Workspace, out_row: int) -> None:
    """Of a listed term. Karva order puts operands after their operator, so going backwards needs no stack."""
    symbols, constants = population.symbols[individual, gene], population.constants[individual, gene]
    layout, values = space.layouts[gene], space.values
    for position in range(space.lengths[gene] - 2, -1, -1):
        operator = symbols[position]
        if operator < CONSTANT:
            first = layout[FIRST_CHILD, position]
            last = first + arity(operator) - 1
            a = symbols[first] - CONSTANT if symbols[first] >= CONSTANT else space.node_rows + first
            b = symbols[last] - CONSTANT if symbols[last] >= CONSTANT else space.node_rows + last
            a_scale = constants[first] if layout[IS_TUNED, first] else _ONE
            b_scale = constants[last] if layout[IS_TUNED, last] else _ONE
            out = values[space.node_rows + position if position else out_row]
            apply_operator(operator, values[a], a_scale, values[b], b_scale, out)


@inlined
def compute_terms(population: Population, individual: int, shape: int, space: Workspace) -> bool:
    """Give each listed term its row of values; False if one is invalid.

    A lone feature is read where it lies, and a gene that a child shares with its parent is often still there.
    """
    terms = space.terms
    for comparison in range(comparison_count(shape)):
        for term in range(terms.counts[comparison]):
            gene, key = terms.genes[comparison, term], terms.keys[comparison, term]
            row = population.symbols[individual, gene, 0] - CONSTANT
            if row < 0:
                row = space.gene_rows + gene * CACHED_PER_GENE + np.int64(key % np.uint64(CACHED_PER_GENE))
                if space.row_keys[row] != key:
                    symbols, constants = (
                        population.symbols[individual, gene],
                        population.constants[individual, gene],
                    )
                    trend = trend_of_gene(symbols, constants, space.layouts[gene], space.lengths[gene], space)
                    if trend == INVALID:
                        return False
                    compute_gene(population, individual, gene, space, row)
                    space.row_keys[row], space.row_trends[row] = key, trend
            terms.rows[comparison, term] = row
    return True

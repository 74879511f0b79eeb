"""Reading genes in Karva order, and computing them over all pairs."""

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import (
    ABS,
    ADD,
    CONSTANT,
    DAMP,
    FIRST_UNARY,
    MAX,
    MIN,
    MUL,
    SQUARE,
    SUB,
    Population,
    Shape,
)
from gpsearch.search.kernels.chance import scramble
from gpsearch.search.kernels.jit import inner, kernel, vectorised
from gpsearch.search.kernels.workspace import FIRST_CHILD, IS_TUNED, WEIGHT_COST, Row, Workspace

Symbols = NDArray[np.int16]

_ONE = np.float32(1)


@vectorised
def apply_operator(operator: int, a: Row, a_scale: np.float32, b: Row, b_scale: np.float32, out: Row) -> None:
    """One tight loop for each operator; a contract test holds them equal to `rules.operators`."""
    if operator in (ADD, SUB):
        b_scale = b_scale if operator == ADD else -b_scale
        for i in range(len(out)):
            out[i] = a_scale * a[i] + b_scale * b[i]
    elif operator == MUL:
        for i in range(len(out)):
            out[i] = a_scale * b_scale * a[i] * b[i]
    elif operator == MIN:
        for i in range(len(out)):
            left, right = a_scale * a[i], b_scale * b[i]
            out[i] = left if left < right else right
    elif operator == MAX:
        for i in range(len(out)):
            left, right = a_scale * a[i], b_scale * b[i]
            out[i] = left if left > right else right
    elif operator == DAMP:
        for i in range(len(out)):
            out[i] = a_scale * a[i] / (_ONE + abs(b_scale * b[i]))
    elif operator == ABS:
        for i in range(len(out)):
            out[i] = abs(a_scale * a[i])
    elif operator == SQUARE:
        for i in range(len(out)):
            out[i] = a_scale * a_scale * a[i] * a[i]
    else:
        for i in range(len(out)):
            out[i] = a_scale * a_scale * a_scale * a[i] * a[i] * a[i]


@inner
def arity(symbol: int) -> int:
    return 0 if symbol >= CONSTANT else 1 if symbol >= FIRST_UNARY else 2


@kernel
def lay_out(symbols: Symbols, layout: NDArray[np.int64]) -> int:
    """Fill in `FIRST_CHILD` and `IS_TUNED` for a gene, and return the length of its expressed part."""
    length, position = 1, 0
    layout[IS_TUNED, 0] = 0
    while position < length:
        symbol = symbols[position]
        layout[FIRST_CHILD, position] = length
        for operand in range(arity(symbol)):
            has_coefficient = operand == 1 and symbol != MUL and symbols[length] > CONSTANT
            layout[IS_TUNED, length] = has_coefficient or symbols[length] == CONSTANT
            length += 1
        position += 1
    return length


@inner
def _describe_gene(
    population: Population, individual: int, gene: int, space: Workspace
) -> tuple[int, int, np.uint64]:
    """A weighted gene's printed size, its count of operators and constants, and a hash of it."""
    symbols, constants = population.symbols[individual, gene], population.constants[individual, gene]
    size, intricacy, key, layout = 0, 0, np.uint64(1), space.layouts[gene]
    space.lengths[gene] = lay_out(symbols, layout)
    for position in range(space.lengths[gene] - 1, -1, -1):
        symbol = symbols[position]
        bits = np.float32(constants[position]).view(np.uint32) if layout[IS_TUNED, position] else np.uint32(0)
        key = scramble(key + (np.uint64(bits) << np.uint64(16)) + np.uint64(symbol))
        size += space.leaf_sizes[symbol - CONSTANT] if symbol >= CONSTANT else 1
        intricacy += 1 if symbol < CONSTANT else layout[IS_TUNED, position]
        layout[WEIGHT_COST, position] = _weight_cost(symbols, position, layout)
    return size + layout[WEIGHT_COST, 0], intricacy, key


@inner
def _weight_cost(symbols: Symbols, position: int, layout: NDArray[np.int64]) -> int:
    """The most nodes that a factor adds in print: none where it can become a coefficient, otherwise two."""
    symbol, first = symbols[position], layout[FIRST_CHILD, position]
    if symbol >= CONSTANT:
        return 0
    last = first + arity(symbol) - 1
    left, right = layout[WEIGHT_COST, first], layout[WEIGHT_COST, last]
    if symbol in (ADD, SUB) or (symbol in (MUL, DAMP) and CONSTANT in (symbols[first], symbols[last])):
        return left + right  # a sum is multiplied out
    if symbol in (DAMP, ABS):
        return min(left, 2)
    return min(left, right, 2) if symbol == MUL else min(left + right, 2) if symbol in (MIN, MAX) else 2


@inner
def comparison_count(shape: int) -> int:
    return 2 if shape >= Shape.AND.value else 1


@inner
def list_terms(population: Population, individual: int, shape: int, space: Workspace) -> int:
    """Put a chromosome's distinct genes in `space.terms`; return its size, or 0 if a comparison is empty.

    Terms are ordered by hash, so that equal formulas give equal bits whatever the order of their genes.
    """
    keys, genes = space.terms.keys, space.terms.genes
    comparisons = comparison_count(shape)
    genes_each = population.symbols.shape[1] // comparisons
    size, space.terms.intricacy[0] = 2 * comparisons - 1, comparisons - 1
    for comparison in range(comparisons):
        count = 0
        for gene in range(comparison * genes_each, (comparison + 1) * genes_each):
            root = population.symbols[individual, gene, 0]
            if root == CONSTANT:
                continue
            if root > CONSTANT:
                gene_size, intricacy, key = 1, 0, scramble(np.uint64(root))  # a centre joins the threshold
            else:
                gene_size, intricacy, key = _describe_gene(population, individual, gene, space)
            place, repeats = 0, 0
            for term in range(count):
                place += keys[comparison, term] < key
                repeats += keys[comparison, term] == key
            if repeats:
                continue
            for term in range(count, place, -1):
                keys[comparison, term] = keys[comparison, term - 1]
                genes[comparison, term] = genes[comparison, term - 1]
            keys[comparison, place], genes[comparison, place] = key, gene
            count += 1
            size += gene_size + 1
            space.terms.intricacy[0] += intricacy
        if count == 0:
            return 0
        space.terms.counts[comparison] = count
    return size


@inner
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


@inner
def compute_terms(population: Population, individual: int, shape: int, space: Workspace) -> None:
    """Compute the listed terms, and note their rows. A lone feature is read where it lies."""
    terms = space.terms
    for comparison in range(comparison_count(shape)):
        for term in range(terms.counts[comparison]):
            gene = terms.genes[comparison, term]
            row = population.symbols[individual, gene, 0] - CONSTANT
            if row < 0:
                row = space.term_rows + gene
                compute_gene(population, individual, gene, space, row)
            terms.rows[comparison, term], terms.positions[comparison, term] = row, -1

"""Ferreira's mutation, inversion and transpositions, and changes to whole terms and to constants."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import argument, inlined, kernel
from gpsearch.search.genome import CONSTANT, EXP, FIRST_FEATURE, SUB, Alphabet, Population
from gpsearch.search.kernels.expression import Symbols, arity
from gpsearch.search.kernels.grafting import Scratch, graft, load_gene, pick_node, write_tree
from gpsearch.search.kernels.random import RandomState, below, normal, uniform
from gpsearch.search.kernels.workspace import Row


class Mutation(IntEnum):
    POINT = 0
    INVERSION = 1
    IS_TRANSPOSITION = 2
    RIS_TRANSPOSITION = 3
    GENE_TRANSPOSITION = 4
    PERTURB_CONSTANT = 5
    ADD_TERM = 6
    DROP_TERM = 7
    REPLACE_TERM = 8
    GRAFT = 9
    """A new operator over one node, with a new operand."""
    MERGE = 10
    """The same, with a part of another gene as the operand."""
    HOIST = 11
    """An operator gives way to one of its operands."""


def weighted(weights: dict[Mutation, int]) -> NDArray[np.int64]:
    """Each mutation as often as its weight says, to draw from."""
    return np.repeat(np.array(list(weights), np.int64), list(weights.values()))


FREE_MUTATIONS = weighted(dict(zip(Mutation, (24, 2, 2, 2, 4, 6, 16, 6, 16, 14, 4, 4), strict=True)))
LINEAR_MUTATIONS = weighted({Mutation.ADD_TERM: 4, Mutation.DROP_TERM: 2, Mutation.REPLACE_TERM: 5})
_FURTHER_MUTATION_RATE = 0.3
_MOST_MUTATIONS = 8
_LONGEST_TRANSPOSON, _FIRST, _EXPRESSED = argument(3), argument(0), argument(True)
# How often a new symbol is an operator: at a gene's root, below it, and in place of an operator.
_ROOT_OPERATOR_RATE, _INNER_OPERATOR_RATE, _KEPT_OPERATOR_RATE = 0.6, 0.2, 0.8
_CONSTANT_RATE = 0.2
_DIFFERENCES_RATE = 0.3
"""How often all of a new gene's operands are differences, as in `(a - 0.5) * (b - c)`. Such a product can
tell the classes apart where none of its parts does, so it cannot be reached a step at a time."""
_MERGED_DONOR_DROP_RATE = 0.5


@kernel
def mutate_population(
    population: Population,
    alphabet: Alphabet,
    mutations: NDArray[np.int64],
    max_size: int,
    state: RandomState,
    scratch: Scratch,
) -> None:
    """Change every chromosome in place, by draws from `mutations`, until its formula is likely to be new."""
    for individual in range(len(population.losses)):
        symbols, constants = population.symbols[individual], population.constants[individual]
        room, is_new = max_size - population.sizes[individual], False
        for _ in range(_MOST_MUTATIONS):
            mutation = mutations[below(state, len(mutations))]
            if (
                mutation == Mutation.ADD_TERM.value
                or Mutation.GRAFT.value <= mutation <= Mutation.MERGE.value
            ):
                if room < 2:  # an oversized child would be thrown away
                    symbols[_pick_gene(symbols, scratch, state, _EXPRESSED), 0] = CONSTANT
                room -= 2
            is_new |= _apply(mutation, symbols, constants, alphabet, state, scratch)
            if is_new and uniform(state) >= _FURTHER_MUTATION_RATE:
                break


@inlined
def _apply(
    mutation: int,
    genes: Symbols,
    gene_constants: Row,
    alphabet: Alphabet,
    state: RandomState,
    scratch: Scratch,
) -> bool:
    """Make one change to a chromosome; return whether it can have given a formula that is worth computing."""
    gene = donor = _pick_gene(genes, scratch, state, mutation != Mutation.ADD_TERM.value)
    symbols, constants = genes[gene], gene_constants[gene]
    length, expressed = len(symbols), load_gene(scratch, _FIRST, symbols, constants)
    position = below(state, expressed)
    if mutation == Mutation.DROP_TERM.value:
        symbols[0] = CONSTANT
        return uniform(state) < 0.3  # there are few ways to lose a term, and they are soon all tried
    if mutation == Mutation.PERTURB_CONSTANT.value:
        constants[position] *= 1 + uniform(state) ** 2 * normal(state)
        return expressed > 1
    if mutation == Mutation.INVERSION.value:
        _invert(symbols, constants, min(position, length // 2 - 1), below(state, length // 2))
        return expressed > 1
    if mutation == Mutation.GENE_TRANSPOSITION.value:
        # Order is idle in a sum, so the gene changes places with any other, not only the first. That can
        # take it to the other comparison of an `and` or `or`.
        other = below(state, len(genes))
        for at in range(length):
            symbols[at], genes[other, at] = genes[other, at], symbols[at]
            constants[at], gene_constants[other, at] = gene_constants[other, at], constants[at]
        return False

    if mutation == Mutation.IS_TRANSPOSITION.value or mutation == Mutation.MERGE.value:
        donor = _pick_gene(genes, scratch, state, _EXPRESSED)
    if mutation == Mutation.IS_TRANSPOSITION.value or mutation == Mutation.RIS_TRANSPOSITION.value:
        count = load_gene(scratch, length, genes[donor], gene_constants[donor])
        _transpose(
            scratch, length, count, symbols, constants, mutation == Mutation.RIS_TRANSPOSITION.value, state
        )
        return expressed > 1

    is_point, is_graft = mutation == Mutation.POINT.value, mutation == Mutation.GRAFT.value
    grown, grown_constants = genes[donor], gene_constants[donor]
    if is_graft:
        grown, grown_constants = scratch.symbols[length : 2 * length], scratch.constants[length : 2 * length]
    if is_point or is_graft or mutation == Mutation.ADD_TERM.value or mutation == Mutation.REPLACE_TERM.value:
        rate = _INNER_OPERATOR_RATE if is_point or is_graft else _ROOT_OPERATOR_RATE
        rate = _KEPT_OPERATOR_RATE if is_point and symbols[position] < CONSTANT else rate
        first, kept = (position, expressed) if is_point else (0, 0)
        _grow(grown, grown_constants, first, kept, rate, is_graft or first > 0, alphabet, state)
        if not is_graft:
            return True

    old = new = pick_node(expressed, state)
    if mutation == Mutation.HOIST.value:
        if symbols[old] < CONSTANT:
            new = scratch.children[old, below(state, arity(symbols[old]))]
    else:
        count = load_gene(scratch, length, grown, grown_constants)
        operator = alphabet.operators[below(state, len(alphabet.operators))]
        new = graft(scratch, old, operator, length + (0 if is_graft else pick_node(count, state)), state)
        if donor != gene and uniform(state) < _MERGED_DONOR_DROP_RATE:
            genes[donor, 0] = CONSTANT
    write_tree(scratch, old, new, symbols, constants)
    return expressed > 1 or old != new


@inlined
def _pick_gene(genes: Symbols, scratch: Scratch, state: RandomState, expressed: bool) -> int:
    """An expressed gene or a silent one, as asked; the last where there is none. It does not branch."""
    count, candidates = np.uint64(0), scratch.candidates
    for gene in range(len(genes)):
        candidates[count] = gene
        count += np.uint64((genes[gene, 0] != CONSTANT) == expressed)
    return candidates[below(state, int(np.int64(count)))]


@inlined
def _grow(
    symbols: Symbols,
    constants: Row,
    first: int,
    kept: int,
    first_operator_rate: float,
    may_be_constant: bool,
    alphabet: Alphabet,
    state: RandomState,
) -> None:
    """Write a random symbol at `first`, and others from `kept` on, as far as the gene is expressed."""
    operators, quantiles, head = alphabet.operators, alphabet.quantiles, len(symbols) // 2
    has_differences = kept == 0 and uniform(state) < _DIFFERENCES_RATE and SUB in operators
    length, position, written = 1, 0, 0  # `written` has a bit for each operand of a difference
    while position < length:
        if (position == first or position >= kept) and not (has_differences and written >> position & 1):
            rate = first_operator_rate if position == first else _INNER_OPERATOR_RATE
            feature = below(state, len(quantiles))
            if position < head and len(operators) and uniform(state) < rate:
                symbols[position] = operators[below(state, len(operators))]
            elif has_differences and position < head and length < 62 and (position or may_be_constant):
                symbols[position], symbols[length] = SUB, FIRST_FEATURE + feature
                other = below(state, 2 * len(quantiles))
                symbols[length + 1] = FIRST_FEATURE + other if other < len(quantiles) else CONSTANT
                constants[length + 1] = (
                    1 if other < len(quantiles) else quantiles[feature, below(state, quantiles.shape[1])]
                )
                written |= 3 << length
            elif (may_be_constant if position == first else True) and uniform(state) < _CONSTANT_RATE:
                if position and symbols[position - 1] > CONSTANT:  # usually the other operand
                    feature = symbols[position - 1] - FIRST_FEATURE
                typical = quantiles[feature, below(state, quantiles.shape[1])]
                symbols[position], constants[position] = (
                    CONSTANT,
                    typical if uniform(state) < 0.7 else normal(state),
                )
            else:
                symbols[position] = FIRST_FEATURE + feature
                constants[position] = 1.0 if uniform(state) < 0.5 else 4 * uniform(state) ** 2 + 0.1
                if position and symbols[position - 1] == EXP and uniform(state) < 0.7:
                    constants[position] *= -1  # a decay
        length += arity(symbols[position])
        position += 1


@inlined
def _invert(symbols: Symbols, constants: Row, one: int, other: int) -> None:
    """Reverse a stretch of the head."""
    low, high = min(one, other), max(one, other)
    while low < high:
        symbols[low], symbols[high] = symbols[high], symbols[low]
        constants[low], constants[high] = constants[high], constants[low]
        low, high = low + 1, high - 1


@inlined
def _transpose(
    scratch: Scratch,
    donor: int,
    count: int,
    symbols: Symbols,
    constants: Row,
    to_root: bool,
    state: RandomState,
) -> None:
    """Insert into the head, whose end is lost, a short stretch of the `count` nodes loaded at `donor`.

    An IS element goes anywhere but the root. An RIS element starts with an operator, and becomes the root.
    """
    head, start = len(symbols) // 2, donor + below(state, count)
    while to_root and scratch.symbols[start] >= CONSTANT:
        if start == donor:
            return
        start -= 1
    target = 0 if to_root else 1 + below(state, head - 1)
    length = min(1 + below(state, _LONGEST_TRANSPOSON), min(head - target, donor + count - start))
    for at in range(head - 1, target + length - 1, -1):
        symbols[at], constants[at] = symbols[at - length], constants[at - length]
    for at in range(length):
        symbols[target + at], constants[target + at] = (
            scratch.symbols[start + at],
            scratch.constants[start + at],
        )

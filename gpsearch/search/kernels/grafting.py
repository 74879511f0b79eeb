"""Edits to a gene as a tree.

In Karva order, a change of one symbol's arity rearranges everything after it. These edits add or remove
one operator and leave the rest of the expression whole.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import CONSTANT, FIRST_FEATURE, Alphabet, Population, silent_population
from gpsearch.search.kernels.chance import Dice, bell, below, uniform
from gpsearch.search.kernels.expression import Symbols, arity
from gpsearch.search.kernels.jit import ONE, ZERO, inner
from gpsearch.search.kernels.workspace import Row


class Nursery(NamedTuple):
    """Scratch for one edit. A node's number is its gene times the gene length, plus its position."""

    genes: Population
    """One chromosome of three genes: the edited gene, a donor, and new symbols."""
    children: NDArray[np.int64]
    """[node, operand]"""
    queue: NDArray[np.int64]
    candidates: NDArray[np.int64]
    """The genes that an edit may pick from."""


def new_nursery(genes: int, length: int) -> Nursery:
    scratch = (np.zeros(shape, np.int64) for shape in ((3 * length, 2), length, genes))
    return Nursery(silent_population(1, 3, length // 2), *scratch)


@inner
def expressed_length(symbols: Symbols) -> int:
    length, position = 1, 0
    while position < length:
        length += arity(symbols[position])
        position += 1
    return length


@inner
def write_symbol(
    symbols: Symbols, constants: Row, position: int, operator_rate: float, alphabet: Alphabet, dice: Dice
) -> None:
    operators = alphabet.operators
    if position < len(symbols) // 2 and len(operators) and uniform(dice) < operator_rate:
        symbols[position] = operators[below(dice, len(operators))]
    elif position and uniform(dice) < 0.2:
        symbols[position] = CONSTANT
        constants[position] = uniform(dice) if uniform(dice) < 0.7 else bell(dice)
    else:
        symbols[position] = FIRST_FEATURE + below(dice, alphabet.feature_count)
        constants[position] = 1.0 if uniform(dice) < 0.5 else 4 * uniform(dice) ** 2 + 0.1


@inner
def graft(
    nursery: Nursery, symbols: Symbols, constants: Row, use_donor: bool, alphabet: Alphabet, dice: Dice
) -> None:
    """Put a new operator over one node. Its other operand is a part of the donor, or a new terminal."""
    length, fresh = len(symbols), nursery.genes.symbols[0, 2]
    old = _pick_node(_link(nursery, ZERO), dice)
    new = 2 * length
    fresh[0] = alphabet.operators[below(dice, len(alphabet.operators))]
    write_symbol(fresh, nursery.genes.constants[0, 2], ONE, 0.0, alphabet, dice)
    other = length + _pick_node(_link(nursery, ONE), dice) if use_donor else new + 1
    side = below(dice, arity(fresh[0]))
    root = _substitute(nursery, old, new)
    nursery.children[new, side], nursery.children[new, 1 - side] = old, other
    _write_tree(nursery, root, symbols, constants)


@inner
def hoist(nursery: Nursery, symbols: Symbols, constants: Row, dice: Dice) -> None:
    """Replace one operator by one of its operands."""
    old = _pick_node(_link(nursery, ZERO), dice)
    if symbols[old] < CONSTANT:
        operand = nursery.children[old, below(dice, arity(symbols[old]))]
        _write_tree(nursery, _substitute(nursery, old, operand), symbols, constants)


@inner
def _pick_node(count: int, dice: Dice) -> int:
    return 0 if uniform(dice) < 0.4 else below(dice, count)


@inner
def _link(nursery: Nursery, gene: int) -> int:
    """Note each node's operands, and return the gene's expressed length."""
    symbols = nursery.genes.symbols[0, gene]
    first, length = gene * len(symbols), 1
    for position in range(expressed_length(symbols)):
        for operand in range(arity(symbols[position])):
            nursery.children[first + position, operand] = first + length
            length += 1
    return length


@inner
def _substitute(nursery: Nursery, old: int, new: int) -> int:
    """Point the old node's parent at the new one, and return the root."""
    for parent in range(old):
        for operand in range(2):
            if nursery.children[parent, operand] == old:
                nursery.children[parent, operand] = new
    return 0 if old else new


@inner
def _write_tree(nursery: Nursery, root: int, symbols: Symbols, constants: Row) -> None:
    """Write a tree in Karva order, unless an operator would fall in the tail."""
    queue, length, pool = nursery.queue, len(symbols), nursery.genes
    queue[0] = root
    count, position = 1, 0
    while position < count:
        node = queue[position]
        operands = arity(pool.symbols[0, node // length, node % length])
        if operands and position >= length // 2:
            return
        for operand in range(operands):
            queue[count] = nursery.children[node, operand]
            count += 1
        position += 1
    for position in range(count):
        source = (0, queue[position] // length, queue[position] % length)
        symbols[position], constants[position] = pool.symbols[source], pool.constants[source]

"""Edits to a gene as a tree.

In Karva order, a change of one symbol's arity rearranges everything after it. These edits add or remove
one operator and leave the rest of the expression whole.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import inlined
from gpsearch.search.genome import CONSTANT
from gpsearch.search.kernels.expression import Symbols, arity
from gpsearch.search.kernels.random import RandomState, below, uniform
from gpsearch.search.kernels.workspace import Row

_ROOT_RATE = 0.4
"""How often an edit takes a whole gene, rather than any one of its nodes."""


class Scratch(NamedTuple):
    """Room for one edit: the edited gene, then a donor, then one new operator."""

    symbols: Symbols
    constants: Row
    children: NDArray[np.int64]
    """[node, operand]"""
    queue: NDArray[np.int64]
    candidates: NDArray[np.int64]
    """The genes that an edit may pick from."""


def new_scratch(genes: int, length: int) -> Scratch:
    nodes = 2 * length + 1
    indices = (np.zeros(shape, np.int64) for shape in ((nodes, 2), length, genes))
    return Scratch(np.full(nodes, CONSTANT, np.int16), np.ones(nodes, np.float32), *indices)


@inlined
def load_gene(scratch: Scratch, first: int, symbols: Symbols, constants: Row) -> int:
    """Copy a gene's expressed part to the nodes from `first` on, and return its length."""
    length, position = 1, 0
    while position < length:
        node = first + position
        scratch.symbols[node], scratch.constants[node] = symbols[position], constants[position]
        scratch.children[node, 0], scratch.children[node, 1] = first + length, first + length + 1
        length += arity(symbols[position])
        position += 1
    return length


@inlined
def pick_node(count: int, state: RandomState) -> int:
    return 0 if uniform(state) < _ROOT_RATE else below(state, count)


@inlined
def graft(scratch: Scratch, old: int, operator: int, other: int, state: RandomState) -> int:
    """The node of a new operator, with `old` as one operand and `other` as the second, if it takes two."""
    new, side = len(scratch.symbols) - 1, below(state, arity(operator))
    scratch.symbols[new] = operator
    scratch.children[new, side], scratch.children[new, 1 - side] = old, other
    return new


@inlined
def write_tree(scratch: Scratch, old: int, new: int, symbols: Symbols, constants: Row) -> None:
    """Write the loaded gene with `new` in place of `old`, unless an operator would fall in the tail."""
    queue, count, position = scratch.queue, 1, 0
    queue[0] = 0 if old else new
    while position < count:
        node = queue[position]
        operands = arity(scratch.symbols[node])
        if operands and position >= len(symbols) // 2:
            return
        for operand in range(operands):
            child = scratch.children[node, operand]
            queue[count] = new if child == old and node != new else child
            count += 1
        position += 1
    for position in range(count):
        symbols[position], constants[position] = (
            scratch.symbols[queue[position]],
            scratch.constants[queue[position]],
        )

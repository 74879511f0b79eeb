"""The arrays that the kernels compute in."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import Population

Row = NDArray[np.float32]

LANES = 64
"""Rows are padded with zeros to a multiple of this, so that SIMD loops have no remainder."""
MOST_TUNED_CONSTANTS = 12
"""For each comparison, the constants inside genes that one numeric fit moves."""
MOMENTS = 5
FIRST_CHILD, IS_TUNED, WEIGHT_COST = range(3)
"""The rows of a gene's layout."""
_MEMO_SLOTS = 1 << 13


class Memo(NamedTuple):
    """A direct-mapped cache, which never grows. A key of 0 marks a free slot."""

    keys: NDArray[np.uint64]
    values: NDArray[np.float64]


class Terms(NamedTuple):
    """The terms of the chromosome in hand, each array indexed [comparison, term]."""

    counts: NDArray[np.int64]
    """[comparison]"""
    genes: NDArray[np.int64]
    keys: NDArray[np.uint64]
    rows: NDArray[np.int64]
    """Where in `Workspace.values` the term's values are."""
    positions: NDArray[np.int64]
    """-1 for a gene's value; for its slope along one of its constants, that constant's position."""
    solution: NDArray[np.float64]
    """The fitted coefficients, then the offset."""
    intricacy: NDArray[np.int64]
    """[0]: the operators and constants inside all the genes."""


class Workspace(NamedTuple):
    pairs: int
    values: NDArray[np.float32]
    """[row, pair]. Row 0 is 1 on real pairs; the features follow, then scratch rows. Padding stays 0."""
    node_rows: int
    """The first scratch row for the nodes of a gene."""
    term_rows: int
    """The first scratch row for terms."""
    leaf_sizes: NDArray[np.int64]
    """The printed size of each terminal, by its row."""
    signs: Row
    """1 for a positive pair, -1 for a negative one."""
    margins: NDArray[np.float32]
    """[3, pair]: each comparison's margin, then the condition's."""
    curvatures: NDArray[np.float32]
    """[comparison, pair]: the weights of the Newton step from the anchor."""
    pulls: NDArray[np.float32]
    """[comparison, pair]: those weights times the step's working response."""
    anchor: NDArray[np.float64]
    """[comparison, 4]: sums of the above, and how hard to shrink; `regression.py` names the columns."""
    shrinkage: NDArray[np.float64]
    """Of the formula last expressed: `loss.shrinkage_at` it, and its heft for each term."""
    layouts: NDArray[np.int64]
    """[gene, 3, position], of the listed terms that have an operator."""
    lengths: NDArray[np.int64]
    """[gene]: how much of each of those is expressed."""
    terms: Terms
    gram: NDArray[np.float64]
    """The normal equations, with the right-hand side as their last row."""
    ridges: NDArray[np.float64]
    """[gene]"""
    normal: NDArray[np.float64]
    """`gram` with the ridges added."""
    moments: NDArray[np.float64]
    formula_memo: Memo
    moment_memo: Memo
    product_memo: Memo


def new_workspace(
    columns: NDArray[np.float32],
    is_positive: NDArray[np.bool_],
    leaf_sizes: NDArray[np.int64],
    like: Population,
) -> Workspace:
    """For `columns`, indexed [feature, pair], and chromosomes with the dimensions of `like`."""
    features, pairs = columns.shape
    _, genes, length = like.symbols.shape
    terms = genes + 2 * MOST_TUNED_CONSTANTS
    node_rows = 1 + features
    values = _padded(node_rows + length + terms, pairs)
    values[0, :pairs], values[1:node_rows, :pairs] = 1, columns
    signs = _padded(1, pairs)[0]
    signs[:pairs] = np.where(is_positive, 1, -1)

    def per_term(dtype: Any) -> NDArray[Any]:
        return np.zeros((2, terms + 1), dtype)

    return Workspace(
        pairs=pairs,
        values=values,
        node_rows=node_rows,
        term_rows=node_rows + length,
        leaf_sizes=np.append(1, leaf_sizes),
        signs=signs,
        margins=_padded(3, pairs),
        curvatures=_padded(2, pairs),
        pulls=_padded(2, pairs),
        anchor=np.zeros((2, 4)),
        shrinkage=np.ones(2),
        layouts=np.zeros((genes, 3, length), np.int64),
        lengths=np.zeros(genes, np.int64),
        terms=Terms(
            counts=np.zeros(2, np.int64),
            genes=per_term(np.int64),
            keys=per_term(np.uint64),
            rows=per_term(np.int64),
            positions=per_term(np.int64),
            solution=per_term(np.float64),
            intricacy=np.zeros(1, np.int64),
        ),
        gram=np.zeros((terms + 1, terms)),
        ridges=np.zeros(genes),
        normal=np.zeros((terms + 1, terms)),
        moments=np.zeros((terms, MOMENTS)),
        formula_memo=_memo(1, 4 * _MEMO_SLOTS),
        moment_memo=_memo(MOMENTS, _MEMO_SLOTS),
        product_memo=_memo(1, 2 * _MEMO_SLOTS),
    )


def _padded(rows: int, pairs: int) -> NDArray[np.float32]:
    """Zeros whose rows start on cache lines."""
    width = -(-pairs // LANES) * LANES
    block = np.zeros(rows * width + 16, np.float32)
    start = -block.ctypes.data % 64 // block.itemsize
    return block[start : start + rows * width].reshape(rows, width)


def _memo(width: int, slots: int) -> Memo:
    return Memo(np.zeros(slots, np.uint64), np.empty((slots, width)))

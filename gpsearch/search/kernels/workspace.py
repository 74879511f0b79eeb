"""The arrays that the kernels compute in."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import Population

Row = NDArray[np.float32]

LANES = 32
"""Rows are padded to a multiple of this, so that SIMD loops have no remainder."""
MOST_TUNED_CONSTANTS = 12
"""For each comparison, the constants inside genes that one numeric fit moves."""
CACHED_PER_GENE = 4
MOMENTS = 5
FIRST_CHILD, IS_TUNED, WEIGHT_SIZE, TREND = range(4)
"""The rows of a gene's layout."""
_MEMO_SLOTS = 1 << 13


class Leaves(NamedTuple):
    """What is known of each terminal: first the constant, then the features."""

    sizes: NDArray[np.int64]
    """In print."""
    ranges: NDArray[np.float64]
    """[terminal, 2]: the least and the greatest value."""
    trends: NDArray[np.int64]
    """How it moves as the evidence for the positive class grows: see `bounds.py`."""
    complexities: NDArray[np.float64]
    """[terminal, 2]: as a term by itself, and as a part of a gene."""


class Ridge(NamedTuple):
    """The prior on the weights; see `shrinkage.py`. The arrays are indexed like `Leaves`."""

    strength: float
    """It counts as about this many pairs."""
    small_variance: float
    """Beyond this variance of a formula, the ridge weakens."""
    has_target: bool
    variances: NDArray[np.float64]
    """What stands for the variance of each of the target's features; 0 for the others."""
    alignments: NDArray[np.float64]
    """A formula's variance along the target is the square of its weights' dot product with these."""


class Memo(NamedTuple):
    """A direct-mapped cache, which never grows."""

    keys: NDArray[np.uint64]
    values: NDArray[np.float64]


class TermList(NamedTuple):
    """The terms of the chromosome in hand, each array indexed [comparison, term]."""

    counts: NDArray[np.int64]
    """[comparison]"""
    genes: NDArray[np.int64]
    keys: NDArray[np.uint64]
    features: NDArray[np.uint64]
    """A bit for each feature that the term reads, by its symbol modulo 64."""
    rows: NDArray[np.int64]
    """Where in `Workspace.values` the term's values are."""
    positions: NDArray[np.int64]
    """-1 for a gene's value; for its slope along one of its constants, that constant's position."""
    complexities: NDArray[np.float64]
    alignments: NDArray[np.float64]
    """As in `Ridge`; 0 for a term that is not a lone feature."""
    moments: NDArray[np.float64]
    """[comparison, term, moment]: `regression.py` names the moments."""
    solution: NDArray[np.float64]
    """The fitted coefficients, then the offset."""


class Anchor(NamedTuple):
    """The loss as a weighted least-squares problem, near the margins of one good formula."""

    curvatures: NDArray[np.float32]
    """[comparison, pair]: the weights of that problem."""
    responses: NDArray[np.float32]
    """[comparison, pair]: those weights times the working response."""
    totals: NDArray[np.float64]
    """[comparison, 2]: the sums of the above."""
    ridge: NDArray[np.float64]
    """One number."""
    key: NDArray[np.uint64]
    """One number, part of every memo's keys, so that a new anchor forgets the old one's sums."""


class Workspace(NamedTuple):
    pairs: int
    values: NDArray[np.float32]
    """[row, pair]. Row 0 is all 1; the features follow, then scratch rows. The probes follow the pairs."""
    node_rows: int
    """The first row for the nodes of a gene."""
    gene_rows: int
    """The first row for recently computed genes."""
    slope_rows: int
    """The first row for the slopes of genes."""
    row_keys: NDArray[np.uint64]
    """[row]: the hash of the gene that a row holds."""
    row_trends: NDArray[np.int64]
    signs: Row
    """1 for a positive pair, -1 for a negative one, 0 for probes and padding."""
    probe_signs: Row
    leaves: Leaves
    ridge: Ridge
    margins: NDArray[np.float32]
    """[3, pair]: each comparison's margin, then the condition's."""
    noise: Row
    """As in `Population`, for the loss in hand."""
    layouts: NDArray[np.int64]
    """[gene, 4, position], of the listed terms that have an operator."""
    lengths: NDArray[np.int64]
    """[gene]: how much of each of those is expressed."""
    node_ranges: NDArray[np.float64]
    """[position, 2]"""
    terms: TermList
    anchor: Anchor
    normal: NDArray[np.float64]
    """The normal equations, with the right-hand side as their last row."""
    formula_keys: NDArray[np.uint64]
    moment_memo: Memo
    product_memo: Memo


def new_workspace(
    columns: NDArray[np.float32], signs: Row, probes: int, leaves: Leaves, ridge: Ridge, like: Population
) -> Workspace:
    """`columns` is [feature, pair], and ends in the probes. Chromosomes have the dimensions of `like`."""
    features, filled = columns.shape
    pairs = filled - probes
    _, genes, length = like.symbols.shape
    terms = genes + 2 * MOST_TUNED_CONSTANTS
    node_rows = 1 + features
    gene_rows = node_rows + length
    slope_rows = gene_rows + CACHED_PER_GENE * genes
    values = _aligned(slope_rows + 2 * MOST_TUNED_CONSTANTS, filled)
    values[0], values[1:node_rows, :filled] = 1, columns
    if filled:  # padding repeats real rows, so that every operator is defined on it
        values[1:node_rows, filled:] = columns[:, np.arange(values.shape[1] - filled) % filled]
    pair_signs = _aligned(1, filled)[0]
    pair_signs[:pairs] = signs[:pairs]

    def per_term(dtype: Any, *more: int) -> NDArray[Any]:
        return np.zeros((2, terms + 1, *more), dtype)

    return Workspace(
        pairs=pairs,
        values=values,
        node_rows=node_rows,
        gene_rows=gene_rows,
        slope_rows=slope_rows,
        row_keys=np.zeros(len(values), np.uint64),
        row_trends=np.append(leaves.trends, np.zeros(len(values) - node_rows, np.int64)),
        signs=pair_signs,
        probe_signs=signs[pairs:].copy(),
        leaves=leaves,
        ridge=ridge,
        margins=_aligned(3, filled),
        noise=np.zeros(2, np.float32),
        layouts=np.zeros((genes, 4, length), np.int64),
        lengths=np.zeros(genes, np.int64),
        node_ranges=np.zeros((length, 2)),
        terms=TermList(
            counts=np.zeros(2, np.int64),
            genes=per_term(np.int64),
            keys=per_term(np.uint64),
            features=per_term(np.uint64),
            rows=per_term(np.int64),
            positions=per_term(np.int64),
            complexities=per_term(np.float64),
            alignments=per_term(np.float64),
            moments=per_term(np.float64, MOMENTS),
            solution=per_term(np.float64),
        ),
        anchor=Anchor(
            _aligned(2, filled), _aligned(2, filled), np.zeros((2, 2)), np.zeros(1), np.zeros(1, np.uint64)
        ),
        normal=np.zeros((terms + 1, terms)),
        formula_keys=np.zeros(2 * _MEMO_SLOTS, np.uint64),
        moment_memo=_memo(MOMENTS, _MEMO_SLOTS // 4),
        product_memo=_memo(1, _MEMO_SLOTS),
    )


def _aligned(rows: int, pairs: int) -> NDArray[np.float32]:
    """Zeros whose rows start on cache lines."""
    width = -(-pairs // LANES) * LANES
    block = np.zeros(rows * width + 16, np.float32)
    start = -block.ctypes.data % 64 // block.itemsize
    return block[start : start + rows * width].reshape(rows, width)


def _memo(width: int, slots: int) -> Memo:
    return Memo(np.zeros(slots, np.uint64), np.empty((slots, width)))

"""The weights of a chromosome's terms: one Newton step on the loss, with a ridge.

The step is taken from an anchor, the margins of some good formula. A whole population shares the anchor,
so the sums over pairs are shared too, and a child needs new ones only for its new genes.
"""

import math

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import Shape
from gpsearch.search.kernels.chance import scramble
from gpsearch.search.kernels.expression import comparison_count
from gpsearch.search.kernels.jit import inner, vectorised
from gpsearch.search.kernels.loss import CURVATURE_UNIT, MEAN_SHARE, SLOPE_UNIT, SMALL_VARIANCE, pair_loss
from gpsearch.search.kernels.workspace import MOMENTS, Memo, Row, Workspace

MEAN, VARIANCE, CURVED_SUM, CURVED_SQUARE, PULL = range(MOMENTS)
TOTAL_CURVATURE, TOTAL_PULL, SHRINKAGE, TYPICAL_RIDGE = range(4)

_ROUNDING = 2e-7
_CONSTANT_DAMPING = 1e-3

f32 = np.float32


@inner
def slot_of(memo: Memo, key: np.uint64) -> int:
    return int(np.int64(key & np.uint64(len(memo.keys) - 1)))


@vectorised
def _anchor_comparison(space: Workspace, comparison: int, own: Row) -> None:
    margins, present, signs = space.margins[2], space.values[0], space.signs
    curvatures, pulls = space.curvatures[comparison], space.pulls[comparison]
    total_curvature = total_pull = f32(0)
    for i in range(len(margins)):
        _, wrong, curvature = pair_loss(signs[i] * margins[i])
        wrong, curvature = wrong * f32(SLOPE_UNIT), curvature * f32(CURVATURE_UNIT)
        decides = own[i] == margins[i]
        # The floors keep the step finite where the loss is straight, or the other comparison decides.
        floor = (f32(0.1) * wrong + f32(1e-3)) / (f32(1) + own[i] * own[i])
        curvature = (floor + (curvature if decides else f32(0))) * present[i]
        pull = curvature * own[i] + (wrong * signs[i] if decides else f32(0))
        curvatures[i], pulls[i] = curvature, pull
        total_curvature += curvature
        total_pull += pull
    space.anchor[comparison, TOTAL_CURVATURE] = total_curvature + 1e-9
    space.anchor[comparison, TOTAL_PULL] = total_pull


@inner
def anchor_at_margins(space: Workspace, shape: int) -> None:
    """Make the margins now in the workspace the anchor."""
    comparisons, shrinkage, heft_per_term = comparison_count(shape), space.shrinkage[0], space.shrinkage[1]
    for comparison in range(comparisons):
        _anchor_comparison(space, comparison, space.margins[comparison if comparisons == 2 else 2])
        space.anchor[comparison, SHRINKAGE] = shrinkage
        space.anchor[comparison, TYPICAL_RIDGE] = 2 * shrinkage / SMALL_VARIANCE * math.exp(-heft_per_term)


@vectorised
def _measure(values: Row, space: Workspace, comparison: int, for_fit: bool, out: NDArray[np.float64]) -> None:
    curvatures, pulls, share = space.curvatures[comparison], space.pulls[comparison], 1 / space.pairs
    total = square = curved = curved_square = pull = f32(0)
    for i in range(len(values)):
        value = values[i]
        total += value
        square += value * value
        if for_fit:
            curved += curvatures[i] * value
            curved_square += curvatures[i] * value * value
            pull += pulls[i] * value
    out[MEAN] = total * share
    out[VARIANCE] = square * share - (1 - MEAN_SHARE) * out[MEAN] ** 2
    out[CURVED_SUM], out[CURVED_SQUARE], out[PULL] = curved, curved_square, pull


@vectorised
def _product(a: Row, b: Row, weights: Row) -> float:
    total = f32(0)
    for i in range(len(a)):
        total += a[i] * b[i] * weights[i]
    return float(total)


@inner
def measure_terms(space: Workspace, comparison: int, for_fit: bool, remember: bool) -> bool:
    """Fill in `space.moments`. False where a gene overflows, or is constant as far as float32 can tell."""
    terms, memo, moments = space.terms, space.moment_memo, space.moments
    for term in range(terms.counts[comparison]):
        key = terms.keys[comparison, term] + np.uint64(1 + comparison if for_fit else 0)
        slot = slot_of(memo, key)
        if not (remember and memo.keys[slot] == key):
            values = space.values[terms.rows[comparison, term]]
            _measure(values, space, comparison, for_fit, memo.values[slot])
            memo.keys[slot] = key if remember else np.uint64(0)
        for moment in range(MOMENTS):
            moments[term, moment] = memo.values[slot, moment]
        varies = (MEAN_SHARE + 1e-5) * moments[term, MEAN] ** 2 + 1e-12 < moments[term, VARIANCE] < 1e20
        if not varies and terms.positions[comparison, term] < 0:
            return False
    return True


@inner
def fit_terms(space: Workspace, comparison: int, in_population: bool) -> None:
    """Solve for `space.terms.solution`, from the moments that `measure_terms` left.

    Each gene's ridge depends on its weight. A chromosome in a population has no weights yet, so a first
    solution under the anchor's typical ridge supplies them.
    """
    terms, moments, anchor = space.terms, space.moments, space.anchor[comparison]
    count, solution, genes = terms.counts[comparison], terms.solution[comparison], terms.genes[comparison]
    _fill_gram(space, comparison, in_population)
    if in_population:
        for term in range(count):
            space.ridges[genes[term]] = anchor[TYPICAL_RIDGE]
        _solve_with_ridges(space, comparison)
    for term in range(count):
        if terms.positions[comparison, term] < 0:
            variance = solution[term] ** 2 * moments[term, VARIANCE]
            space.ridges[genes[term]] = 2 * anchor[SHRINKAGE] / (SMALL_VARIANCE + variance)
    _solve_with_ridges(space, comparison)
    rest = anchor[TOTAL_PULL]
    for term in range(count):
        rest -= solution[term] * moments[term, CURVED_SUM]
    solution[count] = rest / anchor[TOTAL_CURVATURE]


@inner
def _fill_gram(space: Workspace, comparison: int, remember: bool) -> None:
    """The centred normal equations go in the lower triangle; covariances within a gene, in the upper one."""
    terms, memo, moments, gram = space.terms, space.product_memo, space.moments, space.gram
    count, anchor, values = terms.counts[comparison], space.anchor[comparison], space.values
    rows, genes, keys = terms.rows[comparison], terms.genes[comparison], terms.keys[comparison]
    for a in range(count):
        centre = moments[a, CURVED_SUM] / anchor[TOTAL_CURVATURE]
        salt = scramble(keys[a] + np.uint64(comparison))
        for b in range(a):
            key = salt ^ keys[b]
            slot = slot_of(memo, key)
            if not (remember and memo.keys[slot] == key):
                memo.values[slot, 0] = _product(
                    values[rows[a]], values[rows[b]], space.curvatures[comparison]
                )
                memo.keys[slot] = key if remember else np.uint64(0)
            gram[a, b], gram[b, a] = memo.values[slot, 0] - centre * moments[b, CURVED_SUM], 0.0
            if genes[a] == genes[b]:
                mean_product = _product(values[rows[a]], values[rows[b]], values[0]) / space.pairs
                gram[b, a] = mean_product - (1 - MEAN_SHARE) * moments[a, MEAN] * moments[b, MEAN]
        own = abs(moments[a, CURVED_SQUARE] - centre * moments[a, CURVED_SUM])
        damping = 0.0 if terms.positions[comparison, a] < 0 else _CONSTANT_DAMPING
        gram[a, a] = own * (1 + damping) + _ROUNDING * moments[a, CURVED_SQUARE] + 1e-12
        gram[count, a] = moments[a, PULL] - centre * anchor[TOTAL_PULL]


@inner
def _solve_with_ridges(space: Workspace, comparison: int) -> None:
    count, gram, normal = space.terms.counts[comparison], space.gram, space.normal
    for a in range(count):
        ridge = space.ridges[space.terms.genes[comparison, a]]
        for b in range(a):
            normal[a, b] = gram[a, b] + ridge * gram[b, a]
        normal[a, a] = gram[a, a] + ridge * space.moments[a, VARIANCE]
        normal[count, a] = gram[count, a]
    _solve(normal, count, space.terms.solution[comparison])


@inner
def _solve(normal: NDArray[np.float64], count: int, solution: NDArray[np.float64]) -> None:
    """Symmetric elimination on the lower triangle, in place. A dependent term gets 0."""
    for pivot in range(count):
        inverse = 1 / normal[pivot, pivot] if normal[pivot, pivot] > 0 else 0.0
        for a in range(pivot + 1, count + 1):
            solution[a] = normal[a, pivot]
        for a in range(pivot + 1, count + 1):
            row = normal[a]
            row[pivot] = factor = row[pivot] * inverse
            for b in range(np.uint64(pivot + 1), np.uint64(min(a + 1, count))):
                row[b] -= factor * solution[b]
    for term in range(count - 1, -1, -1):
        total = normal[count, term]
        for later in range(term + 1, count):
            total -= normal[later, term] * solution[later]
        solution[term] = total


@vectorised
def _add_terms(space: Workspace, comparison: int, out: Row) -> None:
    """Three terms a pass, since the loop is bound by loads and stores."""
    values, rows, solution = space.values, space.terms.rows[comparison], space.terms.solution[comparison]
    count = space.terms.counts[comparison]
    present, offset = values[0], f32(solution[count])
    for term in range(0, count, 3):
        second, third = min(term + 1, count - 1), min(term + 2, count - 1)
        a, b, c = values[rows[term]], values[rows[second]], values[rows[third]]
        a_weight = f32(solution[term])
        b_weight = f32(solution[second] if second > term else 0.0)
        c_weight = f32(solution[third] if third > second else 0.0)
        if term == 0:
            for i in range(len(out)):
                out[i] = offset * present[i] + a_weight * a[i] + b_weight * b[i] + c_weight * c[i]
            continue
        for i in range(len(out)):
            out[i] += a_weight * a[i] + b_weight * b[i] + c_weight * c[i]


@vectorised
def compute_margins(space: Workspace, shape: int) -> None:
    """From the terms' solution to the condition's margins, in `space.margins[2]`."""
    first, second, joined = space.margins[0], space.margins[1], space.margins[2]
    if comparison_count(shape) == 1:
        _add_terms(space, 0, joined)
        return
    _add_terms(space, 0, first)
    _add_terms(space, 1, second)
    is_and = shape == Shape.AND.value
    for i in range(len(joined)):
        joined[i] = first[i] if (first[i] < second[i]) == is_and else second[i]


@inner
def heft_of(space: Workspace, comparison: int) -> tuple[float, float]:
    """The heft that `loss.penalised` takes, and its slope along the margin's scale."""
    product, slope = 1.0, 0.0
    for term in range(space.terms.counts[comparison]):
        factor = 1 + space.terms.solution[comparison, term] ** 2 * space.moments[term, VARIANCE] * (
            1 / SMALL_VARIANCE
        )
        product *= factor
        slope += 2 - 2 / factor
    return math.log(product) if product < math.inf else math.inf, slope

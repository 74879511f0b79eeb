"""The weights of a chromosome's terms: one Newton step on the loss, with a ridge.

The step is taken from an anchor, the margins of some good formula. A whole population shares the anchor,
so the sums over pairs are shared too, and a child needs new ones only for its new genes.
"""

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import inlined, vectorised
from gpsearch.search.genome import Shape
from gpsearch.search.kernels.bounds import FALLS, FLAT
from gpsearch.search.kernels.expression import comparison_count
from gpsearch.search.kernels.loss import PROBE_MARGIN, label_chance, probe_weight
from gpsearch.search.kernels.random import scramble
from gpsearch.search.kernels.workspace import MOMENTS, Row, Workspace

MEAN, VARIANCE, WEIGHTED_SUM, WEIGHTED_SQUARE, RESPONSE = range(MOMENTS)
TOTAL_CURVATURE, TOTAL_RESPONSE = range(2)

MEAN_SHARE = 0.01
"""A term's variance counts this share of its squared mean, or a near-constant could take any weight."""
_ROUNDING = 2e-7
_CONSTANT_DAMPING = 1e-3
_LEAST_WEIGHT = 1e-4

f32 = np.float32


@inlined
def slot_of(keys: NDArray[np.uint64], key: np.uint64) -> np.uint64:
    return key & np.uint64(len(keys) - 1)


@vectorised
def anchor_at_margins(space: Workspace, shape: int, ridge: float, stiffness: float) -> None:
    """Make the margins in hand the anchor. `stiffness` holds each pair near its margin, relative to that."""
    anchor, margins, signs = space.anchor, space.margins[2], space.signs
    positive, negative, comparisons = space.noise[0], space.noise[1], comparison_count(shape)
    anchor.key[0], anchor.ridge[0] = scramble(anchor.key[0] + np.uint64(1)), ridge
    for comparison in range(comparisons):
        own = space.margins[comparison if comparisons == 2 else 2]
        curvatures, responses = anchor.curvatures[comparison], anchor.responses[comparison]
        total_curvature = total_response = f32(0)
        for i in range(len(margins)):
            chance, slope = label_chance(margins[i], signs[i], positive, negative)
            slope = slope * signs[i] if own[i] == margins[i] else f32(0)  # the other comparison may decide
            curvature = slope * slope / (chance * (f32(1) - chance))
            curvature += abs(signs[i]) * f32(stiffness) / (f32(1) + own[i] * own[i])
            curvatures[i], responses[i] = curvature, curvature * own[i] + slope / chance
            total_curvature += curvature
            total_response += responses[i]
        for probe in range(len(space.probe_signs)):
            i, sign, weight = space.pairs + probe, space.probe_signs[probe], f32(probe_weight(space))
            if own[i] == margins[i] and sign * own[i] < PROBE_MARGIN:
                curvatures[i], responses[i] = weight, weight * sign * f32(PROBE_MARGIN)
                total_curvature += weight
                total_response += responses[i]
        anchor.totals[comparison, TOTAL_CURVATURE] = total_curvature + 1e-9
        anchor.totals[comparison, TOTAL_RESPONSE] = total_response


@vectorised
def _measure(values: Row, curvatures: Row, responses: Row, out: NDArray[np.float64]) -> None:
    total = square = weighted = weighted_square = response = f32(0)
    for i in range(len(values)):
        value = values[i]
        total += value
        square += value * value
        weighted += curvatures[i] * value
        weighted_square += curvatures[i] * value * value
        response += responses[i] * value
    mean = total / len(values)
    out[MEAN], out[VARIANCE] = mean, square / len(values) - (1 - MEAN_SHARE) * mean * mean
    out[WEIGHTED_SUM], out[WEIGHTED_SQUARE], out[RESPONSE] = weighted, weighted_square, response


@vectorised
def _product(a: Row, b: Row, weights: Row) -> np.float32:
    total = f32(0)
    for i in range(len(a)):
        total += a[i] * b[i] * weights[i]
    return total


@inlined
def measure_terms(space: Workspace, shape: int) -> bool:
    """Fill in the terms' moments. False where a gene overflows, or is constant as far as float32 can tell."""
    terms, memo, anchor = space.terms, space.moment_memo, space.anchor
    for comparison in range(comparison_count(shape)):
        for term in range(terms.counts[comparison]):
            key = terms.keys[comparison, term] + anchor.key[0] + np.uint64(comparison)
            slot, moments = slot_of(memo.keys, key), terms.moments[comparison, term]
            if memo.keys[slot] != key:
                values = space.values[terms.rows[comparison, term]]
                _measure(
                    values, anchor.curvatures[comparison], anchor.responses[comparison], memo.values[slot]
                )
                memo.keys[slot] = key
            for moment in range(MOMENTS):
                moments[moment] = memo.values[slot, moment]
            row = terms.rows[comparison, term]
            is_in_target = space.ridge.has_target and row < space.node_rows and space.ridge.variances[row] > 0
            terms.alignments[comparison, term] = space.ridge.alignments[row] if is_in_target else 0.0
            varies = (MEAN_SHARE + 1e-5) * moments[MEAN] * moments[MEAN] + 1e-12 < moments[VARIANCE] < 1e20
            if is_in_target:  # The target gives it a weight, even where the pairs cannot.
                moments[VARIANCE] = space.ridge.variances[row]
            elif not varies and terms.positions[comparison, term] < 0:
                return False
            # Or a formula could dodge the ridge by splitting one feature's weight over several terms.
            sharers = 0
            for other in range(np.uint64(terms.counts[comparison])):
                sharers += terms.features[comparison, term] & terms.features[comparison, other] != 0
            moments[VARIANCE] *= sharers
    return True


@inlined
def fit_terms(space: Workspace, shape: int) -> float:
    """Solve for the measured terms' weights, and return the change of loss that least squares forecasts.

    A weight that would go against its term's trend becomes almost 0, and the forecast then promises no gain.
    """
    terms, forecast, is_held_back = space.terms, 0.0, False
    for comparison in range(comparison_count(shape)):
        count, solution, totals = (
            terms.counts[comparison],
            terms.solution[comparison],
            space.anchor.totals[comparison],
        )
        _fill_normal_equations(space, comparison)
        forecast -= 0.5 * _solve(space.normal, count, solution)
        rest = totals[TOTAL_RESPONSE]
        for term in range(count):
            trend = space.row_trends[terms.rows[comparison, term]]
            if trend != FLAT and (solution[term] == 0 or (solution[term] < 0) != (trend == FALLS)):
                solution[term], is_held_back = -_LEAST_WEIGHT if trend == FALLS else _LEAST_WEIGHT, True
            rest -= solution[term] * terms.moments[comparison, term, WEIGHTED_SUM]
        solution[count] = rest / totals[TOTAL_CURVATURE]
    return 0.0 if is_held_back else forecast


@inlined
def _fill_normal_equations(space: Workspace, comparison: int) -> None:
    """Centred, in the lower triangle."""
    terms, memo, normal, anchor = space.terms, space.product_memo, space.normal, space.anchor
    count, moments, values = terms.counts[comparison], terms.moments[comparison], space.values
    rows, keys, totals = terms.rows[comparison], terms.keys[comparison], anchor.totals[comparison]
    inverse_curvature = 1 / totals[TOTAL_CURVATURE]
    for a in range(np.uint64(count)):
        centre = moments[a, WEIGHTED_SUM] * inverse_curvature
        salt = keys[a] + anchor.key[0] + np.uint64(comparison)
        for b in range(a):
            key = salt + keys[b]
            slot = slot_of(memo.keys, key)
            if memo.keys[slot] != key:
                product = _product(values[rows[a]], values[rows[b]], anchor.curvatures[comparison])
                memo.keys[slot], memo.values[slot, 0] = key, product
            normal[a, b] = memo.values[slot, 0] - centre * moments[b, WEIGHTED_SUM]
        own = abs(moments[a, WEIGHTED_SQUARE] - centre * moments[a, WEIGHTED_SUM])
        is_gene = terms.positions[comparison, a] < 0
        damping = anchor.ridge[0] * moments[a, VARIANCE] if is_gene else _CONSTANT_DAMPING * own
        normal[a, a] = own + damping + _ROUNDING * moments[a, WEIGHTED_SQUARE] + 1e-12
        normal[count, a] = moments[a, RESPONSE] - centre * totals[TOTAL_RESPONSE]
    if space.ridge.has_target:
        alignments = terms.alignments[comparison]
        for a in range(count):
            for b in range(a + 1):
                normal[a, b] -= anchor.ridge[0] * alignments[a] * alignments[b]


@inlined
def _solve(normal: NDArray[np.float64], count: int, solution: NDArray[np.float64]) -> float:
    """Symmetric elimination in place; returns the explained sum of squares. A dependent term gets 0."""
    explained, end, one = 0.0, np.uint64(count), np.uint64(1)
    for pivot in range(end):
        inverse = 1 / normal[pivot, pivot] if normal[pivot, pivot] > 0 else 0.0
        explained += normal[end, pivot] * normal[end, pivot] * inverse
        for a in range(pivot + one, end + one):
            solution[a] = normal[a, pivot]
            normal[a, pivot] = factor = solution[a] * inverse
            b = pivot + one
            while b <= a and b < end:  # too short to repay SIMD, which a `range` would get
                normal[a, b] -= factor * solution[b]
                b += one
    for term in range(count - 1, -1, -1):
        total = normal[end, np.uint64(term)]
        for later in range(np.uint64(term + 1), end):
            total -= normal[later, np.uint64(term)] * solution[later]
        solution[term] = total
    return explained


@vectorised
def compute_margins(space: Workspace, shape: int) -> None:
    """From the terms' solution to the condition's margins, in `space.margins[2]`."""
    values, comparisons = space.values, comparison_count(shape)
    for comparison in range(comparisons):
        rows, solution = space.terms.rows[comparison], space.terms.solution[comparison]
        count, out = space.terms.counts[comparison], space.margins[comparison if comparisons == 2 else 2]
        offset = f32(solution[count])
        for i in range(len(out)):
            out[i] = offset
        for term in range(0, count, 3):  # three terms a pass, since the loop is bound by loads and stores
            second, third = min(term + 1, count - 1), min(term + 2, count - 1)
            a, b, c = values[rows[term]], values[rows[second]], values[rows[third]]
            a_weight = f32(solution[term])
            b_weight = f32(solution[second] if second > term else 0.0)
            c_weight = f32(solution[third] if third > second else 0.0)
            for i in range(len(out)):
                out[i] += a_weight * a[i] + b_weight * b[i] + c_weight * c[i]
    if comparisons == 2:
        one, other, joined, is_and = (
            space.margins[0],
            space.margins[1],
            space.margins[2],
            shape == Shape.AND.value,
        )
        for i in range(len(joined)):
            joined[i] = one[i] if (one[i] < other[i]) == is_and else other[i]

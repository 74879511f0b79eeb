"""Scoring a population in two passes: a forecast for every chromosome, then the loss of the best."""

import math

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import inlined, kernel
from gpsearch.search.complexity import GROWTH_WITH_SHARPNESS, JUNCTION, WEAK_SHARE, WEAK_TERM
from gpsearch.search.genome import Population
from gpsearch.search.kernels.bounds import FALLS, RISES
from gpsearch.search.kernels.expression import comparison_count, compute_terms, list_terms
from gpsearch.search.kernels.loss import loss_sums, rescaled_loss, sharpness, weight_penalty, wrong_probe_loss
from gpsearch.search.kernels.random import scramble
from gpsearch.search.kernels.regression import VARIANCE, compute_margins, fit_terms, measure_terms, slot_of
from gpsearch.search.kernels.workspace import Workspace

ANY_SIZE = 1 << 30
FORMULAS, NODES = range(2)
FORECAST, RESCALE, EXACT, MARGINS = range(4)
"""What `score` does: fit the weights by least squares; adjust their common scale; leave them be; or
compute the margins alone, on pairs where a term may be constant."""


@kernel
def score(
    population: Population,
    individuals: NDArray[np.intp],
    shape: int,
    max_size: int,
    mode: int,
    space: Workspace,
    tally: NDArray[np.int64],
) -> float:
    """Fill in these individuals' losses, sizes and complexities, and return the last one's summed variance.

    A forecast is good for ranking alone. A formula gets one only the first time under an anchor, and `tally`
    counts those. In the other modes, the last individual's terms and margins stay in the workspace.
    """
    variance = 0.0
    for individual in individuals:
        size = population.sizes[individual] = list_terms(population, individual, shape, space)
        population.losses[individual] = math.inf
        if not 0 < size <= max_size or (mode == FORECAST and _is_repeat(space, shape)):
            continue
        if not (
            compute_terms(population, individual, shape, space)
            and (measure_terms(space, shape) or mode == MARGINS)
        ):
            continue
        if mode == FORECAST:
            loss = fit_terms(space, shape)
            tally[FORMULAS] += 1
            tally[NODES] += size
        elif _load_weights(population, individual, shape, space):
            compute_margins(space, shape)
        else:
            continue
        if mode == MARGINS:
            population.losses[individual] = 0.0
            continue
        variance, complexity = _variance_and_complexity(space, shape)
        scale, offset = 1.0, 0.0
        if mode == RESCALE:
            loss, scale, offset = rescaled_loss(space, variance)
            population.noise[individual, 0], population.noise[individual, 1] = space.noise[0], space.noise[1]
        elif mode == EXACT:
            space.noise[0], space.noise[1] = population.noise[individual, 0], population.noise[individual, 1]
            loss = loss_sums(space)[0] + wrong_probe_loss(space)
        store_weights(population, individual, shape, space, scale, offset)
        if mode != FORECAST:  # a forecast counts the ridge itself
            complexity += weight_penalty(variance * scale * scale, space)
        population.complexities[individual] = complexity
        if math.isfinite(loss + variance):
            population.losses[individual] = loss
    return variance


@inlined
def _is_repeat(space: Workspace, shape: int) -> bool:
    """Whether the listed formula, in any order of its terms, has been met under this anchor."""
    key = space.anchor.key[0]
    for comparison in range(comparison_count(shape)):
        for term in range(space.terms.counts[comparison]):
            key += space.terms.keys[comparison, term]
        key = scramble(key)
    slot = slot_of(space.formula_keys, key)
    is_repeat, space.formula_keys[slot] = space.formula_keys[slot] == key, key
    return is_repeat


@inlined
def _load_weights(population: Population, individual: int, shape: int, space: Workspace) -> bool:
    """Take the listed terms' weights from the chromosome; False if one goes against its term's trend."""
    terms = space.terms
    for comparison in range(comparison_count(shape)):
        count = terms.counts[comparison]
        for term in range(count):
            weight = terms.solution[comparison, term] = population.weights[
                individual, terms.genes[comparison, term]
            ]
            if space.row_trends[terms.rows[comparison, term]] == (RISES if weight < 0 else FALLS):
                return False
        terms.solution[comparison, count] = population.offsets[individual, comparison]
    return True


@inlined
def store_weights(
    population: Population, individual: int, shape: int, space: Workspace, scale: float, offset: float
) -> None:
    terms = space.terms
    for comparison in range(comparison_count(shape)):
        count = terms.counts[comparison]
        population.offsets[individual, comparison] = scale * terms.solution[comparison, count] + offset
        for term in range(count):
            if terms.positions[comparison, term] < 0:
                population.weights[individual, terms.genes[comparison, term]] = (
                    scale * terms.solution[comparison, term]
                )


@inlined
def _variance_and_complexity(space: Workspace, shape: int) -> tuple[float, float]:
    """The weighted terms' summed variance, less its part along the target; and the formula's complexity."""
    terms, variance, complexity = space.terms, 0.0, JUNCTION * (comparison_count(shape) - 1)
    for comparison in range(comparison_count(shape)):
        solution, moments, own, aligned = terms.solution[comparison], terms.moments[comparison], 0.0, 0.0
        for term in range(terms.counts[comparison]):
            own += solution[term] * solution[term] * moments[term, VARIANCE]
            aligned += solution[term] * terms.alignments[comparison, term]
        for term in range(terms.counts[comparison]):
            is_weak = solution[term] * solution[term] * moments[term, VARIANCE] < WEAK_SHARE * own
            complexity += terms.complexities[comparison, term] + WEAK_TERM * is_weak
        variance += own - aligned * aligned
    return variance, complexity * (1 + GROWTH_WITH_SHARPNESS * sharpness(variance, space))

"""The fitness of every chromosome in a population."""

import math

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import Population
from gpsearch.search.kernels.chance import scramble
from gpsearch.search.kernels.expression import comparison_count, compute_terms, list_terms
from gpsearch.search.kernels.jit import YES, inner, kernel
from gpsearch.search.kernels.loss import INTRICACY_CHARGE, calibrate
from gpsearch.search.kernels.regression import compute_margins, fit_terms, heft_of, measure_terms, slot_of
from gpsearch.search.kernels.workspace import Workspace

FORMULAS, NODES = range(2)


@kernel
def score_population(
    population: Population,
    shape: int,
    max_size: int,
    fit_weights: bool,
    space: Workspace,
    tally: NDArray[np.int64],
) -> None:
    """Fill in `losses` and `sizes`, and add what was really computed to `tally`."""
    memo = space.formula_memo
    for individual in range(len(population.losses)):
        size = population.sizes[individual] = list_terms(population, individual, shape, space)
        if not 0 < size <= max_size:
            population.losses[individual] = math.inf
            continue
        if not fit_weights:
            load_weights(population, individual, shape, space)
        key = _formula_key(space, shape, fit_weights)
        slot = slot_of(memo, key)
        if memo.keys[slot] != key:
            compute_terms(population, individual, shape, space)
            heft, heft_slope = weigh_terms(space, shape, fit_weights, YES)
            memo.keys[slot], memo.values[slot, 0] = key, math.inf
            if heft < math.inf:
                compute_margins(space, shape)
                memo.values[slot, 0] = calibrate(
                    space.margins[2], space.signs, space.pairs, heft, heft_slope
                )[0]
                tally[FORMULAS] += 1
                tally[NODES] += size
        population.losses[individual] = memo.values[slot, 0] + INTRICACY_CHARGE * space.terms.intricacy[0]


@inner
def load_weights(population: Population, individual: int, shape: int, space: Workspace) -> None:
    """Take the listed terms' weights from the chromosome."""
    terms = space.terms
    for comparison in range(comparison_count(shape)):
        count = terms.counts[comparison]
        for term in range(count):
            terms.solution[comparison, term] = population.weights[individual, terms.genes[comparison, term]]
        terms.solution[comparison, count] = population.offsets[individual, comparison]


@inner
def weigh_terms(space: Workspace, shape: int, fit_weights: bool, in_population: bool) -> tuple[float, float]:
    """`heft_of` the computed terms, after fitting their weights if asked; infinite if one is invalid.

    Only in a population, which shares its anchor, are sums over pairs remembered.
    """
    heft = slope = 0.0
    for comparison in range(comparison_count(shape)):
        if not measure_terms(space, comparison, fit_weights, in_population):
            return math.inf, 0.0
        if fit_weights:
            fit_terms(space, comparison, in_population)
        own_heft, own_slope = heft_of(space, comparison)
        heft, slope = heft + own_heft, slope + own_slope
    return heft, slope


@inner
def _formula_key(space: Workspace, shape: int, fit_weights: bool) -> np.uint64:
    terms, key = space.terms, np.uint64(1)
    for comparison in range(comparison_count(shape)):
        count = terms.counts[comparison]
        for term in range(count):
            key = key * np.uint64(31) + terms.keys[comparison, term]
        for term in range(0 if fit_weights else count + 1):
            key = scramble(key + np.float64(terms.solution[comparison, term]).view(np.uint64))
        key = scramble(key)
    return key

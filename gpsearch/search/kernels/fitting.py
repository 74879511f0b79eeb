"""Numeric fitting of all of a formula's constants, by Gauss-Newton steps with a line search."""

import math

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import argument, inlined, kernel
from gpsearch.search.genome import CONSTANT, Population
from gpsearch.search.kernels.expression import comparison_count, compute_gene
from gpsearch.search.kernels.loss import improved_noise, ridge_at, weight_penalty
from gpsearch.search.kernels.random import scramble
from gpsearch.search.kernels.regression import anchor_at_margins, fit_terms, measure_terms
from gpsearch.search.kernels.scoring import ANY_SIZE, EXACT, score, store_weights
from gpsearch.search.kernels.workspace import IS_TUNED, MOST_TUNED_CONSTANTS, Row, Workspace

_BACKTRACKS = 5
_BACKTRACK_SHARE = 0.7
_FINITE_DIFFERENCE = 0.01
_FITTING_STIFFNESS = 1e-3
_ANY_SIZE = argument(ANY_SIZE)
_EXACT, _FIRST = argument(EXACT), argument(0)


@kernel
def set_anchor(space: Workspace, shape: int, variance: float, stiffness: float) -> None:
    """Make the margins in hand, of a formula with that summed variance, the anchor."""
    anchor_at_margins(space, shape, ridge_at(variance, space), stiffness)


@kernel
def fit_constants(
    population: Population,
    individuals: NDArray[np.intp],
    shape: int,
    most_steps: int,
    least_gain: float,
    space: Workspace,
    saved: Population,
    tally: NDArray[np.int64],
) -> None:
    """Fit these chromosomes from where they stand, and store their exact losses. This moves the anchor."""
    for place in range(len(individuals)):
        individual, alone = individuals[place], individuals[place : place + 1]
        loss, steps, backtracks, move_constants = math.inf, 0, 0, True
        while True:
            variance = score(population, alone, shape, _ANY_SIZE, _EXACT, space, tally)
            penalised = population.losses[individual] + weight_penalty(variance, space)
            gain = loss - penalised
            if steps and not gain > 0 and backtracks <= _BACKTRACKS:
                backtracks += 1
                _blend(
                    population,
                    individual,
                    saved,
                    _FIRST,
                    1.0 if backtracks > _BACKTRACKS else _BACKTRACK_SHARE,
                )
                continue
            loss = penalised
            if steps == most_steps or loss == math.inf or (gain < least_gain and not move_constants):
                break
            # A kink may have defeated the last step, while the weights alone can still gain.
            move_constants = move_constants and gain >= least_gain
            steps, backtracks = steps + 1, 0
            _blend(saved, _FIRST, population, individual, 1.0)
            set_anchor(space, shape, variance, _FITTING_STIFFNESS)
            improved_noise(space, population.noise[individual])
            move_constants = move_constants and _add_slopes(population, individual, shape, space)
            measure_terms(space, shape)
            fit_terms(space, shape)
            store_weights(population, individual, shape, space, 1.0, 0.0)
            _move_constants(population, individual, shape, space)


@inlined
def _add_slopes(population: Population, individual: int, shape: int, space: Workspace) -> bool:
    """Append to the terms each gene's slope along each of its constants; False if there is none."""
    terms, row = space.terms, space.slope_rows
    for comparison in range(comparison_count(shape)):
        gene_terms = terms.counts[comparison]
        for term in range(gene_terms):
            gene = terms.genes[comparison, term]
            symbols, constants = population.symbols[individual, gene], population.constants[individual, gene]
            for position in range(space.lengths[gene] if symbols[0] < CONSTANT else 0):
                slope = terms.counts[comparison]
                if space.layouts[gene, IS_TUNED, position] and slope - gene_terms < MOST_TUNED_CONSTANTS:
                    value = constants[position]
                    change = _FINITE_DIFFERENCE * (abs(value) + 0.1)
                    constants[position] = value + change
                    compute_gene(population, individual, gene, space, row)
                    constants[position] = value
                    changed, values = space.values[row], space.values[terms.rows[comparison, term]]
                    for i in range(len(values)):
                        changed[i] = (changed[i] - values[i]) * np.float32(1 / change)
                    terms.keys[comparison, slope] = scramble(
                        terms.keys[comparison, term] + np.uint64(position)
                    )
                    terms.genes[comparison, slope], terms.rows[comparison, slope] = gene, row
                    terms.positions[comparison, slope], terms.features[comparison, slope] = position, 0
                    terms.counts[comparison] += 1
                    row += 1
    return row > space.slope_rows


@inlined
def _move_constants(population: Population, individual: int, shape: int, space: Workspace) -> None:
    """A slope's coefficient is its gene's weight times the step of its constant."""
    terms = space.terms
    for comparison in range(comparison_count(shape)):
        for term in range(terms.counts[comparison]):
            gene, position = terms.genes[comparison, term], terms.positions[comparison, term]
            if position >= 0 and population.weights[individual, gene] != 0:
                reach = abs(population.constants[individual, gene, position]) + 0.5
                step = terms.solution[comparison, term] / population.weights[individual, gene]
                population.constants[individual, gene, position] += max(-reach, min(reach, step))


@inlined
def _blend(target: Population, individual: int, source: Population, other: int, share: float) -> None:
    """Move one chromosome's numbers that share of the way to another's."""
    for gene in range(target.weights.shape[1]):
        _blend_row(target.constants[individual, gene], source.constants[other, gene], share)
    _blend_row(target.weights[individual], source.weights[other], share)
    _blend_row(target.offsets[individual], source.offsets[other], share)
    _blend_row(target.noise[individual], source.noise[other], share)


@inlined
def _blend_row(target: Row, source: Row, share: float) -> None:
    for i in range(len(target)):
        target[i] = source[i] if share == 1 else target[i] + share * (source[i] - target[i])

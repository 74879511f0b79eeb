"""Numeric fitting of all of a formula's constants, by Gauss-Newton steps with a line search."""

import math

import numpy as np

from gpsearch.search.genome import CONSTANT, Population
from gpsearch.search.kernels.expression import (
    comparison_count,
    compute_gene,
    compute_terms,
    list_terms,
)
from gpsearch.search.kernels.jit import NO, YES, ZERO, inner, kernel, vectorised
from gpsearch.search.kernels.loss import INTRICACY_CHARGE, calibrate, penalised, shrinkage_at, total_loss
from gpsearch.search.kernels.regression import anchor_at_margins, compute_margins
from gpsearch.search.kernels.scoring import load_weights, weigh_terms
from gpsearch.search.kernels.workspace import IS_TUNED, MOST_TUNED_CONSTANTS, Row, Workspace

_BACKTRACKS = 6
_NUDGE = 0.01


@kernel
def express(population: Population, individual: int, shape: int, space: Workspace) -> float:
    """A chromosome's penalised loss under its own weights; infinite if it is invalid on these pairs.

    Its margins, and how hard its weights are shrunk, stay in the workspace for `anchor_at_margins`.
    """
    list_terms(population, individual, shape, space)
    compute_terms(population, individual, shape, space)
    load_weights(population, individual, shape, space)
    compute_margins(space, shape)
    heft = weigh_terms(space, shape, NO, NO)[0]
    loss = total_loss(space.margins[2], space.signs, space.pairs, np.float32(1), np.float32(0))
    if not math.isfinite(loss + heft):
        return math.inf
    space.shrinkage[0] = shrinkage_at(loss, heft, space.pairs)
    space.shrinkage[1] = heft / (
        space.terms.counts[0] + space.terms.counts[1] * (comparison_count(shape) - 1)
    )
    return penalised(loss, heft, space.pairs) + INTRICACY_CHARGE * space.terms.intricacy[0]


@kernel
def store_weights(population: Population, shape: int, fit_weights: bool, space: Workspace) -> None:
    """Write into each chromosome the weights, scale and threshold that scoring found for it."""
    for individual in range(len(population.losses)):
        list_terms(population, individual, shape, space)
        compute_terms(population, individual, shape, space)
        load_weights(population, individual, shape, space)
        heft, heft_slope = weigh_terms(space, shape, fit_weights, YES)
        compute_margins(space, shape)
        _, scale, offset = calibrate(space.margins[2], space.signs, space.pairs, heft, heft_slope)
        for comparison in range(comparison_count(shape)):
            solution, count = space.terms.solution[comparison], space.terms.counts[comparison]
            for term in range(count + 1):
                solution[term] *= scale
            solution[count] += offset
        _store_solution(population, individual, shape, space)


@kernel
def fit_constants(
    population: Population,
    shape: int,
    space: Workspace,
    most_steps: int,
    least_gain: float,
    saved: Population,
) -> None:
    """Fit each chromosome from where it stands, and store its exact loss. This moves the anchor."""
    for individual in range(len(population.losses)):
        loss = population.losses[individual] = express(population, individual, shape, space)
        move_constants = YES
        for _ in range(most_steps if loss < math.inf else 0):
            anchor_at_margins(space, shape)
            before = population.losses[individual]
            _newton_step(population, individual, shape, space, move_constants, saved)
            if before - population.losses[individual] < least_gain:
                if not move_constants or not space.terms.intricacy[0]:
                    break
                move_constants = NO  # a kink may have defeated the step, while the weights can still gain


@inner
def _newton_step(
    population: Population,
    individual: int,
    shape: int,
    space: Workspace,
    move_constants: bool,
    saved: Population,
) -> None:
    """Step from the expressed chromosome to a lower loss, if there is one, and leave the result expressed."""
    for comparison in range(comparison_count(shape) if move_constants else 0):
        _add_slopes(population, individual, comparison, space)
    _blend(saved, ZERO, population, individual, 1.0)
    weigh_terms(space, shape, YES, NO)
    _store_solution(population, individual, shape, space)
    for _ in range(_BACKTRACKS):
        loss = express(population, individual, shape, space)
        if loss < population.losses[individual]:
            population.losses[individual] = loss
            return
        _blend(population, individual, saved, ZERO, 0.7)
    _blend(population, individual, saved, ZERO, 1.0)
    express(population, individual, shape, space)


@inner
def _add_slopes(population: Population, individual: int, comparison: int, space: Workspace) -> None:
    """Append to the terms each gene's slope along each of its constants."""
    terms = space.terms
    gene_terms = terms.counts[comparison]
    first_row = space.term_rows + population.weights.shape[1] + comparison * MOST_TUNED_CONSTANTS
    for term in range(gene_terms):
        gene = terms.genes[comparison, term]
        symbols, constants = population.symbols[individual, gene], population.constants[individual, gene]
        for position in range(space.lengths[gene] if symbols[0] < CONSTANT else 0):
            slope = terms.counts[comparison]
            if space.layouts[gene, IS_TUNED, position] and slope - gene_terms < MOST_TUNED_CONSTANTS:
                row, value = first_row + slope - gene_terms, constants[position]
                nudge = _NUDGE * (abs(value) + 0.1)
                constants[position] = value + nudge
                compute_gene(population, individual, gene, space, row)
                constants[position] = value
                _difference(
                    space.values[row], space.values[terms.rows[comparison, term]], np.float32(1 / nudge)
                )
                terms.genes[comparison, slope], terms.rows[comparison, slope] = gene, row
                terms.positions[comparison, slope] = position
                terms.counts[comparison] += 1


@vectorised
def _difference(nudged: Row, values: Row, scale: np.float32) -> None:
    for i in range(len(nudged)):
        nudged[i] = (nudged[i] - values[i]) * scale


@inner
def _store_solution(population: Population, individual: int, shape: int, space: Workspace) -> None:
    terms, weights = space.terms, population.weights[individual]
    for gene in range(len(weights)):
        weights[gene], is_listed = 0, False
        for comparison in range(comparison_count(shape)):
            for term in range(terms.counts[comparison]):
                is_listed |= terms.genes[comparison, term] == gene
        if not is_listed:  # a repeat, which would become a term of its own once its twin's constants move
            population.symbols[individual, gene, 0] = CONSTANT
    for comparison in range(comparison_count(shape)):
        count = terms.counts[comparison]
        population.offsets[individual, comparison] = terms.solution[comparison, count]
        for term in range(count):
            gene, position = terms.genes[comparison, term], terms.positions[comparison, term]
            if position < 0:
                weights[gene] = terms.solution[comparison, term]
            elif weights[gene] != 0:
                reach = abs(population.constants[individual, gene, position]) + 0.5
                step = terms.solution[comparison, term] / weights[gene]
                population.constants[individual, gene, position] += max(-reach, min(reach, step))


@inner
def _blend(target: Population, individual: int, source: Population, other: int, share: float) -> None:
    """Move one chromosome's numbers that share of the way to another's."""
    for gene in range(target.weights.shape[1]):
        _blend_row(target.constants[individual, gene], source.constants[other, gene], share)
    _blend_row(target.weights[individual], source.weights[other], share)
    _blend_row(target.offsets[individual], source.offsets[other], share)


@inner
def _blend_row(target: Row, source: Row, share: float) -> None:
    for i in range(len(target)):
        target[i] = source[i] if share == 1 else target[i] + share * (source[i] - target[i])


@kernel
def set_anchor(space: Workspace, shape: int) -> None:
    """`anchor_at_margins`, for Python. The caches hold sums over the old anchor, so they are emptied."""
    anchor_at_margins(space, shape)
    for memo in (space.formula_memo, space.moment_memo, space.product_memo):
        for slot in range(len(memo.keys)):
            memo.keys[slot] = 0

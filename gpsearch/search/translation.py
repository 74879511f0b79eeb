"""From chromosomes to formulas of the rule language."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gpsearch.rules.algebra import ONE, Terms, combine, simplify_expression, terms_of
from gpsearch.rules.formula import Apply, Constant, Expression, Feature
from gpsearch.search.genome import CONSTANT, FIRST_FEATURE, FIRST_UNARY, Population, Shape
from gpsearch.search.kernels.expression import lay_out
from gpsearch.search.kernels.workspace import FIRST_CHILD, IS_TUNED
from gpsearch.search.scaling import Scaling
from gpsearch.search.settings import EVOLVED_OPERATORS


@dataclass(frozen=True)
class Vocabulary:
    """The features that the search uses, in the order of their symbols."""

    names: tuple[str, ...]
    scalings: tuple[Scaling, ...]

    def leaf(self, column: int) -> Expression:
        """What a feature's symbol stands for, in the user's own units."""
        leaf: Expression = Feature(self.names[column])
        centre, factor = self.scalings[column]
        if centre:
            leaf = Apply("sub", (leaf, Constant(centre)))
        return times(factor, leaf)


def times(factor: float, expression: Expression) -> Expression:
    return expression if factor == 1 else Apply("mul", (Constant(float(factor)), expression))


def decode_gene(
    symbols: NDArray[np.int16], constants: NDArray[np.float32], vocabulary: Vocabulary
) -> Expression:
    layout = np.zeros((3, len(symbols)), np.int64)
    lay_out(symbols, layout)

    def node(position: int) -> Expression:
        symbol, child = symbols[position], layout[FIRST_CHILD, position]
        if symbol == CONSTANT:
            return Constant(float(constants[position]))
        if symbol > CONSTANT:
            coefficient = constants[position] if layout[IS_TUNED, position] else 1
            return times(coefficient, vocabulary.leaf(symbol - FIRST_FEATURE))
        operands = range(child, child + (1 if symbol >= FIRST_UNARY else 2))
        return Apply(EVOLVED_OPERATORS[symbol], tuple(map(node, operands)))

    return node(0)


def decode(population: Population, individual: int, shape: Shape, vocabulary: Vocabulary) -> list[Terms]:
    """For each comparison, the weighted terms whose sum is its margin in logits."""
    comparisons = []
    genes = np.arange(population.weights.shape[1])
    for comparison, own_genes in enumerate(np.split(genes, shape.comparisons)):
        terms = terms_of(times(population.offsets[individual, comparison], ONE))
        for gene in own_genes:
            # Where a term tells nothing, its weight can be exactly 0, and the rule would have no feature.
            symbols, weight = (
                population.symbols[individual, gene],
                population.weights[individual, gene] or 1e-4,
            )
            if symbols[0] != CONSTANT:
                expression = decode_gene(symbols, population.constants[individual, gene], vocabulary)
                terms = combine(terms, terms_of(times(weight, simplify_expression(expression))), 1)
        comparisons.append(terms)
    return comparisons

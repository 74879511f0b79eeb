"""From chromosomes to formulas of the rule language."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gpsearch.rules.algebra import ONE, Terms, combine, simplify_expression, terms_of
from gpsearch.rules.formula import Apply, Constant, Expression, Feature
from gpsearch.search.genome import CONSTANT, FIRST_FEATURE, Population, Shape, arity, has_coefficient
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
    first_children = 1 + np.cumsum([0, *map(arity, symbols.tolist())])

    def node(position: int, is_scaled: bool = False) -> Expression:
        symbol = int(symbols[position])
        if symbol == CONSTANT:
            return Constant(float(constants[position]))
        if symbol > CONSTANT:
            return times(constants[position] if is_scaled else 1, vocabulary.leaf(symbol - FIRST_FEATURE))
        operands = (
            node(first_children[position] + operand, has_coefficient(symbol, operand))
            for operand in range(arity(symbol))
        )
        return Apply(EVOLVED_OPERATORS[symbol], tuple(operands))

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

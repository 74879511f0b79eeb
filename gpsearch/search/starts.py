"""From the user's starting formulas to chromosomes."""

from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np

from gpsearch.errors import InputError, suggestion
from gpsearch.rules.algebra import ONE, simplify_expression, terms_of
from gpsearch.rules.formula import Apply, Comparison, Condition, Constant, Expression, Feature
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.printer import condition_text
from gpsearch.search.genome import (
    CONSTANT,
    FIRST_FEATURE,
    Population,
    Shape,
    has_coefficient,
    join,
    silent_population,
)
from gpsearch.search.settings import EVOLVED_OPERATORS
from gpsearch.search.translation import Vocabulary, times

LONGEST_HEAD = 64

Karva = list[tuple[int, float]]
"""The symbols of a gene's expressed part, each with its constant."""
Side = tuple[float, list[tuple[float, Karva]]]
"""A comparison: its offset, and its weighted genes."""


def encode_starts(
    formulas: Sequence[str], vocabulary: Vocabulary, fixed: Mapping[str, float], genes: int, head: int
) -> dict[Shape, Population]:
    """A chromosome for each clause of each formula. Genes grow longer or more where a formula needs it.

    `fixed` has the values of the features that do not vary, and so are not in `vocabulary`.
    """
    encoded = []
    for clause in (clause for formula in formulas for clause in parse_rule(formula).clauses):
        try:
            encoded.append(_encode_condition(clause.condition, vocabulary, fixed))
        except InputError as error:
            raise InputError(f"Cannot start from {condition_text(clause.condition)}: {error}") from None
    for _, sides in encoded:
        genes = max(genes, *(len(terms) * len(sides) for _, terms in sides))
        head = max(head, *(_head_of(gene) for _, terms in sides for _, gene in terms))
    genes += genes % 2
    starts = {shape: [silent_population(0, genes, head)] for shape in Shape}
    for shape, sides in encoded:
        starts[shape].append(_chromosome(sides, genes, head))
    return {shape: join(chromosomes) for shape, chromosomes in starts.items()}


@np.errstate(over="ignore")  # a constant beyond float32 makes an invalid chromosome
def _chromosome(sides: list[Side], genes: int, head: int) -> Population:
    chromosome = silent_population(1, genes, head)
    for comparison, (offset, terms) in enumerate(sides):
        chromosome.offsets[0, comparison] = offset
        for gene, (weight, karva) in enumerate(terms, comparison * genes // 2):
            chromosome.weights[0, gene] = weight
            symbols, constants = zip(*karva, strict=True)
            chromosome.symbols[0, gene, : len(karva)], chromosome.constants[0, gene, : len(karva)] = (
                symbols,
                constants,
            )
    return chromosome


def _encode_condition(
    condition: Condition, vocabulary: Vocabulary, fixed: Mapping[str, float]
) -> tuple[Shape, list[Side]]:
    if isinstance(condition, Comparison):
        return Shape.FREE, [_encode_comparison(condition, vocabulary, fixed)]
    parts = [part for part in condition.conditions if isinstance(part, Comparison)]
    if not len(parts) == len(condition.conditions) == 2:
        raise InputError("a starting condition joins two comparisons at most. Give its parts one by one.")
    return Shape[condition.connective.upper()], [
        _encode_comparison(part, vocabulary, fixed) for part in parts
    ]


def _encode_comparison(comparison: Comparison, vocabulary: Vocabulary, fixed: Mapping[str, float]) -> Side:
    larger, smaller = comparison.left, comparison.right
    if comparison.relation.startswith("<"):
        larger, smaller = smaller, larger
    margin = _in_search_terms(Apply("sub", (larger, smaller)), vocabulary, fixed)
    terms = terms_of(simplify_expression(margin))
    offset = float(terms.pop(ONE, 0))
    if not terms:
        raise InputError("it depends on no feature that varies.")
    return offset, [(float(weight), _karva(term, vocabulary)) for term, weight in terms.items()]


def _in_search_terms(node: Expression, vocabulary: Vocabulary, fixed: Mapping[str, float]) -> Expression:
    """The same expression over scaled features, with evolved operators only."""
    match node:
        case Feature(name) if name in fixed:
            node = Constant(fixed[name])
        case Feature(name):
            if name not in vocabulary.names:
                hint = suggestion(name, vocabulary.names)
                raise InputError(f"'{name}' is not among the searched features.{hint}")
            centre, factor = vocabulary.scalings[vocabulary.names.index(name)]
            node = Apply("add", (times(1 / factor, node), Constant(centre)))
        case Apply("div", (operand, Constant(divisor))) if divisor:
            node = times(1 / divisor, _in_search_terms(operand, vocabulary, fixed))
        case Apply(operator, operands):
            if operator not in (*EVOLVED_OPERATORS, "neg"):
                raise InputError("the search has no powers but x^2 and x^3.")
            node = Apply(
                operator, tuple(_in_search_terms(operand, vocabulary, fixed) for operand in operands)
            )
    return node


def _karva(term: Expression, vocabulary: Vocabulary) -> Karva:
    karva: Karva = []
    queue = deque([(term, False)])
    while queue:
        node, may_have_coefficient = queue.popleft()
        match node:
            case Apply("neg", (operand,)):
                queue.appendleft((times(-1, operand), may_have_coefficient))
            case Constant(value):
                karva.append((CONSTANT, value))
            case Feature(name):
                karva.append((FIRST_FEATURE + vocabulary.names.index(name), 1.0))
            case Apply("mul", (Constant(value), Feature(name))) if may_have_coefficient:
                karva.append((FIRST_FEATURE + vocabulary.names.index(name), value))
            case Apply(operator, operands):
                karva.append((symbol := EVOLVED_OPERATORS.index(operator), 1.0))
                queue.extend(
                    (operand, has_coefficient(symbol, place)) for place, operand in enumerate(operands)
                )
    if _head_of(karva) > LONGEST_HEAD:
        raise InputError(f"one of its terms needs a gene head longer than {LONGEST_HEAD} symbols.")
    return karva


def _head_of(karva: Karva) -> int:
    return max((place + 1 for place, (symbol, _) in enumerate(karva) if symbol < CONSTANT), default=0)

"""Shorter forms of a formula, and shorter constants."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import isfinite
from operator import ge, gt, le, lt
from typing import Literal, overload

from gpsearch.rules.algebra import ONE, Terms, combine, simplify_expression, sum_of, terms_of
from gpsearch.rules.formula import Apply, Comparison, Condition, Constant, Expression, Junction
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.structure import Node, map_constants, size

_FLIPPED: dict[str, Literal["<", "<=", ">", ">="]] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_TEST = {"<": lt, "<=": le, ">": gt, ">=": ge}
_SHORT_DIGITS = 4


@overload
def simplify(node: Rule) -> Rule: ...
@overload
def simplify(node: Condition) -> Condition: ...
@overload
def simplify(node: Expression) -> Expression: ...
def simplify(node: Node) -> Node:
    """A formula that is equal over the real numbers, no larger, and undefined in the same places.

    Float rounding can differ, and with it an exact tie or an overflow, so score the result itself.
    """
    match node:
        case Rule():
            return _simplify_rule(node)
        case Junction():
            return _simplify_junction(node)
        case Comparison():
            return _simplify_comparison(node)
    return simplify_expression(node)


def round_constants[AnyNode: Node](node: AnyNode, digits: int) -> AnyNode:
    """Each constant to this many significant digits."""
    return map_constants(node, lambda value: significant(value, digits))


def significant(value: float, digits: int) -> float:
    rounded = float(f"{value:.{digits}g}")
    return rounded if isfinite(rounded) else value


def _simplify_comparison(node: Comparison) -> Comparison:
    in_place = Comparison(simplify_expression(node.left), node.relation, simplify_expression(node.right))
    if unclamped := _without_idle_clamp(in_place):
        return _simplify_comparison(unclamped)
    candidates: list[Comparison] = []
    with suppress(OverflowError):
        terms = combine(terms_of(in_place.left), terms_of(in_place.right), -1)
        for divisor in _divisors(terms):
            relation = node.relation if divisor > 0 else _FLIPPED[node.relation]
            sides = _sides(combine({}, terms, 1 / divisor))
            candidates.append(Comparison(sum_of(sides[0]), relation, sum_of(sides[1])))
    return min(*candidates, in_place, node, key=size)


def _without_idle_clamp(node: Comparison) -> Comparison | None:
    """`min(x, 5) > 1` is `x > 1`, since the clamp acts only well to one side of the threshold."""
    if not isinstance(node.right, Constant):
        return None
    match node.left:
        case Apply("min" | "max" as clamp, (Constant(limit), inner) | (inner, Constant(limit))):
            if limit > node.right.value if clamp == "min" else limit < node.right.value:
                return replace(node, left=inner)
    return None


def _divisors(terms: Terms) -> Iterator[Fraction]:
    """What to divide a comparison through by, best first; a coefficient only if the quotients are short."""
    coefficients = [coefficient for term, coefficient in terms.items() if term != ONE and coefficient]
    sign = -1 if coefficients and max(coefficients) < 0 else 1
    if len(coefficients) != 1:
        yield Fraction(sign)
    for coefficient in dict.fromkeys(map(abs, coefficients)):
        quotients = (float(other / coefficient) for other in terms.values())
        if all(significant(quotient, _SHORT_DIGITS) == quotient for quotient in quotients):
            yield sign * coefficient
    yield Fraction(sign)


def _sides(terms: Terms) -> tuple[Terms, Terms]:
    """The constant goes to the right; where there is none, the subtracted terms do."""
    moved = {term: weight for term, weight in terms.items() if (term == ONE if ONE in terms else weight < 0)}
    return {term: weight for term, weight in terms.items() if term not in moved}, combine({}, moved, -1)


def _truth(condition: Condition) -> bool | None:
    """The outcome of a comparison of two constants; None for any other condition."""
    match condition:
        case Comparison(Constant(left), relation, Constant(right)):
            return _TEST[relation](left, right)
    return None


def _implies(first: Condition, second: Condition) -> bool:
    """Whether they are the same, or `first` is the tighter of two bounds on one expression."""
    match first, second:
        case Comparison(left, relation, Constant(bound)), Comparison(other, wider, Constant(other_bound)):
            if left == other and relation[0] == wider[0]:
                return _TEST[wider](bound, other_bound) or first == second
    return first == second


def _simplify_junction(node: Junction) -> Condition:
    is_or = node.connective == "or"
    parts: list[Condition] = []
    for part in map(simplify, node.conditions):
        same_kind = isinstance(part, Junction) and part.connective == node.connective
        parts.extend(part.conditions if isinstance(part, Junction) and same_kind else [part])

    def makes_needless(part: Condition, other: Condition) -> bool:
        return _implies(other, part) if is_or else _implies(part, other)

    kept: list[Condition] = []
    for part in parts:
        if _truth(part) is is_or:
            return part
        if _truth(part) is None and not any(makes_needless(other, part) for other in kept):
            kept = [*(other for other in kept if not makes_needless(part, other)), part]
    return Junction(node.connective, tuple(kept)) if len(kept) > 1 else (kept or parts)[0]


def _simplify_rule(rule: Rule) -> Rule:
    """Every clause stays, so that the rule keeps its labels. The calibration goes, as margins may rescale."""
    clauses = (Clause(clause.label, simplify(clause.condition)) for clause in rule.clauses)
    return replace(rule, clauses=tuple(clauses), calibration=None)

"""Expressions as weighted sums, which is how like terms and coefficients are collected."""

import math
from fractions import Fraction

import numpy as np

from gpsearch.rules.formula import Apply, Constant, Expression, Feature, fold
from gpsearch.rules.operators import OPERATORS
from gpsearch.rules.structure import size, walk

ONE = Constant(1.0)

Terms = dict[Expression, Fraction]
"""Each term's coefficient, exact as a decimal so that 0.1 + 0.2 prints as 0.3. `ONE` keys the constant."""

_MIRROR = {"min": "max", "max": "min"}


def simplify_expression(node: Expression) -> Expression:
    if not isinstance(node, Apply):
        return node
    local = _rewrite(fold(Apply(node.operator, tuple(map(simplify_expression, node.operands)))))
    try:
        return min(sum_of(terms_of(local)), local, node, key=size)
    except OverflowError:
        return node


def is_total(node: Expression) -> bool:
    """Whether only overflow can leave it undefined."""
    return not any(isinstance(part, Apply) and OPERATORS[part.operator].partial for part in walk(node))


def terms_of(node: Expression) -> Terms:
    match node:
        case Constant(value):
            return combine({}, {ONE: _exact(value)}, 1)
        case Apply("add" | "sub" as operator, (left, right)):
            return combine(terms_of(left), terms_of(right), 1 if operator == "add" else -1)
        case Apply("neg", (operand,)):
            return combine({}, terms_of(operand), -1)
        case Apply("mul", (Constant(value), other) | (other, Constant(value))):
            return combine({}, terms_of(other), _exact(value))
    coefficient, rest = _split(node)
    return combine({}, {rest: coefficient}, 1)


def combine(terms: Terms, more: Terms, factor: Fraction | int) -> Terms:
    """`terms + factor * more`. A term that cancels stays where it could be undefined."""
    total = dict(terms)
    for term, coefficient in more.items():
        total[term] = total.get(term, 0) + factor * coefficient
        if not total[term] and is_total(term):
            del total[term]
    return total


def sum_of(terms: Terms) -> Expression:
    """The terms in order, but with a positive one first, and the constant last unless it is that one."""
    ordered = sorted(terms.items(), key=lambda item: item[0] == ONE)
    if not ordered:
        return Constant(0.0)
    leader = next((place for place, (_, coefficient) in enumerate(ordered) if coefficient > 0), 0)
    total = _times(*ordered.pop(leader))
    for term, coefficient in ordered:
        total = Apply("sub" if coefficient < 0 else "add", (total, _times(term, abs(coefficient))))
    return total


def _exact(value: float) -> Fraction:
    return Fraction(repr(float(value)))


def _split(node: Expression) -> tuple[Fraction, Expression]:
    """The coefficient of a product or quotient, and the rest of it."""
    match node:
        case Apply("mul", (Constant(value), other) | (other, Constant(value))):
            coefficient, rest = _split(other)
            return _exact(value) * coefficient, rest
        case Apply("neg", (operand,)):
            coefficient, rest = _split(operand)
            return -coefficient, rest
        case Apply("mul", (left, right)):
            (first, left), (second, right) = _split(left), _split(right)
            return first * second, _product(left, right)
        case Apply("damp" | "div" as operator, (Constant(value), other)) if value:
            return _exact(value), Apply(operator, (ONE, other))
        case Apply("damp" | "div" as operator, (numerator, other)):
            coefficient, rest = _split(numerator)
            return coefficient, Apply(operator, (rest, other))
    return Fraction(1), node


def _product(left: Expression, right: Expression) -> Expression:
    if left == right:
        return Apply("square", (left,))
    for base, other in ((left, right), (right, left)):
        if other == Apply("square", (base,)):
            return Apply("cube", (base,))
    if isinstance(left, Feature) and isinstance(right, Feature) and right.name < left.name:
        left, right = right, left
    return Apply("mul", (left, right))


def _times(term: Expression, factor: Fraction) -> Expression:
    if factor == 1:
        return term
    if absorbed := _absorb(term, factor):
        return absorbed
    return Apply("neg", (term,)) if factor == -1 else Apply("mul", (Constant(float(factor)), term))


def _absorb(node: Expression, factor: Fraction) -> Expression | None:
    """`factor * node` with the factor inside coefficients, at no cost in size; None where it cannot."""
    match node:
        case Constant(value):
            return Constant(float(_exact(value) * factor))
        case Feature():
            return Apply("neg", (node,)) if factor == -1 else Apply("mul", (Constant(float(factor)), node))
        case Apply("neg", (operand,)):
            return _times(operand, -factor) if isinstance(operand, Feature) else _absorb(operand, -factor)
        case Apply("mul", (Constant(value), other)):
            return _times(other, _exact(value) * factor)
        case Apply("mul" | "damp" | "div" as operator, (left, right)):
            if absorbed := _absorb(left, factor):
                return Apply(operator, (absorbed, right))
            if operator == "mul" and (absorbed := _absorb(right, factor)):
                return Apply("mul", (absorbed, left))
        case Apply("abs", (operand,)) if factor > 0 and (absorbed := _absorb(operand, factor)):
            return Apply("abs", (absorbed,))
        case Apply("add" | "sub" | "min" | "max" as operator, (left, right)):
            if (first := _absorb(left, factor)) and (second := _absorb(right, factor)):
                return Apply(_MIRROR.get(operator, operator) if factor < 0 else operator, (first, second))
    return None


def _rewrite(node: Apply) -> Expression:
    """The identities that are not about sums and coefficients."""
    values = [np.float64(operand.value) for operand in node.operands if isinstance(operand, Constant)]
    if len(values) == len(node.operands):
        with np.errstate(all="ignore"):
            value = float(OPERATORS[node.operator].compute(*values))
        return Constant(value) if math.isfinite(value) else node
    match node:
        case Apply("min" | "max", (left, right)) if left == right:
            return left
        case Apply("min" | "max", (left, right)):
            return _without_repeat(node, left, right) or _without_repeat(node, right, left) or node
        case Apply("abs", (Apply("abs" | "square" | "sqrt" | "exp") as operand,)):
            return operand
        case Apply("sqrt", (Apply("square", (operand,)),)):
            return _rewrite(Apply("abs", (operand,)))
        case Apply("log", (Apply("exp", (operand,)),)):
            return operand
        case Apply("abs" | "square" as operator, (Apply("abs" | "neg", (operand,)),)):
            return Apply(operator, (operand,))
        case Apply("damp", (numerator, Apply("abs" | "neg", (damper,)))):
            return Apply("damp", (numerator, damper))
        case Apply("abs" | "square" | "damp", (*others, Apply("mul", (Constant(value), rest)))) if value < 0:
            return Apply(node.operator, (*others, _times(rest, -_exact(value))))
        case Apply("damp", (numerator, Constant(damper_value))):
            return Apply("mul", (Constant(1 / (1 + abs(damper_value))), numerator))
        case Apply("damp", (Constant(0) as zero, damper)) if is_total(damper):
            return zero
        case Apply("div" | "pow", (operand, Constant(1))):
            return operand
    return node


def _without_repeat(outer: Apply, inner: Expression, other: Expression) -> Expression | None:
    """min(min(x, y), x) is min(x, y), and min(max(x, y), x) is x; likewise for max."""
    if not isinstance(inner, Apply) or inner.operator not in _MIRROR or other not in inner.operands:
        return None
    if inner.operator == outer.operator:
        return inner
    return other if is_total(inner) else None

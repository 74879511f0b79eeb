"""A rule as a SymPy object."""

from typing import Any

from gpsearch.errors import InputError
from gpsearch.rules.formula import Apply, Comparison, Condition, Constant, Expression, Feature
from gpsearch.rules.operators import OPERATORS
from gpsearch.rules.printer import is_bare_condition
from gpsearch.rules.rule import Rule


def to_sympy(rule: Rule) -> Any:
    """The condition of a two-way rule, or a `Piecewise` whose values are symbols named after the labels.

    Features are `Symbol(name, real=True)`. SymPy has its own algebra: it cancels `x / x`, for example.
    """
    try:
        import sympy
    except ImportError as error:
        raise InputError("This needs SymPy: pip install 'gpsearch[sympy]'") from error
    try:
        conditions = [_convert(clause.condition, sympy) for clause in rule.clauses]
    except (TypeError, ValueError) as error:
        raise InputError(f"SymPy cannot hold this rule, as a part is always undefined: {error}") from error
    if is_bare_condition(rule):
        return conditions[0]
    labels = [*(clause.label for clause in rule.clauses), rule.otherwise]
    return sympy.Piecewise(*zip(map(sympy.Symbol, labels), [*conditions, True], strict=True))


def _convert(node: Condition | Expression, sympy: Any) -> Any:
    match node:
        case Constant(value):
            return sympy.Integer(value) if value % 1 == 0 and abs(value) < 1e6 else sympy.Float(value)
        case Feature(name):
            return sympy.Symbol(name, real=True)
        case Apply(operator, operands):
            return OPERATORS[operator].sympy(sympy, *(_convert(operand, sympy) for operand in operands))
        case Comparison(left, relation, right):
            return sympy.Rel(_convert(left, sympy), _convert(right, sympy), relation)
    join = sympy.And if node.connective == "and" else sympy.Or
    return join(*(_convert(part, sympy) for part in node.conditions))

"""A rule as a Python module that needs the standard library alone."""

from gpsearch.rules.formula import Apply, Comparison, Constant, Expression
from gpsearch.rules.notation import Notation, Written, signed
from gpsearch.rules.operators import OPERATORS, Form
from gpsearch.rules.printer import rule_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import features_of

_MODULE = '''\
"""A rule exported by gpsearch. `predict(row)` gives the label for a mapping of feature names to numbers."""

import math

FORMULA = {formula!r}
FEATURES = {features!r}
SETTINGS = {settings!r}  # How gpsearch computed the features that the rule was fitted on.


def predict(row):
    """The label of the first condition that holds. A comparison with an undefined side is false."""
    x = {{name: float(row[name]) for name in FEATURES}}
{clauses}
    return {otherwise!r}


def _side(compute):
    """The value of one side of a comparison; NaN where any step is undefined or overflows."""
    try:
        return _finite(compute())
    except (ArithmeticError, ValueError):
        return math.nan


def _finite(value):
    if not math.isfinite(value):
        raise OverflowError
    return value
'''
_HELPERS = {
    "_square(": "def _square(value):\n    return value * value\n",
    "_cube(": "def _cube(value):\n    return value * value * value\n",
    "_damp(": "def _damp(value, damper):\n    return value / (1 + abs(damper))\n",
}


class _Python(Notation):
    def feature(self, name: str) -> Written:
        return Written(f"x[{name!r}]")

    def form(self, node: Apply) -> Form:
        return OPERATORS[node.operator].python

    def constant(self, value: float) -> Written:
        return signed(repr(float(value)), value)

    def operand(self, node: Apply, position: int) -> Written:
        written = super().operand(node, position)
        if position in OPERATORS[node.operator].conceals and not isinstance(
            node.operands[position], Constant
        ):
            return Written(f"_finite({written.text})")
        return written

    def comparison(self, node: Comparison) -> str:
        return f"{self.side(node.left)} {node.relation} {self.side(node.right)}"

    def side(self, node: Expression) -> str:
        text = self.expression(node).text
        return text if isinstance(node, Constant) else f"_side(lambda: {text})"


def to_python(rule: Rule) -> str:
    clauses = "\n".join(
        f"    if {_Python().condition(clause.condition)}:\n        return {clause.label!r}"
        for clause in rule.clauses
    )
    module = _MODULE.format(
        formula=rule_text(rule),
        features=features_of(rule),
        settings=None if rule.settings is None else dict(rule.settings),
        clauses=clauses,
        otherwise=rule.otherwise,
    )
    return "\n\n".join([module, *(source for call, source in _HELPERS.items() if call in clauses)])

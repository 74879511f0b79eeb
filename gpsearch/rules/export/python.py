"""A rule as a Python module that needs the standard library alone."""

from collections.abc import Sequence

from gpsearch.labels import is_entailment_task
from gpsearch.rules.export.margins import UNDEFINED, WIDEST, MarginWriter
from gpsearch.rules.formula import Apply, Comparison, Constant, Expression
from gpsearch.rules.notation import Notation, Written, signed
from gpsearch.rules.operators import OPERATORS, Form
from gpsearch.rules.printer import rule_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import features_of, labels_of

_MODULE = '''\
"""A rule exported by gpsearch. `predict(row)` gives the label for a mapping of feature names to numbers.
{header}"""

import math

FORMULA = {formula!r}
FEATURES = {features!r}
SETTINGS = {settings!r}  # How gpsearch computed the features that the rule was fitted on.


def predict(row):
    """The label of the first condition that holds. A comparison with an undefined side is false."""
    x = {{name: float(row[name]) for name in FEATURES}}
{clauses}
    return {otherwise!r}
{probabilities}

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
_FROM_RAW_TEXT = """
The gpsearch package computes its built-in features from a text and a hypothesis:

    settings = SETTINGS and gpsearch.FeatureSettings.from_json(SETTINGS)
    table = gpsearch.compute_features([(text, hypothesis)], features=FEATURES, settings=settings)
    label = predict(dict(zip(table.names, table.values[0])))
"""
_PROBABILITIES = '''

def probability(row):
    """The chance of the positive class."""
    return probabilities(row)[{first!r}]


def probabilities(row):
    """Each label's chance. They sum to 1."""
    x = {{name: float(row[name]) for name in FEATURES}}
    margins = {{
{margins}
    }}
    curves = {curves!r}
    chances, rest = {{}}, 1.0
    for place, (label, (intercept, below, above, scale)) in enumerate(zip(margins, curves)):
        margin = margins[label]
        if place and margin > -{undefined}:
            margin -= max(list(margins.values())[place + 1 :])
        squashed = math.copysign(1 - scale / (scale + abs(margin)), margin)
        odds_against = math.exp(-intercept - squashed * (below if squashed < 0 else above))
        chances[label] = rest / (1 + odds_against)
        rest = chances[label] * odds_against
    return {{**chances, {last!r}: rest}}


def _gap(larger, smaller):
    """The margin of a comparison. An undefined one ranks last."""
    gap = larger - smaller
    return -{undefined} if math.isnan(gap) else min(max(gap, -{widest}), {widest})
'''
_HELPERS = {
    "_square(": "def _square(value):\n    return value * value\n",
    "_cube(": "def _cube(value):\n    return value * value * value\n",
    "_damp(": "def _damp(value, damper):\n    return value / (1 + abs(damper))\n",
}


class _Python(Notation, MarginWriter):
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

    def difference(self, larger: Expression, smaller: Expression) -> str:
        return f"_gap({self.side(larger)}, {self.side(smaller)})"

    def call(self, function: str, operands: Sequence[str]) -> str:
        return f"{function}({', '.join(operands)})"

    def choice(self, test: str, then: str, otherwise: str) -> str:
        return f"({then} if {test} else {otherwise})"


def to_python(rule: Rule) -> str:
    clauses = "\n".join(
        f"    if {_Python().condition(clause.condition)}:\n        return {clause.label!r}"
        for clause in rule.clauses
    )
    module = _MODULE.format(
        header=_FROM_RAW_TEXT * (rule.settings is not None or is_entailment_task(labels_of(rule))),
        probabilities=_probabilities(rule),
        formula=rule_text(rule),
        features=features_of(rule),
        settings=None if rule.settings is None else dict(rule.settings),
        clauses=clauses,
        otherwise=rule.otherwise,
    )
    return "\n\n".join([module, *(source for call, source in _HELPERS.items() if call in clauses)])


def _probabilities(rule: Rule) -> str:
    if rule.calibration is None:
        return ""
    labels = rule.calibration.labels
    return _PROBABILITIES.format(
        margins="\n".join(f"        {label!r}: {_Python().label_margin(rule, label)}," for label in labels),
        curves=[tuple(curve) for curve in rule.calibration.curves],
        first=labels[0],
        last=labels[-1],
        undefined=UNDEFINED,
        widest=WIDEST,
    )

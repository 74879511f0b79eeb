"""Formulas over a table, in float64. NaN stands for an undefined value."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpsearch.labels import ENTAILMENT, Strings
from gpsearch.rules.formula import Apply, Comparison, Condition, Constant, Expression, Feature
from gpsearch.rules.operators import OPERATORS
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import labels_of
from gpsearch.table import Table

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def evaluate(expression: Expression, table: Table) -> Floats:
    """The value for each row; NaN where any step divides by zero, has no real value or overflows."""
    defined = np.ones(len(table), dtype=bool)
    with np.errstate(all="ignore"):
        values = _compute(expression, table, defined)
    return np.where(defined & np.isfinite(values), values, np.nan)


def _compute(expression: Expression, table: Table, defined: Flags) -> Any:
    """Clears `defined` in the rows where an operator would conceal an undefined operand."""
    if isinstance(expression, Constant):
        return np.float64(expression.value)
    if isinstance(expression, Feature):
        return np.asarray(table.column(expression.name), dtype=np.float64)
    operator = OPERATORS[expression.operator]
    operands = [_compute(operand, table, defined) for operand in expression.operands]
    for position in operator.conceals:
        if isinstance(expression.operands[position], Apply):
            defined &= np.isfinite(operands[position])
    return operator.compute(*operands)


def margin(condition: Condition, table: Table) -> Floats:
    """The difference of the sides, positive where it holds; the least for `and`, the greatest for `or`.

    An undefined margin ranks last, so it decides an `and` and is passed over by an `or`.
    """
    if isinstance(condition, Comparison):
        left, right = evaluate(condition.left, table), evaluate(condition.right, table)
        with np.errstate(over="ignore"):
            return left - right if condition.relation.startswith(">") else right - left
    combine = np.minimum if condition.connective == "and" else np.fmax
    return reduce(combine, (margin(part, table) for part in condition.conditions))


def holds(condition: Condition, table: Table) -> Flags:
    """A comparison with an undefined side is false."""
    if isinstance(condition, Comparison):
        gap = margin(condition, table)
        return gap >= 0 if condition.relation.endswith("=") else gap > 0
    combine = np.logical_and if condition.connective == "and" else np.logical_or
    return reduce(combine, (holds(part, table) for part in condition.conditions))


def label_positions(rule: Rule, table: Table) -> NDArray[np.intp]:
    """Each row's prediction, as a position in `labels_of(rule)`."""
    labels = labels_of(rule)
    positions = np.full(len(table), labels.index(rule.otherwise), dtype=np.intp)
    for clause in reversed(rule.clauses):
        positions[holds(clause.condition, table)] = labels.index(clause.label)
    return positions


def predict(rule: Rule, table: Table) -> Strings:
    """The label of the first clause that holds in each row, or the rule's `otherwise`."""
    return np.array(labels_of(rule), dtype=object)[label_positions(rule, table)]


def margin_label(rule: Rule) -> str:
    """The label that a positive margin stands for: entailment, or else the first clause's."""
    labels = labels_of(rule)
    return ENTAILMENT if ENTAILMENT in labels else labels[0]


def rule_margin(rule: Rule, table: Table, label: str | None = None) -> Floats:
    """The margin of the best path to `label`, by default `margin_label(rule)`; NaN where undefined.

    A path needs every earlier clause to fail and its own to hold. An undefined earlier clause fails
    whatever its sides are, so it sets no bound.
    """
    wanted = margin_label(rule) if label is None else label
    best = earlier_fail = np.full(len(table), np.nan)
    for clause in rule.clauses:
        own = margin(clause.condition, table)
        if clause.label == wanted:
            best = np.fmax(best, np.where(earlier_fail < own, earlier_fail, own))
        else:
            earlier_fail = np.fmin(earlier_fail, 0.0 - own)
    if rule.otherwise != wanted:
        return best
    return np.where((best > 0) | (best > earlier_fail), np.fmax(best, earlier_fail), earlier_fail)

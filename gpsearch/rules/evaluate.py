"""Formulas over a table, in float64. NaN stands for an undefined value."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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


class Tested(NamedTuple):
    """A condition's result in each row."""

    holds: Flags
    margin: Floats


def evaluate(expression: Expression, table: Table) -> Floats:
    """The value for each row; NaN where any step divides by zero, has no real value or overflows."""
    with np.errstate(all="ignore"):
        return _defined(expression, table) * np.ones(len(table))


def constant_value(expression: Expression) -> float:
    """The value of an expression that reads no feature; NaN where it is undefined."""
    blank = np.array([""], dtype=object)
    return float(evaluate(expression, Table(blank, blank, (), np.empty((1, 0))))[0])


def _defined(expression: Expression, table: Table) -> Any:
    values = _compute(expression, table)
    # Times zero, a finite value is 0 and an infinite one NaN.
    return values + values * 0.0 if isinstance(expression, Apply) else values


def _compute(expression: Expression, table: Table) -> Any:
    """An array, or a number where no feature is read. An undefined value is NaN or infinite."""
    if isinstance(expression, Constant):
        return np.float64(expression.value)
    if isinstance(expression, Feature):
        return np.asarray(table.column(expression.name), dtype=np.float64)
    operator = OPERATORS[expression.operator]
    operands = [_compute(operand, table) for operand in expression.operands]
    values = operator.compute(*operands)
    for position in operator.conceals:
        if isinstance(expression.operands[position], Apply):
            values = values + operands[position] * 0.0
    return values


def _test(condition: Condition, table: Table) -> Tested:
    if isinstance(condition, Comparison):
        left, right = _defined(condition.left, table), _defined(condition.right, table)
        gap = left - right if condition.relation[0] == ">" else right - left
        if not gap.ndim:
            gap = np.full(len(table), gap)
        return Tested(gap >= 0.0 if condition.relation[-1] == "=" else gap > 0.0, gap)
    (held, gap), *others = (_test(part, table) for part in condition.conditions)
    for other in others:
        if condition.connective == "and":
            held, gap = held & other.holds, np.minimum(gap, other.margin)
        else:
            held, gap = held | other.holds, np.fmax(gap, other.margin)
    return Tested(held, gap)


def margin(condition: Condition, table: Table) -> Floats:
    """The difference of the sides, positive where it holds; the least for `and`, the greatest for `or`.

    An undefined margin ranks last, so it decides an `and` and is passed over by an `or`.
    """
    with np.errstate(all="ignore"):
        return _test(condition, table).margin


def holds(condition: Condition, table: Table) -> Flags:
    """A comparison with an undefined side is false."""
    with np.errstate(all="ignore"):
        return _test(condition, table).holds


class Answers:
    """A rule's answers on a table. Each condition is computed once, whatever is asked for."""

    def __init__(self, rule: Rule, table: Table) -> None:
        self.rule, self.labels = rule, labels_of(rule)
        with np.errstate(all="ignore"):
            self.clauses: Sequence[Tested] = [_test(clause.condition, table) for clause in rule.clauses]

    def positions(self) -> NDArray[np.intp]:
        """Each row's prediction, as a position in `labels`."""
        positions: Any = self.labels.index(self.rule.otherwise)
        for clause, tested in zip(reversed(self.rule.clauses), reversed(self.clauses), strict=True):
            positions = np.where(tested.holds, self.labels.index(clause.label), positions)
        return positions

    def predictions(self) -> Strings:
        """The label of the first clause that holds in each row, or the rule's `otherwise`."""
        return np.array(self.labels, dtype=object)[self.positions()]

    def margins(self, label: str | None = None) -> Floats:
        """The margin of the best path to `label`, by default `margin_label(rule)`; NaN where undefined.

        A path needs every earlier clause to fail and its own to hold. An undefined earlier clause fails
        whatever its sides are, so it sets no bound.
        """
        wanted = margin_label(self.rule) if label is None else label
        best = failing = np.full(len(self.clauses[0].margin), np.nan)
        for clause, (_, own) in zip(self.rule.clauses, self.clauses, strict=True):
            if clause.label == wanted:
                best = np.fmax(best, np.where(failing < own, failing, own))
            else:
                failing = np.fmin(failing, 0.0 - own)
        if self.rule.otherwise != wanted:
            return best
        return np.where((best > 0) | (best > failing), np.fmax(best, failing), failing)


def label_positions(rule: Rule, table: Table) -> NDArray[np.intp]:
    """Each row's prediction, as a position in `labels_of(rule)`."""
    return Answers(rule, table).positions()


def predict(rule: Rule, table: Table) -> Strings:
    return Answers(rule, table).predictions()


def rule_margin(rule: Rule, table: Table, label: str | None = None) -> Floats:
    return Answers(rule, table).margins(label)


def margin_label(rule: Rule) -> str:
    """The label that a positive margin stands for: entailment, or else the first clause's."""
    labels = labels_of(rule)
    return ENTAILMENT if ENTAILMENT in labels else labels[0]

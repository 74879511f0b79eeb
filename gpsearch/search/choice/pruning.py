"""Removing from a rule every part that changes no verdict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gpsearch.rules.evaluate import Flags, evaluate, holds, label_positions
from gpsearch.rules.formula import Apply, Comparison, Condition, Constant, Expression, Junction
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.simplify import simplify
from gpsearch.rules.structure import features_of, labels_of
from gpsearch.rules.threshold import short_decimal
from gpsearch.table import Table


def predicted_classes(rule: Rule, table: Table, labels: Sequence[str]) -> NDArray[np.intp]:
    """Each row's prediction, as a position in `labels`."""
    return np.array([labels.index(label) for label in labels_of(rule)])[label_positions(rule, table)]


def without_idle_parts(rule: Rule, table: Table, is_allowed: Callable[[Rule], bool] = bool) -> Rule:
    """No clause, comparison, term or operator of the result can go without changing a verdict on `table`,
    or leaving a rule that is not allowed.
    """
    labels = labels_of(rule)
    verdicts = predicted_classes(rule, table, labels)

    def is_alike(other: Rule) -> bool:
        return np.array_equal(predicted_classes(other, table, labels), verdicts)

    shorter: Rule | None = rule
    while shorter:
        # Simplifying changes the rounding of floats, and with it an exact tie.
        rule = simplified if is_alike(simplified := simplify(shorter)) else shorter
        shorter = next(filter(is_allowed, filter(is_alike, _shorter_rules(rule, table))), None)
    return rule


def _shorter_rules(rule: Rule, table: Table) -> Iterator[Rule]:
    clauses = rule.clauses
    if len(clauses) > 1:
        yield from (replace(rule, clauses=clauses[:at] + clauses[at + 1 :]) for at in range(len(clauses)))
        yield replace(rule, clauses=clauses[:-1], otherwise=clauses[-1].label)
    for at, clause in enumerate(clauses):
        for condition in filter(features_of, _shorter_conditions(clause.condition, table)):
            yield replace(rule, clauses=(*clauses[:at], Clause(clause.label, condition), *clauses[at + 1 :]))


def _shorter_conditions(condition: Condition, table: Table) -> Iterator[Condition]:
    if isinstance(condition, Comparison):
        answers = holds(condition, table)
        for left in _shorter_expressions(condition.left):
            yield _with_threshold_for(answers, replace(condition, left=left), table)
        yield from (replace(condition, right=right) for right in _shorter_expressions(condition.right))
        return
    parts = condition.conditions
    yield from parts
    for at, part in enumerate(parts):
        for shorter in _shorter_conditions(part, table):
            yield Junction(condition.connective, (*parts[:at], shorter, *parts[at + 1 :]))


def _with_threshold_for(answers: Flags, comparison: Comparison, table: Table) -> Comparison:
    """Its threshold moved to give these answers, if any does: `exp(x) > 1` answers as `x > 0`."""
    if not isinstance(comparison.right, Constant):
        return comparison
    values, is_above = evaluate(comparison.left, table), answers == comparison.relation.startswith(">")
    low, high = values[~is_above].max(initial=-np.inf), values[is_above].min(initial=np.inf)
    if not low < high or low < comparison.right.value < high:
        return comparison
    return replace(
        comparison, right=Constant(0.0 if low < 0 < high else short_decimal(float(low), float(high)))
    )


def _shorter_expressions(node: Expression) -> Iterator[Expression]:
    """Each operator in turn gives way to one of its operands."""
    if not isinstance(node, Apply):
        return
    operands = node.operands
    for at, operand in enumerate(operands):
        if node.operator in ("min", "max") or not isinstance(operand, Constant):
            yield Apply("neg", (operand,)) if (node.operator, at) == ("sub", 1) else operand
        for shorter in _shorter_expressions(operand):
            yield Apply(node.operator, (*operands[:at], shorter, *operands[at + 1 :]))

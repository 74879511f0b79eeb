"""Formulas to text that parses back to the same tree."""

from collections.abc import Mapping

from gpsearch.labels import ENTAILMENT, NOT_ENTAILMENT, THREE_WAY
from gpsearch.rules.formula import Apply, Condition, Constant, DecisionList, Expression, fold
from gpsearch.rules.notation import Notation, Written
from gpsearch.rules.operators import OPERATORS, Form
from gpsearch.rules.tokens import name_text, quoted

VALUE_DIGITS = 4

Values = Mapping[str, float] | None
"""Feature values to print in place of the names, to `VALUE_DIGITS` significant digits."""


class _Text(Notation):
    def __init__(self, values: Values) -> None:
        self.values = values

    def feature(self, name: str) -> Written:
        if self.values is None:
            return Written(name_text(name))
        return self.constant(float(f"{self.values[name]:.{VALUE_DIGITS}g}"))

    def form(self, node: Apply) -> Form:
        negated_number = node.operator == "neg" and isinstance(node.operands[0], Constant)
        if negated_number or fold(node) is not node:
            # The usual spelling would be read back as another tree.
            return Form(node.operator + ("({0})" if negated_number else "({0}, {1})"))
        return OPERATORS[node.operator].text


def expression_text(expression: Expression, values: Values = None) -> str:
    return _Text(values).expression(expression).text


def condition_text(condition: Condition, values: Values = None) -> str:
    return _Text(values).condition(condition)


def rule_text(rule: DecisionList, values: Values = None, separator: str = " ") -> str:
    """One line; with a newline as `separator`, a line for each clause."""
    if is_bare_condition(rule):
        return condition_text(rule.clauses[0].condition, values)
    clauses = [
        f"if {condition_text(clause.condition, values)} then {_label_text(clause.label)}"
        for clause in rule.clauses
    ]
    return f"{separator}else ".join([*clauses, _label_text(rule.otherwise)])


def is_bare_condition(rule: DecisionList) -> bool:
    """Whether the rule is one condition for entailment, so that its labels go without saying."""
    return [clause.label for clause in rule.clauses] == [ENTAILMENT] and rule.otherwise == NOT_ENTAILMENT


def _label_text(label: str) -> str:
    return label if label in (*THREE_WAY, NOT_ENTAILMENT) else quoted(label)

"""What each term of a rule adds to the margin of its comparison."""

from collections.abc import Iterator
from typing import NamedTuple

from gpsearch.rules.evaluate import Floats, evaluate, margin
from gpsearch.rules.formula import Apply, Comparison, Constant, Expression
from gpsearch.rules.printer import expression_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import walk
from gpsearch.table import Table


class Contribution(NamedTuple):
    term: Expression
    """As the rule prints it, without the sign before it."""
    sign: int
    """1 where the term is added to the margin, and -1 where it is subtracted."""
    values: Floats
    """What it adds in each row, sign included; NaN where it is undefined."""

    @property
    def text(self) -> str:
        """The term with its sign, such as `- 0.4 * denial`."""
        return f"{'+' if self.sign > 0 else '-'} {expression_text(self.term)}"


class MarginTerms(NamedTuple):
    """One comparison of a rule, term by term. The terms sum to the margin, up to rounding."""

    label: str
    """The label of the clause that it stands in."""
    comparison: Comparison
    margins: Floats
    terms: tuple[Contribution, ...]


def contributions(rule: Rule, table: Table) -> list[MarginTerms]:
    """Each comparison of the rule, in reading order. Its threshold is one of its terms."""
    return [
        MarginTerms(clause.label, part, margin(part, table), tuple(_contributions(part, table)))
        for clause in rule.clauses
        for part in walk(clause.condition)
        if isinstance(part, Comparison)
    ]


def _contributions(comparison: Comparison, table: Table) -> Iterator[Contribution]:
    left_sign = 1 if comparison.relation.startswith(">") else -1
    for side, side_sign in ((comparison.left, left_sign), (comparison.right, -left_sign)):
        for term, sign in signed_terms(side, side_sign):
            yield Contribution(term, sign, sign * evaluate(term, table) + 0.0)


def signed_terms(node: Expression, sign: int) -> Iterator[tuple[Expression, int]]:
    """The terms of a sum, each with the sign that it is added with."""
    match node:
        case Apply("add" | "sub" as operator, (left, right)):
            yield from signed_terms(left, sign)
            yield from signed_terms(right, sign if operator == "add" else -sign)
        case Apply("neg", (operand,)):
            yield from signed_terms(operand, -sign)
        case Apply("mul", (Constant(value), other)) if value < 0:
            yield Apply("mul", (Constant(-value), other)), -sign
        case Constant(value):
            if value:
                yield Constant(abs(value)), sign if value > 0 else -sign
        case _:
            yield node, sign

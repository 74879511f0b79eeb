"""The form of a rule: its formula without weights or order, by which rules of different seeds are matched."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from gpsearch.rules.contributions import signed_terms
from gpsearch.rules.formula import Apply, Comparison, Condition, Constant, Expression, Feature
from gpsearch.rules.notation import Notation, Written
from gpsearch.rules.operators import OPERATORS, SUM, Form
from gpsearch.rules.printer import is_bare_condition
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import walk
from gpsearch.rules.tokens import name_text

ANY_NUMBER = "#"
_COMMUTATIVE = ("mul", "min", "max")


class _Unweighted(Notation):
    def feature(self, name: str) -> Written:
        return Written(name_text(name))

    def constant(self, value: float) -> Written:
        return Written(ANY_NUMBER)

    def form(self, node: Apply) -> Form:
        return OPERATORS[node.operator].text

    def expression(self, node: Expression) -> Written:
        terms = _terms([(node, 1)])
        if not terms:
            return self.constant(0)
        if len(terms) > 1 or terms[0][1] < 0:
            return Written(self.sum(terms), SUM)
        [(term, _)] = terms
        if isinstance(term, Apply) and term.operator in _COMMUTATIVE:
            term = Apply(term.operator, tuple(sorted(term.operands, key=self._place)))
        return super().expression(term)

    def comparison(self, node: Comparison) -> str:
        return f"{self.sum(_margin_terms(node)) or ANY_NUMBER} > {ANY_NUMBER}"

    def condition(self, node: Condition) -> str:
        if isinstance(node, Comparison):
            return self.comparison(node)
        return self.connective(node.connective).join(
            sorted(self.parentheses.format(self.condition(part)) for part in node.conditions)
        )

    def signed(self, term: Expression, sign: int) -> str:
        return f"{'+' if sign > 0 else '-'} {self.expression(term).text}"

    def sum(self, terms: Iterable[tuple[Expression, int]]) -> str:
        return " ".join(sorted(self.signed(*term) for term in terms)).removeprefix("+ ")

    def _place(self, node: Expression) -> tuple[bool, str]:
        return isinstance(node, Constant), self.expression(node).text


def form_of(rule: Rule) -> str:
    """`2 * b < 0.5 * a - 1` and `a > b + 3` both have the form `a - b > #`."""
    conditions = [_Unweighted().condition(clause.condition) for clause in rule.clauses]
    if is_bare_condition(rule):
        return conditions[0]
    clauses = (f"if {text} then {it.label}" for text, it in zip(conditions, rule.clauses, strict=True))
    return " else ".join([*clauses, rule.otherwise])


def terms_of(rule: Rule) -> list[str]:
    """Each term without its weight, and with the sign with which it counts towards its clause's label."""
    return [
        _Unweighted().signed(*term) + ("" if is_bare_condition(rule) else f" ({clause.label})")
        for clause in rule.clauses
        for part in walk(clause.condition)
        if isinstance(part, Comparison)
        for term in _margin_terms(part)
    ]


def recurrence(rules: Sequence[Rule], parts_of: Callable[[Rule], Iterable[str]]) -> list[tuple[str, int]]:
    """Each part with the number of rules that have it, the commonest first."""
    return Counter(part for rule in rules for part in dict.fromkeys(parts_of(rule))).most_common()


def _margin_terms(comparison: Comparison) -> list[tuple[Expression, int]]:
    sign = 1 if comparison.relation.startswith(">") else -1
    terms = _terms([(comparison.left, sign), (comparison.right, -sign)])
    return [(term, sign) for term, sign in terms if not isinstance(term, Constant)]


def _terms(sums: Iterable[tuple[Expression, int]]) -> list[tuple[Expression, int]]:
    """The terms of signed sums, with their weights taken off."""
    found: list[tuple[Expression, int]] = []
    for term, sign in (part for signed_sum in sums for part in signed_terms(*signed_sum)):
        unweighted, weight_sign = _without_weight(term)
        found += [(term, sign)] if unweighted == term else _terms([(unweighted, sign * weight_sign)])
    return found


def _without_weight(term: Expression) -> tuple[Expression, int]:
    """A product without its constant factors, and their sign."""
    match term:
        case Apply("mul", (Constant(value), rest) | (rest, Constant(value))):
            return rest, 1 if value >= 0 else -1
        case Apply("mul" | "div" | "damp" as operator, (Apply() | Feature() as first, second)):
            rest, sign = _without_weight(first)
            return Apply(operator, (rest, second)), sign
    return term, 1

"""A rule as LaTeX for math mode, with amsmath."""

from gpsearch.rules.formula import Apply, Comparison, DecisionList
from gpsearch.rules.notation import Notation, Written, number_text, signed
from gpsearch.rules.operators import OPERATORS, PRODUCT, Form
from gpsearch.rules.printer import is_bare_condition

_RELATIONS = {"<": "<", "<=": r"\leq", ">": ">", ">=": r"\geq"}
_ESCAPES = {character: "\\" + character for character in " _#$%&{}"} | {
    "\\": r"{\backslash}",
    "^": r"{\wedge}",
    "~": r"{\sim}",
    "'": r"\text{'}",
    "-": r"\text{-}",
}


class _Latex(Notation):
    parentheses = r"\left({}\right)"

    def feature(self, name: str) -> Written:
        return Written(_upright(name))

    def form(self, node: Apply) -> Form:
        return OPERATORS[node.operator].latex

    def constant(self, value: float) -> Written:
        digits, _, exponent = number_text(value).partition("e")
        return Written(rf"{digits} \times 10^{{{exponent}}}", PRODUCT) if exponent else signed(digits, value)

    def connective(self, word: str) -> str:
        return rf" \;\text{{{word}}}\; "

    def comparison(self, node: Comparison) -> str:
        left, right = self.expression(node.left), self.expression(node.right)
        return f"{left.text} {_RELATIONS[node.relation]} {right.text}"


def to_latex(rule: DecisionList) -> str:
    """The bare condition of a two-way rule, or a `cases` block in which the first line that holds wins."""
    conditions = [_Latex().condition(clause.condition) for clause in rule.clauses]
    if is_bare_condition(rule):
        return conditions[0]
    lines = [
        rf"{_upright(clause.label)} & \text{{{'else if' if place else 'if'} }} {conditions[place]} \\"
        for place, clause in enumerate(rule.clauses)
    ]
    lines.append(rf"{_upright(rule.otherwise)} & \text{{otherwise}}")
    return "\n  ".join([r"\begin{cases}", *lines]) + "\n" + r"\end{cases}"


def _upright(name: str) -> str:
    # MathJax does not read escapes inside \text, so names are set in math mode.
    return rf"\mathrm{{{''.join(map(_escape, name))}}}"


def _escape(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if not character.isprintable():
        return _ESCAPES[" "]
    if not character.isascii():
        return rf"\text{{{character}}}"
    return character if character.isalnum() else f"{{{character}}}"

"""Formulas as styled HTML, which unlike MathML breaks across lines on a narrow screen."""

from dataclasses import replace

from markupsafe import Markup, escape

from gpsearch.rules.formula import Apply, Comparison, Condition, Constant
from gpsearch.rules.notation import Notation, Written, number_text, signed
from gpsearch.rules.operators import OPERATORS, PRODUCT, Form

MINUS = "−"

_RELATIONS = {"<": "&lt;", "<=": "≤", ">": "&gt;", ">=": "≥"}
_SYMBOLS = {" * ": "&nbsp;·&nbsp;", " + ": " +&nbsp;", " - ": f" {MINUS}&nbsp;", "-": MINUS}
"""A line may break before a sum's next term, but not between a coefficient and its feature."""


def _fraction(denominator: str) -> str:
    return f'<span class="fraction"><span>{{0}}</span><span>{denominator}</span></span>'


_LIKE_LATEX = {
    "abs": "|{0}|",
    "square": "{0}<sup>2</sup>",
    "cube": "{0}<sup>3</sup>",
    "pow": "{0}<sup>{1}</sup>",
    "sqrt": '√<span class="radicand">{0}</span>',
    "log": "ln({0})",
    "div": _fraction("{1}"),
    "damp": _fraction("1&nbsp;+&nbsp;|{1}|"),
}
"""These are laid out as in LaTeX, and so need its parentheses. Any other operator is written as in text."""


class _Html(Notation):
    def feature(self, name: str) -> Written:
        return Written(f"<var>{escape(name)}</var>")

    def constant(self, value: float) -> Written:
        digits, _, exponent = number_text(value).replace("-", MINUS).partition("e")
        if exponent:
            return Written(f"{digits}×10<sup>{exponent}</sup>", PRODUCT)
        return signed(digits, value)

    def form(self, node: Apply) -> Form:
        operator = OPERATORS[node.operator]
        if node.operator in _LIKE_LATEX:
            return replace(operator.latex, template=_LIKE_LATEX[node.operator])
        template = operator.text.template
        for typed, typeset in _SYMBOLS.items():
            template = template.replace(typed, typeset)
        if node.operator == "mul" and not isinstance(node.operands[0], Constant):
            template = template.replace("&nbsp;", " ", 1)
        return replace(operator.text, template=template)

    def connective(self, word: str) -> str:
        return f' <br><b class="word">{word}</b>&nbsp;'

    def comparison(self, node: Comparison) -> str:
        left, right = self.expression(node.left).text, self.expression(node.right).text
        return f'{left} <b class="relation">{_RELATIONS[node.relation]}</b>&nbsp;{right}'


def condition_html(condition: Condition) -> Markup:
    return Markup(f'<span class="math">{_Html().condition(condition)}</span>')

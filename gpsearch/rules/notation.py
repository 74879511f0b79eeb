"""Writing a formula with just the parentheses that keep its order of evaluation, in any notation."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

from gpsearch.rules.formula import Apply, Comparison, Condition, Constant, Expression, Feature, Junction
from gpsearch.rules.operators import ATOM, SIGNED, Form


class Written(NamedTuple):
    text: str
    level: int = ATOM

    def bound(self, level: int, parentheses: str = "({})") -> str:
        """The text, in parentheses unless it binds at least this tightly."""
        return self.text if self.level >= level else parentheses.format(self.text)


def number_text(value: float) -> str:
    """The shortest decimal that reads back as the same float."""
    digits, _, exponent = repr(float(value)).partition("e")
    return f"{digits}e{int(exponent)}" if exponent else digits.removesuffix(".0")


def signed(text: str, value: float) -> Written:
    return Written(text, SIGNED if math.copysign(1, value) < 0 else ATOM)


class Notation(ABC):
    """Each notation says how it writes names and operators, and overrides whatever else differs."""

    parentheses = "({})"

    @abstractmethod
    def feature(self, name: str) -> Written: ...

    @abstractmethod
    def form(self, node: Apply) -> Form: ...

    def constant(self, value: float) -> Written:
        return signed(number_text(value), value)

    def connective(self, word: str) -> str:
        return f" {word} "

    def operand(self, node: Apply, position: int) -> Written:
        return self.expression(node.operands[position])

    def expression(self, node: Expression) -> Written:
        if isinstance(node, Constant):
            return self.constant(node.value)
        if isinstance(node, Feature):
            return self.feature(node.name)
        form = self.form(node)
        operands = []
        for position in range(len(node.operands)):
            operands.append(
                self.operand(node, position).bound(form.operand_levels[position], self.parentheses)
            )
        return Written(form.template.format(*operands), form.level)

    def comparison(self, node: Comparison) -> str:
        return f"{self.expression(node.left).text} {node.relation} {self.expression(node.right).text}"

    def condition(self, node: Condition) -> str:
        if isinstance(node, Comparison):
            return self.comparison(node)
        # Few readers are sure whether `and` binds more tightly than `or`, so inner junctions are grouped.
        parts = [
            self.parentheses.format(self.condition(part))
            if isinstance(part, Junction)
            else self.condition(part)
            for part in node.conditions
        ]
        return self.connective(node.connective).join(parts)

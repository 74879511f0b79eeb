"""A label's margin as source code, for the exports that give probabilities."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from gpsearch.rules.formula import Comparison, Condition, Expression
from gpsearch.rules.rule import Rule

WIDEST = "1e308"
"""The margin of a comparison whose sides differ by more than a float can hold."""
UNDEFINED = "1.7e308"
"""Minus this stands for an undefined margin, which then ranks last under a plain minimum or maximum."""


class MarginWriter(ABC):
    """Writes what `evaluate.Answers.margins` computes."""

    @abstractmethod
    def difference(self, larger: Expression, smaller: Expression) -> str: ...

    @abstractmethod
    def call(self, function: str, operands: Sequence[str]) -> str:
        """The `min` or `max` of two or more operands."""

    @abstractmethod
    def choice(self, test: str, then: str, otherwise: str) -> str: ...

    def label_margin(self, rule: Rule, label: str) -> str:
        paths, failing = [], list[str]()
        for clause in rule.clauses:
            own = self._condition(clause.condition)
            if clause.label == label:
                paths.append(self._extreme("min", [own, *failing]))
            else:
                failing.append(f"-({own})")
        best = self._extreme("max", paths)
        if rule.otherwise != label:
            return best
        all_fail = self._extreme("min", failing) if failing else UNDEFINED
        unbounded = self.choice(f"{best} > 0", best, f"-{UNDEFINED}") if paths else best
        return self.choice(f"{all_fail} < {UNDEFINED}", self._extreme("max", [*paths, all_fail]), unbounded)

    def _condition(self, node: Condition) -> str:
        if isinstance(node, Comparison):
            sides = (node.left, node.right)
            return self.difference(*(sides if node.relation.startswith(">") else sides[::-1]))
        return self.call(
            "min" if node.connective == "and" else "max", [*map(self._condition, node.conditions)]
        )

    def _extreme(self, function: str, operands: Sequence[str]) -> str:
        return self.call(function, operands) if len(operands) > 1 else [*operands, f"-{UNDEFINED}"][0]

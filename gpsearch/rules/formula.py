"""Formulas as immutable trees."""

from dataclasses import dataclass
from typing import Literal, Protocol


@dataclass(frozen=True)
class Constant:
    value: float


@dataclass(frozen=True)
class Feature:
    name: str


@dataclass(frozen=True)
class Apply:
    operator: str
    """A name in `operators.OPERATORS`."""
    operands: tuple[Expression, ...]


Expression = Constant | Feature | Apply


@dataclass(frozen=True)
class Comparison:
    left: Expression
    relation: Literal["<", "<=", ">", ">="]
    right: Expression


@dataclass(frozen=True)
class Junction:
    connective: Literal["and", "or"]
    conditions: tuple[Condition, ...]


Condition = Comparison | Junction


@dataclass(frozen=True)
class Clause:
    label: str
    condition: Condition


class DecisionList(Protocol):
    """The part of a `Rule` that is printed: clauses in order, and the label for when none holds."""

    @property
    def clauses(self) -> tuple[Clause, ...]: ...

    @property
    def otherwise(self) -> str: ...


def fold(node: Apply) -> Apply:
    """The single operator that `x^2`, `x^3` or `a / (1 + abs(b))` spells; any other node as it is."""
    match node:
        case Apply("pow", (base, Constant(2))):
            return Apply("square", (base,))
        case Apply("pow", (base, Constant(3))):
            return Apply("cube", (base,))
        case Apply("div", (numerator, Apply("add", (Constant(1), Apply("abs", (damper,)))))):
            return Apply("damp", (numerator, damper))
    return node

"""Formulas as immutable trees."""

from dataclasses import dataclass
from typing import Literal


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
    operands: tuple["Expression", ...]


Expression = Constant | Feature | Apply


@dataclass(frozen=True)
class Comparison:
    left: Expression
    relation: Literal["<", "<=", ">", ">="]
    right: Expression


@dataclass(frozen=True)
class Junction:
    connective: Literal["and", "or"]
    conditions: tuple["Condition", ...]


Condition = Comparison | Junction

"""A rule: an ordered list of labelled conditions, and the label for when none holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gpsearch.rules.export.latex import to_latex
from gpsearch.rules.formula import Clause
from gpsearch.rules.printer import rule_text


class Curve(NamedTuple):
    """A rising map from a margin m to log-odds: `intercept + slope * m / (scale + |m|)`.

    The slope is `below` for negative margins and `above` for the others.
    """

    intercept: float
    below: float
    above: float
    scale: float


@dataclass(frozen=True)
class Calibration:
    """How a rule's margins become probabilities."""

    labels: tuple[str, ...]
    curves: tuple[Curve, ...]
    """For each label but the last: its chance, given that the answer is none of the labels before it."""


@dataclass(frozen=True)
class Rule:
    clauses: tuple[Clause, ...]
    otherwise: str
    name: str = field(default="rule", compare=False)
    settings: Mapping[str, Any] | None = field(default=None, compare=False)
    """The feature settings that it was fitted under; None for typed rules and users' own features."""
    training_pairs: bytes = field(default=b"", compare=False, repr=False)
    """The 8-byte hashes of its training pairs, end to end."""
    provisional: bool = field(default=False, compare=False)
    """Whether it comes from a run that has not finished."""
    calibration: Calibration | None = field(default=None, compare=False)
    """None for a rule that gives no probabilities."""

    def __str__(self) -> str:
        return rule_text(self)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {to_latex(self)}$"

"""A rule: an ordered list of labelled conditions, and the label for when none holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gpsearch.rules.formula import Condition


@dataclass(frozen=True)
class Clause:
    label: str
    condition: Condition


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

    # The printers take a Rule, so they are imported on use.
    def __str__(self) -> str:
        from gpsearch.rules.printer import rule_text

        return rule_text(self)

    def _repr_latex_(self) -> str:
        from gpsearch.rules.export.latex import to_latex

        return f"$\\displaystyle {to_latex(self)}$"

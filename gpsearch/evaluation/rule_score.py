"""How one rule, the majority baseline, or one rule against another did on a labelled table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gpsearch.evaluation.metrics import Confusion
from gpsearch.evaluation.significance import ChanceTest, PairedTest, against_chance
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import size


@dataclass(frozen=True)
class Performance:
    """One rule's answers, scored two-way or three-way."""

    confusion: Confusion
    against_majority: PairedTest
    groups: Mapping[str, Confusion]
    """For each value of the breakdown's column; empty without a breakdown."""

    @property
    def against_chance(self) -> ChanceTest:
        """Chance is a guess among the labels that the data has, or between two where it has only one."""
        present = sum(self.confusion.support(label) > 0 for label in self.confusion.labels)
        return against_chance(self.confusion.correct, self.confusion.total, max(present, 2))

    def to_json(self) -> dict[str, Any]:
        only_rule, only_majority, p_value = self.against_majority
        return {
            **self.confusion.to_json(),
            "against_majority": {"only_rule": only_rule, "only_majority": only_majority, "p_value": p_value},
            "against_chance": self.against_chance._asdict(),
            "breakdown": {
                group: {"pairs": confusion.total, **confusion.headline()}
                for group, confusion in self.groups.items()
            },
        }


@dataclass(frozen=True)
class RuleScore:
    rule: Rule
    outcomes: Mapping[int, Performance]
    """By number of ways. Three-way entailment is also scored two-way; other classes are never folded."""
    average_precision: float | None
    calibration_error: float | None
    """Of the positive class's probability; None for a rule that has none."""
    seen_in_training: int | None
    """Scored pairs that the rule was trained on; None where that cannot be known."""
    noun: str
    """What a row of the data is called: `pair`, or `row` for a user's own features or classes."""

    @property
    def ways(self) -> int:
        return max(self.outcomes)

    @property
    def confusion(self) -> Confusion:
        return self.outcomes[self.ways].confusion

    @property
    def accuracy(self) -> float:
        return self.confusion.accuracy

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.rule.name,
            "formula": str(self.rule),
            "size": size(self.rule),
            **self.outcomes[self.ways].to_json(),
            "average_precision": self.average_precision,
            "calibration_error": self.calibration_error,
            "seen_in_training": self.seen_in_training,
            "provisional": self.rule.provisional,
            "two_way": self.outcomes[2].to_json() if len(self.outcomes) > 1 else None,
        }


@dataclass(frozen=True)
class Majority:
    """The baseline that always gives the commonest gold label of the scored data."""

    label: str
    confusion: Confusion


@dataclass(frozen=True)
class Contest:
    """The paired test of two rules, which are given as positions in `Scores.rules`."""

    first: int
    second: int
    ways: int
    test: PairedTest

"""What a comparison of rules finds, and its JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gpsearch.evaluation.metrics import Confusion
from gpsearch.evaluation.significance import ChanceTest, PairedTest, against_chance
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import size


@dataclass(frozen=True)
class Outcome:
    """One rule's answers, scored two-way or three-way."""

    confusion: Confusion
    against_majority: PairedTest
    groups: Mapping[str, Confusion]
    """For each value of the breakdown's column; empty without a breakdown."""

    @property
    def against_chance(self) -> ChanceTest:
        return against_chance(self.confusion.correct, self.confusion.total, len(self.confusion.labels))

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
    outcomes: Mapping[int, Outcome]
    """By number of ways: always 2, and 3 where both the rule and the gold labels are three-way."""
    average_precision: float | None
    seen_in_training: int | None
    """Scored pairs that the rule was trained on; None where that cannot be known."""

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
            "seen_in_training": self.seen_in_training,
            "provisional": self.rule.provisional,
            "two_way": self.outcomes[2].to_json() if self.ways == 3 else None,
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


@dataclass(frozen=True, repr=False)
class Scores:
    source: str
    pairs: int
    """The rows that were scored."""
    unlabelled: int
    """The rows that were left out for want of a gold label."""
    rules: tuple[RuleScore, ...]
    majority: Mapping[int, Majority]
    """For each number of ways that some rule is scored in, the greater first."""
    contests: tuple[Contest, ...]
    by: str | None

    def to_json(self) -> dict[str, Any]:
        return {
            "pairs": self.pairs,
            "rules": [score.to_json() for score in self.rules],
            "unlabelled": self.unlabelled,
            "by": self.by,
            "majority": [
                {"label": base.label, **base.confusion.to_json()} for base in self.majority.values()
            ],
            "paired_tests": [
                {"first": pair.first, "second": pair.second, "ways": pair.ways, **pair.test._asdict()}
                for pair in self.contests
            ],
        }

    def __repr__(self) -> str:
        from gpsearch.evaluation.text import scores_text  # It takes Scores, so it is imported on use.

        return scores_text(self)

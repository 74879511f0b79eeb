"""The rule's accuracy beside that of the paper's conditions and the majority baseline."""

from dataclasses import dataclass

from gpsearch.evaluation.metrics import Confusion
from gpsearch.evaluation.results import Scores
from gpsearch.report.axis import Axis
from gpsearch.rules.formula import Condition


@dataclass(frozen=True)
class Entry:
    name: str
    confusion: Confusion
    p_value: float | None = None
    """Of the paired test against the run's rule; None for that rule itself."""
    condition: Condition | None = None


@dataclass(frozen=True)
class Comparison:
    ways: int
    entries: list[Entry]

    @property
    def axis(self) -> Axis:
        ends = [100 * end for entry in self.entries for end in entry.confusion.accuracy_interval]
        return Axis.over("Accuracy", ends, unit="%", least_step=1)


def comparisons(scores: Scores) -> list[Comparison]:
    """Three-way first. The paper's conditions are two-way, so a three-way rule meets them folded."""
    ours = scores.rules[0]
    found = []
    for ways, majority in scores.majority.items():
        entries = [Entry("This rule", ours.outcomes[ways].confusion)]
        for contest in scores.contests:
            if contest.first == 0 and contest.ways == ways:
                rival = scores.rules[contest.second]
                condition = rival.rule.clauses[0].condition
                entries.append(Entry(rival.rule.name, rival.confusion, contest.test.p_value, condition))
        against_majority = ours.outcomes[ways].against_majority.p_value
        entries.append(Entry(f"Always {majority.label}", majority.confusion, against_majority))
        found.append(Comparison(ways, entries))
    return found

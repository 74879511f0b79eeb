"""The rules of a study, evolved and fixed, each with its test scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gpsearch.evaluation.compare import compare
from gpsearch.evaluation.results import Scores
from gpsearch.evaluation.rule_score import RuleScore
from gpsearch.labels import fold_to_two_way, ways_of
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import size
from gpsearch.search.outcome import Estimate, Outcome
from gpsearch.studies.forms import form_of
from gpsearch.table import Table


@dataclass(frozen=True)
class Entry:
    """One rule on one data set."""

    data: str
    search: str
    """The name of its `search` table, or of a fixed rule."""
    rule: Rule
    tests: Mapping[str, Table]
    scores: Mapping[str, RuleScore]
    """By the name of the test set."""
    outcome: Outcome | None = None
    """None for a fixed rule."""

    @classmethod
    def scored(
        cls, data: str, search: str, rule: Rule, tests: Mapping[str, Table], outcome: Outcome | None = None
    ) -> Self:
        rule = replace(rule, name=search)
        scores = {name: compare([rule], table).rules[0] for name, table in tests.items()}
        return cls(data, search, rule, tests, scores, outcome)

    @property
    def seed(self) -> int | None:
        return None if self.outcome is None else self.outcome.summary.settings.seed

    @property
    def estimate(self) -> Estimate | None:
        return None if self.outcome is None else self.outcome.estimate

    def rows(self) -> list[dict[str, Any]]:
        """Its lines of `results.csv`: one for each test set, or one without a test."""
        return [self._row(name, score) for name, score in self.scores.items()] or [self._row(None, None)]

    def _row(self, test: str | None, score: RuleScore | None) -> dict[str, Any]:
        estimate, summary = self.estimate, self.outcome and self.outcome.summary
        two_way = score and score.outcomes.get(2)
        return {
            "data": self.data,
            "search": self.search,
            "seed": self.seed,
            "test": test,
            "accuracy": score and score.accuracy,
            "size": size(self.rule),
            "formula": str(self.rule),
            "ways": score and score.ways,
            "pairs": score and score.confusion.total,
            "two_way_accuracy": two_way and two_way.confusion.accuracy,
            "balanced_accuracy": score and score.confusion.balanced_accuracy,
            "f1": score and score.confusion.f1(score.confusion.labels[0]),
            "macro_f1": score and score.confusion.macro_f1,
            "calibration_error": score and score.calibration_error,
            "estimate": estimate and estimate.accuracy,
            "estimate_low": estimate and estimate.low,
            "estimate_high": estimate and estimate.high,
            "generations": summary and summary.generations,
        }


def by_search(entries: Iterable[Entry]) -> dict[tuple[str, str], list[Entry]]:
    """The seeds of each data set and search. A fixed rule stands alone."""
    groups: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        groups.setdefault((entry.data, entry.search), []).append(entry)
    return groups


def shown_entry(seeds: Sequence[Entry]) -> Entry:
    """Of the seeds with the commonest form, the one with the best estimate. No test score has a say."""
    forms = [form_of(entry.rule) for entry in seeds]
    merits = [(forms.count(form), _quality_without_test(it)) for form, it in zip(forms, seeds, strict=True)]
    return seeds[merits.index(max(merits))]


def _quality_without_test(entry: Entry) -> float:
    if entry.outcome is None:
        return 0.0
    if entry.estimate is not None:
        return entry.estimate.quality
    return next(it.training for it in entry.outcome.front if it.rule == entry.rule)


def side_by_side(entries: Sequence[Entry]) -> dict[tuple[str, str], Scores]:
    """For each data set and test set, the searches' shown rules and the fixed ones, with paired tests."""
    shown = [shown_entry(seeds) for seeds in by_search(entries).values()]
    places = dict.fromkeys((entry.data, test) for entry in shown for test in entry.tests)
    return {
        (data, test): _compared(
            [(it.rule, it.tests[test]) for it in shown if it.data == data and test in it.tests]
        )
        for data, test in places
    }


def _compared(rivals: Sequence[tuple[Rule, Table]]) -> Scores:
    """A search may have folded the labels. One that read other pairs or labels is left out."""
    gold = max((table for _, table in rivals), key=lambda table: ways_of(table.labels))
    alike = [
        (rule, replace(table, labels=gold.labels))
        for rule, table in rivals
        if np.array_equal(table.ids, gold.ids)
        and any(
            np.array_equal(table.labels, labels) for labels in (gold.labels, fold_to_two_way(gold.labels))
        )
    ]
    return compare([rule for rule, _ in alike], [table for _, table in alike])

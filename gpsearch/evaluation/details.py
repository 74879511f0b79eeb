"""The tables of a detailed score. Two-way and three-way figures never share one."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from gpsearch.evaluation.layout import p_text, percent, shortened
from gpsearch.evaluation.metrics import Confusion
from gpsearch.evaluation.rule_score import Contest, Majority, Performance, RuleScore
from gpsearch.evaluation.significance import PairedTest
from gpsearch.evaluation.tables import TextTable
from gpsearch.rules.structure import rule_ways

MAX_GROUPS = 30
_WAYS = {2: "Two-way", 3: "Three-way"}


class _Entry(NamedTuple):
    name: str
    score: RuleScore
    performance: Performance


def detailed_tables(
    scores: Sequence[RuleScore],
    majority: Mapping[int, Majority],
    contests: Sequence[Contest],
    noun: str,
) -> Iterator[TextTable]:
    for ways, baseline in majority.items():
        entries = _entries(scores, ways)
        yield from (
            _figures(ways, entries, baseline),
            _significance(ways, entries),
            _confusions(ways, entries),
        )
    if contests:
        yield _contests(scores, contests, noun)


def breakdown_table(scores: Sequence[RuleScore], ways: int, by: str, noun: str) -> TextTable:
    entries = _entries(scores, ways)
    groups = entries[0].performance.groups
    largest = set(nlargest(MAX_GROUPS, groups, key=lambda group: groups[group].total))
    rows = []
    for group in filter(largest.__contains__, groups):
        for place, (name, _, performance) in enumerate(entries):
            confusion = performance.groups[group]
            heading = "" if place else group or "(empty)"
            rows.append([heading, name, f"{confusion.total:,}", *map(percent, confusion.headline().values())])
    header = [by, "Rule", f"{noun.title()}s", "Accuracy", "Prec.", "Recall", "F1"]
    note = f": the {MAX_GROUPS} largest of {len(groups):,} groups" if len(groups) > MAX_GROUPS else ""
    return TextTable(header, rows, 2, f"{_WAYS[ways]} scores by {shortened(by)}{note}")


def _names(scores: Sequence[RuleScore]) -> list[str]:
    return [shortened(f"{number}. {score.rule.name}") for number, score in enumerate(scores, 1)]


def _entries(scores: Sequence[RuleScore], ways: int) -> list[_Entry]:
    named = zip(_names(scores), scores, strict=True)
    return [_Entry(name, score, score.outcomes[ways]) for name, score in named if ways in score.outcomes]


def _figures(ways: int, entries: list[_Entry], majority: Majority) -> TextTable:
    def row(name: str, confusion: Confusion, average_precision: float | None) -> list[str]:
        accuracy, *of_positive = map(percent, confusion.headline().values())
        others = map(percent, (confusion.balanced_accuracy, confusion.macro_f1, average_precision))
        return [name, accuracy, "-".join(map(percent, confusion.accuracy_interval)), *of_positive, *others]

    header = ["Rule", "Accuracy", "95% interval", "Prec.", "Recall", "F1", "Balanced", "Macro-F1", "AP"]
    rows = [row(name, performance.confusion, score.average_precision) for name, score, performance in entries]
    rows.append(row(f"majority: {majority.label}", majority.confusion, None))
    positive = majority.confusion.labels[0]
    title = f"{_WAYS[ways]} scores in percent; precision, recall, F1 and average precision are of {positive}"
    notes = []
    if any(rule_ways(entry.score.rule) > ways for entry in entries):
        notes.append("Three-way rules are folded here: contradiction and unknown count as not_entailment.")
    notes += [
        f"Calibration error of {name}: {score.calibration_error:.3f}."
        for name, score, _ in entries
        if score.calibration_error is not None and score.ways == ways
    ]
    return TextTable(header, rows, 1, title, notes)


def _significance(ways: int, entries: list[_Entry]) -> TextTable:
    header = ["Rule", "Points over majority", "p (exact, paired)", "SDs over chance", "p (one-sided)"]
    rows = [
        [
            name,
            _lead(performance.against_majority, performance.confusion.total),
            p_text(performance.against_majority.p_value),
            f"{performance.against_chance.z:+.2f}",
            p_text(performance.against_chance.p_value),
        ]
        for name, _, performance in entries
    ]
    return TextTable(header, rows, 1, f"{_WAYS[ways]} accuracy against the baselines")


def _confusions(ways: int, entries: list[_Entry]) -> TextTable:
    labels = entries[0].performance.confusion.labels
    rows = []
    for name, _, performance in entries:
        confusion = performance.confusion
        for label, counts in zip(labels, confusion.counts, strict=True):
            figures = map(percent, (confusion.precision(label), confusion.recall(label), confusion.f1(label)))
            heading = name if label == labels[0] else ""
            rows.append([heading, shortened(label), *(f"{count:,}" for count in counts), *figures])
    header = ["Rule", "Gold", *labels, "Prec.", "Recall", "F1"]
    return TextTable(header, rows, 2, f"{_WAYS[ways]} confusion, with a column for each answer")


def _contests(scores: Sequence[RuleScore], contests: Sequence[Contest], noun: str) -> TextTable:
    header, names = ["First", "Second", "Ways", "Points", "Only first", "Only second", "p"], _names(scores)
    rows = [
        [
            names[contest.first],
            names[contest.second],
            str(contest.ways),
            _lead(contest.test, scores[0].confusion.total),
            f"{contest.test.only_first:,}",
            f"{contest.test.only_second:,}",
            p_text(contest.test.p_value),
        ]
        for contest in contests
    ]
    title = f"Rule against rule: exact McNemar test on the {noun}s that only one gets right"
    return TextTable(header, rows, 2, title)


def _lead(test: PairedTest, rows: int) -> str:
    return f"{100 * (test.only_first - test.only_second) / rows:+.1f}"

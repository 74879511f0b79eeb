"""Scores as plain text. Two-way and three-way figures never share a table."""

from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

from gpsearch.evaluation.layout import p_text, percent, shortened, table_text, wrapped
from gpsearch.evaluation.metrics import Confusion
from gpsearch.evaluation.results import Outcome, RuleScore, Scores
from gpsearch.evaluation.significance import PairedTest
from gpsearch.rules.printer import rule_text
from gpsearch.rules.structure import rule_ways, size

MAX_GROUPS = 30
_WAYS = {2: "Two-way", 3: "Three-way"}


class _Entry(NamedTuple):
    name: str
    score: RuleScore
    outcome: Outcome


def scores_text(scores: Scores) -> str:
    left_out = f"; {scores.unlabelled:,} more with no gold label left out" if scores.unlabelled else ""
    blocks = [wrapped(f"{scores.source}: {scores.pairs:,} pairs{left_out}"), "\n".join(_formulas(scores))]
    names = [shortened(f"{number}. {score.rule.name}") for number, score in enumerate(scores.rules, 1)]
    for ways in scores.majority:
        entries = [
            _Entry(name, score, score.outcomes[ways])
            for name, score in zip(names, scores.rules, strict=True)
            if ways in score.outcomes
        ]
        blocks += [_figures(scores, ways, entries), _significance(ways, entries), _confusions(ways, entries)]
        if scores.by is not None:
            blocks.append(_breakdown(scores.by, ways, entries))
    if scores.contests:
        blocks.append(_contests(scores, names))
    return "\n\n".join(blocks)


def _formulas(scores: Scores) -> Iterator[str]:
    for number, score in enumerate(scores.rules, 1):
        notes = [f"size {size(score.rule)}"]
        if score.rule.provisional:
            notes.append("provisional")
        if score.seen_in_training:
            notes.append(f"trained on {score.seen_in_training:,} of these pairs")
        yield wrapped(f"{number}. {score.rule.name} ({', '.join(notes)})")
        yield from (wrapped(line, "   ") for line in rule_text(score.rule, separator="\n").split("\n"))


def _figures(scores: Scores, ways: int, entries: list[_Entry]) -> str:
    def row(name: str, confusion: Confusion, average_precision: float | None) -> list[str]:
        accuracy, *of_entailment = map(percent, confusion.headline().values())
        others = map(percent, (confusion.balanced_accuracy, confusion.macro_f1, average_precision))
        return [name, accuracy, "-".join(map(percent, confusion.accuracy_interval)), *of_entailment, *others]

    header = ["Rule", "Accuracy", "95% interval", "Prec.", "Recall", "F1", "Balanced", "Macro-F1", "AP"]
    majority = scores.majority[ways]
    rows = [row(name, outcome.confusion, score.average_precision) for name, score, outcome in entries]
    rows.append(row(f"majority: {majority.label}", majority.confusion, None))
    title = f"{_WAYS[ways]} scores in percent; precision, recall, F1 and average precision are of entailment"
    if any(rule_ways(entry.score.rule) > ways for entry in entries):
        title += "\nThree-way rules are folded here: contradiction and unknown count as not_entailment"
    return f"{title}\n{table_text(header, rows)}"


def _significance(ways: int, entries: list[_Entry]) -> str:
    header = ["Rule", "Points over majority", "p (exact, paired)", "SDs over chance", "p (one-sided)"]
    rows = [
        [
            name,
            _lead(outcome.against_majority, outcome.confusion.total),
            p_text(outcome.against_majority.p_value),
            f"{outcome.against_chance.z:+.2f}",
            p_text(outcome.against_chance.p_value),
        ]
        for name, _, outcome in entries
    ]
    return f"{_WAYS[ways]} accuracy against the baselines\n{table_text(header, rows)}"


def _confusions(ways: int, entries: list[_Entry]) -> str:
    labels = entries[0].outcome.confusion.labels
    rows = []
    for name, _, outcome in entries:
        confusion = outcome.confusion
        for label, counts in zip(labels, confusion.counts, strict=True):
            figures = map(percent, (confusion.precision(label), confusion.recall(label), confusion.f1(label)))
            rows.append([name if label == labels[0] else "", label, *(f"{n:,}" for n in counts), *figures])
    header = ["Rule", "Gold", *labels, "Prec.", "Recall", "F1"]
    return f"{_WAYS[ways]} confusion, with a column for each answer\n{table_text(header, rows, 2)}"


def _breakdown(by: str, ways: int, entries: list[_Entry]) -> str:
    groups = entries[0].outcome.groups
    largest = set(nlargest(MAX_GROUPS, groups, key=lambda group: groups[group].total))
    rows = []
    for group in filter(largest.__contains__, groups):
        for place, (name, _, outcome) in enumerate(entries):
            confusion = outcome.groups[group]
            heading = "" if place else shortened(group) or "(empty)"
            rows.append([heading, name, f"{confusion.total:,}", *map(percent, confusion.headline().values())])
    header = [shortened(by), "Rule", "Pairs", "Accuracy", "Prec.", "Recall", "F1"]
    note = f": the {MAX_GROUPS} largest of {len(groups):,} groups" if len(groups) > MAX_GROUPS else ""
    return f"{_WAYS[ways]} scores by {shortened(by)}{note}\n{table_text(header, rows, 2)}"


def _contests(scores: Scores, names: list[str]) -> str:
    header = ["First", "Second", "Ways", "Points", "Only first", "Only second", "p"]
    rows = [
        [
            names[contest.first],
            names[contest.second],
            str(contest.ways),
            _lead(contest.test, scores.pairs),
            f"{contest.test.only_first:,}",
            f"{contest.test.only_second:,}",
            p_text(contest.test.p_value),
        ]
        for contest in scores.contests
    ]
    title = "Rule against rule: exact McNemar test on the pairs that only one gets right"
    return f"{title}\n{table_text(header, rows, 2)}"


def _lead(test: PairedTest, pairs: int) -> str:
    return f"{100 * (test.only_first - test.only_second) / pairs:+.1f}"

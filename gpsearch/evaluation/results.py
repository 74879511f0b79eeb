"""Rules side by side on labelled data, as JSON, as text and as one comparison table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from gpsearch.evaluation.details import breakdown_table, detailed_tables
from gpsearch.evaluation.layout import p_text, percent, wrapped
from gpsearch.evaluation.metrics import Confusion
from gpsearch.evaluation.rule_score import Contest, Majority, RuleScore
from gpsearch.evaluation.tables import Cell, TextTable
from gpsearch.rules.printer import rule_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import size

Rival = tuple[Rule | None, Confusion, float | None]
"""A rule, or None for the majority baseline; its answers; and its p-value against the first rule."""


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

    @property
    def positive_label(self) -> str:
        """The class that precision, recall and F1 are of."""
        return self.rules[0].confusion.labels[0]

    @property
    def noun(self) -> str:
        return self.rules[0].noun

    def rivals(self, ways: int) -> Iterator[Rival]:
        """Each rule that is scored in this many ways, then the majority baseline."""
        p_values = {it.second: it.test.p_value for it in self.contests if (it.first, it.ways) == (0, ways)}
        for place, score in enumerate(self.rules):
            if ways in score.outcomes:
                yield score.rule, score.outcomes[ways].confusion, p_values.get(place)
        first = self.rules[0].outcomes.get(ways)
        yield None, self.majority[ways].confusion, None if first is None else first.against_majority.p_value

    def text(self, details: bool = False) -> str:
        """The formulas and the comparison table, or with `details` every figure and test."""
        blocks: list[object] = [formulas_text(self.rules), comparison_table([self])]
        if details:
            tables = detailed_tables(self.rules, self.majority, self.contests, self.noun)
            blocks = [wrapped(_heading(self)), formulas_text(self.rules, numbered=True), *tables]
        if self.by is not None:
            blocks += [breakdown_table(self.rules, ways, self.by, self.noun) for ways in self.majority]
        return "\n\n".join(map(str, blocks))

    def __repr__(self) -> str:
        return self.text()


def formulas_text(scores: Sequence[RuleScore], numbered: bool = False) -> str:
    """Each rule's name and formula."""
    lines = []
    for number, score in enumerate(scores, 1):
        rule = score.rule
        notes = [f"size {size(rule)}"] * numbered + ["provisional"] * rule.provisional
        if score.seen_in_training:
            notes.append(f"trained on {score.seen_in_training:,} of these {score.noun}s")
        name = f"{number}. " * numbered + rule.name + (f" ({', '.join(notes)})" if notes else "")
        clauses = rule_text(rule, separator="\n").split("\n")
        if numbered or len(clauses) > 1:
            lines += [wrapped(name), *(wrapped(clause, "   ") for clause in clauses)]
        else:
            lines.append(wrapped(name if rule.name == clauses[0] else f"{name}: {clauses[0]}", hanging="   "))
    return "\n".join(lines)


def comparison_table(tests: Sequence[Scores], formulas: bool = False) -> TextTable:
    """A row for each rule, with its accuracy on each test set and its paired test against the first rule.

    One test set leaves room for the interval, precision, recall and F1 too.
    """
    columns = [
        column
        for scores, name in zip(tests, _short_names(tests), strict=True)
        for column in _columns(scores, name, len(tests) == 1)
    ]
    rules = dict.fromkeys((score.rule.name, score.rule) for scores in tests for score in scores.rules)
    labels = {base.label for scores in tests for base in scores.majority.values()}
    baseline = f"always {labels.pop()}" if len(labels) == 1 else "majority label"
    rows: list[list[Cell]] = [[name, *[rule] * formulas, str(size(rule))] for name, rule in rules]
    rows.append([baseline, *[""] * formulas, ""])
    for row, rule in zip(rows, [*(rule for _, rule in rules), None], strict=True):
        row += [cells.get(rule, "") for _, cells in columns]
    header = ["Rule", *["Formula"] * formulas, "Size", *(heading for heading, _ in columns)]
    figures = f"; precision, recall and F1 are of {tests[0].positive_label}" * (len(tests) == 1)
    note = f"Accuracy in percent{figures}. p: exact paired test against the first rule."
    return TextTable(header, rows, 1 + formulas, "; ".join(map(_heading, tests)), [note])


def _columns(scores: Scores, name: str, is_alone: bool) -> Iterator[tuple[str, dict[Rule | None, str]]]:
    """Each column's heading, and its cell for each rule. Two-way and three-way figures never share one."""
    for ways in scores.majority:
        rivals = list(scores.rivals(ways))
        words = [name] * (not is_alone) + [f"{ways}-way"] * (len(scores.majority) > 1)
        yield " ".join(words) or "Accuracy", {rule: percent(found.accuracy) for rule, found, _ in rivals}
        if is_alone and ways == max(scores.majority):
            intervals = {rule: "-".join(map(percent, found.accuracy_interval)) for rule, found, _ in rivals}
            yield "95% interval", intervals
        yield (
            "p" if is_alone else f"p ({' '.join(words)})",
            {rule: p_text(p) for rule, _, p in rivals if p is not None},
        )
    if is_alone:
        for heading, figure in (
            ("Prec.", Confusion.precision),
            ("Recall", Confusion.recall),
            ("F1", Confusion.f1),
        ):
            yield heading, {rule: percent(figure(found)) for rule, found, _ in rivals}


def _short_names(tests: Sequence[Scores]) -> list[str]:
    """The files' names without folder or ending, where that keeps them apart."""
    stems, sources = [PurePath(scores.source).stem for scores in tests], [scores.source for scores in tests]
    numbered = [f"{source} ({number})" for number, source in enumerate(sources, 1)]
    return next(names for names in (stems, sources, numbered) if len(set(names)) == len(tests))


def _heading(scores: Scores) -> str:
    left_out = f" ({scores.unlabelled:,} more with no gold label left out)" if scores.unlabelled else ""
    return f"{scores.source}: {scores.pairs:,} {scores.noun}s{left_out}"

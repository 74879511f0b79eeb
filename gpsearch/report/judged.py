"""A rule's answers on one of the tables that the report's figures come from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gpsearch.evaluation.compare import compare
from gpsearch.evaluation.metrics import Classes
from gpsearch.evaluation.results import Scores
from gpsearch.labels import TWO_WAY, Strings, fold_to_two_way
from gpsearch.rules.calibration import probabilities
from gpsearch.rules.evaluate import Floats, predict, rule_margin
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.structure import labels_of
from gpsearch.table import Table


@dataclass(frozen=True)
class Judged:
    rule: Rule
    """With its labels folded where the scoring is two-way."""
    table: Table
    scores: Scores
    """The rule first, then any baselines."""
    labels: tuple[str, ...]
    gold: Classes
    predicted: Classes
    confidence: Floats
    """The margin of the path to each row's answer."""
    chances: Floats | None
    """Each row's chance of the first label; None for a rule with no calibration."""


def judge(rule: Rule, table: Table, baselines: Sequence[Rule] = ()) -> Judged:
    """Every row of the table must have a gold label."""
    # The page says which pairs were trained on, so `compare` need not warn of them.
    scores = compare([replace(each, training_pairs=b"") for each in (rule, *baselines)], table)
    labels, gold_labels = scores.rules[0].confusion.labels, table.labels
    chances = (probabilities(rule, table) or {}).get(labels[0])
    if labels == TWO_WAY:
        rule, gold_labels = _folded(rule), fold_to_two_way(gold_labels)
    predicted = _positions(predict(rule, table), labels)
    confidence = np.full(len(table), np.nan)
    for label in labels_of(rule):
        confidence = np.where(predicted == labels.index(label), rule_margin(rule, table, label), confidence)
    return Judged(
        rule, table, scores, labels, _positions(gold_labels, labels), predicted, confidence, chances
    )


def _folded(rule: Rule) -> Rule:
    labels = np.array([*(clause.label for clause in rule.clauses), rule.otherwise], dtype=object)
    *folded, otherwise = fold_to_two_way(labels)
    clauses = (Clause(label, clause.condition) for label, clause in zip(folded, rule.clauses, strict=True))
    return replace(rule, clauses=tuple(clauses), otherwise=otherwise, calibration=None)


def _positions(column: Strings, labels: tuple[str, ...]) -> Classes:
    return np.argmax([column == label for label in labels], axis=0)

"""Scoring rules side by side."""

import logging
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from gpsearch.errors import InputError, suggestion
from gpsearch.evaluation.metrics import Classes, Confusion, average_precision, calibration_error
from gpsearch.evaluation.results import Scores
from gpsearch.evaluation.rule_score import Contest, Majority, Performance, RuleScore
from gpsearch.evaluation.significance import mcnemar
from gpsearch.labels import NOT_ENTAILMENT, THREE_WAY, TWO_WAY, Strings, fold_to_two_way, ways_of
from gpsearch.rules.calibration import probabilities
from gpsearch.rules.evaluate import Answers, Flags
from gpsearch.rules.notation import number_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import rule_ways
from gpsearch.rules.training import labelled_rows, own_classes, seen_in_training
from gpsearch.table import Table

_log = logging.getLogger("gpsearch")


def compare(
    rules: Sequence[Rule], table: Table | Sequence[Table], ways: int | None = None, by: str | None = None
) -> Scores:
    """Scores each rule on the rows that have a gold label, with a breakdown by the column `by`.

    A rule is scored three-way where it and the labels are three-way, unless `ways` is 2. Rules that need
    different feature settings take a table each, of the same pairs.
    """
    if not rules:
        raise InputError("There is no rule to score.")
    tables = [table] * len(rules) if isinstance(table, Table) else list(table)
    _check_same_pairs(tables, len(rules))
    labelled = {each: labelled_rows(each) for each in set(tables)}
    gold = _Gold(labelled[tables[0]], rules, ways, by)
    results = (gold.score(rule, labelled[each]) for rule, each in zip(rules, tables, strict=True))
    scored, right = zip(*results, strict=True)
    scores = Scores(
        source=gold.table.source,
        pairs=len(gold.table),
        unlabelled=len(tables[0]) - len(gold.table),
        rules=scored,
        majority={way: gold.majority(way) for way in sorted({score.ways for score in scored}, reverse=True)},
        contests=tuple(_contest(right, *places) for places in combinations(range(len(rules)), 2)),
        by=by,
    )
    _warn(scores)
    return scores


class _Gold:
    """The gold labels as classes, for each number of ways that they are to be scored in."""

    def __init__(self, table: Table, rules: Sequence[Rule], ways: int | None, by: str | None) -> None:
        self.table = table
        labels, positions = _factorise(table.labels)
        if ways not in (None, 2, 3):
            raise InputError(f"Scoring is two-way or three-way, not {ways}-way.")
        self.own = own_classes(rules, labels.tolist(), table.source)
        if self.own and ways not in (None, len(self.own)):
            raise InputError(f"{table.source} has {len(self.own)} classes of its own, so leave out `ways`.")
        if ways == 3 and NOT_ENTAILMENT in labels:
            raise InputError(f"{table.source} has two-way labels, so it cannot be scored with `ways=3`.")
        self.labels = {len(self.own): self.own} if self.own else {2: TWO_WAY, 3: THREE_WAY}
        self.classes = self._classes(labels, positions, ways or ways_of(labels))
        self.breakdown = None if by is None else _factorise(_column(table, by))

    def _classes(self, labels: Strings, positions: Classes, ways: int) -> dict[int, Classes]:
        """`labels[positions]` as classes. Entailment is always two-way, and three-way too if `ways` is 3."""
        spellings = {len(self.own): labels} if self.own else {ways: labels} | {2: fold_to_two_way(labels)}
        return {
            way: np.array([self.labels[way].index(label) for label in spelt])[positions]
            for way, spelt in spellings.items()
        }

    def score(self, rule: Rule, table: Table) -> tuple[RuleScore, dict[int, Flags]]:
        """The rule's figures, and which rows it gets right in each number of ways."""
        answers, fewest = Answers(rule, table), min(self.classes)
        ways = min(rule_ways(rule), max(self.classes))
        predicted = self._classes(np.array(answers.labels, dtype=object), answers.positions(), ways)
        positive, is_positive = self.labels[fewest][0], self.classes[fewest] == 0
        chances = (probabilities(rule, table) or {}).get(positive)
        score = RuleScore(
            rule,
            {way: self.performance(way, classes) for way, classes in predicted.items()},
            average_precision(answers.margins(positive), is_positive),
            None if chances is None else calibration_error(chances, is_positive),
            seen_in_training(rule, table),
            "row" if self.own or self.table.settings is None else "pair",
        )
        return score, {way: classes == self.classes[way] for way, classes in predicted.items()}

    def performance(self, ways: int, predicted: Classes) -> Performance:
        labels, gold = self.labels[ways], self.classes[ways]
        groups = {}
        if self.breakdown is not None:
            names, positions = self.breakdown
            confusions = Confusion.by_group(labels, gold, predicted, positions, len(names))
            groups = dict(zip(names, confusions, strict=True))
        against_majority = mcnemar(predicted == gold, gold == np.bincount(gold).argmax())
        return Performance(Confusion.of(labels, gold, predicted), against_majority, groups)

    def majority(self, ways: int) -> Majority:
        labels, gold = self.labels[ways], self.classes[ways]
        commonest = np.bincount(gold).argmax()
        return Majority(labels[commonest], Confusion.of(labels, gold, np.full_like(gold, commonest)))


def _contest(right: Sequence[dict[int, Flags]], first: int, second: int) -> Contest:
    ways = max(right[first].keys() & right[second].keys())
    return Contest(first, second, ways, mcnemar(right[first][ways], right[second][ways]))


def _factorise(column: Strings) -> tuple[Strings, Classes]:
    """The distinct values, sorted, and each row's position among them."""
    cells = column.tolist()
    places = {value: place for place, value in enumerate(sorted(set(cells)))}
    names = [value if isinstance(value, str) else number_text(value) for value in places]
    return np.array(names, dtype=object), np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))


def _column(table: Table, name: str) -> Strings:
    features = dict(zip(table.names, table.values.T, strict=True))
    columns = {"label": table.labels, **features, **table.meta}
    for spelling in (name, name.removeprefix("meta_")):
        for known in (spelling, *(other for other in columns if other.casefold() == spelling.casefold())):
            if known in columns:
                return columns[known]
    hint = suggestion(name, columns) or f" Beside its features it has: {', '.join(['label', *table.meta])}."
    raise InputError(f"{table.source} has no column '{name}' to break the scores down by.{hint}")


def _check_same_pairs(tables: list[Table], rule_count: int) -> None:
    if len(tables) != rule_count:
        raise InputError(f"Give one table, or one for each rule: there are {len(tables)} for {rule_count}.")
    first = tables[0]
    for other in set(tables) - {first}:
        if not (np.array_equal(other.ids, first.ids) and np.array_equal(other.labels, first.labels)):
            raise InputError(f"{other.source} must hold the pairs of {first.source}, in the same order.")


def _warn(scores: Scores) -> None:
    if scores.unlabelled:
        _log.warning(f"Rows of {scores.source} left out for want of a gold label: {scores.unlabelled:,}.")
    for seen in sorted(set(filter(None, (score.seen_in_training for score in scores.rules)))):
        names = dict.fromkeys(f"'{it.rule.name}'" for it in scores.rules if it.seen_in_training == seen)
        _log.warning(
            f"{seen:,} of the {scores.pairs:,} {scores.noun}s of {scores.source} also occur in the training"
            f" data of {', '.join(names)}, so {'their' if len(names) > 1 else 'its'} scores are optimistic."
        )

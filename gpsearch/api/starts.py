"""The rules that a search starts from, and the one among them that it shrinks towards."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from gpsearch.api.data import Dataset
from gpsearch.api.rules import RuleSource, listed_rules, load_rules
from gpsearch.labels import ENTAILMENT
from gpsearch.rules.rule import Rule
from gpsearch.rules.training import seen_in_training
from gpsearch.search.target import target_of
from gpsearch.table import Table

_MOST_SEEN_SHARE = 0.1
"""Of the training pairs. A target that had seen more would count their labels twice."""


class Starts(NamedTuple):
    rules: list[Rule]
    target: Rule | None

    @property
    def formulas(self) -> tuple[str, ...]:
        return tuple(map(str, self.rules))


def load_starts(start: RuleSource | Sequence[RuleSource], train: Table) -> Starts:
    rules, targets = load_rules(listed_rules(start), Dataset(train), None), []
    for rule in rules:
        seen, is_fit = seen_in_training(rule, train) or 0, _can_be_target(rule, train)
        is_new = seen <= _MOST_SEEN_SHARE * len(train)
        if is_fit and is_new:
            targets.append(rule)
        if seen:
            remedy = " It only seeds the search: to adapt a rule, start from one that has not seen them."
            logging.getLogger("gpsearch").warning(
                f"The start {rule.name} was trained on {seen:,} of these pairs, so the estimate on new data "
                f"is optimistic.{remedy if is_fit and not is_new else ''}"
            )
    return Starts(rules, next(iter(targets), None))


def _can_be_target(rule: Rule, train: Table) -> bool:
    """Whether it is a weighted sum for entailment that was fitted on pairs.

    The rows of a user's own table are known by all their values, so a new column would hide that the rule
    has seen them.
    """
    is_for_entailment = rule.clauses[0].label == ENTAILMENT and ENTAILMENT in train.labels
    return bool(is_for_entailment and rule.calibration and rule.settings and target_of(rule).weights)

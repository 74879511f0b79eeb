"""Refitting the constants of a small rule, one at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from gpsearch.errors import InputError, suggestion
from gpsearch.labels import ENTAILMENT, fold_to_two_way, ways_of
from gpsearch.rules.calibration import fit_calibration, label_margins, typical_size
from gpsearch.rules.evaluate import Answers, Flags, label_positions, margin
from gpsearch.rules.formula import Apply, Comparison, Constant, Expression
from gpsearch.rules.rule import Rule
from gpsearch.rules.simplify import significant
from gpsearch.rules.structure import (
    constants_of,
    features_of,
    labels_of,
    map_constants,
    map_expressions,
    rule_ways,
    walk,
)
from gpsearch.rules.threshold import Counts, accuracy_quality, best_threshold, f1_quality
from gpsearch.rules.training import labelled_rows, own_classes, trained_on
from gpsearch.table import TEXT_HASH, Table

METRICS = ("accuracy", "f1")
_FOLDS = 5
_MOST_CALIBRATION_ROWS = 20_000
_MAX_SWEEPS = 20
_CROSSING_BITS = 40
_FACTORS = (0.95, 1.05, 0.8, 1.25, 0.5, 2, 0.1, 10, -1)
"""The trial steps of a constant that its comparison is not linear in."""


def fitting_rows(train: Table) -> Table:
    """The labelled rows, which must hold more than one class."""
    train = labelled_rows(train)
    if (train.labels == train.labels[0]).all():
        raise InputError(f"Every row of {train.source} is '{train.labels[0]}'. Fitting needs two classes.")
    return train


def retune(rule: Rule, train: Table, metric: str = "accuracy") -> Rule:
    """The rule with its constants refitted on `train`, and a calibration from cross-validated margins."""
    return cross_calibrated(lambda rows: fit_constants(rule, rows, metric), train)


def cross_calibrated(fit: Callable[[Table], Rule], train: Table) -> Rule:
    """`fit(train)`, calibrated on the margins that `fit` gives to rows which it has not seen."""
    rule = fit(train := fitting_rows(train))
    if len(labels_of(rule)) == 1:
        return rule
    random = np.random.default_rng(0)
    if len(train) > _MOST_CALIBRATION_ROWS:
        train = train.take(np.sort(random.choice(len(train), _MOST_CALIBRATION_ROWS, replace=False)))
    # Pairs that share a text stay in one fold.
    groups = np.unique(train.meta.get(TEXT_HASH, np.arange(len(train))), return_inverse=True)[1]
    folds = random.permutation(groups.max() + 1)[groups] % _FOLDS
    margins = label_margins(rule, train)
    for held_out in (folds == fold for fold in np.unique(folds)):
        # Where the other folds hold a single class nothing can be fitted, and the rule's own margins stay.
        if len(set(train.labels[~held_out])) > 1:
            refitted = Answers(fit(train.take(~held_out)), train)
            for label, own in label_margins(rule, train).items():
                other = refitted.margins(label)
                # Constants that differ can scale the margins, which must be in the units of `rule`.
                margins[label][held_out] = other[held_out] / typical_size(other) * typical_size(own)
    return replace(rule, calibration=fit_calibration(margins, train.labels))


def fit_constants(rule: Rule, train: Table, metric: str = "accuracy") -> Rule:
    """The rule with its constants refitted, as the relatedness paper (section 3) did for condition (2).

    Each constant in turn moves to its best value, until none can do better: exactly where its comparison is
    linear in it, otherwise by trial steps. The result is never worse on `train`.
    """
    if metric not in METRICS:
        raise InputError(f"Retuning is for accuracy or f1, not '{metric}'.{suggestion(metric, METRICS)}")
    train = fitting_rows(train)
    objective = _Objective(rule, train.with_features(features_of(rule)), metric)
    best = objective.of(rule)
    for _ in range(_MAX_SWEEPS):
        before = best
        for position, value in enumerate(constants_of(rule)):
            for trial in _trial_values(rule, position, value, objective):
                if (quality := objective.of(candidate := _with_constant(rule, position, trial))) > best:
                    rule, best = candidate, quality
        if best == before:
            break
    return trained_on(replace(map_expressions(rule, _with_one_sign), name=f"{rule.name}-retuned"), train)


def _with_one_sign(node: Expression) -> Expression:
    """`a + -2 * b` as `a - 2 * b`, and `a - -2` as `a + 2`. Both round as before."""
    match node:
        case Apply("add" | "sub" as operator, (left, right)) if term := _without_minus(right):
            return Apply("sub" if operator == "add" else "add", (left, term))
    return node


def _without_minus(term: Expression) -> Expression | None:
    """The opposite of a term that starts with a negative number; otherwise None."""
    match term:
        case Constant(value) if np.signbit(value):
            return Constant(-value)
        case Apply("mul" | "div" as operator, (first, rest)) if factor := _without_minus(first):
            return Apply(operator, (factor, rest))
    return None


class _Objective:
    """Both metrics are functions of true and false positives among the rows that a rule `accepts`.

    For F1 it accepts what it calls the positive class. For accuracy, of any number of classes, every row is a
    positive, and it accepts the rows that it gets right.
    """

    def __init__(self, rule: Rule, table: Table, metric: str) -> None:
        self.table = table
        labels, gold = np.array(labels_of(rule), dtype=object), table.labels
        own = own_classes([rule], set(gold), table.source)
        positive = own[0] if own else ENTAILMENT
        if not own and min(rule_ways(rule), ways_of(gold)) == 2:
            labels, gold = fold_to_two_way(labels), fold_to_two_way(gold)
        if metric == "f1":
            self.is_positive = gold == positive
            self.quality = f1_quality(self.is_positive.sum())
            self._accepted = np.repeat((labels == positive)[:, None], len(gold), axis=1)
        else:
            self.is_positive = np.ones(len(gold), dtype=bool)
            self.quality = accuracy_quality(len(gold), 0)
            self._accepted = labels[:, None] == gold

    def accepts(self, rule: Rule) -> Flags:
        return self._accepted[label_positions(rule, self.table), np.arange(len(self.table))]

    def counts(self, accepted: Flags) -> tuple[Counts, Counts]:
        return (accepted & self.is_positive).sum(), (accepted & ~self.is_positive).sum()

    def of(self, rule: Rule) -> float:
        with np.errstate(invalid="ignore"):
            return float(self.quality(*self.counts(self.accepts(rule))))


def _with_constant(rule: Rule, position: int, value: float) -> Rule:
    places = count()
    return map_constants(rule, lambda old: value if next(places) == position else old)


def _trial_values(rule: Rule, position: int, value: float, objective: _Objective) -> Iterator[float]:
    crossings = _crossings(rule, position, value, objective.table)
    if np.isfinite(crossings).any():
        beyond = 2 * float(np.abs(crossings[np.isfinite(crossings)]).max()) or 1.0
        below, above = (objective.accepts(_with_constant(rule, position, end)) for end in (-beyond, beyond))
        true, false = objective.counts(below)
        # As the constant rises past a row's crossing, that row joins or leaves the accepted ones.
        cut = best_threshold(
            -crossings,
            objective.is_positive,
            lambda more_true, more_false: objective.quality(true + more_true, false + more_false),
            weights=above.astype(np.int64) - below,
        )
        yield 0.0 - cut.threshold
    steps = (significant((value or 1) * factor, 3) for factor in _FACTORS)
    yield from filter(np.isfinite, steps)


def _crossings(rule: Rule, position: int, value: float, table: Table) -> NDArray[np.float64]:
    """For each row, the value of the constant at which its comparison turns, were it linear in it."""

    def margin_at(trial: float) -> NDArray[np.float64]:
        parts = walk(_with_constant(rule, position, trial))
        owners = [part for part in parts if isinstance(part, Comparison) for _ in constants_of(part)]
        return margin(owners[position], table)

    here = margin_at(value)
    step = value or 1.0
    with np.errstate(all="ignore"):
        # Fewer bits merge crossings that differ by rounding alone: no constant lies safely between.
        crossings = value - here * step / (margin_at(value + step) - here)
        fractions, exponents = np.frexp(crossings)
        return np.ldexp(np.round(np.ldexp(fractions, _CROSSING_BITS)), exponents - _CROSSING_BITS)

"""From a rule's margins to probabilities."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gpsearch.labels import ENTAILMENT, Strings
from gpsearch.rules.evaluate import Answers, Flags, Floats, margin_label
from gpsearch.rules.rule import Calibration, Curve, Rule
from gpsearch.rules.simplify import significant
from gpsearch.rules.structure import labels_of
from gpsearch.table import Table

LARGEST_SCALE = 1e280
"""No curve has a scale above this or below its reciprocal, so that its arithmetic cannot overflow."""
MOST_LOG_ODDS = 300
"""No term of a curve is larger, so that `exp` cannot overflow."""

_SCALES = 4.0 ** np.arange(-3, 3)
"""In units of the median margin. The smallest makes a curve nearly a step, and the largest nearly linear."""
_MOST_GROUPS = 200
_NEWTON_STEPS = 25
_SMALLEST_STEP = 1e-3
_RIDGE = 1e-4
_LEAST_SLOPE = 0.01
_DIGITS = 4
_FORMS = tuple(
    np.array(form, dtype=float).T
    for form in ([[0, 1, 1]], [[1, 0, 0], [0, 1, 1]], [[0, 1, 0], [0, 0, 1]], np.eye(3))
)
"""Each maps its free parameters to (intercept, below, above): one slope or two, with or without intercept."""


class Verdicts(NamedTuple):
    """All that a rule says of each row."""

    labels: Strings
    margins: Floats
    """Positive for `margin_label(rule)`; NaN where undefined."""
    probabilities: dict[str, Floats] | None
    """Each label's chance; None where the rule has no calibration."""


def verdicts(rule: Rule, table: Table) -> Verdicts:
    """Predictions, margins and probabilities for the cost of one evaluation of the formula."""
    answers, leading = Answers(rule, table), margin_label(rule)
    margins = answers.margins(leading)
    chances = None
    if rule.calibration is not None:
        chances = _chances(rule.calibration, lambda it: margins if it == leading else answers.margins(it))
    return Verdicts(answers.predictions(), margins, chances)


def probabilities(rule: Rule, table: Table) -> dict[str, Floats] | None:
    """Each label's chance in each row, summing to 1; None where the rule has no calibration."""
    return None if rule.calibration is None else _chances(rule.calibration, Answers(rule, table).margins)


def _chances(calibration: Calibration, margins_of: Callable[[str], Floats]) -> dict[str, Floats]:
    chances: dict[str, Floats] = {}
    rest = np.ones(1)
    for place, (intercept, below, above, scale) in enumerate(calibration.curves):
        squashed = _squashed(_evidence(calibration.labels, place, margins_of), scale)
        odds_against = np.exp(-intercept - squashed * np.where(squashed < 0.0, below, above))
        chances[calibration.labels[place]] = chance = rest / (1.0 + odds_against)
        rest = chance * odds_against
    return chances | {calibration.labels[-1]: rest}


def _evidence(labels: Sequence[str], place: int, margins_of: Callable[[str], Floats]) -> Floats:
    """What a label's curve reads: the first label's margin, and a later one's lead over those after it."""
    own = margins_of(labels[place])
    if not place:
        return own
    rival = np.fmax.reduce([margins_of(label) for label in labels[place + 1 :]], initial=-np.inf)
    with np.errstate(over="ignore", invalid="ignore"):
        return own - rival


def _squashed(margins: Floats, scale: float | Floats) -> Floats:
    """`m / (scale + |m|)`, which runs from -1 to 1. An undefined margin ranks last."""
    margins = np.fmax(margins, -np.inf)
    # Written so, rounding cannot reverse the order of two margins.
    return np.copysign(1.0 - scale / (scale + np.abs(margins)), margins)


def label_margins(rule: Rule, table: Table) -> dict[str, Floats]:
    """The margin of each of the rule's labels, as `fit_calibration` takes them."""
    answers = Answers(rule, table)
    return {label: answers.margins(label) for label in labels_of(rule)}


def calibrated(rule: Rule, held_out: Table) -> Rule:
    """The rule with a calibration fitted on these labelled rows."""
    return replace(rule, calibration=fit_calibration(label_margins(rule, held_out), held_out.labels))


def fit_calibration(margins: Mapping[str, Floats], gold: Strings) -> Calibration:
    """Fits on the margins of two or more labels, in the order of `labels_of(rule)`, on held-out rows."""
    labels = tuple(sorted(margins, key=lambda label: label != ENTAILMENT))
    curves, rows = [], np.ones(len(gold), dtype=bool)
    for place, label in enumerate(labels[:-1]):
        curves.append(fit_curve(_evidence(labels, place, margins.__getitem__)[rows], gold[rows] == label))
        rows = np.isin(gold, labels[place + 1 :])
    return Calibration(labels, tuple(curves))


def fit_curve(margins: Floats, is_positive: Flags) -> Curve:
    """Logistic regression on the squashed margin, in the form with the best Bayesian information criterion.

    So the chance at a margin of 0 is one half, unless the rows clearly show otherwise. The targets are
    smoothed as in Platt scaling, which keeps few or separable rows from giving certainty.
    """
    rows, positives = len(margins), int(is_positive.sum())
    scales = min(typical_size(margins), LARGEST_SCALE) * _SCALES
    scales = scales.clip(1 / LARGEST_SCALE, LARGEST_SCALE)
    base_rate = np.log((positives + 1) / (rows - positives + 1))
    best = Curve(base_rate, _LEAST_SLOPE, _LEAST_SLOPE, scales[len(scales) // 2])
    if 0 < positives < rows:
        targets = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (rows - positives + 2))
        centres, counts, hits = _grouped(margins, targets)
        squashed = _squashed(centres, scales[:, None])
        terms = np.stack([np.ones_like(squashed), squashed.clip(max=0), squashed.clip(min=0)], axis=-1)
        parameter_cost = np.log(rows) / 2
        lowest = _log_loss(np.full(len(counts), base_rate), counts, hits) + parameter_cost
        for form in _FORMS:
            fitted = _logistic_regression(terms @ form, counts, hits) @ form.T
            costs = _log_loss(np.einsum("sgt,st->sg", terms, fitted), counts, hits)
            costs += parameter_cost * form.shape[1]
            is_sound = (fitted[:, 1:] >= _LEAST_SLOPE).all(1) & (np.abs(fitted) <= MOST_LOG_ODDS).all(1)
            costs[~is_sound] = np.inf
            if costs[place := costs.argmin()] < lowest:
                lowest, best = costs[place], Curve._make([*fitted[place], scales[place]])
    return Curve._make(significant(float(value), _DIGITS) + 0.0 for value in best)


def typical_size(values: Floats) -> float:
    """The median magnitude of the values that are finite and not zero; 1 where there are none."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    return float(np.quantile(sizes, 0.5, method="lower")) if len(sizes) else 1.0


def _grouped(margins: Floats, targets: Floats) -> tuple[Floats, Floats, Floats]:
    """Runs of neighbouring margins, so that a fit costs the same for any number of rows.

    Gives each run's middle margin, its number of rows and its sum of targets.
    """
    order = np.argsort(margins := np.fmax(margins, -np.inf), kind="stable")
    sign_change = np.searchsorted(margins[order], 0, side="right")
    edges = np.unique(np.append(np.linspace(0, len(order), _MOST_GROUPS + 1).astype(int), sign_change))
    middles = order[(edges[:-1] + edges[1:]) // 2]
    return margins[middles], np.diff(edges).astype(float), np.add.reduceat(targets[order], edges[:-1])


def _logistic_regression(terms: Floats, counts: Floats, hits: Floats) -> Floats:
    """The weights for each of a stack of design matrices, by Newton's method."""
    weights = np.zeros((len(terms), terms.shape[2], 1))
    transposed, ridge = terms.transpose(0, 2, 1), _RIDGE * np.eye(terms.shape[2])
    for _ in range(_NEWTON_STEPS):
        chances = (1 + np.tanh(terms @ weights / 2)) / 2
        gradient = transposed @ (counts[:, None] * chances - hits[:, None]) + _RIDGE * weights
        hessian = transposed @ (counts[:, None] * chances * (1 - chances) * terms) + ridge
        weights -= (step := np.linalg.solve(hessian, gradient))
        if np.abs(step).max() < _SMALLEST_STEP:
            break
    return weights[..., 0]


def _log_loss(log_odds: Floats, counts: Floats, hits: Floats) -> Floats:
    return (counts * np.logaddexp(0, log_odds) - hits * log_odds).sum(-1)

"""Turning a fitted sum of terms into a short printed one that ranks the pairs alike."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gpsearch.rules.algebra import ONE, Terms, sum_of
from gpsearch.rules.evaluate import Floats
from gpsearch.rules.formula import Expression
from gpsearch.rules.simplify import round_constants
from gpsearch.rules.structure import size
from gpsearch.search.kernels.loss import sigmoid

_TOLERANCE = 0.5
"""The loss, in nats, that rounding may add. A fitted constant is about as far from the truth anyway."""
_LEAST_LOGITS = 0.02
"""However many the pairs, rounding may move the margins near the boundary this far: a root mean square."""
_MOST_SHARE = 0.05
"""However few the pairs, it may move them no more than this share of their spread."""
_FAR_PAIR_WEIGHT = 1e-6
MOST_DIGITS = 17
_WIDEST_RATIO_IN_DIGITS = 250


class Score(NamedTuple):
    """The left side of a comparison. The fitted margin is about `(values - threshold) * logits_per_unit`."""

    expression: Expression
    values: Floats
    threshold: float
    logits_per_unit: float

    def logits(self) -> Floats:
        return (self.values - self.threshold) * self.logits_per_unit


def rounded_score(fitted: Terms, values_of: Callable[[Expression], Floats]) -> Score | None:
    """The weightiest term first, one weight of 1, and as few digits as the pairs allow.

    None where the sum is undefined on a pair, or is a constant.
    """
    values = {term: float(weight) * values_of(term) for term, weight in fitted.items() if term != ONE}
    logits: Floats = np.sum(list(values.values()), axis=0) + float(fitted.get(ONE, 0))
    if not (values and np.isfinite(logits).all()):
        return None
    ranked = sorted(values, key=lambda term: -np.std(values[term]))
    exact, unit = min(
        (_divided(fitted, ranked, unit) for unit in _units(fitted, ranked)), key=lambda pair: size(pair[0])
    )
    spread = _spread(logits)
    nearness = sigmoid(logits) * sigmoid(-logits) + _FAR_PAIR_WEIGHT / np.hypot(1, logits / spread) ** 2
    tolerance = min(max(math.sqrt(2 * _TOLERANCE / nearness.sum()), _LEAST_LOGITS), _MOST_SHARE * spread)
    for digits in range(1, MOST_DIGITS + 1):
        expression = round_constants(exact, digits)
        printed = values_of(expression)
        error = printed * unit - logits
        shift = float(np.average(error, weights=nearness))
        if np.average((error - shift) ** 2, weights=nearness) <= tolerance**2:
            break
    return Score(expression, printed, shift / unit, unit) if math.isfinite(shift) else None


def _spread(values: Floats) -> float:
    """About the standard deviation, whatever the outliers."""
    ordered = np.sort(values)
    low, high = ordered[[len(ordered) // 6, -1 - len(ordered) // 6]].tolist()
    return (high - low) / 2 or float(np.ptp(values)) / 2 or 1.0


def _units(fitted: Terms, ranked: list[Expression]) -> list[float]:
    """The weights worth making 1: the leading one, and those that would cost nodes of their own."""
    leading = [term for term in ranked if fitted[term] > 0][:1] or ranked[:1]
    costly = [term for term in ranked if size(sum_of({term: Fraction(2)})) > size(term)]
    magnitudes = [math.log10(abs(fitted[term])) for term in ranked]
    if max(magnitudes) - min(magnitudes) > _WIDEST_RATIO_IN_DIGITS:
        return [1.0]
    return [abs(float(fitted[term])) for term in leading + costly]


def _divided(fitted: Terms, ranked: list[Expression], unit: float) -> tuple[Expression, float]:
    return sum_of({term: Fraction(float(fitted[term]) / unit) for term in ranked}), unit

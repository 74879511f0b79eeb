"""Turning a fitted sum of terms into a short printed one that ranks the pairs alike."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.rules.algebra import ONE, Terms, sum_of
from gpsearch.rules.evaluate import evaluate
from gpsearch.rules.formula import Expression
from gpsearch.rules.simplify import round_constants, simplify
from gpsearch.rules.structure import size
from gpsearch.rules.threshold import short_decimal
from gpsearch.search.kernels.loss import chance_of
from gpsearch.table import Table

_TOLERANCE = 0.02
"""How far rounding may move the margins near the boundary: a root mean square, in logits."""
_FINEST_SHARE = 3e-4
"""Of a score's spread. Clean labels make logits so sharp that they would ask for many digits."""
_MOST_DIGITS = 17
_WIDEST_RATIO_IN_DIGITS = 250


class Score(NamedTuple):
    """The left side of a comparison. The fitted margin is about `(values - threshold) * logits_per_unit`."""

    expression: Expression
    values: NDArray[np.float64]
    threshold: float
    logits_per_unit: float

    def logits(self) -> NDArray[np.float64]:
        return (self.values - self.threshold) * self.logits_per_unit

    def thresholds(self, shifts: NDArray[np.float64]) -> NDArray[np.float64]:
        """The threshold moved by each of these rising numbers of logits, as short decimals."""
        exact, distinct = self.threshold + shifts / self.logits_per_unit, np.unique(self.values)
        places, reach = np.searchsorted(distinct, exact), max(1, len(distinct) // 50)
        nearby = distinct.take(places + reach - 1, mode="clip") - distinct.take(places - reach, mode="clip")
        spread = _spread(self.values)
        usual_step = min(max(0.1 / self.logits_per_unit, 3 * _FINEST_SHARE * spread), spread / 20)
        # Where the values crowd, as under a heavy tail, the usual step would jump over many.
        steps = np.where(nearby > 0, np.minimum(usual_step, nearby / 2), usual_step)
        rounded = map(round, exact.tolist(), (-np.floor(np.log10(steps))).astype(int).tolist())
        return np.maximum.accumulate(list(rounded)) + 0.0

    def centred(self, threshold: float) -> float:
        """The middle of the gap that the threshold lies in, where that takes no more digits."""
        below, above = self.values[self.values <= threshold], self.values[self.values > threshold]
        if not (len(below) and len(above)):
            return threshold
        middle = short_decimal(float(below.max()), float(above.min()))
        return middle if len(repr(middle)) <= len(repr(threshold)) else threshold


def _spread(values: NDArray[np.float64]) -> float:
    """About the standard deviation, whatever the outliers."""
    low, high = np.quantile(values, [0.16, 0.84]).tolist()
    return (high - low) / 2 or float(np.ptp(values)) / 2 or 1.0


def word(fitted: Terms, table: Table) -> Score:
    """The weightiest term first, one weight of 1, and as few digits as the pairs of `table` allow."""
    values = {term: float(weight) * evaluate(term, table) for term, weight in fitted.items() if term != ONE}
    logits = sum(values.values(), np.full(len(table), float(fitted.get(ONE, 0))))
    ranked = sorted(values, key=lambda term: -np.std(values[term]))
    exact, unit = min(
        (_divided(fitted, ranked, unit) for unit in _units(fitted, ranked)), key=lambda pair: size(pair[0])
    )
    nearness = chance_of(logits) * chance_of(-logits) + 1e-6 / np.hypot(1, logits / _spread(logits)) ** 2
    tolerance = max(_TOLERANCE, _FINEST_SHARE * _spread(logits))
    for digits in range(2, _MOST_DIGITS + 1):
        expression = round_constants(exact, digits)
        printed = evaluate(expression, table)
        error = printed * unit - logits
        shift = float(np.average(error, weights=nearness))
        if np.average((error - shift) ** 2, weights=nearness) <= tolerance**2:
            break
    return Score(expression, printed, shift / unit, unit)


def _units(fitted: Terms, ranked: list[Expression]) -> list[float]:
    """The weights worth making 1: the leading one, and those that would cost nodes of their own."""
    leading = [term for term in ranked if fitted[term] > 0][:1] or ranked[:1]
    costly = [term for term in ranked if size(sum_of({term: Fraction(2)})) > size(term)]
    magnitudes = [math.log10(abs(fitted[term])) for term in ranked]
    if not ranked or max(magnitudes) - min(magnitudes) > _WIDEST_RATIO_IN_DIGITS:
        return [1.0]
    return [abs(float(fitted[term])) for term in leading + costly]


def _divided(fitted: Terms, ranked: list[Expression], unit: float) -> tuple[Expression, float]:
    return simplify(sum_of({term: Fraction(float(fitted[term]) / unit) for term in ranked})), unit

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
from gpsearch.search.kernels.loss import chance_of
from gpsearch.tables.model import Table

_TOLERANCE = 0.02
"""How far rounding may move the margins near the boundary: a root mean square, in logits."""
_FINEST_SHARE = 3e-4
"""Of a score's standard deviation. Clean labels make logits so sharp that they would ask for many digits."""
_MOST_DIGITS = 17


class Score(NamedTuple):
    """The left side of a comparison. The fitted margin is about `(values - threshold) * logits_per_unit`."""

    expression: Expression
    values: NDArray[np.float64]
    threshold: float
    logits_per_unit: float

    def logits(self) -> NDArray[np.float64]:
        return (self.values - self.threshold) * self.logits_per_unit

    def thresholds(self, shifts: NDArray[np.float64]) -> NDArray[np.float64]:
        """The threshold moved by each number of logits, as short decimals."""
        deviation = float(np.std(self.values)) or 1.0
        step = min(max(0.1 / self.logits_per_unit, 3 * _FINEST_SHARE * deviation), deviation / 20)
        places = -math.floor(math.log10(step))
        return np.array(
            [
                round(value, places) + 0.0
                for value in (self.threshold + shifts / self.logits_per_unit).tolist()
            ]
        )


def word(fitted: Terms, table: Table) -> Score:
    """The weightiest term first, one weight of 1, and as few digits as the pairs of `table` allow."""
    values = {term: float(weight) * evaluate(term, table) for term, weight in fitted.items() if term != ONE}
    logits = sum(values.values(), np.full(len(table), float(fitted.get(ONE, 0))))
    ranked = sorted(values, key=lambda term: -np.std(values[term]))
    exact, unit = min(
        (_divided(fitted, ranked, unit) for unit in _units(fitted, ranked)), key=lambda pair: size(pair[0])
    )
    nearness = chance_of(logits) * chance_of(-logits) + 1e-6
    tolerance = max(_TOLERANCE, _FINEST_SHARE * float(np.std(logits)))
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
    return [abs(float(fitted[term])) for term in leading + costly] or [1.0]


def _divided(fitted: Terms, ranked: list[Expression], unit: float) -> tuple[Expression, float]:
    return simplify(sum_of({term: Fraction(float(fitted[term]) / unit) for term in ranked})), unit

"""Bringing columns of any scale to the order of 1, where evolved constants and float32 work."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_ORDINARY_MAGNITUDES = (0.1, 5.0)
_FAR_FROM_ZERO = 10
"""In standard deviations."""
_OUTLIER_REACH = 3
"""In ranges of the middle 98% of the values."""
_LEAST_FOR_OUTLIERS = 20


class Scaling(NamedTuple):
    """The search sees `(value - centre) * factor`. Both are short decimals, so printed rules stay short."""

    centre: float
    factor: float

    @property
    def printed_size(self) -> int:
        return 3 if self.centre else 1


def without_outliers(column: NDArray[np.float64]) -> NDArray[np.float64]:
    """Pulls in the few values that lie far beyond all the rest, since one can outweigh a whole fit.

    Only the search sees the result. A rule's threshold and figures come from the true values.
    """
    few = max(1, len(column) // 100)
    if len(column) < _LEAST_FOR_OUTLIERS:
        return column
    low, high = np.partition(column, [few, -1 - few])[[few, -1 - few]].tolist()
    reach = _OUTLIER_REACH * (high - low)
    return np.clip(column, low - reach, high + reach) if reach else column


def scaling_for(column: NDArray[np.float64]) -> Scaling:
    if column.min() == column.max():
        return Scaling(float(column[0]), 1.0)
    peak = float(np.abs(column).max())  # dividing by it keeps squares from overflowing
    mean, deviation = float(np.mean(column / peak)) * peak, float(np.std(column / peak)) * peak
    centre = 0.0
    if abs(mean) > _FAR_FROM_ZERO * deviation > 0:
        centre = round(mean, -math.floor(math.log10(deviation)))
    magnitudes = np.abs(column - centre)
    typical = float(np.quantile(magnitudes[magnitudes > 0], 0.9))
    if _ORDINARY_MAGNITUDES[0] <= typical <= _ORDINARY_MAGNITUDES[1]:
        return Scaling(centre, 1.0)
    return Scaling(centre, float(f"1e{max(-300, min(300, -round(math.log10(typical))))}"))

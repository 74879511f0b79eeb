"""Bringing columns of any scale to the order of 1, where evolved constants and float32 work."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_ORDINARY_MAGNITUDES = (0.1, 5.0)
_FAR_FROM_ZERO = 10
"""In standard deviations."""


class Scaling(NamedTuple):
    """The search sees `(value - centre) * factor`. Both are short decimals, so printed rules stay short."""

    centre: float
    factor: float

    @property
    def printed_size(self) -> int:
        return 3 if self.centre else 1


def scaling_for(column: NDArray[np.float64]) -> Scaling:
    """The column must vary."""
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

"""A chart's axis: its range, its round ticks and its title."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gpsearch.report.typeset import MINUS
from gpsearch.rules.evaluate import Flags, Floats

_MOST_STEPS = 6
_PADDING = 0.04
_TAIL = 0.01
_LARGEST = 1e300
"""Leaves room for padding and differences without overflow."""


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    unit: str = ""
    least_step: float = 0

    @classmethod
    def over(cls, title: str, values: ArrayLike, unit: str = "", least_step: float = 0) -> Self:
        """A little wider than the finite values."""
        finite = _finite(values)
        low, high = float(finite.min()), float(finite.max())
        magnitude = max(abs(low), abs(high))
        spread = high - low > max(1e-12 * magnitude, 1 / _LARGEST)
        padding = _PADDING * (high - low) if spread else max(least_step, magnitude / 10, 0.1)
        return cls(title, low - padding, high + padding, unit, least_step)

    @classmethod
    def over_bulk(cls, title: str, values: Floats, including: ArrayLike = ()) -> Self:
        """Leaves out far outliers, which would squeeze all other values into a corner."""
        finite = _finite(values)
        low, high = np.quantile(finite, [_TAIL, 1 - _TAIL], method="nearest")
        reach = (high - low) / 2 or np.inf
        return cls.over(
            title, np.append(finite[(finite >= low - reach) & (finite <= high + reach)], including)
        )

    def percent(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies."""
        with np.errstate(over="ignore"):
            return (np.asarray(values, dtype=float) - self.low) / (self.high - self.low) * 100

    def covers(self, values: Floats) -> Flags:
        return (values >= self.low) & (values <= self.high)

    def ticks(self) -> list[tuple[float, str]]:
        """Each tick's `percent` and text."""
        rough = max((self.high - self.low) / _MOST_STEPS, self.least_step)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        values = [step * n for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        plain = 1e-3 <= max(-self.low, self.high) < 1e5
        return [(float(self.percent(value)), _tick_text(value, step, plain) + self.unit) for value in values]


def _finite(values: ArrayLike) -> Floats:
    array = np.asarray(values, dtype=float)
    finite = array[np.isfinite(array)].clip(-_LARGEST, _LARGEST)
    return finite if len(finite) else np.zeros(1)


def _tick_text(value: float, step: float, plain: bool) -> str:
    decimals = -math.floor(math.log10(step) + 1e-9)
    if plain or not value:
        text = f"{value:.{max(decimals, 0) if value else 0}f}"
    else:
        text = np.format_float_scientific(value, precision=12, trim="-", exp_digits=1).replace("+", "")
    return text.replace("-", MINUS)

"""Intervals and tests."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Z_95 = 1.959963984540054


class PairedTest(NamedTuple):
    only_first: int
    """Pairs that only the first system gets right."""
    only_second: int
    p_value: float
    """Two-sided."""


class ChanceTest(NamedTuple):
    chance: float
    standard_deviation: float
    """Of the number of correct answers under chance."""
    z: float
    p_value: float
    """One-sided."""


def wilson_interval(correct: float, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a proportion; all of 0 to 1 where there are no trials."""
    if not total:
        return 0.0, 1.0
    centre = (correct + Z_95**2 / 2) / (total + Z_95**2)
    reach = Z_95 * math.sqrt(correct * (total - correct) / total + Z_95**2 / 4) / (total + Z_95**2)
    return centre - reach if correct else 0.0, centre + reach if correct < total else 1.0


def mcnemar(first_right: NDArray[np.bool_], second_right: NDArray[np.bool_]) -> PairedTest:
    """McNemar's exact test: are the pairs that just one system gets right split like tosses of a coin?"""
    only_first = int(np.count_nonzero(first_right & ~second_right))
    only_second = int(np.count_nonzero(second_right & ~first_right))
    if abs(only_first - only_second) <= 1:
        return PairedTest(only_first, only_second, 1.0)
    tail = _fair_coin_tail(min(only_first, only_second), only_first + only_second)
    return PairedTest(only_first, only_second, 2 * tail)


def _fair_coin_tail(heads: int, tosses: int) -> float:
    """The chance of at most this many heads, summed from the largest term so that nothing overflows."""
    log_ways = math.lgamma(tosses + 1) - math.lgamma(heads + 1) - math.lgamma(tosses - heads + 1)
    counts = np.arange(heads, 0, -1)
    relative_sum = 1 + np.exp(np.cumsum(np.log(counts / (tosses - counts + 1)))).sum()
    return math.exp(log_ways - tosses * math.log(2) + math.log(relative_sum))


def against_chance(correct: int, total: int, ways: int) -> ChanceTest:
    """Cosine paper, section 7: how many standard deviations a score lies above uniform guessing."""
    chance = 1 / ways
    deviation = math.sqrt(chance * (1 - chance) * total)
    z = (correct - chance * total) / deviation
    return ChanceTest(chance, deviation, z, math.erfc(z / math.sqrt(2)) / 2)

"""SplitMix64: random numbers from a one-element state array, and hashing."""

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.kernels.jit import inner

Dice = NDArray[np.uint64]


def dice_from(rng: np.random.Generator) -> Dice:
    """Handing a `Generator` itself to compiled code would cost more than breeding a population."""
    return rng.bit_generator.random_raw(1)


@inner
def scramble(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@inner
def _roll(dice: Dice) -> np.uint64:
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    return scramble(dice[0])


@inner
def uniform(dice: Dice) -> float:
    return float(np.int64(_roll(dice) >> np.uint64(11))) * 2.0**-53


@inner
def below(dice: Dice, limit: int) -> int:
    return int(np.int64(_roll(dice) >> np.uint64(32)) * limit >> 32)


@inner
def bell(dice: Dice) -> float:
    """Nearly standard normal."""
    return 2.0 * (uniform(dice) + uniform(dice) + uniform(dice) - 1.5)

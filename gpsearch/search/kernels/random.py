"""SplitMix64: random numbers from a one-element state array, and hashing."""

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import inlined

RandomState = NDArray[np.uint64]


def random_state(rng: np.random.Generator) -> RandomState:
    """Handing a `Generator` itself to compiled code would cost more than breeding a population."""
    return rng.bit_generator.random_raw(1)


@inlined
def scramble(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@inlined
def uniform(state: RandomState) -> float:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    return np.int64(scramble(state[0]) >> np.uint64(11)) * 2.0**-53


@inlined
def below(state: RandomState, limit: int) -> int:
    return int(uniform(state) * limit)


@inlined
def normal(state: RandomState) -> float:
    """Nearly standard normal."""
    return 2.0 * (uniform(state) + uniform(state) + uniform(state) - 1.5)

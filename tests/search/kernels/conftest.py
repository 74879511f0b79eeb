import numpy as np
import pytest

from gpsearch.search.genome import CONSTANT, Alphabet
from gpsearch.search.kernels.grafting import new_scratch
from gpsearch.search.kernels.mutation import mutate_population
from gpsearch.search.kernels.random import random_state


@pytest.fixture(scope="session")
def mutate():
    """Mutates a population over five features, with every operator."""
    alphabet = Alphabet(np.arange(CONSTANT, dtype=np.int16), np.tile(np.float32([0.2, 0.5, 0.8]), (5, 1)))

    def apply(population, mutations, times=1, seed=0):
        rng, scratch = np.random.default_rng(seed), new_scratch(*population.symbols.shape[1:])
        for _ in range(times):
            mutate_population(population, alphabet, mutations, 1000, random_state(rng), scratch)
        return population

    return apply

"""Compiling the kernels before a search begins, on a second core where there is one."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numba.core import event

from gpsearch.jit import is_cached
from gpsearch.search.genome import Alphabet, Shape, silent_population
from gpsearch.search.kernels.breeding import hold_tournaments, keep_elites, recombine, winning_places
from gpsearch.search.kernels.fitting import fit_constants
from gpsearch.search.kernels.grafting import new_scratch
from gpsearch.search.kernels.mutation import LINEAR_MUTATIONS, mutate_population
from gpsearch.search.kernels.random import random_state
from gpsearch.search.kernels.workspace import Leaves, Ridge
from gpsearch.search.problem import Problem


@contextmanager
def compiling_meanwhile(jobs: int) -> Iterator[list[float]]:
    """On a new install, another process compiles the slowest kernels while the block runs.

    Afterwards the list holds the seconds that went to compiling, which do not count against a budget.
    """
    seconds: list[float] = []
    with event.install_timer("numba:compile", seconds.append):
        if jobs == 1 or is_cached(fit_constants):
            yield seconds
            return
        command, quiet = [sys.executable, "-m", __name__], subprocess.DEVNULL
        with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
            try:
                yield seconds
                compile_breeding()
                began = time.monotonic()
                process.wait()
                seconds.append(time.monotonic() - began)
            finally:
                process.kill()


def compile_breeding() -> None:
    population, state = silent_population(2, 2, 1), random_state(np.random.default_rng(0))
    alphabet = Alphabet(np.zeros(0, np.int16), np.zeros((1, 1), np.float32))
    hold_tournaments(np.arange(2), winning_places(2), state, population, population)
    recombine(population, state)
    mutate_population(population, alphabet, LINEAR_MUTATIONS, 1, state, new_scratch(2, 3))
    keep_elites(population, population, 1.0)


def compile_scoring() -> None:
    population = silent_population(1, 2, 1)
    leaves = Leaves(np.ones(2, np.int64), np.ones((2, 2)), np.zeros(2, np.int64), np.ones((2, 2)))
    ridge = Ridge(1.0, 1.0, False, np.zeros(2), np.zeros(2))
    problem = Problem(
        np.ones((1, 1), np.float32), np.ones(1, bool), np.zeros(0, np.float32), leaves, ridge, population
    )
    problem.anchor_at(population.take([]), Shape.FREE)
    problem.evaluate(population, Shape.FREE, 1, 1.0)
    problem.fit(population, Shape.FREE, 0)


if __name__ == "__main__":
    compile_scoring()

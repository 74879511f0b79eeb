"""pyoperon, timed and measured over its evolution loop alone."""

import time
from statistics import fmean
from unittest import mock

import numpy as np
import pyoperon
from pyoperon.sklearn import SymbolicRegressor
from sklearn import config_context

from benchmarks.inputs import targets

SYMBOLS = "add,sub,mul,div,fmin,fmax,abs,square,sqrt,log,exp,constant,variable"
UNLIMITED = 10**12
"""Operon otherwise stops at 1,000 generations or a million evaluations."""
_SIZE_SAMPLES = 20


def rate(table, formulas, max_length, settings, seed):
    """Formulas a second and their mean size, without constant fitting."""
    generations = max(formulas // settings["population_size"], 2)
    model, loop = _fit(table, seed, settings, generations=generations, max_length=max_length)
    computed = model.stats_["residual_evaluations"]
    return {"rate": computed / loop.seconds, "size": fmean(loop.sizes), "max_length": max_length, **settings}


def fit(model, values, target):
    """After its search, pyoperon scores its formulas with scikit-learn, which refuses one that overflows."""
    with config_context(assume_finite=True), np.errstate(all="ignore"):
        return model.fit(values, target)


def _fit(table, seed, settings, **limits):
    model = SymbolicRegressor(
        SYMBOLS, max_evaluations=UNLIMITED, n_threads=1, random_state=seed, **settings, **limits
    )
    loop = _Loop(max(limits["generations"] // _SIZE_SAMPLES, 1), model.population_size)
    with mock.patch.object(pyoperon, "GeneticProgrammingAlgorithm", loop.around):
        fit(model, table.values, targets(table))
    return model, loop


class _Loop:
    """Stands between the estimator and its algorithm, which the estimator gives no way to watch."""

    _make_algorithm = pyoperon.GeneticProgrammingAlgorithm

    def __init__(self, sample_every, population):
        self._sample_every, self._population = sample_every, population
        self._parent_nodes = None
        self.sizes = []
        """The mean size of the offspring, in evenly spaced generations."""
        self.seconds = 0.0
        """CPU time, less that of the sampling."""

    def around(self, *arguments):
        self._algorithm = self._make_algorithm(*arguments)
        return self

    def __getattr__(self, name):
        return getattr(self._algorithm, name)

    def Run(self, rng, _, threads, warm_start):
        began = time.process_time()
        self._algorithm.Run(rng, self._sample, threads, warm_start)
        self.seconds += time.process_time() - began

    def _sample(self):
        """Survivors and losers together are the last generation's parents and their offspring."""
        is_due = self._algorithm.Generation % self._sample_every == 0
        if is_due or self._parent_nodes is not None:
            began = time.process_time()
            sizes = [one.Genotype.Length for one in self._algorithm.Individuals]
            if self._parent_nodes is not None:
                self.sizes.append((sum(sizes) - self._parent_nodes) / (len(sizes) - self._population))
            self._parent_nodes = sum(sizes[: self._population]) if is_due else None
            self.seconds -= time.process_time() - began
        return False

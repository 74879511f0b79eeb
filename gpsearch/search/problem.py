"""One yes/no question on one set of pairs: the Python face of the scoring and fitting kernels."""

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import Population, Shape
from gpsearch.search.kernels import fitting
from gpsearch.search.kernels.loss import chance_of
from gpsearch.search.kernels.scoring import score_population
from gpsearch.search.kernels.workspace import new_workspace


class Problem:
    def __init__(
        self,
        columns: NDArray[np.float32],
        is_positive: NDArray[np.bool_],
        leaf_sizes: NDArray[np.int64],
        like: Population,
    ) -> None:
        """`columns` is indexed [feature, pair]; chromosomes will have the dimensions of `like`."""
        self.is_positive = is_positive
        self.tally = np.zeros(2, np.int64)
        """The formulas really computed so far, and their summed size."""
        self._space = new_workspace(columns, is_positive, leaf_sizes, like)
        self._saved = like.take([0])

    def margins(self, population: Population, individual: int, shape: Shape) -> NDArray[np.float32]:
        fitting.express(population, individual, int(shape), self._space)
        return self._space.margins[2, : self._space.pairs].copy()

    def brier_score(self, population: Population, individual: int, shape: Shape) -> float:
        """Summed over the pairs. Unlike the logistic loss, it does not hang on one confident mistake."""
        margins = np.nan_to_num(self.margins(population, individual, shape))
        return float(np.sum((chance_of(margins) - self.is_positive) ** 2))

    def anchor_at(self, leader: Population, shape: Shape) -> None:
        """Fit weights by a step from this one chromosome's margins; with none, from the base rate."""
        space = self._space
        if len(leader.losses):
            fitting.express(leader, 0, int(shape), space)
        else:
            space.shrinkage[:] = 1
            positives = self.is_positive.sum()
            space.margins[:, : space.pairs] = np.log((positives + 1) / (space.pairs - positives + 1))
        fitting.set_anchor(space, int(shape))

    def score(self, population: Population, shape: Shape, max_size: int, fit_weights: bool) -> None:
        score_population(population, int(shape), max_size, fit_weights, self._space, self.tally)

    def store_weights(self, population: Population, shape: Shape, fit_weights: bool) -> None:
        """Write into the chromosomes the weights and thresholds that scoring found for them."""
        fitting.store_weights(population, int(shape), fit_weights, self._space)

    def fit(self, population: Population, shape: Shape, steps: int, least_gain: float = 0.02) -> None:
        """Fit all constants, and store exact losses. With no steps, only the losses change."""
        fitting.fit_constants(population, int(shape), self._space, steps, least_gain, self._saved)

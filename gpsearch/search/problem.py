"""One yes/no question on one set of pairs: the Python face of the scoring and fitting kernels."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.genome import LEAST_NOISE, Population, Shape
from gpsearch.search.kernels.fitting import fit_constants, set_anchor
from gpsearch.search.kernels.loss import chance_of
from gpsearch.search.kernels.scoring import ANY_SIZE, EXACT, FORECAST, MARGINS, RESCALE, score
from gpsearch.search.kernels.workspace import Leaves, Ridge, new_workspace

_SCORED_SHARE = 0.125
"""Few chromosomes outside this share of a population would win a tournament."""
_STIFFNESS = 0.03
_QUANTILES = 9
_ROWS_FOR_QUANTILES = 200


class Problem:
    def __init__(
        self,
        columns: NDArray[np.float32],
        is_positive: NDArray[np.bool_],
        probe_signs: NDArray[np.float32],
        leaves: Leaves,
        ridge: Ridge,
        like: Population,
    ) -> None:
        """`columns` is [feature, pair], and ends in the probes. Chromosomes have the dimensions of `like`."""
        self.is_positive = is_positive
        self.tally = np.zeros(2, np.int64)
        """The formulas computed so far, and their summed size."""
        signs = np.append(np.where(is_positive, 1, -1), probe_signs).astype(np.float32)
        self._space = new_workspace(columns, signs, len(probe_signs), leaves, ridge, like)
        self._saved = like.take([0])

    @cached_property
    def quantiles(self) -> NDArray[np.float32]:
        """[feature, quantile]: the deciles, roughly."""
        space = self._space
        sample = np.sort(
            space.values[1 : space.node_rows, : space.pairs : 1 + space.pairs // _ROWS_FOR_QUANTILES]
        )
        return sample.take(np.arange(1, _QUANTILES + 1) * sample.shape[1] // (_QUANTILES + 1), axis=1)

    def margins(self, chromosome: Population, shape: Shape) -> NDArray[np.float32]:
        """In logits. The chromosome must be valid."""
        self._score(chromosome.take([0]), shape, MARGINS)
        return self._space.margins[2, : self._space.pairs].copy()

    def is_valid(self, chromosome: Population, shape: Shape) -> bool:
        """Whether it is defined throughout the features' ranges, and follows their directions there."""
        self._score(chromosome := chromosome.take([0]), shape, MARGINS)
        return bool(np.isfinite(chromosome.losses[0]))

    def brier_score(self, chromosome: Population, shape: Shape) -> float:
        """Summed over the pairs."""
        chances = chance_of(np.nan_to_num(self.margins(chromosome, shape)), *chromosome.noise[0].tolist())
        return float(np.square(chances - self.is_positive).sum())

    def anchor_at(self, leader: Population, shape: Shape, sharpness: float = 1.0) -> None:
        """Fit weights by a step from this chromosome's margins times `sharpness`, or from the base rate."""
        space, variance = self._space, 0.0
        if len(leader.losses):
            variance = self._score(leader.take([0]), shape, EXACT) * sharpness**2
            space.margins[:] *= sharpness
        else:
            positives = self.is_positive.sum()
            space.margins[:] = np.log((positives + 1) / (space.pairs - positives + 1))
            # The probes count as met, since together they would outweigh the pairs.
            space.margins[:, space.pairs : space.pairs + len(space.probe_signs)] = space.probe_signs
            space.noise[:] = LEAST_NOISE
        set_anchor(space, int(shape), variance, _STIFFNESS)

    def evaluate(
        self,
        population: Population,
        shape: Shape,
        max_size: int,
        parsimony: float,
        share: float = _SCORED_SHARE,
    ) -> None:
        """Fit every chromosome's weights. The best `share` by the forecast get a loss, and the rest lose."""
        self._score(population, shape, FORECAST, max_size)
        ranking = population.fitness(parsimony).argsort()
        count = min(math.ceil(share * len(ranking)), np.isfinite(population.losses).sum())
        population.losses[:] = np.inf
        score(population, ranking[:count], int(shape), max_size, RESCALE, self._space, self.tally)

    def fit(self, population: Population, shape: Shape, steps: int, least_gain: float = 0.02) -> None:
        """Fit all constants, and store exact losses. With no steps, only the losses change."""
        everyone = np.arange(len(population.losses))
        fit_constants(
            population, everyone, int(shape), steps, least_gain, self._space, self._saved, self.tally
        )

    def _score(self, population: Population, shape: Shape, mode: int, max_size: int = ANY_SIZE) -> float:
        everyone = np.arange(len(population.losses))
        return score(population, everyone, int(shape), max_size, mode, self._space, self.tally)

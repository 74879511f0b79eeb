"""Setting a rule's thresholds together, for the user's metric."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from gpsearch.evaluation.confusion import Counts
from gpsearch.rules.formula import Comparison, Condition, Constant, Junction
from gpsearch.rules.simplify import simplify
from gpsearch.search.choice.quality import precision_of, quality_of
from gpsearch.search.choice.wording import Score
from gpsearch.search.genome import Shape
from gpsearch.search.kernels.loss import chance_of
from gpsearch.search.settings import SearchSettings
from gpsearch.search.task import Order

MODEL_SHARE = 0.5
"""Each pair counts this much as the fitted probabilities say, and the rest as its label says. Labels alone
would put the threshold wherever the noise of the training pairs peaks."""
_LEAST_PREDICTED_SHARE = 0.05
"""A rule must give each label at least this often, relative to the pairs that have it."""


class Ladder:
    """One clause's candidate thresholds, from the loosest to the strictest."""

    def __init__(self, shape: Shape, scores: Sequence[Score], rungs: int) -> None:
        self._shape, self._scores = shape, scores
        link = np.maximum if shape == Shape.OR else np.minimum
        self.logits = reduce(link, (score.logits() for score in scores))
        # Cosine spacing resolves the tails, where a rare class has its threshold.
        quantiles = np.quantile(self.logits, (1 - np.cos(np.linspace(0, np.pi, rungs))) / 2)
        self.shifts = np.unique(
            [*np.linspace(-1.5, 1.5, 31), *quantiles, *(quantiles[1:] + quantiles[:-1]) / 2]
        )
        self._thresholds = [score.thresholds(self.shifts) for score in scores]
        cleared = (
            np.searchsorted(own, score.values) for own, score in zip(self._thresholds, scores, strict=True)
        )
        self.levels = reduce(link, cleared)
        """How many of the candidates each pair clears."""

    def condition(self, rung: int) -> Condition:
        parts = tuple(
            Comparison(score.expression, ">", Constant(score.centred(float(own[rung]))))
            for score, own in zip(self._scores, self._thresholds, strict=True)
        )
        return simplify(
            parts[0] if len(parts) == 1 else Junction("or" if self._shape == Shape.OR else "and", parts)
        )


def best_conditions(
    ladders: Sequence[Ladder],
    order: Order,
    classes: NDArray[np.int8],
    settings: SearchSettings,
) -> list[Condition]:
    memberships = (classes == np.arange(len(order))[:, None]).astype(np.float64)
    if settings.least_precision is None:  # a promised precision must hold on the labels themselves
        memberships += MODEL_SHARE * (_probabilities(ladders, order) - memberships)
    counts = _confusions(ladders, order, memberships)
    merit = quality_of(counts, settings)
    if settings.least_precision is not None:
        merit += np.where(
            merit > 0, 1e-6 * np.trace(counts, axis1=-2, axis2=-1) / len(classes), precision_of(counts) - 1
        )
    given = counts.sum(-2) >= np.maximum(_LEAST_PREDICTED_SHARE * counts.sum(-1), 1 - 1e-6)
    merit += 3 * given.sum(-1) - 1e-9 * reduce(np.add.outer, (np.abs(ladder.shifts) for ladder in ladders))
    rungs = np.unravel_index(np.argmax(merit), merit.shape)
    return [ladder.condition(int(rung)) for ladder, rung in zip(ladders, rungs, strict=True)]


def _probabilities(ladders: Sequence[Ladder], order: Order) -> NDArray[np.float64]:
    """[class, pair]"""
    probabilities = np.ones((len(order), len(ladders[0].logits)))
    for clause, ladder in enumerate(ladders):
        holds = chance_of(ladder.logits)
        probabilities[order[clause]] *= holds
        probabilities[list(order[clause + 1 :])] *= 1 - holds
    return probabilities


def _confusions(ladders: Sequence[Ladder], order: Order, memberships: NDArray[np.float64]) -> Counts:
    """A confusion matrix for each choice of a rung on every ladder."""
    shape = tuple(len(ladder.shifts) + 1 for ladder in ladders)
    cells = np.ravel_multi_index(tuple(ladder.levels for ladder in ladders), shape)
    undecided = np.stack(
        [np.bincount(cells, own, np.prod(shape)).reshape(shape) for own in memberships], axis=-1
    )
    counts = np.zeros((*(length - 1 for length in shape), len(order), len(order)))
    for clause in range(len(ladders)):
        failing = undecided.cumsum(axis=clause)
        holding = failing.take([-1], axis=clause) - np.delete(failing, -1, axis=clause)
        counts[..., order[clause]] = holding.sum(axis=tuple(range(clause + 1, len(ladders))), keepdims=True)
        undecided = np.delete(failing, -1, axis=clause)
    counts[..., order[-1]] = undecided
    return counts

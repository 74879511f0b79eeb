"""Setting a rule's thresholds together, for the user's metric."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.evaluation.confusion import Counts, Figures
from gpsearch.rules.evaluate import Flags, Floats
from gpsearch.rules.formula import Comparison, Condition, Constant, Junction
from gpsearch.rules.simplify import significant, simplify
from gpsearch.rules.threshold import best_cut, short_decimal
from gpsearch.search.choice.coefficients import MOST_DIGITS, Score
from gpsearch.search.choice.quality import merit_of
from gpsearch.search.genome import Shape
from gpsearch.search.islands.fronts import Formula
from gpsearch.search.problem import positive_chance
from gpsearch.search.task import Order, Task
from gpsearch.search.tune import P

_LEAST_PREDICTED_SHARE = 0.05
"""Where it can, a rule gives each label at least this often, relative to the pairs that have it."""
_LABEL_BONUS, _PROBE_PENALTY = 3, 10
"""Each outweighs all that comes before it: the metric, which spans at most 2, and then three labels."""
_ROUNDING_LOGITS = 0.15
"""Rounding may move a threshold this far."""
_ROUNDING_SHARE = 0.003
"""Rounding may add this share to the rule's shortfall from a perfect score."""


class FittedCondition(NamedTuple):
    """A clause's condition, before its thresholds are set."""

    formula: Formula
    scores: list[Score]
    """One for each comparison, over the pairs and then the probes."""

    def logits(self) -> Floats:
        link = np.maximum if self.formula.shape == Shape.OR else np.minimum
        return reduce(link, (score.logits() for score in self.scores))

    def holds(self, thresholds: Sequence[float]) -> Flags:
        link = np.logical_or if self.formula.shape == Shape.OR else np.logical_and
        return reduce(link, (score.values > own for score, own in zip(self.scores, thresholds, strict=True)))

    def condition(self, thresholds: Sequence[float]) -> Condition:
        parts = tuple(
            Comparison(score.expression, ">", Constant(own))
            for score, own in zip(self.scores, thresholds, strict=True)
        )
        return simplify(
            parts[0]
            if len(parts) == 1
            else Junction("or" if self.formula.shape == Shape.OR else "and", parts)
        )


def best_conditions(
    fitted: Sequence[FittedCondition], order: Order, classes: NDArray[np.int8], task: Task
) -> list[Condition]:
    """Each clause's thresholds move together to their best place, one clause at a time, and are then rounded."""
    objective = _Objective(fitted, order, classes, task)
    logits = [own.logits() for own in fitted]
    shifts, holding = [0.0] * len(fitted), [own > 0 for own in logits]
    for clause in (0,) if len(fitted) == 1 else (1, 0, 1, 0):
        accepted, refused = (
            objective.outcomes(_replaced(holding, clause, np.full(len(logits[0]), it)))
            for it in (True, False)
        )
        merit = partial(objective.merit, refused.sum(axis=0))
        shifts[clause] = best_cut(logits[clause], accepted - refused, merit).threshold
        holding[clause] = logits[clause] > shifts[clause]

    conditions = []
    for clause, own in enumerate(fitted):
        thresholds = [
            _amid_gap(it.values, it.threshold + shifts[clause] / it.logits_per_unit) for it in own.scores
        ]
        best = objective.merit_of(holding)
        least = best - _ROUNDING_SHARE * (objective.perfect - best if best > objective.perfect - 1 else 0)
        for place, score in enumerate(own.scores):
            for rounded in (significant(thresholds[place], digits) for digits in range(1, MOST_DIGITS + 1)):
                if abs(rounded - thresholds[place]) * score.logits_per_unit <= _ROUNDING_LOGITS:
                    trial = [*thresholds[:place], rounded + 0.0, *thresholds[place + 1 :]]
                    if (
                        rounded == thresholds[place]
                        or objective.merit_of(_replaced(holding, clause, own.holds(trial))) >= least
                    ):
                        thresholds = trial
                        break
        holding[clause] = own.holds(thresholds)
        conditions.append(own.condition(thresholds))
    return conditions


def _replaced(holding: list[Flags], clause: int, holds: Flags) -> list[Flags]:
    return [*holding[:clause], holds, *holding[clause + 1 :]]


def _amid_gap(values: Floats, threshold: float) -> float:
    """A short decimal that parts the values as the threshold does."""
    below, above = values[values <= threshold], values[values > threshold]
    return short_decimal(float(below.max(initial=-np.inf)), float(above.min(initial=np.inf)))


class _Objective:
    def __init__(
        self, fitted: Sequence[FittedCondition], order: Order, classes: NDArray[np.int8], task: Task
    ) -> None:
        self._order, self._settings, self._ways = order, task.settings, len(order)
        self._probe_signs = np.append(np.zeros(len(classes)), task.priors.probe_signs)
        self.perfect = 1 + _LABEL_BONUS * len(order)
        self._memberships = np.zeros((len(self._probe_signs), len(order)))
        labelled = self._memberships[: len(classes)]
        labelled[np.arange(len(classes)), classes] = 1
        if task.settings.least_precision is None:  # a promised precision must hold on the labels themselves
            labelled += P["model"] * (_probabilities(fitted, order)[: len(classes)] - labelled)

    def outcomes(self, holding: Sequence[Flags]) -> Floats:
        """For each row, what it adds to the confusion matrix, flattened, and last whether it is a wrong probe."""
        predicted = np.select(holding, self._order[:-1], self._order[-1])
        cells = self._memberships[:, :, None] * np.eye(self._ways)[predicted][:, None, :]
        is_wrong = self._probe_signs == np.where(predicted == 0, -1, 1)
        return np.column_stack([cells.reshape(len(cells), -1), is_wrong])

    def merit(self, base: Floats, change: Counts) -> Figures:
        totals = base + change
        counts = totals[..., :-1].reshape(*totals.shape[:-1], self._ways, self._ways)
        is_given = counts.sum(-2) >= np.maximum(_LEAST_PREDICTED_SHARE * counts.sum(-1), 1 - 1e-6)
        return (
            merit_of(counts, self._settings)
            + _LABEL_BONUS * is_given.sum(-1)
            - _PROBE_PENALTY * totals[..., -1]
        )

    def merit_of(self, holding: Sequence[Flags]) -> float:
        return float(self.merit(self.outcomes(holding).sum(axis=0), np.zeros(1)))


def _probabilities(fitted: Sequence[FittedCondition], order: Order) -> Floats:
    """[row, class]"""
    probabilities = np.ones((len(fitted[0].scores[0].values), len(order)))
    for clause, own in enumerate(fitted):
        holds = positive_chance(own.logits(), own.formula.chromosome)
        probabilities[:, order[clause]] *= holds
        probabilities[:, list(order[clause + 1 :])] *= 1 - holds[:, None]
    return probabilities

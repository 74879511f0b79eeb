"""Setting a rule's thresholds together, for the user's metric."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import takewhile
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.evaluation.confusion import Counts, Figures
from gpsearch.rules.evaluate import Flags, Floats
from gpsearch.rules.formula import Comparison, Condition, Constant, Junction
from gpsearch.rules.simplify import significant
from gpsearch.rules.structure import features_of
from gpsearch.rules.threshold import best_cut, short_decimal
from gpsearch.search.choice.coefficients import MOST_DIGITS, Score
from gpsearch.search.choice.quality import merit_of
from gpsearch.search.genome import Shape
from gpsearch.search.kernels.loss import chance_of
from gpsearch.search.task import Order, Task

_LEAST_PREDICTED_SHARE = 0.05
"""Where it can, a rule gives each label at least this often, relative to the pairs that have it."""
_LABEL_BONUS, _PROBE_PENALTY = 3, 10
"""Each outweighs all that comes before it: the metric, which spans at most 2, and then three labels."""
_ROUNDING_LOGITS = 0.15
"""Rounding may move a threshold this far."""
_ROUNDING_SHARE = 0.003
"""Rounding may add this share to the rule's shortfall from a perfect score."""
_CHANCES_WORTH = 5000
"""Times a rule's error rate: the number of labels that its fitted chances count as."""
_LEAST_FEATURES_TO_SMOOTH = 5
"""The labels follow a logistic curve along a sum of many features. Along a few, they often do not."""


class FittedCondition(NamedTuple):
    """A clause's condition, before its thresholds are set."""

    shape: Shape
    scores: list[Score]
    """One for each comparison, over the pairs and then the probes."""
    noise: tuple[float, float] = (0.0, 0.0)
    """As in `Population`."""

    def logits(self) -> Floats:
        link = np.maximum if self.shape == Shape.OR else np.minimum
        return reduce(link, (score.logits() for score in self.scores))

    def feature_count(self) -> int:
        return len({name for score in self.scores for name in features_of(score.expression)})

    def chances(self) -> Floats:
        return chance_of(self.logits(), *self.noise)

    def holds(self, thresholds: Sequence[float]) -> Flags:
        link = np.logical_or if self.shape == Shape.OR else np.logical_and
        return reduce(link, (score.values > own for score, own in zip(self.scores, thresholds, strict=True)))

    def condition(self, thresholds: Sequence[float]) -> Condition:
        parts = tuple(
            Comparison(score.expression, ">", Constant(own))
            for score, own in zip(self.scores, thresholds, strict=True)
        )
        connective: Literal["and", "or"] = "or" if self.shape == Shape.OR else "and"
        return parts[0] if len(parts) == 1 else Junction(connective, parts)


def best_conditions(
    fitted: Sequence[FittedCondition], order: Order, classes: NDArray[np.int8], task: Task
) -> list[Condition]:
    """A clause's thresholds move together to their best place, and are rounded; the last clause first."""
    gold = np.eye(len(order))[classes]
    holding, conditions = [own.logits() > 0 for own in fitted], []
    for clause, own in reversed(list(enumerate(fitted))):
        # Only the labels themselves can assure a precision.
        is_smooth = task.settings.least_precision is None and own.feature_count() >= _LEAST_FEATURES_TO_SMOOTH
        objective = _RuleMerit(order, _smoothed(gold, fitted, order) if is_smooth else gold, task)
        shift = objective.best_shift(holding, clause, own.logits())
        thresholds = [_amid_gap(it.values, it.threshold + shift / it.logits_per_unit) for it in own.scores]
        holding[clause] = own.holds(thresholds)
        least = objective.least_after_rounding(holding)
        for place, score in enumerate(own.scores):
            for rounded in _roundings(thresholds[place], _ROUNDING_LOGITS / score.logits_per_unit):
                trial = [*thresholds[:place], rounded, *thresholds[place + 1 :]]
                if objective.merit_of(_replaced(holding, clause, own.holds(trial))) >= least:
                    thresholds = trial
                    break
        holding[clause] = own.holds(thresholds)
        conditions.append(own.condition(thresholds))
    return conditions[::-1]


def _smoothed(gold: Floats, fitted: Sequence[FittedCondition], order: Order) -> Floats:
    """The labels, [pair, class], blended with the chances that the formulas give them.

    Where the classes overlap, the best cut through the labels follows their noise. Where they hardly do, or
    the pairs are many, the labels still decide.
    """
    pairs = len(gold)
    chances, rest = np.empty_like(gold), np.ones(pairs)
    for label, own in zip(order[:-1], fitted, strict=True):
        chances[:, label] = rest * own.chances()[:pairs]
        rest = rest - chances[:, label]
    chances[:, order[-1]] = rest
    worth = _CHANCES_WORTH * np.mean(chances.argmax(axis=1) != gold.argmax(axis=1))
    return gold + (chances - gold) * (worth / (worth + pairs))


def _roundings(value: float, reach: float) -> Iterator[float]:
    """Shorter decimals within that reach, the shortest first."""
    roundings = (significant(value, digits) for digits in range(1, MOST_DIGITS))
    shorter = (0.0, *takewhile(lambda rounded: rounded != value, roundings))
    return (rounded for rounded in shorter if abs(rounded - value) <= reach)


def _replaced(holding: list[Flags], clause: int, holds: Flags) -> list[Flags]:
    return [*holding[:clause], holds, *holding[clause + 1 :]]


def _amid_gap(values: Floats, threshold: float) -> float:
    """A short decimal that parts the values as the threshold does."""
    below, above = values[values <= threshold], values[values > threshold]
    return short_decimal(float(below.max(initial=-np.inf)), float(above.min(initial=np.inf)))


class _RuleMerit:
    """The merit of a rule, from the rows in which each of its clauses holds."""

    def __init__(self, order: Order, gold: Floats, task: Task) -> None:
        self._order, self._settings, self._ways = order, task.settings, len(order)
        self._probe_signs = np.append(np.zeros(len(gold)), task.priors.probe_signs)
        self._gold = np.vstack([gold, np.zeros((len(task.priors.probe_signs), len(order)))])

    def best_shift(self, holding: list[Flags], clause: int, logits: Floats) -> float:
        """The cut of one clause's logits, while the other clauses stay as they are."""
        (accepted, wrong_if_accepted), (refused, wrong_if_refused) = (
            self._predictions(_replaced(holding, clause, np.full(len(logits), it))) for it in (True, False)
        )
        cells = (self._gold[:, :, None] * (accepted - refused)[:, None, :]).reshape(len(logits), -1)
        counts, wrong_probes = self._gold.T @ refused, wrong_if_refused.sum()

        def merit(changes: Counts) -> Figures:
            confusions = counts + changes[:, :-1].reshape(-1, self._ways, self._ways)
            return self._merit(confusions, wrong_probes + changes[:, -1])

        return best_cut(
            logits, np.column_stack([cells, wrong_if_accepted - wrong_if_refused]), merit
        ).threshold

    def merit_of(self, holding: list[Flags]) -> float:
        predicted, is_wrong = self._predictions(holding)
        return float(self._merit(self._gold.T @ predicted, np.asarray(is_wrong.sum())))

    def least_after_rounding(self, holding: list[Flags]) -> float:
        merit = self.merit_of(holding)
        return merit - _ROUNDING_SHARE * min(1 + _LABEL_BONUS * self._ways - merit, 1)

    def _predictions(self, holding: list[Flags]) -> tuple[Floats, Floats]:
        """[row, class], with 1 for the predicted class; and 1 for each row that is a misjudged probe."""
        predicted = np.select(holding, self._order[:-1], self._order[-1])
        is_wrong = self._probe_signs == np.where(predicted == 0, -1, 1)
        return np.eye(self._ways)[predicted], is_wrong.astype(np.float64)

    def _merit(self, counts: Counts, wrong_probes: Counts) -> Figures:
        is_given = counts.sum(-2) >= np.maximum(_LEAST_PREDICTED_SHARE * counts.sum(-1), 1)
        return (
            merit_of(counts, self._settings) + _LABEL_BONUS * is_given.sum(-1) - _PROBE_PENALTY * wrong_probes
        )

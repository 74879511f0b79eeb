"""An estimate for new data, from predictions on the outer folds."""

import numpy as np
from numpy.typing import NDArray

from gpsearch.evaluation.confusion import confusion_of
from gpsearch.evaluation.significance import wilson_interval
from gpsearch.search.choice.quality import quality_of
from gpsearch.search.folds import Rows
from gpsearch.search.outcome import Estimate
from gpsearch.search.task import Task

_FOLD_INFLATION = 2
"""Each outer fold helps to train the others' rules, which can double the variance of the pooled score."""


def estimate_from(task: Task, rows: Rows, predicted: NDArray[np.intp]) -> Estimate:
    gold = task.classes[rows]
    is_right = predicted == gold
    accuracy = float(is_right.mean())
    effective_pairs = max(
        1, round(len(rows) / (_FOLD_INFLATION * _design_effect(is_right, task.groups[rows])))
    )
    low, high = wilson_interval(accuracy * effective_pairs, effective_pairs)
    quality = float(quality_of(confusion_of(gold, predicted, len(task.labels)), task.settings))
    return Estimate(accuracy, low, high, quality, float(np.bincount(gold).max()) / len(rows), len(rows))


def _design_effect(is_right: NDArray[np.bool_], groups: Rows) -> float:
    """How much the variance grows because pairs that share a text tend to be right or wrong together."""
    deviations = is_right - is_right.mean()
    if not deviations.any():
        return 1.0
    return max(1.0, float(np.square(np.bincount(groups, deviations)).sum() / np.square(deviations).sum()))

"""An estimate for new data, from predictions on the folds."""

import numpy as np
from numpy.typing import NDArray

from gpsearch.evaluation.confusion import confusion_of
from gpsearch.evaluation.significance import wilson_interval
from gpsearch.search.choice.quality import quality_of
from gpsearch.search.folds import Rows
from gpsearch.search.outcome import Estimate
from gpsearch.search.task import Task

_FOLD_INFLATION = 2
"""Each fold helps to train the others' rules, which can double the variance of the pooled score."""


def estimate_from(task: Task, rows: Rows, predicted: NDArray[np.intp]) -> Estimate:
    gold, groups = task.classes[rows], task.groups[rows]
    quality = float(quality_of(confusion_of(gold, predicted, len(task.labels)), task.settings))
    is_right, is_accepted, precision = predicted == gold, predicted == 0, None
    if task.settings.least_precision is not None:
        precision = _share_with_interval(is_right[is_accepted], groups[is_accepted])
    majority = float(np.bincount(gold).max()) / len(rows)
    return Estimate(*_share_with_interval(is_right, groups), quality, majority, len(rows), precision)


def _share_with_interval(is_right: NDArray[np.bool_], groups: Rows) -> tuple[float, float, float]:
    if not len(is_right):
        return 0.0, 0.0, 1.0
    share = float(is_right.mean())
    effective_pairs = max(1, round(len(is_right) / (_FOLD_INFLATION * _design_effect(is_right, groups))))
    return share, *wilson_interval(share * effective_pairs, effective_pairs)


def _design_effect(is_right: NDArray[np.bool_], groups: Rows) -> float:
    """How much the variance grows because pairs that share a text tend to be right or wrong together."""
    deviations = is_right - is_right.mean()
    if not deviations.any():
        return 1.0
    return max(1.0, float(np.square(np.bincount(groups, deviations)).sum() / np.square(deviations).sum()))

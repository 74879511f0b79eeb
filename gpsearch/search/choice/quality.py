"""The `--metric` of many confusion matrices at once. The positive class is 0."""

import numpy as np

from gpsearch.evaluation import confusion
from gpsearch.evaluation.confusion import Counts, Figures
from gpsearch.search.settings import SearchSettings


def quality_of(counts: Counts, settings: SearchSettings) -> Figures:
    """Under `recall@P`, the recall where the precision is P or more, and otherwise 0."""
    if settings.least_precision is not None:
        is_precise = precision_of(counts) >= settings.least_precision
        return np.where(is_precise, confusion.recalls(counts)[..., 0], 0.0)
    return {
        "accuracy": confusion.accuracy,
        "balanced-accuracy": confusion.balanced_accuracy,
        "f1": lambda counts: confusion.f1_scores(counts)[..., 0],
        "macro-f1": confusion.macro_f1,
    }[settings.metric](counts)


def precision_of(counts: Counts) -> Figures:
    return confusion.precisions(counts)[..., 0]

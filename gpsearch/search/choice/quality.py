"""The search's metric, of many confusion matrices at once. The positive class is 0."""

import numpy as np

from gpsearch.evaluation import confusion
from gpsearch.evaluation.confusion import Counts, Figures
from gpsearch.search.settings import SearchSettings

_STANDARD_ERRORS = 1.645
"""A promised precision must be the lower end of a one-sided 95% interval, so that it holds on new data."""


def quality_of(counts: Counts, settings: SearchSettings) -> Figures:
    """Under `recall@P`, the recall."""
    if settings.least_precision is not None:
        return confusion.recalls(counts)[..., 0]
    return {
        "accuracy": confusion.accuracy,
        "balanced-accuracy": confusion.balanced_accuracy,
        "f1": lambda counts: confusion.f1_scores(counts)[..., 0],
        "macro-f1": confusion.macro_f1,
    }[settings.metric](counts)


def merit_of(counts: Counts, settings: SearchSettings) -> Figures:
    """What thresholds are set for. Under `recall@P` it is negative where the precision is not assured."""
    quality = quality_of(counts, settings)
    if settings.least_precision is None:
        return quality
    right, said = counts[..., 0, 0], counts[..., 0].sum(-1)
    z_squared = _STANDARD_ERRORS**2
    reach = _STANDARD_ERRORS * np.sqrt(np.abs(right * (said - right)) / np.maximum(said, 1) + z_squared / 4)
    assured = (right + z_squared / 2 - reach) / (said + z_squared)  # Wilson's bound
    # No metric of entailment bears on a second clause, so accuracy breaks the ties.
    return np.where(assured >= settings.least_precision, quality, assured - 1) + 1e-6 * confusion.accuracy(
        counts
    )

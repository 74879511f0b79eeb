"""The `--metric` of many confusion matrices at once."""

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.settings import SearchSettings

Counts = NDArray[np.float64]
"""[..., gold class, predicted class]; the positive class is 0. Counts may be fractions."""


def confusion_of(gold: NDArray[np.integer], predicted: NDArray[np.integer], ways: int) -> Counts:
    return np.bincount(gold * ways + predicted, minlength=ways * ways).reshape(ways, ways).astype(np.float64)


def quality_of(counts: Counts, settings: SearchSettings) -> NDArray[np.float64]:
    """Under `recall@P`, the recall where the precision is P or more, and otherwise 0."""
    hits, support, predicted = np.diagonal(counts, axis1=-2, axis2=-1), counts.sum(-1), counts.sum(-2)
    recall, f1 = _ratio(hits, support), _ratio(2 * hits, support + predicted)
    if settings.least_precision is not None:
        return np.where(precision_of(counts) >= settings.least_precision, recall[..., 0], 0.0)
    return {
        "accuracy": _ratio(hits.sum(-1), support.sum(-1)),
        "balanced-accuracy": recall.mean(-1),
        "f1": f1[..., 0],
        "macro-f1": f1.mean(-1),
    }[settings.metric]


def precision_of(counts: Counts) -> NDArray[np.float64]:
    return _ratio(counts[..., 0, 0], counts[..., 0].sum(-1))


def _ratio(part: NDArray[np.float64], whole: NDArray[np.float64]) -> NDArray[np.float64]:
    return part / np.maximum(whole, 1e-12)

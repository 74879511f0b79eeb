"""The figures of one confusion matrix, or of many at once. A ratio of 0 to 0 is 0, as in scikit-learn."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[Any]
"""[..., gold class, predicted class]. Counts may be fractions."""
Figures = NDArray[np.float64]


def confusion_of(gold: NDArray[np.integer], predicted: NDArray[np.integer], ways: int) -> Counts:
    return confusions_by_group(gold, predicted, ways, np.zeros(len(gold), np.intp), 1)[0]


def confusions_by_group(
    gold: NDArray[np.integer], predicted: NDArray[np.integer], ways: int, groups: NDArray[np.intp], count: int
) -> Counts:
    cells = np.bincount((groups * ways + gold) * ways + predicted, minlength=count * ways * ways)
    return cells.reshape(count, ways, ways)


def accuracy(counts: Counts) -> Figures:
    return _ratio(_hits(counts).sum(-1), counts.sum(-1).sum(-1))


def precisions(counts: Counts) -> Figures:
    return _ratio(_hits(counts), counts.sum(-2))


def recalls(counts: Counts) -> Figures:
    return _ratio(_hits(counts), counts.sum(-1))


def f1_scores(counts: Counts) -> Figures:
    return _ratio(2 * _hits(counts), counts.sum(-1) + counts.sum(-2))


def balanced_accuracy(counts: Counts) -> Figures:
    """The mean recall of the gold classes."""
    return _ratio(recalls(counts).sum(-1), (counts.sum(-1) > 0).sum(-1))


def macro_f1(counts: Counts) -> Figures:
    """The mean F1 of the classes that are gold or predicted."""
    return _ratio(f1_scores(counts).sum(-1), (counts.sum(-1) + counts.sum(-2) > 0).sum(-1))


def _hits(counts: Counts) -> Counts:
    return np.diagonal(counts, axis1=-2, axis2=-1)


def _ratio(part: Counts, whole: Counts) -> Figures:
    return part / np.maximum(whole, 1e-12)

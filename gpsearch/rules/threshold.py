"""The exact best threshold on a score."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.rules.simplify import significant

Counts = NDArray[Any]
Quality = Callable[[Counts, Counts], NDArray[Any]]
"""From the true and false positives at every cut to the quality of each. Cuts run from the one that accepts
no row to the one that accepts every defined row; NaN or -inf rules a cut out."""


class Cut(NamedTuple):
    threshold: float
    """Rows are accepted where `score > threshold`."""
    quality: float


def best_threshold(
    scores: NDArray[Any],
    is_positive: NDArray[np.bool_],
    quality: Quality | None = None,
    weights: NDArray[Any] | None = None,
) -> Cut:
    """The cut of the highest quality (accuracy by default), as a short decimal in the gap between scores.

    Equal scores stay together, and an undefined score is never accepted. Of equally good cuts the middle one
    wins. With `weights`, the counts are sums of weights.
    """
    weights = np.ones(len(scores), dtype=np.int64) if weights is None else weights
    positive, negative = weights * is_positive, weights * ~is_positive
    quality = quality or accuracy_quality(positive.sum(), negative.sum())
    return best_cut(scores, np.column_stack([positive, negative]), lambda sums: quality(*sums.T))


def best_cut(scores: NDArray[Any], counts: Counts, quality: Callable[[Counts], NDArray[Any]]) -> Cut:
    """As `best_threshold`, for a quality of any counts, [row, kind], summed over a cut's accepted rows."""
    defined = np.flatnonzero(np.isfinite(scores))
    order = defined[np.argsort(scores[defined])[::-1]]
    edges = np.concatenate(([np.inf], scores[order], [-np.inf]))
    cuts = np.flatnonzero(edges[:-1] > edges[1:])
    sums = np.zeros((len(order) + 1, counts.shape[1]), np.result_type(counts, np.int64))
    np.cumsum(counts[order], axis=0, out=sums[1:])
    with np.errstate(divide="ignore", invalid="ignore"):
        qualities = np.fmax(quality(sums[cuts]), -np.inf)
    winners = np.flatnonzero(qualities == qualities.max())
    best = winners[len(winners) // 2]
    return Cut(short_decimal(float(edges[cuts[best] + 1]), float(edges[cuts[best]])), float(qualities[best]))


def accuracy_quality(positives: float, negatives: float) -> Quality:
    return lambda true, false: (true + negatives - false) / (positives + negatives)


def f1_quality(positives: float) -> Quality:
    return lambda true, false: np.where(true > 0, 2 * true / (true + false + positives), 0.0)


def short_decimal(low: float, high: float) -> float:
    """The number of fewest digits in the middle half of the gap; `low` where no float lies between them.

    Either end may be infinite.
    """
    if low == -np.inf and high == np.inf:
        return 0.0
    largest = float(np.finfo(np.float64).max)
    low = max(low if low > -np.inf else high - 2 * (abs(high) or 1), -largest)
    high = min(high if high < np.inf else low + 2 * (abs(low) or 1), largest)
    middle, reach = low / 2 + high / 2, high / 4 - low / 4
    rounded = (significant(middle, digits) for digits in range(1, 18))
    for candidate in (0.0, *rounded):
        if low < candidate < high and abs(candidate - middle) <= reach:
            return candidate
    return low

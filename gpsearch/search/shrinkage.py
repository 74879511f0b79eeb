"""The prior on a formula's weights: a ridge that shrinks them towards 0, or towards a starting rule.

That rule is the *target*. The ridge spares the part of a formula's variance that lies along the target's
weights, so a few labels adjust the target and many can replace it.
"""

import numpy as np
from numpy.typing import NDArray

from gpsearch.rules.evaluate import Floats
from gpsearch.search.kernels.regression import MEAN_SHARE
from gpsearch.search.kernels.workspace import Ridge
from gpsearch.search.target import Target
from gpsearch.search.translation import Vocabulary

_STRENGTH, _STRENGTH_PER_PAIR = 20.0, 0.06
"""The prior counts as about this many pairs. With no target, it counts as fewer on a small table."""
_SMALL_VARIANCE, _SMALL_VARIANCE_FROM_TARGET = 0.1, 1.0
_SPARED_SHARE = 0.99
_LEAST_TERM_SHARE = 0.1
"""Of the variance of the target. So a term that few pairs show, such as a rare flag, keeps its weight."""
_BOUNDARY_STRENGTH = 16
"""The target's threshold counts as this many pairs."""


def ridge_for(target: Target, vocabulary: Vocabulary, columns: NDArray[np.float32]) -> Ridge:
    """`columns` is [feature, pair], scaled, without the probes."""
    features, pairs = columns.shape
    variances, alignments = np.zeros((2, 1 + features))
    if not (target.weights and pairs):
        strength = min(_STRENGTH, _STRENGTH_PER_PAIR * pairs)
        return Ridge(strength, _SMALL_VARIANCE, False, variances, alignments)
    places = np.array([vocabulary.names.index(name) for name in target.weights])
    weights = np.divide([*target.weights.values()], [vocabulary.scalings[it].factor for it in places])
    weights /= np.abs(weights).max()
    own = columns[places].astype(np.float64)
    shares = weights**2 * (own.var(axis=1) + MEAN_SHARE * own.mean(axis=1) ** 2)
    shares = np.maximum(shares, _LEAST_TERM_SHARE * (shares.sum() or 1))
    variances[1 + places] = shares / weights**2
    alignments[1 + places] = shares / weights * np.sqrt(_SPARED_SHARE / shares.sum())
    return Ridge(_STRENGTH, _SMALL_VARIANCE_FROM_TARGET, True, variances, alignments)


def boundary_shift(logits: Floats, target_margins: Floats) -> float:
    """In logits: how far a fitted boundary moves towards the target's, which is far on few pairs only."""
    if not target_margins.min() < target_margins.max():
        return 0.0
    margins = target_margins / np.abs(target_margins).max()  # or their squares could overflow
    deviations = margins - margins.mean()
    at_boundary = logits.mean() - margins.mean() * (deviations @ logits) / (deviations @ deviations)
    return float(at_boundary * _BOUNDARY_STRENGTH / (_BOUNDARY_STRENGTH + len(logits)))

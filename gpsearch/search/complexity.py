"""What each feature and constant adds to a formula's complexity: the loss, in nats, that it must save.

The best of many candidates saves some loss by chance, and the more candidates, the more it saves.
"""

import math

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.tune import P


def leaf_complexities(
    columns: NDArray[np.float32], is_positive: NDArray[np.bool_], directions: NDArray[np.int64]
) -> NDArray[np.float64]:
    """As `Leaves.complexities`, from `columns`, which is [feature, pair].

    A feature is a cheap term where there is reason to expect it: it declares a direction, or tells the classes
    apart by itself.
    """
    choice = math.log(len(columns))
    is_expected = (directions != 0) | (np.abs(association(columns, is_positive)) > P["z"])
    alone = np.where(is_expected, P["cheap"], P["plain"] + choice)
    features = np.column_stack([alone, np.full(len(columns), P["leaf"] + max(choice, 1.5))])
    return np.vstack([[0.0, P["const"]], features])


def association(columns: NDArray[np.float32], is_positive: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Each feature's correlation with the label, in standard errors."""
    if not len(is_positive):
        return np.zeros(len(columns))
    labels = (is_positive - is_positive.mean()).astype(np.float32)
    spread = columns.std(axis=1) * math.sqrt(np.square(labels).sum())
    return np.einsum("fp,p->f", columns, labels) / np.maximum(spread, 1e-6)

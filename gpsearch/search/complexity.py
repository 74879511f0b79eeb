"""What each part of a formula adds to its complexity: the loss, in nats, that the part must save.

The best of many candidates saves some loss by chance, and the more candidates there are, the more it saves.
"""

import math

import numpy as np
from numpy.typing import NDArray

EXPECTED_TERM = 0.5
"""A feature as a term by itself, where it declares a direction or tells the classes apart alone."""
TARGET_TERM = -1.0
"""A feature of the shrinkage target. It takes evidence to drop one."""
OTHER_TERM = 2.5
"""Any other lone feature. The choice among the features comes on top, as it does inside a gene."""
LEAST_CHOICE = 1.5
WEAK_TERM, WEAK_SHARE = 4.0, 0.005
"""On top, for a term with less than that share of the variance, which moves the boundary past few pairs."""
CONSTANT = 2.0
OPERATOR = 2.0
MIN_OR_MAX = 5.0
"""More, since these can imitate an `and` or an `or`, which reads better."""
JUNCTION = 1.5
GROWTH_WITH_SHARPNESS = 0.08
"""A sharp boundary can be bent round single pairs, so there every part costs more."""
_CLEAR_ASSOCIATION = 3.3
"""In standard errors: one idle feature in a thousand reaches it."""


def leaf_complexities(
    columns: NDArray[np.float32],
    is_positive: NDArray[np.bool_],
    directions: NDArray[np.int64],
    is_in_target: NDArray[np.bool_],
) -> NDArray[np.float64]:
    """As `Leaves.complexities`, from `columns`, which is [feature, pair]."""
    choice = math.log(len(columns))
    is_expected = (directions != 0) | (np.abs(association(columns, is_positive)) > _CLEAR_ASSOCIATION)
    alone = np.select([is_in_target, is_expected], [TARGET_TERM, EXPECTED_TERM], OTHER_TERM + choice)
    features = np.column_stack([alone, np.full(len(columns), max(choice, LEAST_CHOICE))])
    return np.vstack([[0.0, CONSTANT], features])


def association(columns: NDArray[np.float32], is_positive: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Each feature's correlation with the label, in standard errors."""
    if not len(is_positive):
        return np.zeros(len(columns))
    labels = (is_positive - is_positive.mean()).astype(np.float32)
    spread = columns.std(axis=1) * math.sqrt(np.square(labels).sum())
    return np.einsum("fp,p->f", columns, labels) / np.maximum(spread, 1e-6)

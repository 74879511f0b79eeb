"""The labels of the entailment task."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

ENTAILMENT = "entailment"
NOT_ENTAILMENT = "not_entailment"
CONTRADICTION = "contradiction"
UNKNOWN = "unknown"
NO_LABEL = ""

TWO_WAY = (ENTAILMENT, NOT_ENTAILMENT)
THREE_WAY = (ENTAILMENT, CONTRADICTION, UNKNOWN)

Strings = NDArray[Any]
"""A one-dimensional object array of `str`."""


def ways_of(labels: Strings) -> int:
    """3 where the labels tell contradiction from unknown, otherwise 2."""
    present = set(labels)
    return 3 if present & {CONTRADICTION, UNKNOWN} and NOT_ENTAILMENT not in present else 2


def fold_to_two_way(labels: Strings) -> Strings:
    return np.where((labels == CONTRADICTION) | (labels == UNKNOWN), NOT_ENTAILMENT, labels)

"""The labels of the entailment task, and telling them from a user's own class names."""

from collections.abc import Iterable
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
MOST_CLASSES = 3

Strings = NDArray[Any]
"""A one-dimensional object array of `str`."""


def is_entailment_task(labels: Iterable[str]) -> bool:
    """False where any label is a class name of the user's own, such as `benign`."""
    return set(labels) <= {*TWO_WAY, *THREE_WAY, NO_LABEL}


def ways_of(labels: Iterable[str]) -> int:
    """3 where the labels tell contradiction from unknown, or are three classes of the user's; otherwise 2."""
    present = set(labels) - {NO_LABEL}
    if not is_entailment_task(present):
        return 3 if len(present) > 2 else 2
    return 3 if present & {CONTRADICTION, UNKNOWN} and NOT_ENTAILMENT not in present else 2


def fold_to_two_way(labels: Strings) -> Strings:
    """Contradiction and unknown become not_entailment. A user's own classes stay as they are."""
    if not is_entailment_task(labels):
        return labels
    return np.where((labels == CONTRADICTION) | (labels == UNKNOWN), NOT_ENTAILMENT, labels)

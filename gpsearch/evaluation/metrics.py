"""Figures from a confusion matrix, and average precision. A ratio of 0 to 0 is 0, as in scikit-learn."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gpsearch.evaluation.significance import wilson_interval
from gpsearch.labels import ENTAILMENT

Classes = NDArray[np.intp]
"""Each row's label, as a position in a tuple of labels."""


@dataclass(frozen=True)
class Confusion:
    labels: tuple[str, ...]
    counts: list[list[int]]
    """A row for each gold label and a column for each predicted one."""

    @classmethod
    def of(cls, labels: tuple[str, ...], gold: Classes, predicted: Classes) -> Self:
        return cls.by_group(labels, gold, predicted, np.zeros_like(gold), 1)[0]

    @classmethod
    def by_group(
        cls, labels: tuple[str, ...], gold: Classes, predicted: Classes, groups: Classes, group_count: int
    ) -> list[Self]:
        ways = len(labels)
        cells = np.bincount((groups * ways + gold) * ways + predicted, minlength=group_count * ways * ways)
        return [cls(labels, counts) for counts in cells.reshape(group_count, ways, ways).tolist()]

    @property
    def total(self) -> int:
        return sum(map(sum, self.counts))

    @property
    def correct(self) -> int:
        return sum(row[place] for place, row in enumerate(self.counts))

    @property
    def accuracy(self) -> float:
        return _ratio(self.correct, self.total)

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        return wilson_interval(self.correct, self.total)

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the gold classes."""
        return fmean(self.recall(label) for label in self.labels if self.support(label))

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the classes that are gold or predicted."""
        return fmean(self.f1(label) for label in self.labels if self.support(label) or self.predicted(label))

    def hits(self, label: str) -> int:
        place = self.labels.index(label)
        return self.counts[place][place]

    def support(self, label: str) -> int:
        return sum(self.counts[self.labels.index(label)])

    def predicted(self, label: str) -> int:
        place = self.labels.index(label)
        return sum(row[place] for row in self.counts)

    def precision(self, label: str = ENTAILMENT) -> float:
        return _ratio(self.hits(label), self.predicted(label))

    def recall(self, label: str = ENTAILMENT) -> float:
        return _ratio(self.hits(label), self.support(label))

    def f1(self, label: str = ENTAILMENT) -> float:
        return _ratio(2 * self.hits(label), self.support(label) + self.predicted(label))

    def headline(self) -> dict[str, Any]:
        """Accuracy, and the precision, recall and F1 of entailment."""
        return {"accuracy": self.accuracy, **self._class_figures(ENTAILMENT)}

    def to_json(self) -> dict[str, Any]:
        return {
            **self.headline(),
            "ways": len(self.labels),
            "correct": self.correct,
            "accuracy_interval": list(self.accuracy_interval),
            "precision_interval": list(wilson_interval(self.hits(ENTAILMENT), self.predicted(ENTAILMENT))),
            "recall_interval": list(wilson_interval(self.hits(ENTAILMENT), self.support(ENTAILMENT))),
            "balanced_accuracy": self.balanced_accuracy,
            "macro_f1": self.macro_f1,
            "classes": {
                label: {**self._class_figures(label), "pairs": self.support(label)} for label in self.labels
            },
            "confusion": {
                gold: dict(zip(self.labels, row, strict=True))
                for gold, row in zip(self.labels, self.counts, strict=True)
            },
        }

    def _class_figures(self, label: str) -> dict[str, float]:
        return {"precision": self.precision(label), "recall": self.recall(label), "f1": self.f1(label)}


def average_precision(margins: NDArray[np.float64], is_positive: NDArray[np.bool_]) -> float | None:
    """The mean precision at each positive, down the ranking; None where there is no positive.

    Equal margins share one rank, and undefined ones share the last.
    """
    if not is_positive.any():
        return None
    # NumPy sorts and searches with NaN last, so negated margins are in ranking order.
    ranking, positives = np.sort(-margins), np.sort(-margins[is_positive])
    retrieved, found = (np.searchsorted(among, positives, side="right") for among in (ranking, positives))
    return float(np.mean(found / retrieved))


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0

"""A confusion matrix with named labels, and average precision."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gpsearch.evaluation import confusion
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
        return cls(labels, confusion.confusion_of(gold, predicted, len(labels)).tolist())

    @classmethod
    def by_group(
        cls, labels: tuple[str, ...], gold: Classes, predicted: Classes, groups: Classes, group_count: int
    ) -> list[Self]:
        matrices = confusion.confusions_by_group(gold, predicted, len(labels), groups, group_count)
        return [cls(labels, counts) for counts in matrices.tolist()]

    @property
    def total(self) -> int:
        return sum(map(sum, self.counts))

    @property
    def correct(self) -> int:
        return sum(row[place] for place, row in enumerate(self.counts))

    @property
    def accuracy(self) -> float:
        return float(confusion.accuracy(np.array(self.counts)))

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        return wilson_interval(self.correct, self.total)

    @property
    def balanced_accuracy(self) -> float:
        return float(confusion.balanced_accuracy(np.array(self.counts)))

    @property
    def macro_f1(self) -> float:
        return float(confusion.macro_f1(np.array(self.counts)))

    def hits(self, label: str) -> int:
        place = self.labels.index(label)
        return self.counts[place][place]

    def support(self, label: str) -> int:
        return sum(self.counts[self.labels.index(label)])

    def predicted(self, label: str) -> int:
        place = self.labels.index(label)
        return sum(row[place] for row in self.counts)

    def precision(self, label: str = ENTAILMENT) -> float:
        return float(confusion.precisions(np.array(self.counts))[self.labels.index(label)])

    def recall(self, label: str = ENTAILMENT) -> float:
        return float(confusion.recalls(np.array(self.counts))[self.labels.index(label)])

    def f1(self, label: str = ENTAILMENT) -> float:
        return float(confusion.f1_scores(np.array(self.counts))[self.labels.index(label)])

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

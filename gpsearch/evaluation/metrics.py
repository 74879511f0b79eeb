"""A confusion matrix with named labels, average precision and calibration error."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gpsearch.evaluation import confusion
from gpsearch.evaluation.significance import wilson_interval

RELIABILITY_BINS = 10

Classes = NDArray[np.intp]
"""Each row's label, as a position in a tuple of labels."""


@dataclass(frozen=True)
class Confusion:
    labels: tuple[str, ...]
    """The first is the positive class: entailment, where that is the task."""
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

    def precision(self, label: str | None = None) -> float:
        return float(confusion.precisions(np.array(self.counts))[self._place(label)])

    def recall(self, label: str | None = None) -> float:
        return float(confusion.recalls(np.array(self.counts))[self._place(label)])

    def f1(self, label: str | None = None) -> float:
        return float(confusion.f1_scores(np.array(self.counts))[self._place(label)])

    def headline(self) -> dict[str, Any]:
        """Accuracy, and the precision, recall and F1 of the positive class."""
        return {"accuracy": self.accuracy, **self._class_figures(self.labels[0])}

    def to_json(self) -> dict[str, Any]:
        positive = self.labels[0]
        return {
            **self.headline(),
            "ways": len(self.labels),
            "positive_label": positive,
            "correct": self.correct,
            "accuracy_interval": list(self.accuracy_interval),
            "precision_interval": list(wilson_interval(self.hits(positive), self.predicted(positive))),
            "recall_interval": list(wilson_interval(self.hits(positive), self.support(positive))),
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

    def _place(self, label: str | None) -> int:
        return 0 if label is None else self.labels.index(label)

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


class Reliability(NamedTuple):
    """The rows grouped by their stated chance, in bins of equal width. Empty bins are left out."""

    stated: NDArray[np.float64]
    """Each bin's mean chance."""
    observed: NDArray[np.float64]
    """The share of its rows that are positive."""
    rows: NDArray[np.intp]


def reliability(chances: NDArray[np.float64], is_positive: NDArray[np.bool_]) -> Reliability:
    bins = np.searchsorted(np.linspace(0, 1, RELIABILITY_BINS + 1)[1:-1], chances)
    rows = np.bincount(bins)
    stated, observed = (np.bincount(bins, part)[rows > 0] / rows[rows > 0] for part in (chances, is_positive))
    return Reliability(stated, observed, rows[rows > 0])


def calibration_error(chances: NDArray[np.float64], is_positive: NDArray[np.bool_]) -> float:
    """The expected calibration error: the mean gap between stated and observed, weighted by rows."""
    stated, observed, rows = reliability(chances, is_positive)
    return float(np.average(np.abs(stated - observed), weights=rows))

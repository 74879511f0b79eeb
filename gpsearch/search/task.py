"""Everything about a search that never changes."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpsearch.errors import InputError
from gpsearch.labels import ENTAILMENT
from gpsearch.search.folds import INNER_FOLDS, OUTER_FOLDS, Role, Rows, at_most, can_resample, deal, groups_of
from gpsearch.search.genome import MOST_FEATURES, Population, Shape, silent_population
from gpsearch.search.problem import Problem
from gpsearch.search.scaling import Scaling, scaling_for, without_outliers
from gpsearch.search.settings import DEFAULT_MAX_SIZE, SMALLEST_CONDITION, SearchSettings
from gpsearch.search.starts import encode_starts
from gpsearch.search.translation import Vocabulary
from gpsearch.table import Table

HEAD_LENGTH = 7
_EXTREME_SCALE = 1e40
_LARGEST_CLAUSE_SHARE = 0.7

Order = tuple[int, ...]
"""Classes in the order of a rule's clauses; the last is the class for when none holds."""


class Stream(IntEnum):
    """Independent random streams under the one seed."""

    FOLDS = 0
    SAMPLE = 1
    BREEDING = 2
    MIGRATION = 3


@dataclass(frozen=True, eq=False)
class Task:
    settings: SearchSettings
    vocabulary: Vocabulary
    columns: NDArray[np.float32]
    """[feature, pair], scaled."""
    labels: tuple[str, ...]
    """The positive class comes first."""
    classes: NDArray[np.int8]
    groups: Rows
    folds: NDArray[np.int8]
    islands: int
    max_size: int
    max_clause_size: int
    starts: dict[Shape, Population]
    """There is always an entry for each shape, so its arrays give the chromosomes' dimensions."""

    @property
    def clauses(self) -> int:
        return len(self.labels) - 1

    @property
    def island_rows(self) -> int:
        return min(len(self.classes), self.settings.max_rows)

    def rng(self, stream: Stream, *place: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, stream, *place])

    @cached_property
    def operators(self) -> tuple[str, ...]:
        """In print, a product of columns of extreme scale would need a weight that no float holds."""
        if all(1 / _EXTREME_SCALE < it.factor < _EXTREME_SCALE for it in self.vocabulary.scalings):
            return self.settings.operators
        return tuple(name for name in self.settings.operators if name not in ("mul", "square", "cube"))

    def silent(self, count: int) -> Population:
        _, genes, length = self.starts[Shape.FREE].symbols.shape
        return silent_population(count, genes, length // 2)

    def scope_rows(self, scope: int) -> Rows:
        return np.flatnonzero(self.folds != scope)

    def split(self, role: Role, island: int, resample: int) -> tuple[Rows, Rows]:
        """An island's training pairs, and the pairs on which its formulas are validated."""
        rng = self.rng(Stream.SAMPLE, island, resample)
        training = self.scope_rows(role.scope)
        held_out = np.flatnonzero(self.folds == role.scope)
        if role.resamples:
            is_held = deal(self.groups[training], self.classes[training], INNER_FOLDS, rng) == 0
            training, held_out = training[~is_held], training[is_held]
        return self.sample(training, rng), at_most(held_out, self.settings.max_rows, rng)

    def sample(self, rows: Rows, rng: np.random.Generator) -> Rows:
        """At most `max_rows` of them, and always some of each class that they hold."""
        if len(rows) <= self.settings.max_rows:
            return rows
        share = self.settings.max_rows / len(rows)
        by_class = (rows[self.classes[rows] == label] for label in range(len(self.labels)))
        return np.sort(np.concatenate([at_most(part, int(share * len(part)) or 1, rng) for part in by_class]))

    def problem(self, rows: Rows, order: Order, clause: int) -> Problem:
        """A clause tells its class from the later ones, on pairs of those classes."""
        rows = rows[np.isin(self.classes[rows], order[clause:])]
        leaf_sizes = np.array([scaling.printed_size for scaling in self.vocabulary.scalings])
        return Problem(
            self.columns.take(rows, axis=1), self.classes[rows] == order[clause], leaf_sizes, self.silent(1)
        )


def new_task(table: Table, settings: SearchSettings) -> Task:
    labels = _labels_of(table)
    classes = np.zeros(len(table), np.int8)
    for place, label in enumerate(labels):
        classes[table.labels == label] = place
    vocabulary, columns = _scaled_columns(table)
    max_size, max_clause_size = _size_limits(settings, len(labels))
    groups = groups_of(table)
    resampled = can_resample(groups, classes)
    genes = 2 * max(2, max_clause_size // 4)
    return Task(
        settings=settings,
        vocabulary=vocabulary,
        columns=columns,
        labels=labels,
        classes=classes,
        groups=groups,
        folds=deal(groups, classes, OUTER_FOLDS, np.random.default_rng([settings.seed, Stream.FOLDS])),
        islands=settings.islands if resampled else 1,
        max_size=max_size,
        max_clause_size=max_clause_size,
        starts=encode_starts(settings.starts, vocabulary, genes, HEAD_LENGTH, max_clause_size),
    )


def _labels_of(table: Table) -> tuple[str, ...]:
    present = sorted(set(table.labels))
    if len(present) < 2:
        found = f"only the label '{present[0]}'" if present else "no labelled pairs"
        raise InputError(f"{table.source} has {found}. A search needs pairs of two classes or three.")
    if len(present) > 3:
        raise InputError(f"{table.source} has {len(present)} classes. A search takes two or three.")
    positive = ENTAILMENT if ENTAILMENT in present else present[-1]
    return (positive, *(label for label in present if label != positive))


def _scaled_columns(table: Table) -> tuple[Vocabulary, NDArray[np.float32]]:
    varying = np.flatnonzero(table.values.min(axis=0) < table.values.max(axis=0))
    if not len(varying):
        raise InputError(
            f"No feature of {table.source} differs between its pairs, so no rule can tell them apart."
        )
    if len(varying) > MOST_FEATURES:
        raise InputError(f"{table.source} has {len(varying):,} features; the limit is {MOST_FEATURES:,}.")
    columns = np.empty((len(varying), len(table)), np.float32)
    scalings: list[Scaling] = []
    for scaled, position in zip(columns, varying, strict=True):
        column = without_outliers(np.ascontiguousarray(table.values[:, position]))
        scalings.append(scaling := scaling_for(column))
        scaled[:] = np.clip((column - scaling.centre) * scaling.factor, -1e9, 1e9)
    names = tuple(table.names[position] for position in varying)
    return Vocabulary(names, tuple(scalings)), columns


def _size_limits(settings: SearchSettings, ways: int) -> tuple[int, int]:
    """The limits for a rule, and for one of its clauses."""
    max_size = settings.max_size or DEFAULT_MAX_SIZE[ways]
    smallest = SMALLEST_CONDITION * (ways - 1)
    if max_size < smallest:
        raise InputError(f"--max-size must be {smallest} or more for a {ways}-way rule, not {max_size}.")
    if ways == 2:
        return max_size, max_size
    return max_size, min(max_size - SMALLEST_CONDITION, round(_LARGEST_CLAUSE_SHARE * max_size))

"""Everything about a search that never changes."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpsearch.errors import InputError
from gpsearch.labels import ENTAILMENT
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.structure import size
from gpsearch.search.complexity import leaf_complexities
from gpsearch.search.folds import (
    FOLDS,
    Rows,
    assign_folds,
    at_most,
    can_cross_validate,
    fold_left_out_by,
    groups_of,
)
from gpsearch.search.genome import MOST_FEATURES, Population, Shape, silent_population
from gpsearch.search.kernels.bounds import FALLS, FLAT, RISES
from gpsearch.search.kernels.workspace import Leaves
from gpsearch.search.priors import NO_PRIORS, Priors
from gpsearch.search.problem import Problem
from gpsearch.search.scaling import Scaling, scaling_for, without_outliers
from gpsearch.search.settings import DEFAULT_MAX_SIZE, SMALLEST_CONDITION, SearchSettings
from gpsearch.search.shrinkage import ridge_for
from gpsearch.search.starts import encode_starts
from gpsearch.search.target import NO_TARGET, Target, target_of
from gpsearch.search.translation import Vocabulary
from gpsearch.table import Table

HEAD_LENGTH = 7
_EXTREME_SCALE = 1e40
_LARGEST_SCALED_VALUE = 1e9
_LARGEST_CLAUSE_SHARE = 0.7

Order = tuple[int, ...]
"""Classes in the order of a rule's clauses; the last is the class for when none holds."""


class Stream(IntEnum):
    """Independent random streams under the one seed."""

    FOLDS = 0
    SAMPLE = 1
    BREEDING = 2


@dataclass(frozen=True, eq=False)
class Task:
    settings: SearchSettings
    priors: Priors
    """Those in force: none where the settings or the labels rule them out."""
    target: Target
    vocabulary: Vocabulary
    columns: NDArray[np.float32]
    """[feature, pair], scaled. The probes follow the pairs."""
    ranges: NDArray[np.float64]
    """[feature, 2], scaled: every formula must be defined throughout them."""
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
        return tuple(name for name in self.settings.operators if name not in ("mul", "div", "square", "cube"))

    @cached_property
    def directions(self) -> NDArray[np.int64]:
        return np.array([self.priors.directions.get(name, 0) for name in self.vocabulary.names], np.int64)

    def silent(self, count: int) -> Population:
        _, genes, length = self.starts[Shape.FREE].symbols.shape
        return silent_population(count, genes, length // 2)

    def training_rows(self, island: int, multiple: int = 1) -> Rows:
        """The pairs that an island may see; of a large table, that multiple of `max_rows`."""
        return self._sample(np.flatnonzero(self.folds != fold_left_out_by(island)), island, multiple)

    def held_out_rows(self, island: int) -> Rows:
        return self._sample(np.flatnonzero(self.folds == fold_left_out_by(island)), island, 1)

    def _sample(self, rows: Rows, island: int, multiple: int) -> Rows:
        """With some of each class that the rows hold."""
        if len(rows) <= multiple * self.settings.max_rows:
            return rows
        share, rng = multiple * self.settings.max_rows / len(rows), self.rng(Stream.SAMPLE, island)
        by_class = (rows[self.classes[rows] == label] for label in range(len(self.labels)))
        return np.sort(np.concatenate([at_most(part, int(share * len(part)) or 1, rng) for part in by_class]))

    def problem(self, rows: Rows, order: Order, clause: int, like: Population | None = None) -> Problem:
        """A clause tells its class from the later ones, on pairs of those classes.

        Directions and probes bear on the clause for entailment alone.
        """
        rows = rows[np.isin(self.classes[rows], order[clause:])]
        is_positive, is_bound = self.classes[rows] == order[clause], (clause, order[clause]) == (0, 0)
        probe_signs = np.array(self.priors.probe_signs if is_bound else (), np.float32)
        columns = self.columns.take(np.append(rows, len(self.classes) + np.arange(len(probe_signs))), axis=1)
        directions = self.directions * is_bound
        ridge = ridge_for(NO_TARGET if clause else self.target, self.vocabulary, columns[:, : len(rows)])
        leaves = Leaves(
            sizes=np.array([1, *(scaling.printed_size for scaling in self.vocabulary.scalings)]),
            ranges=np.vstack([[1.0, 1.0], self.ranges]),
            trends=np.array([FLAT, RISES, FALLS])[np.append(0, directions)],
            complexities=leaf_complexities(
                columns[:, : len(rows)], is_positive, directions, ridge.variances[1:] > 0
            ),
        )
        return Problem(columns, is_positive, probe_signs, leaves, ridge, like or self.silent(1))

    def problems(self, rows: Rows, order: Order) -> list[Problem]:
        return [self.problem(rows, order, clause) for clause in range(self.clauses)]


def new_task(table: Table, settings: SearchSettings, priors: Priors = NO_PRIORS) -> Task:
    labels = _labels_of(table)
    classes = np.zeros(len(table), np.int8)
    for place, label in enumerate(labels):
        classes[table.labels == label] = place
    if labels[0] != ENTAILMENT or not settings.directions:
        priors = Priors(target=priors.target)
    target = target_of(parse_rule(priors.target)) if priors.target else NO_TARGET
    vocabulary, columns, ranges = _scaled_columns(table, priors, target)
    fixed = {name: float(table.column(name)[0]) for name in set(table.names) - set(vocabulary.names)}
    max_size, max_clause_size = _size_limits(settings, len(labels))
    groups = groups_of(table)
    genes = 2 * max(2, max_clause_size // 4)
    return Task(
        settings=settings,
        priors=priors,
        target=target,
        vocabulary=vocabulary,
        columns=columns,
        ranges=ranges,
        labels=labels,
        classes=classes,
        groups=groups,
        folds=assign_folds(groups, classes, FOLDS, np.random.default_rng([settings.seed, Stream.FOLDS])),
        islands=settings.islands if can_cross_validate(groups, classes) else 1,
        max_size=max_size,
        max_clause_size=max_clause_size,
        starts=encode_starts(settings.starts, vocabulary, fixed, genes, HEAD_LENGTH),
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


def _scaled_columns(
    table: Table, priors: Priors, target: Target
) -> tuple[Vocabulary, NDArray[np.float32], NDArray[np.float64]]:
    """The features that vary or are in the target, their scaled values, and their scaled ranges."""
    lows, highs = table.values.min(axis=0), table.values.max(axis=0)
    if not (lows < highs).any():
        raise InputError(
            f"No feature of {table.source} differs between its pairs, so no rule can tell them apart."
        )
    probes = np.array([priors.probes.get(name, ()) for name in table.names])
    is_in_target = [name in target.weights for name in table.names]
    varying = np.flatnonzero((lows < highs) | (probes != lows[:, None]).any(axis=1) | is_in_target)
    if len(varying) > MOST_FEATURES:
        raise InputError(f"{table.source} has {len(varying):,} features; the limit is {MOST_FEATURES:,}.")
    names = tuple(table.names[position] for position in varying)
    columns = np.empty((len(varying), len(table) + probes.shape[1]), np.float32)
    ranges = np.empty((len(varying), 2))
    scalings: list[Scaling] = []
    for place, position in enumerate(varying):
        column = np.append(
            without_outliers(np.ascontiguousarray(table.values[:, position])), probes[position]
        )
        scalings.append(scaling := scaling_for(column))
        known = [lows[position], highs[position], *probes[position], *priors.ranges.get(names[place], ())]
        columns[place], ranges[place] = (
            np.clip((values - scaling.centre) * scaling.factor, -_LARGEST_SCALED_VALUE, _LARGEST_SCALED_VALUE)
            for values in (column, np.array([min(known), max(known)]))
        )
    return Vocabulary(names, tuple(scalings)), columns, ranges


def _size_limits(settings: SearchSettings, ways: int) -> tuple[int, int]:
    """The limits for a rule, and for one of its clauses."""
    max_size = settings.max_size or DEFAULT_MAX_SIZE[ways]
    smallest = SMALLEST_CONDITION * (ways - 1)
    if max_size < smallest:
        raise InputError(f"`max_size` must be {smallest} or more for a {ways}-way rule, not {max_size}.")
    max_clause_size = max_size
    if ways > 2:
        max_clause_size = min(max_size - SMALLEST_CONDITION, round(_LARGEST_CLAUSE_SHARE * max_size))
    for clause in (clause for formula in settings.starts for clause in parse_rule(formula).clauses):
        if size(clause.condition) > max_clause_size:
            share = f" for one condition of a {ways}-way rule of size {max_size}" * (ways > 2)
            raise InputError(
                f"Cannot start from a condition of size {size(clause.condition)}, since this search's "
                f"limit is {max_clause_size}{share}. Raise `max_size`."
            )
    return max_size, max_clause_size

"""Choosing a scope's rule on held-out pairs, and printing it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gpsearch.rules.evaluate import label_positions
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.structure import labels_of
from gpsearch.search.folds import Rows
from gpsearch.search.fronts import DEFAULT_TASTE, TASTES, Entry, Pick, Taste
from gpsearch.search.genome import Shape
from gpsearch.search.island import Island
from gpsearch.search.quality import Counts, confusion_of
from gpsearch.search.rounds import Archipelago
from gpsearch.search.task import Task
from gpsearch.search.thresholds import best_conditions
from gpsearch.search.translation import decode
from gpsearch.search.wording import Score, word
from gpsearch.tables.model import Table

_FINAL_STEPS = 40
PLAINNESS = 0.001


def held_out_losses(state: Archipelago, scope: int) -> NDArray[np.float64] | None:
    """The mean Brier score of each taste, over every resample so far that may inform that scope."""
    totals = sum(
        (island.validation + island.past_validation for island in state.informants(scope)),
        np.zeros(len(TASTES) + 1),
    )
    return totals[:-1] / totals[-1] if totals[-1] else None


def choose_taste(state: Archipelago, scope: int) -> Taste:
    """The plainest taste that is as good as the best, within a hair."""
    losses = held_out_losses(state, scope)
    if losses is None:
        return DEFAULT_TASTE
    return TASTES[int(np.argmax(losses <= losses.min() * (1 + PLAINNESS)))]


class Printer:
    """Makes rules of an island's entries, with constants and thresholds fitted on some pairs."""

    def __init__(self, task: Task, table: Table, island: Island, rows: Rows) -> None:
        self._task, self._island = task, island
        self.table, self.classes = numbers_of(table, rows), task.classes[rows]
        self._problems = [task.problem(rows, island.order, clause) for clause in range(task.clauses)]
        self._worded: dict[Entry, tuple[Shape, list[Score]]] = {}

    def rule(self, pick: Pick) -> Rule:
        task, order = self._task, self._island.order
        conditions = best_conditions(
            [self._word(entry) for entry in pick], order, self.classes, task.settings
        )
        clauses = tuple(
            Clause(task.labels[label], condition) for label, condition in zip(order, conditions, strict=False)
        )
        return Rule(clauses, task.labels[order[-1]])

    def _word(self, entry: Entry) -> tuple[Shape, list[Score]]:
        if entry not in self._worded:
            chromosome = self._island.fronts[entry.clause, entry.shape].take([entry.place])
            self._problems[entry.clause].fit(chromosome, entry.shape, _FINAL_STEPS)
            comparisons = decode(chromosome, 0, entry.shape, self._task.vocabulary)
            self._worded[entry] = entry.shape, [word(terms, self.table) for terms in comparisons]
        return self._worded[entry]


def numbers_of(table: Table, rows: Rows) -> Table:
    """Those rows, which must be in order, without the cost of copying what no rule reads."""
    return table if len(rows) == len(table) else replace(table, meta={}).take(rows)


def confusion(task: Task, rule: Rule, table: Table, classes: NDArray[np.int8]) -> Counts:
    class_of_position = np.array([task.labels.index(label) for label in labels_of(rule)])
    return confusion_of(classes, class_of_position[label_positions(rule, table)], len(task.labels))

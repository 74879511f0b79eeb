"""The rules that one scope's islands have come to."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.choice.printing import Printer, numbers_of, predicted_classes
from gpsearch.search.choice.selection import choose_formulas, choose_taste
from gpsearch.search.folds import Rows, role_of
from gpsearch.search.fronts import Formula, Menu, formulas_at
from gpsearch.search.rounds import Archipelago
from gpsearch.search.task import Task
from gpsearch.table import Table


class Scope:
    def __init__(self, task: Task, table: Table, state: Archipelago, number: int) -> None:
        self._task, self._table, self._state, self._number = task, table, state, number
        self.leader = state.leader(number)
        self.menu = Menu(self.leader.fronts, task.max_size)
        self.taste = choose_taste(task, state, number)

    @cached_property
    def printer(self) -> Printer:
        rows, _ = self._task.split(role_of(self.leader.number), self.leader.number, self.leader.resample)
        return Printer(self._task, self._table, self.leader.order, rows)

    @cached_property
    def chosen(self) -> list[Formula]:
        return choose_formulas(self._task, self._state, self._number, self.printer)

    @cached_property
    def by_size(self) -> dict[int, list[Formula]]:
        """The front, of the kind of rule that held-out pairs favour."""
        picks = self.menu.by_size(self.taste.linear_only)
        return {size: formulas_at(self.leader.fronts, pick) for size, pick in picks.items()}

    def best_within(self, max_size: int) -> list[Formula]:
        """The smallest, where none is that small."""
        return self.by_size[
            max((size for size in self.by_size if size <= max_size), default=min(self.by_size))
        ]

    @cached_property
    def fold_rows(self) -> Rows:
        """The pairs that this scope leaves out."""
        return np.flatnonzero(self._task.folds == self._number)

    def fold_predictions(self, formulas: list[Formula]) -> NDArray[np.intp]:
        return predicted_classes(self._task, self.printer.rule(formulas), self._fold_table)

    @cached_property
    def _fold_table(self) -> Table:
        return numbers_of(self._table, self.fold_rows)

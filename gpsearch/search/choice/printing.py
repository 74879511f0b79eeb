"""From chromosomes to a printed rule, with its constants and thresholds fitted on some pairs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gpsearch.rules.evaluate import label_positions
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.structure import labels_of
from gpsearch.search.choice.thresholds import Ladder, best_conditions
from gpsearch.search.choice.wording import word
from gpsearch.search.folds import Rows
from gpsearch.search.fronts import Formula
from gpsearch.search.task import Order, Task
from gpsearch.search.translation import decode
from gpsearch.table import Table

_FITTING_STEPS = 40
_RUNGS = {1: 150, 2: 20}
"""By the number of clauses, whose thresholds are tried in every combination."""


class Printer:
    def __init__(self, task: Task, table: Table, order: Order, rows: Rows) -> None:
        self._task, self.order = task, order
        self.table, self.classes = numbers_of(table, rows), task.classes[rows]
        self.problems = [task.problem(rows, order, clause) for clause in range(task.clauses)]
        self._ladders: dict[tuple[int, bytes], Ladder] = {}

    def fitted(self, clause: int, formula: Formula) -> Formula:
        chromosome = formula.chromosome.take([0])
        self.problems[clause].fit(chromosome, formula.shape, _FITTING_STEPS)
        return Formula(formula.shape, chromosome)

    def rule(self, formulas: Sequence[Formula]) -> Rule:
        """From a formula for each clause."""
        ladders = [self._ladder(clause, formula) for clause, formula in enumerate(formulas)]
        conditions = best_conditions(ladders, self.order, self.classes, self._task.settings)
        *labels, otherwise = (self._task.labels[label] for label in self.order)
        return Rule(tuple(map(Clause, labels, conditions)), otherwise)

    def _ladder(self, clause: int, formula: Formula) -> Ladder:
        key = (
            clause,
            bytes([formula.shape]) + b"".join(array.tobytes() for array in formula.chromosome.arrays),
        )
        if key not in self._ladders:
            shape, chromosome = self.fitted(clause, formula)
            scores = [
                word(terms, self.table) for terms in decode(chromosome, 0, shape, self._task.vocabulary)
            ]
            self._ladders[key] = Ladder(shape, scores, _RUNGS[self._task.clauses])
        return self._ladders[key]


def numbers_of(table: Table, rows: Rows) -> Table:
    """Those rows, which must be in order, without the cost of copying what no rule reads."""
    return table if len(rows) == len(table) else replace(table, meta={}).take(rows)


def predicted_classes(task: Task, rule: Rule, table: Table) -> NDArray[np.intp]:
    return np.array([task.labels.index(label) for label in labels_of(rule)])[label_positions(rule, table)]

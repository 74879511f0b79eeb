"""Which class a three-way rule should test for first."""

import numpy as np

from gpsearch.search.folds import Rows
from gpsearch.search.genome import FIRST_FEATURE, Shape, silent_population
from gpsearch.search.problem import Problem
from gpsearch.search.task import Order, Stream, Task

_PILOT_FEATURES = 48


def choose_order(task: Task, scope: int) -> Order:
    """The order in which plain weighted sums of all features fit that scope's pairs best."""
    if task.clauses == 1:
        return (0, 1)
    rows = task.sample(task.scope_rows(scope), task.rng(Stream.FOLDS, scope + 2))
    orders = [(0, 1, 2), (1, 0, 2), (2, 0, 1)]
    return min(orders, key=lambda order: sum(_linear_loss(task, rows, order, clause) for clause in range(2)))


def _linear_loss(task: Task, rows: Rows, order: Order, clause: int) -> float:
    rows = rows[np.isin(task.classes[rows], order[clause:])]
    columns, is_positive = task.columns.take(rows, axis=1), task.classes[rows] == order[clause]
    deviations = columns.std(axis=1)
    varying = np.flatnonzero(deviations > 0.01 * np.abs(columns.mean(axis=1)) + 1e-5)
    if not len(varying):
        return np.inf
    link = np.abs((columns[varying] * (is_positive - is_positive.mean())).sum(axis=1)) / deviations[varying]
    columns = columns[varying[np.argsort(-link, kind="stable")[:_PILOT_FEATURES]]]
    pilot = silent_population(1, len(columns), 0)
    pilot.symbols[0, :, 0] = FIRST_FEATURE + np.arange(len(columns))
    Problem(columns, is_positive, np.ones(len(columns), np.int64), pilot).fit(pilot, Shape.LINEAR, steps=20)
    return float(pilot.losses[0])

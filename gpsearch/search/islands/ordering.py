"""Which class a three-way rule should test for first."""

import numpy as np

from gpsearch.search.complexity import association
from gpsearch.search.folds import Rows
from gpsearch.search.genome import FIRST_FEATURE, Shape, silent_population
from gpsearch.search.task import Order, Task

_PILOT_FEATURES = 48
_PILOT_STEPS = 20


def choose_order(task: Task, island: int) -> Order:
    """The order in which plain weighted sums of the features fit that island's pairs best.

    Under directions or a target entailment comes first, so that one condition alone decides it.
    """
    if task.clauses == 1 or task.directions.any() or task.priors.probe_signs or task.target.weights:
        return tuple(range(len(task.labels)))
    rows, orders = task.training_rows(island), [(0, 1, 2), (1, 0, 2), (2, 0, 1)]
    return min(orders, key=lambda order: sum(_linear_loss(task, rows, order, clause) for clause in range(2)))


def _linear_loss(task: Task, rows: Rows, order: Order, clause: int) -> float:
    rows = rows[np.isin(task.classes[rows], order[clause:])]
    columns = task.columns.take(rows, axis=1)
    varying = np.flatnonzero(columns.std(axis=1) > 0.01 * np.abs(columns.mean(axis=1)) + 1e-5)
    if not len(varying):
        return np.inf
    strengths = np.abs(association(columns[varying], task.classes[rows] == order[clause]))
    features = varying[np.argsort(-strengths, kind="stable")[:_PILOT_FEATURES]]
    pilot = silent_population(1, len(features), 0)
    pilot.symbols[0, :, 0] = FIRST_FEATURE + features
    task.problem(rows, order, clause, like=pilot).fit(pilot, Shape.LINEAR, _PILOT_STEPS)
    return float(pilot.fitness()[0])

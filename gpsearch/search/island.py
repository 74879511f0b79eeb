"""One island's state, and its round of work: a pure function of the task and that state."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from deap.base import Toolbox
from numpy.typing import NDArray

from gpsearch.search import epoch
from gpsearch.search.folds import Rows, role_of
from gpsearch.search.fronts import DEFAULT_TASTE, TASTES, Entry, Fronts, Menu, merged, plain_sums, thinned
from gpsearch.search.genome import Shape
from gpsearch.search.task import Order, Stream, Task

_PATIENCE = len(epoch.SHAPES)
"""Epochs without real gain, after which a resampling island starts again on new pairs."""
_REAL_GAIN = 1.0
_RESAMPLES_KEPT = 5


@dataclass(frozen=True)
class Island:
    number: int
    order: Order
    fronts: Fronts
    resample: int
    epochs: int
    """On this resample."""
    record: float
    """The best fitness on this resample, when it last rose by a real gain."""
    record_epoch: int
    validation: NDArray[np.float64]
    """For each taste, its rule's Brier score summed over the held-out pairs; then the number of those."""
    past_validation: NDArray[np.float64]
    """The same, summed over this island's earlier resamples."""
    past_fronts: tuple[Fronts, ...] = ()
    """What its latest resamples ended with, newest first."""


@dataclass(frozen=True)
class Work:
    """What a round really computed."""

    formulas: int = 0
    nodes: int = 0
    rows: int = 0

    def __add__(self, other: "Work") -> "Work":
        return Work(self.formulas + other.formulas, self.nodes + other.nodes, self.rows + other.rows)


def empty_fronts(task: Task) -> Fronts:
    return {(clause, shape): task.silent(0) for clause in range(task.clauses) for shape in Shape}


def new_island(task: Task, number: int, order: Order) -> Island:
    nothing = np.zeros(len(TASTES) + 1)
    return Island(number, order, empty_fronts(task), 0, 0, np.inf, 0, nothing, nothing)


def advance(
    task: Task, island: Island, migrants: Fronts, generations: int, toolbox: Toolbox
) -> tuple[Island, Work]:
    role = role_of(island.number)
    if role.resamples and island.epochs - island.record_epoch >= _PATIENCE:
        island = _restarted(task, island)
    training, held_out = task.split(role, island.number, island.resample)
    problems = [task.problem(training, island.order, clause) for clause in range(task.clauses)]
    fronts, migrants, epochs = dict(island.fronts), dict(migrants), island.epochs
    if not epochs:
        fronts = {
            (clause, shape): epoch.fitted_starts(task, problems[clause], shape) for clause, shape in fronts
        }
    rng = task.rng(Stream.BREEDING, island.number, island.resample, epochs)
    for done in range(0, generations, epoch.GENERATIONS):
        length = min(epoch.GENERATIONS, generations - done)
        for clause, problem in enumerate(problems):
            key = (clause, epoch.SHAPES[epochs % len(epoch.SHAPES)])
            arrivals = migrants.pop(key, task.silent(0))
            fronts[key] = epoch.run_epoch(task, problem, fronts, key, arrivals, length, toolbox, rng)
            if key[1] == Shape.FREE:
                fronts[clause, Shape.LINEAR] = merged(fronts[clause, Shape.LINEAR], plain_sums(fronts[key]))
        epochs += 1
    work = Work()
    for problem in problems:
        formulas, nodes = problem.tally.tolist()
        work += Work(formulas, nodes, formulas * len(problem.is_positive))
    return _reviewed(task, replace(island, fronts=fronts, epochs=epochs), held_out), work


def _restarted(task: Task, island: Island) -> Island:
    """A stalled island starts from nothing on a new resample, and keeps what the old one showed."""
    ended = () if Menu(island.fronts, task.max_size).is_empty() else (thinned(island.fronts, task.max_size),)
    return replace(
        new_island(task, island.number, island.order),
        resample=island.resample + 1,
        past_validation=island.past_validation + island.validation,
        past_fronts=(*ended, *island.past_fronts)[:_RESAMPLES_KEPT],
    )


def _reviewed(task: Task, island: Island, held_out: Rows) -> Island:
    menu = Menu(island.fronts, task.max_size)
    if menu.is_empty():
        return island
    fitness = float(menu.fitness(DEFAULT_TASTE).min())
    if fitness < island.record - _REAL_GAIN:
        island = replace(island, record=fitness, record_epoch=island.epochs)
    problems = [task.problem(held_out, island.order, clause) for clause in range(task.clauses)]

    @cache
    def brier_score(entry: Entry) -> float:
        problem, front = problems[entry.clause], island.fronts[entry.clause, entry.shape]
        return problem.brier_score(front, entry.place, entry.shape) if len(problem.is_positive) else 0.0

    scores = [sum(map(brier_score, menu.pick(taste))) for taste in TASTES]
    return replace(island, validation=np.array([*scores, len(held_out)]))

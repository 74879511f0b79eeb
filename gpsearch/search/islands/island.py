"""One island's state, and its round of work: a pure function of the task and that state."""

from dataclasses import dataclass, replace

import numpy as np
from deap.base import Toolbox

from gpsearch.search.genome import Population, Shape, join
from gpsearch.search.islands import epoch
from gpsearch.search.islands.fronts import Candidates, Fronts, is_near_front, merged, plain_sums
from gpsearch.search.problem import Problem
from gpsearch.search.task import Order, Stream, Task

_REAL_GAIN = 0.5
"""In nats. Smaller gains come from refitting the same formula."""
_START_FITTING_STEPS = 30
_STALL_GENERATIONS = len(epoch.SHAPES) * epoch.GENERATIONS


@dataclass(frozen=True)
class Record:
    """The best fitness so far, as it stood when it last made a real gain."""

    fitness: float = np.inf
    generation: int = 0

    def updated(self, fitness: float, generation: int) -> Record:
        return Record(fitness, generation) if fitness < self.fitness - _REAL_GAIN else self


@dataclass(frozen=True)
class Island:
    number: int
    order: Order
    archive: Fronts
    """The best formulas that it has ever had."""
    fronts: Fronts
    """The best since it last started afresh. Epochs breed from these."""
    generations: int = 0
    epochs: int = 0
    """Since it last started afresh."""
    archive_record: Record = Record()
    record: Record = Record()
    held_out: tuple[float, int] = (0.0, 0)
    """Its fittest rule's summed Brier score on the fold that it leaves out, and the pairs in that sum."""


@dataclass(frozen=True)
class Work:
    """What a round really computed."""

    formulas: int = 0
    nodes: int = 0
    rows: int = 0

    def __add__(self, other: Work) -> Work:
        return Work(self.formulas + other.formulas, self.nodes + other.nodes, self.rows + other.rows)


def empty_fronts(task: Task) -> Fronts:
    return {(clause, shape): task.silent(0) for clause in range(task.clauses) for shape in Shape}


def new_island(task: Task, number: int, order: Order) -> Island:
    return Island(number, order, empty_fronts(task), empty_fronts(task))


def advance(
    task: Task, island: Island, migrants: Fronts, generations: int, toolbox: Toolbox
) -> tuple[Island, Work]:
    problems = task.problems(task.training_rows(island.number), island.order)
    if not island.generations:
        starts = {key: fitted_starts(task, problems[key[0]], key[1]) for key in island.fronts}
        island = _with_formulas(task, island, starts)
    island = with_migrants(task, island, migrants, problems)
    rng = task.rng(Stream.BREEDING, island.number, island.generations)
    for done in range(0, generations, epoch.GENERATIONS):
        length = min(epoch.GENERATIONS, generations - done)
        # Island 0 refines what the others send it. They explore, so each starts afresh when it stalls.
        may_restart = island.number > 0 or task.islands == 1
        if may_restart and island.generations - island.record.generation >= _STALL_GENERATIONS:
            island = replace(island, fronts=empty_fronts(task), epochs=0, record=Record())
        shape = epoch.SHAPES[island.epochs % len(epoch.SHAPES)]
        found = {
            (clause, shape): epoch.run_epoch(
                task, problem, island.fronts, (clause, shape), length, toolbox, rng
            )
            for clause, problem in enumerate(problems)
        }
        if shape == Shape.FREE:
            found |= {(clause, Shape.LINEAR): plain_sums(own) for (clause, _), own in found.items()}
        island = replace(island, generations=island.generations + length, epochs=island.epochs + 1)
        island = _with_formulas(task, island, found)
    work = Work()
    for problem in problems:
        formulas, nodes = problem.tally.tolist()
        work += Work(formulas, nodes, formulas * len(problem.is_positive))
    return replace(island, held_out=_held_out_score(task, island)), work


def _held_out_score(task: Task, island: Island) -> tuple[float, int]:
    rows = task.held_out_rows(island.number)
    formulas = next(Candidates(island.archive, task.max_size).fittest_first(), [])
    if not (len(rows) and formulas):
        return 0.0, 0
    score = 0.0
    for problem, (shape, chromosome) in zip(task.problems(rows, island.order), formulas, strict=True):
        score += problem.brier_score(chromosome, shape)
    return score, len(rows)


def refitted(task: Task, island: Island) -> Island:
    """The island with its archive's weights and losses fitted afresh."""
    empty = replace(island, archive=empty_fronts(task), fronts=empty_fronts(task))
    problems = task.problems(task.training_rows(island.number), island.order)
    return with_migrants(task, empty, island.archive, problems)


def with_migrants(task: Task, island: Island, migrants: Fronts, problems: list[Problem]) -> Island:
    """The island with those of other islands' formulas that do well on its own pairs."""
    fitted = {}
    for (clause, shape), arrivals in migrants.items():
        arrivals = join([arrivals])
        problems[clause].fit(arrivals, shape, steps=0)
        is_promising = is_near_front(arrivals, island.archive[clause, shape], epoch.PROMISING_WITHIN)
        fitted[clause, shape] = arrivals = arrivals.take(np.flatnonzero(is_promising))
        problems[clause].fit(arrivals, shape, epoch.FITTING_STEPS)
    return _with_formulas(task, island, fitted) if fitted else island


def fitted_starts(task: Task, problem: Problem, shape: Shape) -> Population:
    """The user's starting formulas that are valid here, each fitted from its own weights and from none."""
    own, afresh = join([task.starts[shape]]), join([task.starts[shape]])
    problem.anchor_at(task.silent(0), shape)
    problem.evaluate(afresh, shape, task.max_clause_size, parsimony=0.0, share=1.0)
    starts = join([own, afresh])
    problem.fit(starts, shape, _START_FITTING_STEPS)
    return starts.take(np.flatnonzero(np.isfinite(starts.losses) & (starts.sizes <= task.max_clause_size)))


def _with_formulas(task: Task, island: Island, found: Fronts) -> Island:
    found = {key: own for key, own in found.items() if len(own.losses)}
    fronts = island.fronts | {key: merged(island.fronts[key], own) for key, own in found.items()}
    archive = island.archive | {key: merged(island.archive[key], own) for key, own in found.items()}
    fitness = Candidates(fronts, task.max_size).best_fitness()
    return replace(
        island,
        fronts=fronts,
        archive=archive,
        record=island.record.updated(fitness, island.generations),
        archive_record=island.archive_record.updated(fitness, island.generations),
    )

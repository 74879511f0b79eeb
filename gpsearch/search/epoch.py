"""An epoch: a few generations of one shape, from the island's fronts and back into them."""

import numpy as np
from deap.base import Toolbox

from gpsearch.search.fronts import Fronts, merged, undominated
from gpsearch.search.genome import Alphabet, Population, Shape, join
from gpsearch.search.kernels.chance import dice_from
from gpsearch.search.kernels.grafting import new_nursery
from gpsearch.search.kernels.mutation import randomise
from gpsearch.search.loop import evolve
from gpsearch.search.problem import Problem
from gpsearch.search.settings import EVOLVED_OPERATORS
from gpsearch.search.task import Task
from gpsearch.search.toolbox import Habitat

GENERATIONS = 20
_FREE_AND_JOINED = (Shape.FREE, Shape.FREE, Shape.AND, Shape.FREE, Shape.FREE, Shape.OR, Shape.FREE)
SHAPES = (Shape.LINEAR, *_FREE_AND_JOINED, *_FREE_AND_JOINED)
"""Epochs take these in turn. A linear one comes first, since it gives a sound rule soonest."""
_CHARGES = (0.1, 0.5, 1.0, 2.0, 4.0)
_FRESH_START_RATE = 0.1
_FITTING_STEPS = 12
_START_FITTING_STEPS = 100
_PROMISING_WITHIN = 0.03
"""A chromosome is fitted if its loss is within this share of the front's at its size."""
_FAVOURED_OPERATORS = {"mul": 3, "min": 2, "max": 2}


def population_size(task: Task) -> int:
    """Smaller on many rows, so that a round stays short."""
    return int(np.clip(1_500_000 // (task.island_rows * task.clauses), 64, 256))


def run_epoch(
    task: Task,
    problem: Problem,
    fronts: Fronts,
    key: tuple[int, Shape],
    migrants: Population,
    generations: int,
    toolbox: Toolbox,
    rng: np.random.Generator,
) -> Population:
    """The new front of that clause and shape."""
    clause, shape = key
    front = fronts[key]
    habitat = _habitat(task, problem, shape, rng)
    founders = join([front, migrants, task.starts[shape]])
    if shape != Shape.LINEAR:
        founders = join([founders, fronts[clause, Shape.LINEAR], fronts[clause, Shape.FREE]])
    leaders = front.take(np.flatnonzero(front.sizes <= habitat.max_size))
    if len(front.losses) and not len(migrants.losses) and rng.random() < _FRESH_START_RATE:
        founders = leaders = task.silent(0)
    problem.anchor_at(leaders.take(np.argsort(leaders.fitness(habitat.charge), kind="stable")[:1]), shape)

    newcomers = task.silent(max(population_size(task) - len(founders.losses), 16))
    randomise(newcomers, habitat.alphabet, dice_from(rng))
    best = task.silent(task.max_clause_size + 1)
    evolve(join([founders, newcomers]), generations, toolbox, habitat, best)

    promising = _promising(best, front)
    problem.store_weights(promising, shape, habitat.fit_weights)
    problem.fit(promising, shape, _FITTING_STEPS if habitat.fit_weights else 0)
    return merged(front, promising)


def usable_starts(task: Task, problem: Problem, shape: Shape) -> Population:
    starts = join([task.starts[shape]])
    problem.anchor_at(task.silent(0), shape)
    problem.score(starts, shape, task.max_clause_size, fit_weights=False)
    return starts.take(np.flatnonzero(np.isfinite(starts.losses)))


def fitted_starts(task: Task, problem: Problem, shape: Shape) -> Population:
    """The user's starting formulas, as a front."""
    starts = usable_starts(task, problem, shape)
    problem.fit(starts, shape, _START_FITTING_STEPS)
    return undominated(starts)


def _habitat(task: Task, problem: Problem, shape: Shape, rng: np.random.Generator) -> Habitat:
    """Each epoch aims at its own part of the front, by a random charge and size limit."""
    names = () if shape == Shape.LINEAR else task.operators
    operators = [
        EVOLVED_OPERATORS.index(name) for name in names for _ in range(_FAVOURED_OPERATORS.get(name, 1))
    ]
    size_share = rng.uniform(0.3, 1.3) if task.clauses == 1 or rng.random() < 0.7 else 1.0
    return Habitat(
        rng=rng,
        problem=problem,
        shape=shape,
        alphabet=Alphabet(np.array(operators, np.int16), len(task.vocabulary.names)),
        charge=_CHARGES[rng.integers(len(_CHARGES))],
        max_size=min(task.max_clause_size, max(9, round(size_share * task.max_clause_size))),
        fit_weights=task.settings.fit_constants,
        cradles=(_cradle(task), _cradle(task)),
        nursery=new_nursery(*task.starts[shape].symbols.shape[1:]),
    )


def _cradle(task: Task) -> Population:
    """Unfilled, since selection writes all of it."""
    size, like = population_size(task), task.starts[Shape.FREE]
    return Population(*(np.empty((size, *array.shape[1:]), array.dtype) for array in like.arrays))


def _promising(best: Population, front: Population) -> Population:
    bar = np.append(np.inf, front.losses)[np.searchsorted(front.sizes, best.sizes, side="right")]
    return best.take(np.flatnonzero(best.losses < bar * (1 + _PROMISING_WITHIN)))

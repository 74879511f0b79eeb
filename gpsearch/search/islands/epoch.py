"""An epoch: a few generations of one shape, which start from an island's fronts and feed them."""

import numpy as np
from deap.base import Toolbox

from gpsearch.search.genome import Alphabet, Population, Shape, join
from gpsearch.search.islands.fronts import Fronts, is_near_front
from gpsearch.search.kernels.grafting import new_scratch
from gpsearch.search.kernels.mutation import Mutation, mutate_population, weighted
from gpsearch.search.kernels.random import random_state
from gpsearch.search.loop import evolve
from gpsearch.search.problem import Problem
from gpsearch.search.settings import EVOLVED_OPERATORS
from gpsearch.search.task import Task
from gpsearch.search.toolbox import Habitat

GENERATIONS = 20
_FREE_AND_JOINED = (Shape.FREE, Shape.FREE, Shape.AND, Shape.FREE, Shape.FREE, Shape.OR, Shape.FREE)
SHAPES = (Shape.LINEAR, *_FREE_AND_JOINED, *_FREE_AND_JOINED)
"""Epochs take these in turn. A linear one comes first, since it gives a sound rule soonest."""
_OPERATOR_WEIGHTS = {"mul": 4, "sub": 2, "add": 2, "div": 2, "min": 2, "max": 2, "square": 2}
"""How often mutation writes an operator, relative to the others."""
_SMALLEST_SIZE_LIMIT = 9
_SIZE_SHARES = (0.3, 1.5)
_PARSIMONIES = (0.1, 0.3, 0.6, 1.0, 1.0, 2.0)
_SOFT_ANCHOR_RATE, _SOFT_SHARPNESS = 0.5, (0.25, 0.75)
"""From a sharp anchor only small changes look good, so some epochs flatten it."""
_ROW_PASSES_PER_GENERATION = 4_000_000
_SMALLEST_POPULATION, _LARGEST_POPULATION, _LEAST_NEWCOMERS = 128, 512, 16
FITTING_STEPS = 10
PROMISING_WITHIN = 0.03
"""A chromosome's constants are fitted if its loss is within this share of the front's at its size."""
_ALWAYS_FITTED = 2
_FRESH_GENE = weighted({Mutation.ADD_TERM: 1})


def population_size(task: Task) -> int:
    """Smaller on many rows, so that a round stays short."""
    return int(
        np.clip(
            _ROW_PASSES_PER_GENERATION // (task.island_rows * task.clauses),
            _SMALLEST_POPULATION,
            _LARGEST_POPULATION,
        )
    )


def run_epoch(
    task: Task,
    problem: Problem,
    fronts: Fronts,
    key: tuple[int, Shape],
    generations: int,
    toolbox: Toolbox,
    rng: np.random.Generator,
) -> Population:
    """The fitted chromosomes that may improve the front of that clause and shape."""
    clause, shape = key
    front = fronts[key]
    habitat = _habitat(task, problem, shape, not len(front.losses), rng)
    founders = front
    if shape != Shape.LINEAR:
        founders = join([front, fronts[clause, Shape.LINEAR], fronts[clause, Shape.FREE]])
    leaders = founders if shape == Shape.FREE else front
    leaders = leaders.take(np.flatnonzero(leaders.sizes <= habitat.max_size))
    leader = leaders.take(leaders.fitness(habitat.parsimony).argsort(kind="stable")[:1])
    problem.anchor_at(
        leader, shape, sharpness=rng.uniform(*_SOFT_SHARPNESS) if rng.random() < _SOFT_ANCHOR_RATE else 1.0
    )

    newcomers = task.silent(max(population_size(task) - len(founders.losses), _LEAST_NEWCOMERS))
    for _ in range(shape.comparisons):
        mutate_population(
            newcomers, habitat.alphabet, _FRESH_GENE, habitat.max_size, random_state(rng), habitat.scratch
        )
    elites = task.silent(task.max_clause_size + 1)
    evolve(join([founders, newcomers]), generations, toolbox, habitat, elites)
    is_promising = is_near_front(elites, front, PROMISING_WITHIN)
    is_promising[elites.fitness().argsort(kind="stable")[:_ALWAYS_FITTED]] = True
    promising = elites.take(np.flatnonzero(is_promising & np.isfinite(elites.losses)))
    problem.fit(promising, shape, FITTING_STEPS)
    return promising


def _habitat(task: Task, problem: Problem, shape: Shape, is_first: bool, rng: np.random.Generator) -> Habitat:
    """After the first, each epoch aims at its own part of the front, by a random parsimony and size limit."""
    names = () if shape == Shape.LINEAR else task.operators
    operators = [
        EVOLVED_OPERATORS.index(name) for name in names for _ in range(_OPERATOR_WEIGHTS.get(name, 1))
    ]
    size_share = 1.0 if is_first else rng.uniform(*_SIZE_SHARES)
    size, like = population_size(task), task.starts[Shape.FREE]
    first, second = (
        Population(*(np.empty((size, *array.shape[1:]), array.dtype) for array in like.arrays))
        for _ in range(2)
    )
    return Habitat(
        rng=rng,
        problem=problem,
        shape=shape,
        alphabet=Alphabet(np.array(operators, np.int16), problem.quantiles),
        parsimony=1.0 if is_first else _PARSIMONIES[rng.integers(len(_PARSIMONIES))],
        max_size=min(
            task.max_clause_size, max(_SMALLEST_SIZE_LIMIT, round(size_share * task.max_clause_size))
        ),
        scratch=new_scratch(*like.symbols.shape[1:]),
        buffers=(first, second),
    )

"""DEAP's own selection and crossover operators, on populations that are held in arrays."""

import inspect
import random
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from deap.base import Fitness

from gpsearch.errors import InputError
from gpsearch.search.genome import Population
from gpsearch.search.toolbox import Habitat

_GLOBAL_RANDOM = threading.Lock()


class _Fitness(Fitness):
    weights = (1.0,)


class _Individual(list[int]):
    """The numbers of a chromosome's genes."""

    fitness: _Fitness


def deap_operator(
    operator: Callable[..., Any], population: Population, habitat: Habitat, **options: Any
) -> Population:
    """Run a selection or a crossover from `deap.tools`, which gets `options`.

    To DEAP an individual is a list of genes, with one positive fitness to maximise. DEAP draws from the
    `random` module, so that is seeded from `habitat.rng` meanwhile.
    """
    count, genes = population.weights.shape
    individuals = [_Individual(range(place * genes, (place + 1) * genes)) for place in range(count)]
    kind = next(iter(inspect.signature(operator).parameters), None)
    if kind not in ("individuals", "ind1"):
        raise InputError(
            "`deap_operator` takes a selection or a crossover from deap.tools, such as selRoulette."
        )
    with _GLOBAL_RANDOM:
        state = random.getstate()
        random.seed(int(habitat.rng.integers(2**63)))
        try:
            if kind == "individuals":
                return _selected(operator, individuals, population, habitat, options)
            return _crossed(operator, individuals, population, options)
        finally:
            random.setstate(state)


def _selected(
    select: Callable[..., Any],
    individuals: list[_Individual],
    population: Population,
    habitat: Habitat,
    options: dict[str, Any],
) -> Population:
    fitness = np.nan_to_num(population.fitness(habitat.parsimony))
    for individual, shortfall in zip(individuals, (fitness - fitness.min()).tolist(), strict=True):
        individual.fitness = _Fitness((1 / (1 + shortfall),))
    count = len(habitat.buffers[0].losses)
    winners = select(individuals, **{"k": min(count, len(individuals))} | options)
    # An operator such as selBest, with a small k, leaves places that its winners then take in turn.
    return population.take(np.resize([winner[0] // len(winner) for winner in winners], count))


def _crossed(
    cross: Callable[..., Any], individuals: list[_Individual], population: Population, options: dict[str, Any]
) -> Population:
    genes = len(individuals[0])
    for first in range(0, len(individuals) - 1, 2):
        try:
            children = cross(individuals[first], individuals[first + 1], **options)
        except IndexError, AttributeError:
            children = ()
        if not children or any(len(child) != genes or set(map(type, child)) != {int} for child in children):
            raise InputError("A crossover must trade whole genes between its parents, as cxTwoPoint does.")
        individuals[first : first + 2] = children
    sources = np.array(individuals)
    for array in (population.symbols, population.constants):
        array[:] = array.reshape(sources.size, -1)[sources]
    return population

"""The DEAP toolbox. Each operator works on a whole population, and any can be registered anew."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from deap.base import Toolbox

from gpsearch.errors import InputError
from gpsearch.search.genome import CONSTANT, FIRST_FEATURE, Alphabet, Population, Shape
from gpsearch.search.kernels.breeding import hold_tournaments, recombine, winning_places
from gpsearch.search.kernels.grafting import Scratch
from gpsearch.search.kernels.mutation import FREE_MUTATIONS, LINEAR_MUTATIONS, mutate_population
from gpsearch.search.kernels.random import random_state
from gpsearch.search.problem import Problem


class Habitat(NamedTuple):
    """What the operators need to know of the island that they are breeding on."""

    rng: np.random.Generator
    """The only source of chance that keeps a run repeatable."""
    problem: Problem
    shape: Shape
    alphabet: Alphabet
    parsimony: float
    """The weight of complexity in the fitness."""
    max_size: int
    scratch: Scratch
    buffers: tuple[Population, Population]
    """Generations take turns in these, since fresh arrays would cost more than breeding does."""


def select(population: Population, habitat: Habitat, entrants: int) -> Population:
    """Tournaments; the winners are copies."""
    offspring = habitat.buffers[population.symbols is habitat.buffers[0].symbols]
    ranking = population.fitness(habitat.parsimony).argsort()
    hold_tournaments(ranking, winning_places(entrants), random_state(habitat.rng), population, offspring)
    return offspring


def mate(population: Population, habitat: Habitat) -> Population:
    """One-point, two-point and gene recombination."""
    recombine(population, random_state(habitat.rng))
    return population


def mutate(population: Population, habitat: Habitat) -> Population:
    """Mutation, inversion, IS, RIS and gene transposition, and changes to constants and whole terms."""
    mutations = FREE_MUTATIONS if len(habitat.alphabet.operators) else LINEAR_MUTATIONS
    state = random_state(habitat.rng)
    mutate_population(population, habitat.alphabet, mutations, habitat.max_size, state, habitat.scratch)
    return population


def evaluate(population: Population, habitat: Habitat) -> Population:
    """Fill in weights, losses, sizes and complexities."""
    habitat.problem.evaluate(population, habitat.shape, habitat.max_size, habitat.parsimony)
    return population


def guarded(toolbox: Toolbox) -> Toolbox:
    """The kernels do not check bounds, so vet what a user's operators hand to them."""
    copy = Toolbox()
    for name in ("select", "mate", "mutate"):
        copy.register(name, _vetted, name, getattr(toolbox, name))
    copy.register("evaluate", toolbox.evaluate)
    return copy


def _vetted(
    name: str, operator: Callable[..., Population], population: Population, habitat: Habitat
) -> Population:
    result, like = operator(population, habitat), habitat.buffers[0]
    if not isinstance(result, Population) or not all(
        own.shape == (len(result.losses), *model.shape[1:]) and own.dtype == model.dtype
        for own, model in zip(result.arrays, like.arrays, strict=True)
    ):
        raise InputError(f"The toolbox's '{name}' must return a Population with the genes that it was given.")
    symbols, end = result.symbols, FIRST_FEATURE + len(habitat.alphabet.quantiles)
    if not symbols.size or symbols.min() < 0 or symbols.max() >= end:
        raise InputError(f"The toolbox's '{name}' must return chromosomes of symbols from 0 to {end - 1}.")
    if symbols[:, :, symbols.shape[2] // 2 :].min() < CONSTANT:
        raise InputError(f"The toolbox's '{name}' put an operator in a gene's tail.")
    return result.take(np.arange(len(result.losses)))  # a copy shares no array with selection's buffers


def default_toolbox() -> Toolbox:
    toolbox = Toolbox()
    toolbox.register("select", select, entrants=16)
    toolbox.register("mate", mate)
    toolbox.register("mutate", mutate)
    toolbox.register("evaluate", evaluate)
    return toolbox

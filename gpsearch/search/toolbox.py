"""The DEAP toolbox. Each operator works on a whole population, and any can be registered anew."""

from typing import NamedTuple

import numpy as np
from deap.base import Toolbox

from gpsearch.search.genome import Alphabet, Population, Shape
from gpsearch.search.kernels.breeding import hold_tournaments, recombine
from gpsearch.search.kernels.chance import dice_from
from gpsearch.search.kernels.grafting import Nursery
from gpsearch.search.kernels.mutation import RATES, mutate_population
from gpsearch.search.problem import Problem


class Habitat(NamedTuple):
    """What the operators need to know of the island that they are breeding on."""

    rng: np.random.Generator
    """The only source of chance that keeps a run repeatable."""
    problem: Problem
    shape: Shape
    alphabet: Alphabet
    charge: float
    """The loss that a node must save to earn its place."""
    max_size: int
    fit_weights: bool
    nursery: Nursery


def select(population: Population, habitat: Habitat, entrants: int) -> Population:
    """Tournaments; the winners are copies."""
    winners = np.empty(len(population.losses), np.int64)
    hold_tournaments(population.fitness(habitat.charge), entrants, dice_from(habitat.rng), winners)
    return population.take(winners)


def mate(population: Population, habitat: Habitat) -> Population:
    """One-point, two-point and gene recombination."""
    recombine(population, dice_from(habitat.rng))
    return population


def mutate(population: Population, habitat: Habitat) -> Population:
    """Mutation, inversion, IS, RIS and gene transposition, and changes to constants and whole terms."""
    mutate_population(population, habitat.alphabet, RATES, dice_from(habitat.rng), habitat.nursery)
    return population


def evaluate(population: Population, habitat: Habitat) -> Population:
    """Fill in losses and sizes."""
    habitat.problem.score(population, habitat.shape, habitat.max_size, habitat.fit_weights)
    return population


def default_toolbox() -> Toolbox:
    toolbox = Toolbox()
    toolbox.register("select", select, entrants=8)
    toolbox.register("mate", mate)
    toolbox.register("mutate", mutate)
    toolbox.register("evaluate", evaluate)
    return toolbox

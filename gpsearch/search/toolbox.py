"""The DEAP toolbox. Each operator works on a whole population, and any can be registered anew."""

from typing import NamedTuple

import numpy as np
from deap.base import Toolbox

from gpsearch.search.genome import Alphabet, Population, Shape
from gpsearch.search.kernels.breeding import hold_tournaments, recombine
from gpsearch.search.kernels.chance import dice_from
from gpsearch.search.kernels.grafting import Nursery
from gpsearch.search.kernels.mutation import FREE_CHANGES, LINEAR_CHANGES, mutate_population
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
    cradles: tuple[Population, Population]
    """Generations take turns in these, since fresh arrays would cost more than breeding does."""


def select(population: Population, habitat: Habitat, entrants: int) -> Population:
    """Tournaments; the winners are copies."""
    offspring = habitat.cradles[population is habitat.cradles[0]]
    hold_tournaments(
        population.fitness(habitat.charge).argsort(), entrants, dice_from(habitat.rng), population, offspring
    )
    return offspring


def mate(population: Population, habitat: Habitat) -> Population:
    """One-point, two-point and gene recombination."""
    recombine(population, dice_from(habitat.rng))
    return population


def mutate(population: Population, habitat: Habitat) -> Population:
    """Mutation, inversion, IS, RIS and gene transposition, and changes to constants and whole terms."""
    changes = FREE_CHANGES if len(habitat.alphabet.operators) else LINEAR_CHANGES
    dice = dice_from(habitat.rng)
    mutate_population(population, habitat.alphabet, changes, habitat.max_size, dice, habitat.nursery)
    return population


def evaluate(population: Population, habitat: Habitat) -> Population:
    """Fill in losses and sizes."""
    habitat.problem.score(population, habitat.shape, habitat.max_size, habitat.fit_weights)
    return population


def default_toolbox() -> Toolbox:
    toolbox = Toolbox()
    toolbox.register("select", select, entrants=16)
    toolbox.register("mate", mate)
    toolbox.register("mutate", mutate)
    toolbox.register("evaluate", evaluate)
    return toolbox

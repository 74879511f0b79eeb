"""The evolution loop."""

from deap.base import Toolbox

from gpsearch.search.genome import Population
from gpsearch.search.kernels.breeding import keep_elites
from gpsearch.search.toolbox import Habitat


def evolve(
    population: Population, generations: int, toolbox: Toolbox, habitat: Habitat, elites: Population
) -> None:
    """Breed with elitism. `elites` gets the fittest chromosome of each size, at the index of that size."""
    population = toolbox.evaluate(population, habitat)
    keep_elites(population, elites, habitat.parsimony)
    for _ in range(generations):
        offspring = toolbox.select(population, habitat)
        offspring = toolbox.mate(offspring, habitat)
        offspring = toolbox.mutate(offspring, habitat)
        population = toolbox.evaluate(offspring, habitat)
        keep_elites(population, elites, habitat.parsimony)

"""The evolution loop."""

from deap.base import Toolbox

from gpsearch.search.genome import Population
from gpsearch.search.kernels.breeding import keep_best_of_each_size, keep_elite
from gpsearch.search.toolbox import Habitat


def evolve(
    population: Population, generations: int, toolbox: Toolbox, habitat: Habitat, best: Population
) -> None:
    """Breed with elitism, and keep in `best` the best chromosome of each size that ever lived."""
    population = toolbox.evaluate(population, habitat)
    keep_best_of_each_size(population, best)
    for _ in range(generations):
        offspring = toolbox.select(population, habitat)
        offspring = toolbox.mate(offspring, habitat)
        offspring = toolbox.mutate(offspring, habitat)
        population = toolbox.evaluate(offspring, habitat)
        keep_elite(population, best, habitat.charge)

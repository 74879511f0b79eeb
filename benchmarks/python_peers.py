"""The rates of geppy and gplearn, with like operators and a NumPy fitness."""

import operator
import random
import time
from statistics import fmean

import geppy
import numpy as np
from deap import base, creator, tools
from gplearn.functions import make_function
from gplearn.genetic import SymbolicRegressor

from benchmarks.inputs import targets

POPULATION = 200


def damp(a, b):
    return a / (1 + np.abs(b))


def square(a):
    return a * a


def gplearn_rate(table, formulas, size):
    """gplearn has no size limit, so it starts at the depth nearest to `size` and only mutates points."""
    own = [
        make_function(function=function, name=function.__name__, arity=arity, wrap=False)
        for function, arity in ((damp, 2), (square, 1))
    ]
    depth = max(round(np.log2(size)) - 1, 2)
    model = SymbolicRegressor(
        population_size=POPULATION,
        generations=max(formulas // POPULATION, 2),
        function_set=["add", "sub", "mul", "min", "max", "abs", *own],
        metric="mse",
        init_depth=(depth, depth + 1),
        init_method="full",
        tournament_size=2,
        p_crossover=0,
        p_subtree_mutation=0,
        p_hoist_mutation=0,
        p_point_mutation=1,
        parsimony_coefficient=0,
        stopping_criteria=-1,
        low_memory=True,
        random_state=0,
    )
    began = time.process_time()
    with np.errstate(all="ignore"):
        model.fit(np.asfortranarray(table.values), targets(table))
    sizes = model.run_details_["average_length"]
    return {"rate": POPULATION * len(sizes) / (time.process_time() - began), "size": fmean(sizes)}


def geppy_rate(table, formulas, size):
    """One gene, with a head as long as `size`. Only a fitness that prefers that size keeps it near."""
    columns, wanted, sizes = list(table.values.T.copy()), targets(table), []
    primitives = geppy.PrimitiveSet("main", [f"x{number}" for number in range(len(columns))])
    for function in (operator.add, operator.sub, operator.mul, np.minimum, np.maximum, damp):
        primitives.add_function(function, 2)
    for function in (operator.abs, square):
        primitives.add_function(function, 1)

    def evaluate(individual):
        sizes.append(len(individual[0].kexpression))
        error = np.mean((geppy.compile_(individual, primitives)(*columns) - wanted) ** 2)
        return abs(sizes[-1] - size), error

    if not hasattr(creator, "Genome"):
        creator.create("Error", base.Fitness, weights=(-1, -1))
        creator.create("Genome", geppy.Chromosome, fitness=creator.Error)
    toolbox = geppy.Toolbox()
    toolbox.register("evaluate", evaluate)
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mut_uniform", geppy.mutate_uniform, pset=primitives, ind_pb=0.05, pb=1)
    toolbox.register("cx_1p", geppy.crossover_one_point, pb=0.4)
    random.seed(0)
    population = [creator.Genome(lambda: geppy.Gene(primitives, round(size)), 1) for _ in range(POPULATION)]
    began = time.process_time()
    with np.errstate(all="ignore"):
        geppy.gep_simple(population, toolbox, max(formulas // POPULATION, 2), verbose=False)
    return {"rate": len(sizes) / (time.process_time() - began), "size": fmean(sizes)}

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from gpsearch.search.genome import FIRST_FEATURE, Shape
from gpsearch.search.kernels import loss
from gpsearch.search.settings import SearchSettings
from gpsearch.search.task import new_task


def problem_of(task):
    problem = task.problem(np.arange(len(task.classes)), (0, 1), 0)
    problem.anchor_at(task.silent(0), Shape.FREE)
    return problem


def linear(task, *rows_of_columns):
    population = task.silent(len(rows_of_columns))
    for individual, columns in enumerate(rows_of_columns):
        population.symbols[individual, : len(columns), 0] = FIRST_FEATURE + np.array(columns)
    return population


def test_the_link_is_close_to_the_logistic_function():
    logits = np.linspace(-12, 12, 999)
    assert np.abs(loss.chance_of(logits) - expit(logits)).max() < 0.012


def test_fitted_weights_reach_the_minimum_that_scipy_finds(planted):
    table = planted("a + 0.5*b - c > 0.3", noise=0.4, rows=500)
    task = new_task(table, SearchSettings())
    columns, signs = table.values[:, :3], np.where(task.classes == 0, 1, -1)

    def objective(parameters):
        agreement = signs * (columns @ parameters[:3] + parameters[3])
        plain = np.sum(0.7 * np.maximum(1 - np.abs(agreement) / 7, 0) ** 5 + np.maximum(-agreement, 0))
        variances = parameters[:3] ** 2 * (columns.var(axis=0) + loss.MEAN_SHARE * columns.mean(axis=0) ** 2)
        return plain + (loss.SHRINKAGE * plain / 500 + 0.02) * np.log1p(variances / loss.SMALL_VARIANCE).sum()

    chromosome, expected = linear(task, [0, 1, 2]), minimize(objective, np.zeros(4))
    problem_of(task).fit(chromosome, Shape.FREE, steps=50, least_gain=1e-5)
    assert chromosome.losses[0] == pytest.approx(expected.fun, abs=0.01)
    assert chromosome.weights[0, :3] == pytest.approx(expected.x[:3], abs=0.03)


def test_a_constant_inside_a_gene_is_fitted(planted):
    task = new_task(planted("abs(a - 0.3) > 0.4 * b"), SearchSettings(starts=("abs(a - 0.45) > b",)))
    chromosome, problem = task.starts[Shape.FREE].take([0]), problem_of(task)
    problem.fit(chromosome, Shape.FREE, steps=60)
    assert np.mean((problem.margins(chromosome, 0, Shape.FREE) > 0) == problem.is_positive) > 0.99


def test_a_formula_is_computed_once_whatever_the_order_or_repetition_of_its_genes(planted):
    task = new_task(planted("a > b", noise=0.3), SearchSettings())
    population, problem = linear(task, [0, 1, 2], [2, 0, 1], [1, 1, 0, 2], [0, 1]), problem_of(task)
    problem.score(population, Shape.FREE, 25, fit_weights=True)
    assert population.sizes.tolist() == [7, 7, 7, 5]
    assert problem.tally.tolist() == [2, 12]
    assert population.losses[0] == population.losses[1] == population.losses[2] != population.losses[3]


def test_remembered_sums_do_not_change_a_loss(planted):
    task = new_task(planted("a > b", noise=0.3), SearchSettings())
    alone, after_others = linear(task, [0, 1, 2, 3]), linear(task, [3, 1], [0, 2, 3], [1, 2], [3, 2, 1, 0])
    problem_of(task).score(alone, Shape.FREE, 25, fit_weights=True)
    problem_of(task).score(after_others, Shape.FREE, 25, fit_weights=True)
    assert alone.losses[0] == after_others.losses[3]


def test_oversized_and_empty_chromosomes_are_not_computed(planted):
    task = new_task(planted("a > b"), SearchSettings())
    population, problem = linear(task, [0, 1, 2], []), problem_of(task)
    problem.score(population, Shape.FREE, 5, fit_weights=True)
    assert np.isinf(population.losses).all() and problem.tally[0] == 0


def test_a_repeated_gene_stays_out_when_its_twins_constants_move(planted):
    task = new_task(
        planted("min(a, 0.6*c) + b > 0.8", noise=0.1), SearchSettings(starts=("min(a, c) + b > 1",))
    )
    chromosome, problem = task.starts[Shape.FREE].take([0]), problem_of(task)
    chromosome.symbols[0, 5] = chromosome.symbols[0, 0]
    problem.fit(chromosome, Shape.FREE, steps=20)
    problem.score(chromosome, Shape.FREE, 25, fit_weights=True)
    assert chromosome.sizes[0] == 7

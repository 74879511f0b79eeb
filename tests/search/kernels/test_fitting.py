import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from gpsearch.search.genome import FIRST_FEATURE, LEAST_NOISE, Shape
from gpsearch.search.kernels.loss import MOST_NOISE, sigmoid
from gpsearch.search.priors import Priors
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


def evaluate(problem, population, max_size=25):
    problem.evaluate(population, Shape.FREE, max_size, parsimony=1.0, share=1.0)
    return population


def test_the_link_is_close_to_the_logistic_function():
    logits = np.linspace(-12, 12, 999)
    assert np.abs(sigmoid(logits) - expit(logits)).max() < 0.012


def test_fitted_weights_reach_the_minimum_that_scipy_finds(planted):
    table = planted("a + 0.5*b - c + 1.5*d > 1", rows=512).with_features(["a", "b", "c"])
    task = new_task(table, SearchSettings())
    columns, is_positive = table.values, task.classes == 0

    def objective(parameters):
        weights, offset, (positive, negative) = parameters[:3], parameters[3], parameters[4:]
        chances = positive + (1 - positive - negative) * sigmoid(columns @ weights + offset)
        variance = weights**2 @ (columns.var(axis=0) + 0.01 * columns.mean(axis=0) ** 2)
        prior = 10 * (np.log1p(variance / 0.1) - 0.95 * np.log1p(variance * 512 / 1e4))
        return prior - np.log(np.where(is_positive, chances, 1 - chances)).sum()

    bounds = [(None, None)] * 4 + [(LEAST_NOISE, MOST_NOISE)] * 2
    expected = minimize(objective, [1, 1, -1, 0, 0.01, 0.01], bounds=bounds)
    problem_of(task).fit(chromosome := linear(task, [0, 1, 2]), Shape.FREE, steps=100, least_gain=1e-5)
    assert chromosome.fitness()[0] == pytest.approx(
        expected.fun + 3 * 0.5, abs=0.1
    )  # and three expected terms
    assert chromosome.weights[0, :3] == pytest.approx(expected.x[:3], abs=0.1)


def test_the_share_of_wrong_labels_is_fitted(planted):
    task = new_task(planted("a > b", noise=0.2, rows=3000), SearchSettings())
    problem_of(task).fit(chromosome := linear(task, [0, 1]), Shape.FREE, steps=60)
    assert chromosome.noise[0] == pytest.approx([0.1, 0.1], abs=0.02)


def test_a_constant_inside_a_gene_is_fitted(planted):
    task = new_task(planted("abs(a - 0.3) > 0.4 * b"), SearchSettings(starts=("abs(a - 0.45) > b",)))
    chromosome, problem = task.starts[Shape.FREE].take([0]), problem_of(task)
    problem.fit(chromosome, Shape.FREE, steps=60)
    assert np.mean((problem.margins(chromosome, Shape.FREE) > 0) == problem.is_positive) > 0.99


def test_a_weight_never_goes_against_its_features_direction(planted):
    task = new_task(planted("a > b"), SearchSettings(), Priors({"a": 1, "b": 1}))
    problem = problem_of(task)
    problem.fit(chromosome := evaluate(problem, linear(task, [0, 1])), Shape.FREE, steps=20)
    assert chromosome.weights[0, 0] > 1 and 0 < chromosome.weights[0, 1] < 0.01


def test_a_formula_is_computed_once_whatever_the_order_or_repetition_of_its_genes(planted):
    task = new_task(planted("a > b", noise=0.3), SearchSettings())
    problem = problem_of(task)
    population = evaluate(problem, linear(task, [0, 1, 2], [2, 0, 1], [1, 1, 0, 2], [0, 1]))
    assert population.sizes.tolist() == [7, 7, 7, 5]
    assert problem.tally.tolist() == [2, 12]
    assert np.isfinite(population.losses).tolist() == [True, False, False, True]


def test_remembered_sums_do_not_change_a_loss(planted):
    task = new_task(planted("a > b", noise=0.3), SearchSettings())
    alone = evaluate(problem_of(task), linear(task, [0, 1, 2, 3]))
    after_others = evaluate(problem_of(task), linear(task, [3, 1], [0, 2, 3], [1, 2], [3, 2, 1, 0]))
    assert alone.losses[0] == pytest.approx(after_others.losses[3], rel=1e-5)


def test_only_the_chromosomes_with_the_best_forecasts_get_a_loss(planted):
    task = new_task(planted("a > b", noise=0.3), SearchSettings())
    population = linear(task, [2], [0, 1], [3, 4], [0])
    problem_of(task).evaluate(population, Shape.FREE, 25, parsimony=1.0, share=0.5)
    assert np.isfinite(population.losses).tolist() == [False, True, False, True]


def test_oversized_and_empty_chromosomes_are_not_computed(planted):
    task = new_task(planted("a > b"), SearchSettings())
    problem = problem_of(task)
    assert np.isinf(evaluate(problem, linear(task, [0, 1, 2], []), max_size=5).losses).all()
    assert problem.tally[0] == 0

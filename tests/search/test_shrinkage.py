"""A search that shrinks towards a starting rule."""

import numpy as np
import pytest
from scipy.optimize import minimize

from gpsearch.rules.evaluate import predict
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.structure import features_of
from gpsearch.runs.run import search
from gpsearch.search.genome import LEAST_NOISE, Shape
from gpsearch.search.kernels.loss import MOST_NOISE, sigmoid
from gpsearch.search.priors import Priors
from gpsearch.search.settings import Budget, SearchSettings
from gpsearch.search.shrinkage import boundary_shift
from gpsearch.search.target import NO_TARGET, target_of
from gpsearch.search.task import new_task

TRUTH = "a + 0.8*b - 0.7*c + 0.5*d > 0.8"


def evolved(table, target="", generations=20):
    settings = SearchSettings(islands=1, starts=(target,) if target else ())
    return search(table, settings, Budget(generations=generations), Priors(target=target)).rule


def agreement(rule, table):
    return np.mean(predict(rule, table) == table.labels)


def test_only_a_weighted_sum_is_a_target():
    assert target_of(parse_rule("2 * (a - b) + 1 > c")).weights == {"a": 2, "b": -2, "c": -1}
    for other in ("a * b > c", "a > 1 and b > 1", "a - a > 1"):
        assert target_of(parse_rule(other)) is NO_TARGET


def test_fitted_weights_reach_the_minimum_that_scipy_finds(planted):
    table, start = planted("a + b > c + 0.5", rows=64, noise=0.3), "a + 0.5*b - 2*c > 0"
    task = new_task(table, SearchSettings(starts=(start,)), Priors(target=start))
    columns, target = table.values[:, :3], np.array([1, 0.5, -2])
    shares = target**2 * (columns.var(axis=0) + 0.01 * columns.mean(axis=0) ** 2)
    variances = np.maximum(shares, 0.1 * shares.sum()) / target**2

    def objective(parameters):
        weights, offset, (positive, negative) = parameters[:3], parameters[3], parameters[4:]
        chances = positive + (1 - positive - negative) * sigmoid(columns @ weights + offset)
        along = (weights * variances @ target) ** 2 / (target**2 @ variances)
        variance = weights**2 @ variances - 0.99 * along
        prior = 10 * (np.log1p(variance) - 0.95 * np.log1p(variance * 64 / 1e4))
        return prior - np.log(np.where(task.classes == 0, chances, 1 - chances)).sum()

    bounds = [(None, None)] * 4 + [(LEAST_NOISE, MOST_NOISE)] * 2
    expected = minimize(objective, [1, 1, -1, 0, 0.01, 0.01], bounds=bounds)
    chromosome = task.starts[Shape.FREE].take([0])
    task.problem(np.arange(64), (0, 1), 0).fit(chromosome, Shape.FREE, steps=200, least_gain=1e-6)
    assert chromosome.fitness()[0] == pytest.approx(expected.fun - 3, abs=0.05)  # three terms of the target
    assert chromosome.weights[0, :3] == pytest.approx(expected.x[:3], abs=0.1)


def test_a_near_start_beats_a_fresh_search_on_few_labels(planted):
    test, start = planted(TRUTH, rows=2000, seed=99), "a + b - 0.6*c + 0.4*d > 0.9"
    tables = [planted(TRUTH, rows=30, noise=0.3, seed=seed) for seed in range(6)]
    started, fresh = (np.mean([agreement(evolved(it, own), test) for it in tables]) for own in (start, ""))
    assert started > 0.88 and started > fresh + 0.08


def test_many_labels_correct_a_start(planted):
    rule = evolved(planted(TRUTH, rows=1500, noise=0.1), "a + 3*b + e > 2")
    assert set(features_of(rule)) == set("abcd")
    assert agreement(rule, planted(TRUTH, rows=2000, seed=99)) > 0.97


@pytest.mark.parametrize("value", [0.0, 1.0, 1e6])
def test_a_term_that_no_pair_shows_keeps_its_weight(planted, value):
    table = planted("a > b", rows=40, transform=lambda it: it | {"e": np.full(40, value)})
    rule = evolved(table, f"a - b - 0.5 * e > {-0.5 * value}")
    weights = target_of(rule).weights
    assert weights["e"] / weights["a"] == pytest.approx(-0.5, abs=0.15)
    assert agreement(rule, table) > 0.95


@pytest.mark.parametrize("scale", [1e-150, 1e3, 1e200])
def test_the_units_of_a_column_do_not_matter(planted, scale):
    table = planted(TRUTH, rows=40, noise=0.2)
    expected = predict(evolved(table, "a + b - c > 0.5"), table)
    table.values[:, :3] *= scale
    assert np.mean(predict(evolved(table, f"a + b - c > {0.5 * scale}"), table) == expected) >= 0.95


def test_entailment_is_tested_first(planted):
    table = planted("if a > 0.7 then unknown else if b > c then entailment else contradiction", rows=200)
    assert evolved(table).clauses[0].label == "unknown"
    assert evolved(table, "b - c - a > -0.5").clauses[0].label == "entailment"


def test_the_boundary_moves_halfway_to_the_targets_on_sixteen_pairs():
    margins = np.linspace(-1, 2, 16)
    assert boundary_shift(3 * margins + 1, margins) == pytest.approx(0.5)
    assert boundary_shift(3 * margins + 1, -margins) == pytest.approx(0.5)
    assert boundary_shift(margins, np.ones(16)) == 0

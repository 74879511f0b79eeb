from dataclasses import replace
from functools import reduce
from itertools import product

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

from gpsearch.rules.evaluate import predict
from gpsearch.rules.formula import Apply, Feature
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.threshold import best_threshold
from gpsearch.search.choice.coefficients import Score
from gpsearch.search.choice.thresholds import FittedCondition, best_conditions
from gpsearch.search.genome import Shape
from gpsearch.search.priors import Priors
from gpsearch.search.settings import SearchSettings
from gpsearch.search.task import new_task

THREE_WAY = "if a > 0.7 then entailment else if b > 0.3 then contradiction else unknown"


def fitted(names, values):
    """The sum of the features with those one-letter names."""
    total = reduce(lambda *operands: Apply("add", operands), map(Feature, names))
    return FittedCondition(Shape.LINEAR, [Score(total, values, threshold=0.5, logits_per_unit=5)])


@pytest.mark.parametrize(
    ("metric", "score"),
    [("accuracy", metrics.accuracy_score), ("balanced-accuracy", metrics.balanced_accuracy_score)],
)
def test_two_thresholds_are_as_good_as_the_best_of_a_grid(metric, score, planted):
    table = planted(
        THREE_WAY, noise=0.2, rows=300, transform=lambda it: {name: own.round(1) for name, own in it.items()}
    )
    task, a, b = new_task(table, SearchSettings(metric=metric)), table.column("a"), table.column("b")
    first, second = best_conditions([fitted("a", a), fitted("b", b)], (0, 1, 2), task.classes, task)
    rule = Rule((Clause("entailment", first), Clause("contradiction", second)), "unknown")
    grid = np.arange(0.05, 1, 0.1)
    best = max(
        score(task.classes, np.select([a > one, b > other], [0, 1], 2)) for one, other in product(grid, grid)
    )
    assert score(table.labels, predict(rule, table)) == pytest.approx(best)
    assert (first.right.value, second.right.value) == (0.75, 0.35)


def test_a_threshold_leaves_its_best_place_for_the_sake_of_the_probes(planted):
    table = planted("a > 0.3")
    task = replace(new_task(table, SearchSettings()), priors=Priors(probe_signs=(1, -1)))
    [condition] = best_conditions(
        [fitted("a", np.append(table.column("a"), [0.9, 0.6]))], (0, 1), task.classes, task
    )
    assert 0.6 <= condition.right.value < 0.61


def test_the_threshold_of_a_long_sum_does_not_follow_the_noise_of_overlapping_classes(make_table):
    values, misses = np.linspace(0, 1, 200), []
    for seed in range(10):
        is_positive = np.random.default_rng(seed).random(200) < expit(5 * (values - 0.5))
        task = new_task(make_table({"a": values}, np.where(is_positive, "yes", "no")), SearchSettings())
        [condition] = best_conditions([fitted("abcde", values)], (0, 1), task.classes, task)
        raw = best_threshold(values, is_positive).threshold
        misses.append(np.abs(np.subtract([condition.right.value, raw], 0.5)))
    smoothed, unsmoothed = np.mean(misses, axis=0)
    assert smoothed < 0.025 and unsmoothed > 2 * smoothed


def test_classes_that_a_cut_separates_are_separated(planted):
    table = planted("a > 0.53", rows=100)
    task = new_task(table, SearchSettings())
    [condition] = best_conditions([fitted("abcde", table.column("a"))], (0, 1), task.classes, task)
    assert np.array_equal(table.column("a") > condition.right.value, task.classes == 0)

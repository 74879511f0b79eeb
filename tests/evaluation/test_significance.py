import numpy as np
import pytest
from scipy.stats import binomtest, norm

from gpsearch.evaluation.significance import against_chance, mcnemar, wilson_interval


@pytest.mark.parametrize(("correct", "total"), [(0, 10), (10, 10), (1, 1), (526, 1000), (400_000, 550_000)])
def test_the_interval_equals_scipys(correct, total):
    expected = binomtest(correct, total).proportion_ci(method="wilson")
    assert wilson_interval(correct, total) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    "counts", [(0, 1), (0, 9), (5, 5), (4, 6), (30, 12), (274_000, 276_000), (1, 550_000)]
)
def test_the_paired_test_equals_the_exact_binomial(counts):
    first = np.repeat([True, False, True, False], [*counts, 7, 3])
    second = np.repeat([False, True, True, False], [*counts, 7, 3])
    expected = binomtest(counts[0], sum(counts)).pvalue
    assert mcnemar(first, second) == (*counts, pytest.approx(expected, rel=1e-7))


def test_systems_that_never_differ_are_not_told_apart():
    assert mcnemar(np.array([True, False]), np.array([True, False])) == (0, 0, 1)


def test_significance_against_chance_gives_the_cosine_papers_figures():
    three_way, two_way = against_chance(466, 1000, 3), against_chance(526, 1000, 2)
    assert (three_way.standard_deviation, three_way.z) == pytest.approx((14.9, 8.9), abs=0.01)
    assert two_way.standard_deviation == pytest.approx(15.8, abs=0.02)  # The paper's 16.3 is a slip.
    assert two_way.p_value == pytest.approx(norm.sf(26 / 250**0.5))
    assert two_way.p_value > 0.05

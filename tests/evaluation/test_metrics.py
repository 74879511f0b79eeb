import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.calibration import calibration_curve

from gpsearch.evaluation.metrics import Confusion, average_precision, calibration_error, reliability
from gpsearch.labels import THREE_WAY

CLASS = st.integers(0, 2)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(CLASS, CLASS), min_size=1, max_size=20))
def test_figures_equal_scikit_learns(rows):
    gold, predicted = np.array(rows).T
    confusion = Confusion.of(THREE_WAY, gold, predicted)
    assert confusion.counts == metrics.confusion_matrix(gold, predicted, labels=[0, 1, 2]).tolist()
    assert confusion.accuracy == pytest.approx(metrics.accuracy_score(gold, predicted))
    assert confusion.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(gold, predicted))
    assert confusion.macro_f1 == pytest.approx(metrics.f1_score(gold, predicted, average="macro"))
    ours = [list(figures.values()) for figures in confusion.to_json()["classes"].values()]
    theirs = metrics.precision_recall_fscore_support(gold, predicted, labels=[0, 1, 2], average=None)
    np.testing.assert_allclose(ours, np.transpose(theirs))


@given(st.lists(st.tuples(st.sampled_from([-1, 0.0, -0.0, 0.5, 2, np.nan]), st.booleans()), max_size=20))
def test_average_precision_equals_scikit_learns_with_ties_and_undefined_last(rows):
    margins, gold = map(np.array, zip(*rows, (0.5, True), strict=True))
    expected = metrics.average_precision_score(gold, np.nan_to_num(margins, nan=-99))
    assert average_precision(margins, gold) == pytest.approx(expected)


def test_average_precision_needs_a_positive():
    assert average_precision(np.zeros(2), np.zeros(2, dtype=bool)) is None


def test_reliability_agrees_with_scikit_learn_and_the_error_with_a_sum_by_hand():
    chances = np.random.default_rng(0).random(300) ** 3
    is_positive = np.arange(300) % 3 == 0
    observed, stated = calibration_curve(is_positive, chances, n_bins=10, strategy="uniform")
    assert np.allclose(reliability(chances, is_positive)[:2], [stated, observed])
    error = calibration_error(np.array([0.25, 0.25, 0.25, 1]), np.array([True, False, False, False]))
    assert error == pytest.approx(0.75 * (1 / 3 - 0.25) + 0.25 * 1)

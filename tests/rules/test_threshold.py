import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpsearch.rules.threshold import best_threshold, f1_quality, short_decimal

SCORES = st.sampled_from([0.0, 0.1, 0.25, -3.0, 1e-9, np.nan]) | st.floats(-1e300, 1e300)


def accuracy(accepted, gold):
    return np.mean(accepted == gold)


def f1(accepted, gold):
    return 2 * (accepted & gold).sum() / max(accepted.sum() + gold.sum(), 1)


@settings(max_examples=150)
@pytest.mark.parametrize("metric", [accuracy, f1])
@given(rows=st.lists(st.tuples(SCORES, st.booleans()), min_size=1, max_size=12))
def test_the_threshold_is_as_good_as_trying_every_one(metric, rows):
    scores, gold = map(np.array, zip(*rows, strict=True))
    cut = best_threshold(scores, gold, f1_quality(gold.sum()) if metric is f1 else None)
    best = max(metric(scores > threshold, gold) for threshold in [-np.inf, *scores])
    assert cut.quality == pytest.approx(best)
    assert metric(scores > cut.threshold, gold) == pytest.approx(best)


def test_weights_count_as_repeated_rows():
    scores, gold = np.array([1.0, 3.0, 5.0]), np.array([False, True, False])
    assert best_threshold(scores, gold, weights=np.array([1, 5, 1])) == (2, 6 / 7)


def test_a_cut_of_undefined_quality_never_wins():
    scores, gold = np.array([1.0, 3.0]), np.array([False, True])
    assert best_threshold(scores, gold, lambda true, false: true / (true + false)) == (2, 1)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.4312, 0.5791, 0.5),
        (0.4999, 0.5291, 0.51),
        (-1.0, 2.0, 0.0),
        (1.2e-9, 4.9e-9, 3e-9),
        (1.0, np.nextafter(1, 2), 1.0),
        (0.73, np.inf, 1.5),
        (-np.inf, 0.0, -1.0),
    ],
)
def test_the_threshold_is_short_and_clear_of_both_neighbours(low, high, expected):
    assert short_decimal(low, high) == expected

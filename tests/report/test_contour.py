import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays

from gpsearch.report.contour import outlines


def test_a_ring_has_two_round_outlines():
    radius = np.hypot(*(np.mgrid[:41, :41] - 20))
    margin = np.minimum(radius - 6.5, 15.5 - radius)
    radii = sorted((np.hypot(*(loop - 20).T) for loop in outlines(margin > 0, margin)), key=len)
    assert radii == [pytest.approx(6.5, abs=0.03), pytest.approx(15.5, abs=0.03)]


@given(arrays(bool, (6, 7)))
def test_even_odd_filling_gives_back_any_region(region):
    region = np.pad(region, 1)
    loops = outlines(region, np.full(region.shape, np.nan))
    for row, column in np.ndindex(region.shape):
        crossings = sum(np.count_nonzero((loop[:, 0] == row) & (loop[:, 1] < column)) for loop in loops)
        assert crossings % 2 == region[row, column]
    assert all(np.abs(loop - np.roll(loop, 1, axis=0)).max() <= 1 for loop in loops)

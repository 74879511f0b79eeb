import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.report.axis import Axis


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([0, 1], "0 0.2 0.4 0.6 0.8 1.0"),
        ([-30, 55], "−20 0 20 40"),
        ([0.16937, 0.1694], "0.16937 0.16938 0.16939 0.16940"),
        ([0, 3e7], "0 1e7 2e7 3e7"),
        ([1e-7, 4e-7], "1e−7 2e−7 3e−7 4e−7"),
    ],
)
def test_ticks_are_round_numbers(values, texts):
    assert [text for _, text in Axis.over("", values).ticks()] == texts.split()


def test_sizes_get_whole_ticks():
    assert [text for _, text in Axis.over("", [3, 5], least_step=1).ticks()] == ["3", "4", "5"]


@given(st.lists(st.floats(), max_size=4))
def test_any_values_get_a_few_distinct_ticks_that_say_where_they_are(values):
    axis = Axis.over("", values)
    ticks = axis.ticks()
    assert 2 <= len({text for _, text in ticks}) == len(ticks) <= 7
    for at, text in ticks:
        assert axis.percent(float(text.replace("−", "-"))) == pytest.approx(at, abs=0.1)

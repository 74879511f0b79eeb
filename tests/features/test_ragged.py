import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.features.ragged import from_lists, union

ROWS = st.lists(st.lists(st.integers(0, 3), max_size=5), min_size=4, max_size=4)


def as_lists(ragged):
    return [ragged.row(row).tolist() for row in range(ragged.row_count)]


@given(ROWS, ROWS)
def test_operations_equal_those_on_lists(first, second):
    rows, links = from_lists(first), from_lists(second)
    assert as_lists(rows.take(np.array([3, 0, 3]))) == [first[3], first[0], first[3]]
    assert as_lists(rows.where(rows.values > 1)) == [[value for value in row if value > 1] for row in first]
    assert as_lists(rows.through(links)) == [[end for value in row for end in second[value]] for row in first]
    assert as_lists(union(rows, links)) == [
        sorted({*one, *other}) for one, other in zip(first, second, strict=True)
    ]

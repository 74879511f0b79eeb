import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.features.ragged import from_links, from_lists, gathered, renumbered

ROWS = st.lists(st.lists(st.integers(0, 3), max_size=5), min_size=4, max_size=4)


def as_lists(ragged):
    return [ragged.row(row).tolist() for row in range(ragged.row_count)]


@given(ROWS, ROWS)
def test_operations_equal_those_on_lists(first, second):
    rows, links = from_lists(first), from_lists(second)
    assert as_lists(rows.where(rows.values > 1)) == [[value for value in row if value > 1] for row in first]
    assert as_lists(gathered(rows, links)) == [
        [end for value in row for end in second[value]] for row in first
    ]
    assert as_lists(from_links(rows.owners(), rows.values, 4)) == [sorted(set(row)) for row in first]


@given(st.lists(st.integers(0, 63)), st.sampled_from([64, 10**6]))
def test_numbers_are_ranked_by_first_appearance(numbers, limit):
    ranks, distinct = renumbered(np.array(numbers, np.int32), limit)
    assert distinct.tolist() == list(dict.fromkeys(numbers))
    assert distinct[ranks].tolist() == numbers

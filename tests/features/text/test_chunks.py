import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.features.text import chunks


@given(st.lists(st.text("abé \n", max_size=30), max_size=5))
def test_chunks_equal_pythons_split_even_in_a_crowded_table(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "_FIRST_TABLE_SIZE", 2)
        distinct, rows = chunks.number_chunks(texts)
    assert distinct == list(dict.fromkeys(" ".join(texts).split()))
    assert [[distinct[chunk] for chunk in rows.row(row)] for row in range(len(texts))] == list(
        map(str.split, texts)
    )

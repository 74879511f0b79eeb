import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.errors import InputError
from gpsearch.sources.numbers import NumberReader, packed_columns


def read(*batches):
    """Each batch is a list of columns. Gives the columns' numbers."""
    numbers = NumberReader("ab"[: len(batches[0])], lambda row: f"row {row + 1}")
    for columns in batches:
        numbers.add(columns)
    return numbers.finish().T.tolist()


@pytest.fixture(params=["short", "long", "packed"])
def column(request):
    """Reads one column by each of the three routes to floats."""

    def column(cells):
        padded = cells if request.param == "short" else cells + ["0"] * 2000
        if request.param == "packed" and not any("\n" in cell or "\r" in cell for cell in cells):
            padded = packed_columns(padded, ";", 1)[0]
        return read([padded])[0][: len(cells)]

    return column


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["0.5", " 2 ", "+1e-3", ".5", "5.", "\N{MINUS SIGN}4"], [0.5, 2, 0.001, 0.5, 5, -4]),
        (["0,5", "1,234", "-1,5E-03"], [0.5, 1.234, -0.0015]),
        (["1.234", "7"], [1.234, 7]),
        (["1,234.5", "1,234", "1,234,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1 234,5", "1\N{NO-BREAK SPACE}000", "1'234"], [1234.5, 1000, 1234]),
        (["12.5%", "TRUE", "false"], [0.125, 1, 0]),
    ],
)
def test_numbers_as_people_write_them(column, cells, numbers):
    assert column(cells) == numbers


@pytest.mark.parametrize(
    "cell",
    [
        "",
        "nan",
        "-inf",
        "1e999",
        "NA",
        "#DIV/0!",
        "1_0",
        "0x10",
        "1,2,3",
        "1,234,.234",
        "12 34",
        "1\n2",
        "1\r2",
    ],
)
def test_a_missing_or_non_finite_number_is_refused_with_its_place(column, cell):
    with pytest.raises(InputError, match="row 2, column 'a'"):
        column(["1", cell])


def test_a_number_that_nothing_settles_is_refused(column):
    with pytest.raises(InputError, match=r"row 2, column 'a': '1,234' could mean 1\.234 or 1234"):
        column(["7", "1,234"])


def test_a_later_batch_or_another_column_settles_a_number(caplog):
    assert read([["1,234"]], [["0,5"]]) == [[1.234, 0.5]]
    assert read([["1,234"], ["0,5"]]) == [[1.234], [0.5]]
    assert not caplog.text
    assert read([["1.234"]], [["0,5"]]) == [[1234, 0.5]]
    assert "row 1, column 'a': '1.234' is read as 1234" in caplog.text


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(".,"))
def test_printed_floats_are_read_exactly(floats, mark):
    floats = [*floats, 0.5]
    assert read([[repr(number).replace(".", mark) for number in floats]]) == [floats]

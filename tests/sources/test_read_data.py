import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from gpsearch.errors import InputError
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources import from_columns, read_data
from gpsearch.table import Table


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("premise,hypothesis,score\na,b,1\n", Pairs),
        ("id,label,x\n1,yes,0.5\n", Table),
        ("label,t,h\nyes,0.5,1\n", Table),
        ('{"label": "yes", "x": 0.5}\n', Table),
    ],
)
def test_content_decides_between_pairs_and_a_table_in_one_reading(content, kind):
    reading, writing = os.pipe()
    os.write(writing, content.encode())
    os.close(writing)
    data = read_data(f"/dev/fd/{reading}")
    os.close(reading)
    assert (type(data), len(data)) == (kind, 1)


def test_unfamiliar_sentence_columns_never_pass_for_a_table(tmp_path):
    (tmp_path / "own.csv").write_text("doc,claim,score,label\nIt rains.,It is wet.,4.5,yes\n")
    with pytest.raises(InputError, match=r"neither pairs nor.*`text_column` and `hypothesis_column`"):
        read_data(tmp_path / "own.csv")
    assert read_data(tmp_path / "own.csv", ReadOptions(text_column="doc", hypothesis_column="claim")).texts


@pytest.mark.parametrize(
    "make", [dict, pd.DataFrame, pa.table, lambda it: pd.DataFrame(it).to_dict("records")]
)
def test_columns_in_memory_are_read_like_files(make):
    pairs = from_columns(make({"premise": ["None", None], "hypothesis": ["b", "c"], "label": [True, False]}))
    assert (pairs.texts, pairs.labels) == (["None", ""], ["entailment", "not_entailment"])
    columns = {"id": [5, 6], "label": [1.0, np.nan], "x": [1 / 3, 1.125], "flag": [True, False]}
    table = from_columns(make(columns), ReadOptions(labels={1: "entailment", 0: "not_entailment"}))
    assert (list(table.ids), list(table.labels)) == (["5", "6"], ["entailment", ""])
    assert (table.names, table.values.tolist()) == (("x", "flag"), [[1 / 3, 1], [1.125, 0]])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (pd.DataFrame({"x": [1, np.nan]}), "row 2, column 'x': the number is missing"),
        (pd.DataFrame({"x": pd.array([1, None], "Int64")}), "row 2, column 'x': the number is missing"),
        ({"x": [1, 2], "y": [1]}, "'y' has 1 rows"),
        ({"text": "a", "hypothesis": "b"}, "one value for each row"),
        (np.eye(2), "dataframe or a dict"),
        ({}, "no rows"),
    ],
)
def test_bad_columns_are_refused(columns, message):
    with pytest.raises(InputError, match=message):
        from_columns(columns)


def test_a_parquet_table_keeps_its_numbers(tmp_path):
    pd.DataFrame({"label": ["yes", "no"], "x": [1 / 3, 2]}, index=[9, 4]).to_parquet(tmp_path / "t.parquet")
    table = read_data(tmp_path / "t.parquet")
    assert (table.names, table.values.tolist()) == (("x",), [[1 / 3], [2]])


def test_reading_and_writing_import_no_slow_library(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,c,d,e,f,g,h2\n" + "0.5,1,1,1,1,1,1,1\n" * 5000)
    program = (
        "import sys; from gpsearch.sources import read_data; from gpsearch.sources.tables import write_table;"
        "write_table(read_data(sys.argv[1]), sys.argv[1]); print({'pandas', 'nltk'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path / "t.csv"]).strip() == b"set()"


def test_ids_in_a_dataframes_index_are_kept():
    frame = pd.DataFrame({"pair_ID": ["007", "x"], "a": [1, 2]})
    assert from_columns(frame.set_index("pair_ID")).ids.tolist() == ["007", "x"]
    assert from_columns(frame.set_index("pair_ID", drop=False)).ids.tolist() == ["007", "x"]


@pytest.mark.parametrize("make", [list, tuple, iter, np.array])
def test_tuples_are_pairs(make):
    pairs = from_columns(make([("text", "hypothesis"), ("4", " b ")]))
    assert (pairs.ids, pairs.texts, pairs.hypotheses) == (["1", "2"], ["text", "4"], ["hypothesis", "b"])


def test_one_tuple_is_one_pair_and_may_have_a_label():
    pairs = from_columns(("3", "4", "yes"))
    assert (pairs.texts, pairs.hypotheses, pairs.labels) == (["3"], ["4"], ["entailment"])
    assert len(from_columns([])) == 0


@pytest.mark.parametrize("rows", [["ab", "cd"], [("a",)], [("a", None)], [("a", "b"), ("a", "b", "yes")]])
def test_rows_that_are_no_pairs_are_refused(rows):
    with pytest.raises(InputError, match=r"row \d: expected two strings"):
        from_columns(rows)


def test_a_lone_response_column_does_not_make_a_table_pairs():
    table = from_columns({"dose": [0.5, 2], "response": ["good", "poor"]})
    assert table.names == ("dose",)


def test_names_that_belong_together_win_and_a_rival_is_reported(caplog):
    pairs = from_columns({name: [name] for name in ("text", "context", "answer", "response")})
    assert (pairs.texts, pairs.hypotheses) == (["context"], ["response"])
    assert "from 'response', not from 'answer'" in caplog.text

import csv
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.errors import InputError
from gpsearch.sources import read_data
from gpsearch.sources.tables import concatenate, numeric_column, read_table, write_csv, write_table
from gpsearch.table import Table

E, N, C, U = "entailment", "not_entailment", "contradiction", "unknown"


def strings(*cells):
    return np.array(cells, dtype=object)


TABLE = Table(
    ids=strings("007", "8"),
    labels=strings(E, N),
    names=("rel_t", "rel_h"),
    values=np.array([[0.1, 1.125], [1 / 3, 0]]),
    meta={"task": strings("IE", ""), "text_hash": strings("0000000000001e10", "00000000000000ff")},
    settings={"tagger": "brill", "weights": [1.0, 0.9]},
)


def contents(table):
    meta = {name: list(cells) for name, cells in table.meta.items()}
    return list(table.ids), list(table.labels), table.names, table.values.tobytes(), meta, table.settings


@pytest.fixture(scope="module")
def round_trip(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "t.csv"

    def round_trip(table):
        write_table(table, path)
        return read_table(path)

    return round_trip


@pytest.fixture
def path(tmp_path):
    write_table(TABLE, tmp_path / "t.csv")
    return tmp_path / "t.csv"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "own.csv").write_text(content, encoding="utf-8")
        return read_data(tmp_path / "own.csv")

    return read


def test_a_table_is_plain_csv(path):
    header, row = path.read_text().splitlines()[:2]
    assert header == "id,label,rel_t,rel_h,meta_task,meta_text_hash,meta_settings"
    assert row.startswith("007,entailment,0.1,1.125,IE,0000000000001e10,s")


WORDS = st.text("a1'=+-@ \",;\t\n\u2028é", max_size=6).map(str.strip)
FLOATS = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(st.tuples(WORDS, WORDS, FLOATS, FLOATS), min_size=1, max_size=5), WORDS.filter(bool))
def test_a_table_round_trips_exactly(round_trip, rows, name):
    ids, notes, *columns = zip(*rows, strict=True)
    table = Table(
        strings(*ids),
        strings(*[E] * len(ids)),
        (name, "x"),
        np.array(columns).T,
        {"note": strings(*notes)},
        {},
    )
    assert contents(round_trip(table)) == contents(table)


@pytest.mark.parametrize(("rows", "columns"), [(20_000, 30), (120, 5000)])
def test_large_and_wide_tables_round_trip(round_trip, rows, columns):
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, columns)) * 10.0 ** random.integers(-30, 30, columns)
    values[:, 0], values[:, 1] = random.integers(0, 9, rows), random.integers(1000, 9999, rows) / 1000
    names = tuple(f"f{n}" for n in range(columns))
    table = Table(strings(*map(str, range(rows))), strings(*[E] * rows), names, values)
    assert contents(round_trip(table)) == contents(table)


@pytest.mark.parametrize("names", [("rel_t", "rel_h"), ("entailment", "rank"), ("Len (T), %", "=größe")])
def test_an_unlabelled_table_keeps_its_feature_names(round_trip, names):
    table = replace(TABLE, labels=strings("", ""), names=names, values=np.eye(2))
    assert contents(round_trip(table)) == contents(table)


@pytest.mark.parametrize("name", ["ID", "label", "meta_x"])
def test_a_feature_that_would_not_read_back_is_not_written(round_trip, name):
    with pytest.raises(InputError, match=name):
        round_trip(replace(TABLE, names=(name, "x")))


def test_text_never_becomes_a_spreadsheet_formula(tmp_path):
    formulas = ["=1+1", "@x", "+A1", "-1+1", "\t=1", " =1", "'=1"]
    ordinary = ["007", "-5", "+1.5e3", "-", "3416050480.jpg#4r1n", "a=b", "'tis"]
    write_csv(tmp_path / "p.csv", ["=id", "margin"], [formulas + ordinary, np.full(14, -0.5)])
    with (tmp_path / "p.csv").open(newline="") as stream:
        cells, margins = zip(*csv.reader(stream), strict=True)
    assert list(cells) == ["'=id", *("'" + it for it in formulas), *ordinary]
    assert set(margins[1:]) == {"-0.5"}


def test_settings_survive_sorting_filtering_and_added_columns(path):
    frame = pd.read_csv(path).iloc[[1]].assign(mine=2.5, notes="check this", who="Ann")
    frame.rename(columns=str.upper).to_csv(path, sep=";", decimal=",")
    table = read_table(path)
    assert (table.names, table.settings) == (("rel_t", "rel_h", "MINE"), TABLE.settings)
    assert table.values[0].tolist() == pytest.approx([1 / 3, 0, 2.5])
    assert set(table.meta) == {"task", "text_hash", "NOTES", "WHO"}


def test_without_its_settings_file_the_numbers_are_the_users_own(path):
    path.with_name("t.csv.settings.json").unlink()
    assert contents(read_table(path)) == contents(replace(TABLE, settings=None))


def test_settings_left_beside_a_users_own_table_are_not_believed(path, caplog):
    path.write_text("id,rel_t\n1,0.5\n")
    assert read_table(path).settings is None
    assert "earlier table" in caplog.text


def test_settings_of_another_table_are_refused(path):
    write_table(replace(TABLE, settings={"tagger": "none"}), path.with_name("other.csv"))
    path.with_name("other.csv").replace(path)
    with pytest.raises(InputError, match="not made with the settings"):
        read_table(path)


def test_writing_a_table_without_settings_removes_the_old_ones(path):
    write_table(replace(TABLE, settings=None), path)
    assert [it.name for it in path.parent.iterdir()] == ["t.csv"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("{", "damaged"), ("[]", "damaged"), (json.dumps({"format": "gpsearch-table", "version": 2}), "newer")],
)
def test_a_damaged_or_newer_settings_file_is_refused(path, content, message):
    path.with_name("t.csv.settings.json").write_text(content)
    with pytest.raises(InputError, match=message):
        read_table(path)


@pytest.mark.parametrize("index", ["", "Unnamed: 0", "index,id"])
def test_a_pandas_index_is_no_feature(read, index):
    first = "5,1" if "id" in index else "5"
    table = read(f"{index},x,entailment\n{first},2,0.9\n")
    assert (list(table.ids), table.names, table.values.tolist()) == (["1"], ("x", "entailment"), [[2, 0.9]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,x,y\n1,1,2\n\n2,3,\n", r"line 4 \(row 2\), column 'y': the number is missing"),
        ("id,x,y\n1,1,2\n2,3\n", "row 2.*column 'y'"),
        ("id,x,y\n1,1,NaN\n", "row 1.*column 'y': 'NaN' is not a finite"),
        ("id,x,y\n1,1,abc\n2,1,2\n", "row 1.*column 'y': 'abc'"),
        ("id;x\n1;1,234\n", "could mean"),
        ("id,x,x\n1,1,2\n", "2 columns called 'x'"),
        ("id,x,,y\n1,1,2,3\n", "column 3 has no name"),
        ("1,0.5,0.25\n2,0.5,0.75\n", "no header"),
        ("1,entailment,0.25\n2,entailment,0.75\n", "no header"),
        ("id,label\n1,yes\n", "none is a feature"),
    ],
)
def test_a_bad_table_is_refused_with_the_place(read, content, message):
    with pytest.raises(InputError, match=f"own.csv.*{message}"):
        read(content)


@pytest.mark.parametrize("last", ["Total,,3", ",Mean:,1.5"])
def test_a_spreadsheets_last_row_of_totals_is_left_out(read, last):
    table = read(f"id,label,x\n7,benign,1\n8,malignant,2\n{last}\n")
    assert (list(table.labels), table.values.tolist()) == (["benign", "malignant"], [[1], [2]])


@pytest.mark.parametrize("classes", [("yes", "no"), ("1.0", "0.0"), ("+", "NA"), (E, "other")])
def test_any_classes_round_trip(round_trip, classes):
    assert tuple(round_trip(replace(TABLE, labels=strings(*classes))).labels) == classes


def test_numbers_that_are_not_finite_are_written_as_python_writes_them(tmp_path):
    write_csv(tmp_path / "p.csv", ["margin"], [np.array([np.nan, -np.inf, 2.0, 0.05])])
    assert (tmp_path / "p.csv").read_text().split() == ["margin", "nan", "-inf", "2", "0.05"]


def test_a_column_of_pairs_follows_the_rules_of_tables():
    assert numeric_column(["4,5", "1,125"], "score", "p.csv").tolist() == [4.5, 1.125]
    with pytest.raises(InputError, match=r"p\.csv, row 2, column 'score'"):
        numeric_column(["4.5", ""], "score", "p.csv")


def test_tables_are_joined_by_feature_name():
    joined = concatenate([TABLE, replace(TABLE.with_features(["rel_h", "rel_t"]), meta={})])
    assert joined.values.tolist() == TABLE.values.tolist() * 2
    assert (list(joined.meta["task"]), joined.settings) == (["IE", "", "", ""], TABLE.settings)


def test_three_way_joined_to_two_way_folds_with_a_warning(caplog):
    three_way = replace(TABLE, labels=strings(C, U))
    assert list(concatenate([three_way, three_way]).labels) == [C, U, C, U]
    assert not caplog.text
    assert list(concatenate([TABLE, three_way]).labels) == [E, N, N, N]
    assert "two-way" in caplog.text


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (TABLE.with_features(["rel_t"]), "lacks features.*'rel_h'"),
        (replace(TABLE, settings={"tagger": "none"}), "same feature settings"),
        (replace(TABLE, labels=strings("E", "N")), "labels do not go together"),
        (replace(TABLE, settings=None), "same feature settings"),
    ],
)
def test_unlike_tables_are_not_joined(other, message):
    with pytest.raises(InputError, match=message):
        concatenate([TABLE, other])


@pytest.mark.parametrize(("header", "spare"), [("id,label,idx,a", "idx"), ("id,gold_label,label,a", "label")])
def test_a_second_id_or_label_does_not_become_a_feature(tmp_path, caplog, header, spare):
    path = tmp_path / "t.csv"
    path.write_text(f"{header}\n7,yes,0,0.5\n8,no,1,0.25\n")
    assert read_table(path).names == ("a",)
    assert f"'{spare}' is named like an id or a label" in caplog.text

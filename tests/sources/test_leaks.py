import numpy as np
import pytest

from gpsearch.sources import from_columns, read_data
from gpsearch.sources.leaks import with_row_hashes
from gpsearch.sources.tables import read_table, write_table
from gpsearch.table import PAIR_HASH

ROWS = 100
RANDOM = np.random.default_rng(0)
CODES = np.repeat([0, 1], ROWS // 2)
LABELS = np.array(["benign", "malignant"])[CODES]
SCORE = RANDOM.random(ROWS)


def flipped(count):
    return np.where(np.arange(ROWS) % (ROWS // count) == 0, 1 - CODES, CODES)


LEAKS = {
    "from one": np.arange(1, ROWS + 1),
    "backwards": np.arange(ROWS)[::-1],
    "in tens": 5000 + 10 * np.arange(ROWS),
    "shuffled": RANDOM.permutation(ROWS),
    "thinned out": np.sort(RANDOM.choice(2 * ROWS, ROWS, replace=False)),
    "in blocks": np.arange(ROWS) + 9000 * CODES,
    "starting again": np.r_[np.arange(70), np.arange(30)],
    "codes": CODES,
    "other codes": 0.5 - 3 * CODES,
    "finer codes": CODES * (1 + np.arange(ROWS) % 2),
    "nearly the label": flipped(2),
    "patient_id": RANDOM.integers(0, 10**6, ROWS),
    "annotator2": flipped(20),
}
HONEST = {
    "sorted": np.sort(SCORE),
    "sorted ages": np.sort(RANDOM.integers(18, 90, ROWS)),
    "sorted prices": np.sort(RANDOM.choice(10**5, ROWS, replace=False)),
    "weekday": np.arange(ROWS) % 7,
    "useful flag": flipped(10),
    "rare flag": np.arange(ROWS) == 3,
    "constant": np.ones(ROWS),
    "separating": CODES + SCORE / 2,
    "valid": RANDOM.integers(0, 9, ROWS),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_a_feature_only_by_name(name, caplog):
    table = from_columns({name: LEAKS[name], "label": LABELS, "score": SCORE})
    assert table.names == ("score",)
    assert f"'{name}'" in caplog.text
    named = table.take(np.arange(5)).with_features([name, "score"])
    assert named.values.T.tolist() == [LEAKS[name][:5].tolist(), SCORE[:5].tolist()]


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_feature_stays(name):
    assert from_columns({name: HONEST[name], "label": LABELS, "score": SCORE}).names == (name, "score")


def test_a_two_way_copy_of_three_way_labels_is_a_leak():
    labels = ["entailment", "contradiction", "neutral"] * 10
    assert from_columns({"label": labels, "y": [1, 0, 0] * 10, "score": SCORE[:30]}).names == ("score",)


def test_a_leak_that_was_named_stays_in_the_table_that_a_run_stores(tmp_path):
    table = from_columns({"n": np.arange(ROWS), "label": LABELS, "score": SCORE})
    write_table(table.with_features(["n", "score"]), tmp_path / "t.csv")
    assert read_table(tmp_path / "t.csv").names == ("n", "score")
    assert read_data(tmp_path / "t.csv").names == ("score",)


def hashes(**columns):
    return set(with_row_hashes(from_columns(columns)).meta[PAIR_HASH])


def test_equal_rows_have_equal_hashes_in_any_order_of_rows_and_columns():
    other = SCORE**2
    assert len(hashes(a=SCORE, b=other) & hashes(b=other[60::-1], a=SCORE[60::-1])) == 61
    assert not hashes(a=SCORE, b=other) & hashes(a=other, b=SCORE)


def test_rows_that_could_be_equal_by_chance_need_equal_ids():
    flags = {"a": [0, 1, 1], "b": [0.5, 0.5, 2]}
    assert len(hashes(id=list("xyz"), **flags) & hashes(id=list("xuv"), **flags)) == 1

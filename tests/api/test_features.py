import numpy as np
import pandas as pd
import pytest

import gpsearch
from gpsearch import FeatureSettings, InputError
from gpsearch.sources import read_data
from tests.api.toy import pair_rows


def test_all_means_our_features_and_none_of_the_files_columns(pairs):
    assert gpsearch.compute_features(pairs).names == tuple(gpsearch.list_features())


def test_a_files_own_column_joins_ours_in_the_order_named(pairs):
    table = gpsearch.compute_features(pairs, features="rel_h, hint,paper")
    assert table.names == ("rel_h", "hint", "rel_t", "cos_word", "cos_syn", "cos_ant")
    assert table.column("hint").tolist() == [row["hint"] for row in pair_rows()]
    assert table.column("rel_h")[:2].tolist() == [1, 0]


def test_own_columns_alone_keep_the_hashes_and_record_no_settings(pairs):
    own, ours = (gpsearch.compute_features(pairs, features=names) for names in ("hint", "rel_h"))
    assert own.settings is None
    assert {name: list(cells) for name, cells in own.meta.items()} == {
        name: list(cells) for name, cells in ours.meta.items()
    }


def test_a_dataframe_gives_what_its_file_gives(pairs):
    from_file, from_frame = (
        gpsearch.compute_features(source, features="paper") for source in (pairs, pd.DataFrame(pair_rows()))
    )
    assert np.array_equal(from_file.values, from_frame.values)


def test_a_written_table_reads_back_with_its_settings(pairs, tmp_path):
    settings = FeatureSettings(tagger="none")
    table = gpsearch.compute_features(pairs, tmp_path / "new/table.csv", features="paper", settings=settings)
    again = gpsearch.read(tmp_path / "new/table.csv")
    assert again.settings == settings.to_json()
    assert np.array_equal(again.values, table.values)


@pytest.mark.parametrize(("typed", "meant"), [("rel_hh", "rel_h"), ("papr", "paper"), ("hnt", "hint")])
def test_a_misspelt_feature_gets_a_suggestion(pairs, typed, meant):
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        gpsearch.compute_features(pairs, features=typed)


def test_the_pair_file_is_never_overwritten_under_any_name(pairs, tmp_path):
    before = pairs.read_bytes()
    (tmp_path / "link").symlink_to(tmp_path)
    with pytest.raises(InputError, match="overwrite the input"):
        gpsearch.compute_features(pairs, tmp_path / "link" / pairs.name)
    assert pairs.read_bytes() == before


@pytest.mark.parametrize("name", ["rte3-dev", "rte3-test"])
def test_the_bundled_tables_are_what_the_feature_stage_computes(shared, monkeypatch, name):
    """After a change to the features, `make tables` mends this."""
    monkeypatch.setattr("nltk.data.path", [str(shared / "nltk_data")])
    bundled, fresh = gpsearch.bundled_table(name), gpsearch.compute_features(read_data(name))
    assert (bundled.names, bundled.settings) == (fresh.names, fresh.settings)
    assert np.array_equal(bundled.values, fresh.values)
    assert np.array_equal(bundled.labels, fresh.labels)
    assert np.array_equal(bundled.meta["pair_hash"], fresh.meta["pair_hash"])

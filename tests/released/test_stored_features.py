"""Rules, tables and runs that hold version 1 of the features, in every mix with today's."""

import csv
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import gpsearch
from gpsearch import FeatureSettings, InputError, WordWeights
from gpsearch.features.settings import FEATURE_VERSION

STORED = Path(__file__).parent / "format-1"
RULE, TABLE, PAIRS = (STORED / name for name in ("rule.json", "table.csv", "pairs.csv"))
SETTINGS = FeatureSettings(weights=WordWeights(synonym=0.8))
PREDICTIONS = list(csv.DictReader((STORED / "predictions.csv").read_text().splitlines()))


@pytest.fixture(scope="module")
def todays_table():
    return gpsearch.compute_features(PAIRS, settings=SETTINGS)


@pytest.mark.parametrize("settings", [None, SETTINGS])
def test_a_released_rule_on_a_released_table_predicts_as_it_did(settings, caplog):
    found = gpsearch.predict(RULE, TABLE, settings=settings)
    assert found.labels.tolist() == [row["prediction"] for row in PREDICTIONS]
    assert found.margins.tolist() == [float(row["margin"]) for row in PREDICTIONS]
    assert not caplog.messages


@pytest.mark.parametrize("is_raw", [True, False])
def test_a_released_rule_runs_on_todays_features_and_says_so_once(is_raw, todays_table, caplog):
    rule = gpsearch.load_rule(RULE)
    for _ in range(2):
        found = gpsearch.predict(rule, PAIRS if is_raw else todays_table)
    assert found.labels.tolist() == [row["prediction"] for row in PREDICTIONS]
    [note] = caplog.messages
    assert "version 1 in the rule" in note and f"version {FEATURE_VERSION} for" in note


def test_todays_rule_runs_on_a_released_table_and_says_so(caplog):
    rule = replace(gpsearch.load_rule(RULE), settings=SETTINGS.to_json())
    assert gpsearch.predict(rule, TABLE).labels.tolist() == [row["prediction"] for row in PREDICTIONS]
    [note] = caplog.messages
    assert f"version 1 for {TABLE}" in note


def test_changed_word_data_is_noticed_and_the_rule_still_runs(todays_table, caplog):
    recorded = SETTINGS.to_json()
    recorded["data"]["word frequencies"] = "0" * 12
    for data in (PAIRS, todays_table):
        caplog.clear()
        rule = replace(gpsearch.load_rule(RULE), settings=dict(recorded))
        assert len(gpsearch.predict(rule, data).labels) == len(PREDICTIONS)
        [note] = caplog.messages
        assert note.startswith("Another release of the word frequencies was used")


def test_other_options_are_refused_across_versions():
    with pytest.raises(InputError, match=r"weights\.synonym is 0\.9"):
        gpsearch.predict(RULE, gpsearch.compute_features(PAIRS))


def test_a_later_version_runs_only_on_its_own_tables(todays_table):
    later = SETTINGS.to_json() | {"version": FEATURE_VERSION + 1}
    rule = replace(gpsearch.load_rule(RULE), settings=later)
    assert len(gpsearch.predict(rule, replace(todays_table, settings=later)).labels) == len(PREDICTIONS)
    for data in (PAIRS, todays_table):
        with pytest.raises(InputError, match="Upgrade gpsearch"):
            gpsearch.predict(rule, data)


def test_a_released_table_is_searched_and_tested_together_with_pairs(caplog):
    run = gpsearch.evolve([TABLE, PAIRS], test=PAIRS, generations=1, islands=1)
    assert run.outcome.summary.training_pairs == 2 * len(PREDICTIONS)
    assert run.rule.settings == gpsearch.read(TABLE).settings
    assert f"version 1 in {TABLE} and version {FEATURE_VERSION} for {PAIRS}" in caplog.text


def test_a_released_run_resumes(tmp_path):
    run = gpsearch.resume(shutil.copytree(STORED / "unfinished-run", tmp_path / "run"), generations=1)
    assert run.finished
    assert run.rule.settings["version"] == 1

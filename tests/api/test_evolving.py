from dataclasses import replace

import numpy as np
import pytest

import gpsearch
from gpsearch import FeatureSettings, InputError
from gpsearch.rules.structure import features_of, rule_ways
from tests.api.toy import QUICK, pair_rows, planted_columns, write_planted, write_rows


def test_a_planted_rule_is_found_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = gpsearch.evolve(planted_columns(1), test=planted_columns(2), **QUICK)
    assert run.scores.rules[0].accuracy > 0.95
    assert (run.folder, run.finished, list(tmp_path.iterdir())) == (None, True, [])


def test_the_test_data_has_no_say():
    tests = (None, planted_columns(2), planted_columns(3) | {"label": ["entailment"] * 300})
    assert len({gpsearch.evolve(planted_columns(1), test=test, **QUICK).rule for test in tests}) == 1


def test_the_papers_conditions_are_scored_even_when_their_features_are_not_searched(pairs):
    run = gpsearch.evolve(pairs, test=pairs, features="hint", **QUICK)
    assert features_of(run.rule) == ("hint",)
    assert [scored.rule.name for scored in run.scores.rules] == [
        "evolved",
        "dirrel-2",
        "dirrel-3",
        "dirrel-4",
        "dirrel-2-retuned",
        "dirrel-3-retuned",
        "dirrel-4-retuned",
    ]
    assert run.outcome.summary.features == ("hint",)
    assert run.scores.rules[4].rule == gpsearch.retune("dirrel-2", pairs)


def test_every_test_set_is_scored_and_kept_with_the_run(pairs, tmp_path):
    flipped = [row | {"label": "entailment" if row["hint"] < 1000 else "no"} for row in pair_rows()[:40]]
    run = gpsearch.evolve(pairs, tmp_path / "run", test=[pairs, flipped], features="hint", **QUICK)
    assert [(scores.pairs, scores.rules[0].accuracy) for scores in run.test_scores] == [(120, 1), (40, 0)]
    assert run.scores is run.test_scores[0]
    assert gpsearch.load_run(run).to_json()["tests"] == run.to_json()["tests"]
    with pytest.raises(InputError, match="belongs to the run"):
        gpsearch.export(run.rule, output=run.folder / "test-2.csv")


def test_pairs_beside_a_table_take_its_features_and_settings(pairs):
    settings = FeatureSettings(tagger="none")
    table = gpsearch.compute_features(pairs, features="rel_h,cos_word", settings=settings)
    run = gpsearch.evolve([pairs, table], test=pairs, **QUICK)
    assert (run.outcome.summary.features, run.outcome.summary.training_pairs) == (table.names, 240)
    assert run.rule.settings == settings.to_json()


@pytest.mark.parametrize(("ways", "expected"), [(None, 3), (2, 2)])
def test_ways_follow_the_labels_unless_folded(three_way, ways, expected):
    run = gpsearch.evolve(three_way, test=three_way, ways=ways, features="rel_h,negated", **QUICK)
    assert (rule_ways(run.rule), run.scores.rules[0].accuracy) == (expected, 1)


def test_rows_without_a_gold_label_are_counted(tmp_path, caplog):
    rows = [row | {"label": "-"} if place < 7 else row for place, row in enumerate(pair_rows())]
    run = gpsearch.evolve(write_rows(tmp_path / "gaps.csv", rows), features="hint", **QUICK)
    assert run.outcome.summary.training_pairs == 113
    assert "gold label: 7" in caplog.text


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"test": "absent.csv"}, "absent.csv"),
        ({"test": {"a": [1.0], "label": ["yes"]}}, "no feature 'b'"),
        ({"test": planted_columns(2) | {"label": [""] * 300}}, "no gold labels"),
        ({"train": planted_columns(1) | {"label": ["yes"] * 300}}, "two classes"),
        ({"ways": 3}, "needs three-way labels"),
        ({"start": "nois > 1"}, "Did you mean 'noise'"),
        ({"start": "a > 1 and b > 1 and noise > 1"}, "Cannot start from"),
        ({"time": "soon"}, "Cannot read the time"),
        ({"jobs": 0}, "`jobs`"),
    ],
)
def test_bad_input_leaves_no_run_folder_in_the_way(tmp_path, fault, message):
    with pytest.raises(InputError, match=message):
        gpsearch.evolve(**{"train": planted_columns(1), "output": tmp_path / "run"} | QUICK | fault)
    assert not (tmp_path / "run").exists()


def test_a_start_that_saw_the_training_pairs_is_warned_of(pairs, caplog):
    gpsearch.evolve(pairs, features="rel_t,rel_h", start="dirrel-4", **QUICK)
    assert not caplog.text
    gpsearch.evolve(pairs, features="rel_t,rel_h", start=gpsearch.retune("dirrel-2", pairs), **QUICK)
    assert "optimistic" in caplog.text


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    train, test = write_planted(tmp_path / "train.csv", 1), planted_columns(2)
    gpsearch.evolve(train, tmp_path / "run", test=test, generations=10, islands=2)
    resumed = gpsearch.resume(tmp_path / "run", generations=10)
    unbroken = gpsearch.evolve(train, test=test, generations=20, islands=2)
    assert resumed.rule == unbroken.rule == gpsearch.load_run(tmp_path / "run").rule
    assert resumed.scores.rules[0].accuracy == unbroken.scores.rules[0].accuracy


def test_any_rule_of_the_front_loads_by_its_size(tmp_path):
    table = gpsearch.bundled_table("rte3-dev").with_features(["rel_t", "rel_h", "cos_word_log"])
    labels = gpsearch.predict("rel_h + 2 * rel_t > 1.1", table).labels
    run = gpsearch.evolve(replace(table, labels=labels), tmp_path / "run", **QUICK)
    assert len(run.front) > 1
    for entry in run.front:
        rule = gpsearch.load_rule(f"{run.folder}@{entry.size}")
        assert (rule, rule.settings, rule.training_pairs) == (
            entry.rule,
            run.rule.settings,
            run.rule.training_pairs,
        )
    with pytest.raises(InputError, match=f"only of {run.front[0].size}, "):
        gpsearch.load_rule(f"{run.folder}@999")


def test_the_report_shows_sentences_only_while_their_file_is_unchanged(pairs, tmp_path):
    wrong = write_rows(tmp_path / "wrong.csv", [row | {"label": "entailment"} for row in pair_rows()])
    run = gpsearch.evolve(pairs, tmp_path / "run", test=wrong, features="rel_h", **QUICK)
    assert "Yesterday morning" in (run.folder / "report.html").read_text(encoding="utf-8")
    assert "Yesterday morning" in gpsearch.write_report(run.folder).read_text(encoding="utf-8")
    wrong.unlink()
    assert "Yesterday morning" not in gpsearch.write_report(run.folder).read_text(encoding="utf-8")


def test_an_estimate_no_better_than_the_majority_says_so_and_suggests_f1():
    labels = ["entailment" if row % 20 == 0 else "not_entailment" for row in range(300)]
    text = str(gpsearch.evolve(planted_columns(1) | {"label": labels}, generations=12))
    assert "does not clearly beat" in text
    assert "the metric f1" in text
    assert "does not clearly beat" not in str(gpsearch.evolve(planted_columns(1), generations=12))


def test_a_run_says_why_its_rule_was_chosen_and_when_it_last_improved(tmp_path):
    run = gpsearch.load_run(gpsearch.evolve(planted_columns(1), tmp_path / "run", **QUICK))
    assert run.outcome.reason
    assert run.outcome.reason in " ".join(run.front_text().split())
    assert f"last improved in generation {run.outcome.summary.last_improved}." in str(run)
    assert run.front_text() in run.text(details=True)
    assert run.front_text() not in str(run)


def test_a_list_of_rows_is_one_source():
    rule = gpsearch.evolve(pair_rows(), features="paper", **QUICK).rule
    assert gpsearch.score(pair_rows(), rule).rules[0].accuracy == 1


def test_numpys_numbers_serve_as_options(tmp_path):
    numbers = {"seed": 1, "max_size": 9, "time": 600, **QUICK}
    gpsearch.evolve(planted_columns(1), tmp_path / "run", **{k: np.int64(v) for k, v in numbers.items()})
    assert gpsearch.load_run(tmp_path / "run").rule == gpsearch.evolve(planted_columns(1), **numbers).rule


def test_a_missed_precision_is_said_in_words():
    run = gpsearch.evolve(planted_columns(1), features="noise", metric="recall@0.99", generations=20)
    assert "falls short of the precision of 99.0%" in str(run)

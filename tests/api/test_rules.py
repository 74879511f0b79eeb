from dataclasses import replace

import pytest

import gpsearch
from gpsearch import FeatureSettings, InputError
from gpsearch.features import compute
from gpsearch.rules.structure import rule_ways
from tests.api.toy import pair_rows, read_rows, write_rows


def recording(formula, **settings):
    return replace(gpsearch.load_rule(formula), settings=FeatureSettings(**settings).to_json())


@pytest.mark.parametrize(
    ("target", "file"), [("json", "rule.json"), ("text", "rule.txt"), ("json", "rule.txt"), (None, "my.rule")]
)
def test_an_exported_rule_loads_again(tmp_path, target, file):
    gpsearch.export("dirrel-3", target, tmp_path / file)
    assert str(gpsearch.load_rule(tmp_path / file)) == "rel_t < 0.4527 * rel_h^3"


def test_data_given_as_the_rule_is_not_called_damaged(pairs):
    with pytest.raises(InputError, match=r"pairs\.csv holds no rule"):
        gpsearch.predict(pairs, "dirrel-2")


def test_a_formula_longer_than_any_file_name_is_a_formula():
    formula = " + ".join(["rel_h"] * 60) + " > 1"
    assert str(gpsearch.load_rule(formula)) == formula


def test_a_misspelt_run_gets_a_suggestion(tmp_path):
    gpsearch.export("dirrel-2", "json", tmp_path / "first/rule.json")
    with pytest.raises(InputError, match=r"Did you mean '.*first'"):
        gpsearch.load_rule(tmp_path / "frist")


def test_the_cosine_follows_its_training_labels(three_way):
    assert rule_ways(gpsearch.load_rule("cosine", train=three_way)) == 3
    assert rule_ways(gpsearch.load_rule("cosine-log", train=three_way, ways=2)) == 2


def test_training_data_that_fits_nothing_is_not_ignored_silently(pairs, caplog):
    assert gpsearch.score(pairs, "rel_h > 7", train=pairs).rules[0].accuracy == 0.5
    assert "use retune" in caplog.text


def test_with_training_data_the_papers_conditions_are_also_scored_retuned(pairs):
    names = [scored.rule.name for scored in gpsearch.score(pairs, train=pairs).rules]
    assert names[3:] == ["cosine", "dirrel-2-retuned", "dirrel-3-retuned", "dirrel-4-retuned"]
    printed, retuned = gpsearch.score(pairs, "dirrel-2", train=pairs).rules
    assert (printed.rule, retuned.rule) == (
        gpsearch.load_rule("dirrel-2"),
        gpsearch.retune("dirrel-2", pairs),
    )


def test_retuning_finds_the_threshold_and_saves_it_with_its_settings(pairs, tmp_path):
    assert gpsearch.score(pairs, "rel_h > 7").rules[0].accuracy == 0.5
    gpsearch.retune("rel_h > 7", pairs, tmp_path / "rule.json", settings=FeatureSettings(wordnet="none"))
    [scored] = gpsearch.score(pairs, tmp_path / "rule.json").rules
    assert (scored.accuracy, scored.seen_in_training) == (1, 120)
    assert scored.rule.settings["wordnet"] == "none"


def test_retuning_remembers_the_earlier_training_pairs(pairs, tmp_path):
    first = write_rows(tmp_path / "first.csv", pair_rows()[:80])
    second = write_rows(tmp_path / "second.csv", pair_rows()[60:100])
    twice = gpsearch.retune(gpsearch.retune("rel_h > 7", first), second)
    assert gpsearch.score(pairs, twice).rules[0].seen_in_training == 100


def test_rules_side_by_side_each_get_their_own_settings():
    data = {"text": ["A car stopped."], "hypothesis": ["An automobile stopped."], "label": ["entailment"]}
    scores = gpsearch.score(data, [recording("rel_h > 0.9"), recording("rel_h > 0.9", wordnet="none")])
    assert [scored.accuracy for scored in scores.rules] == [1, 0]


def test_scoring_computes_only_what_the_rules_use_and_once(pairs, monkeypatch):
    asked, real = [], compute.compute_table
    monkeypatch.setattr(compute, "compute_table", lambda *given: asked.append(given[1]) or real(*given))
    gpsearch.score(pairs, ["rel_h > 0.5", recording("rel_t < rel_h")])
    assert asked == [["rel_h", "rel_t"]]


def test_a_table_made_with_other_settings_is_refused(pairs):
    table = gpsearch.compute_features(pairs, features="rel_h", settings=FeatureSettings(tagger="none"))
    with pytest.raises(InputError, match="different feature settings: tagger"):
        gpsearch.score(table, recording("rel_h > 0.5"))


def test_settings_that_a_rule_overrides_are_not_ignored_silently(pairs, caplog):
    gpsearch.score(pairs, recording("rel_h > 0.5"), settings=FeatureSettings(tagger="none"))
    assert "do not apply" in caplog.text


def test_the_options_can_say_where_a_rules_corpus_has_moved_to(pairs, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("a terrier and a pony crossed the river")
    rule = recording("cos_word > 0", frequencies=corpus)
    moved = corpus.rename(tmp_path / "moved.txt")
    with pytest.raises(InputError, match=r"corpus\.txt"):
        gpsearch.score(pairs, rule)
    assert gpsearch.score(pairs, rule, settings=FeatureSettings(frequencies=moved)).rules[0].accuracy == 1


def test_predictions_keep_ids_and_order_without_gold_labels(tmp_path):
    rows = [row | {"label": ""} for row in reversed(pair_rows())]
    gpsearch.predict("rel_h > 0.75", write_rows(tmp_path / "new.csv", rows), tmp_path / "out.csv")
    assert read_rows(tmp_path / "out.csv")[:2] == [
        {"id": "119", "prediction": "not_entailment", "margin": "-0.75", "probability": ""},
        {"id": "118", "prediction": "entailment", "margin": "0.25", "probability": ""},
    ]


def test_three_way_predictions_fold_on_request():
    rule = "if a > 1 then entailment else if a < 0 then contradiction else unknown"
    found = gpsearch.predict(rule, {"a": [2, -1, 0.5]}, ways=2)
    assert found.labels.tolist() == ["entailment", "not_entailment", "not_entailment"]


def test_an_ablation_takes_wordnet_away():
    data = {"text": ["A car stopped."], "hypothesis": ["An automobile stopped."], "label": ["entailment"]}
    systems = gpsearch.ablate(data, "rel_h > 0.9").systems
    assert [(system.confusion.accuracy, system.rel_rec) for system in systems] == [(1, 0), (0, 1), (0, 1)]


def test_an_explanation_shows_the_numbers_and_the_words_behind_them():
    found = gpsearch.explain("rel_h > 0.5", "A car stopped.", "An automobile exploded.")
    assert (found.verdict, found.values, found.uncovered) == ("not_entailment", {"rel_h": 0.45}, ["exploded"])
    assert found.margin == pytest.approx(-0.05)
    assert (found.matches[0].word, found.matches[0].covered_by) == ("automobile", "car")
    assert "Filled in: 0.45 > 0.5" in str(found)


def test_a_rule_on_aligned_features_is_explained_by_the_alignment():
    found = gpsearch.explain("cover_h > 0.9", "The door is open.", "The door is closed.")
    assert (found.matches[-1].relation, found.uncovered) == ("antonym", ["closed"])


@pytest.mark.parametrize(
    ("file", "target"),
    [("r.py", "python"), ("r.JSON", "json"), ("r.sql", "sql"), ("r.tex", "latex"), ("r", "text")],
)
def test_the_ending_of_the_file_chooses_the_export(tmp_path, file, target):
    gpsearch.export("dirrel-3", output=tmp_path / file)
    assert (tmp_path / file).read_text() == gpsearch.export("dirrel-3", target) + "\n"


def test_a_text_export_says_when_it_loses_settings(caplog):
    gpsearch.export(recording("rel_h > 0.5"), "text")
    gpsearch.export(recording("rel_h > 0.5", tagger="none"), "json")
    assert not caplog.text
    gpsearch.export(recording("rel_h > 0.5", tagger="none"), "text")
    assert "JSON keeps them" in caplog.text


def test_sympy_takes_a_rule_by_name():
    assert str(gpsearch.to_sympy("dirrel-2")) == "rel_h > rel_t + 0.6"


def test_what_is_no_rule_is_refused_with_the_remedy(pairs):
    with pytest.raises(InputError, match=r"ConditionClassifier is no rule.*rule_"):
        gpsearch.score(pairs, gpsearch.ConditionClassifier())


@pytest.mark.parametrize(
    ("output", "message"),
    [("t.csv.settings.json", "overwrite the input"), ("t.csv/a/b.csv", "not a folder"), ("-", "Name a file")],
)
def test_an_output_that_cannot_be_meant_is_refused(pairs, tmp_path, monkeypatch, output, message):
    monkeypatch.chdir(tmp_path)
    gpsearch.compute_features(pairs, "t.csv", features="paper")
    with pytest.raises(InputError, match=message):
        gpsearch.predict("dirrel-2", "t.csv", output)
    assert gpsearch.read("t.csv").settings


def test_a_column_that_a_feature_hides_is_reported(caplog):
    data = {"text": ["A dog barked."], "hypothesis": ["A dog barked."], "rel_h": [0]}
    assert gpsearch.predict("rel_h > 0.5", data).labels.tolist() == ["entailment"]
    assert "Rename the column" in caplog.text


def test_labels_under_another_name_get_the_option_that_finds_them():
    with pytest.raises(InputError, match="`label_column`"):
        gpsearch.score({"a": [1, 2], "target": [True, False]}, "a > 1")


def test_pairs_break_down_by_a_feature_that_no_rule_uses(pairs):
    table = gpsearch.compute_features(pairs, features="rel_h,cos_word")
    direct, tabled = (gpsearch.score(data, "rel_h > 0.5", by="cos_word") for data in (pairs, table))
    assert direct.to_json() == tabled.to_json()


def test_a_notebook_shows_results_as_the_commands_print_them(pairs):
    results = [
        gpsearch.score(pairs),
        gpsearch.ablate(pairs),
        gpsearch.explain("dirrel-4", "A dog.", "A cat."),
    ]
    assert list(map(repr, results)) == list(map(str, results))


def test_a_notebook_does_not_list_every_pair(pairs):
    assert repr(gpsearch.read(pairs)) == f"<120 pairs of {pairs}>"

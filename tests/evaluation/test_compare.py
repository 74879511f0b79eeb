import json
from dataclasses import replace

import numpy as np
import pytest

from gpsearch.errors import InputError
from gpsearch.evaluation.compare import compare
from gpsearch.evaluation.results import comparison_table
from gpsearch.rules.calibration import calibrated
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.training import trained_on
from tests.rules.samples import make_table

E, C, U, N = "entailment", "contradiction", "unknown", "not_entailment"
TWO = parse_rule("a > 3", "two")
THREE = parse_rule("if a > 4 then entailment else if a < 2 then contradiction else unknown", "three")
TABLE = make_table(
    [E, E, U, E, C, C, E, ""],
    {"task": ["QA", "IE"] * 4, "pair_hash": [f"{row:016x}" for row in range(8)]},
    a=[6, 5, 4, 3, 2, 1, 7, 9],
)


def scored(*args, **options):
    return json.loads(json.dumps(compare(*args, **options).to_json(), allow_nan=False))


def test_the_json_holds_the_figures_worked_by_hand():
    result = scored([TWO], TABLE)
    expected = {"name": "two", "formula": "a > 3", "size": 3, "accuracy": 5 / 7}
    expected |= {"precision": 0.75, "recall": 0.75, "f1": 0.75}
    (rule,) = result["rules"]
    assert dict(list(rule.items())[:7]) == expected
    assert rule["confusion"] == {E: {E: 3, N: 1}, N: {E: 1, N: 2}}
    assert rule["average_precision"] == pytest.approx((1 + 1 + 1 + 4 / 5) / 4)
    assert rule["against_majority"] == {"only_rule": 2, "only_majority": 1, "p_value": 1}
    assert [(base["label"], base["accuracy"]) for base in result["majority"]] == [(E, 4 / 7)]


def test_rows_without_a_gold_label_are_left_out_and_reported(caplog):
    result = scored([TWO], TABLE)
    assert (result["pairs"], result["unlabelled"]) == (7, 1)
    assert "gold label: 1" in caplog.text


def test_rules_of_different_ways_are_tested_against_each_other_two_way():
    result = scored([THREE, TWO], TABLE)
    three, two = result["rules"]
    assert (three["ways"], three["accuracy"], three["two_way"]["accuracy"]) == (3, 5 / 7, 6 / 7)
    assert (two["ways"], two["two_way"]) == (2, None)
    assert result["paired_tests"] == [
        {"first": 0, "second": 1, "ways": 2, "only_first": 1, "only_second": 0, "p_value": 1}
    ]
    assert [base["ways"] for base in result["majority"]] == [3, 2]


def test_a_three_way_rule_is_folded_on_request_or_for_two_way_labels():
    two_way = replace(TABLE, labels=np.array([E, E, N, E, N, N, E, ""], dtype=object))
    assert scored([THREE], TABLE, ways=2) == scored([THREE], two_way)
    assert compare([THREE], two_way).rules[0].accuracy == 6 / 7


@pytest.mark.parametrize("by", ["task", "meta_task", "Task"])
def test_a_breakdown_scores_each_group(by):
    groups = scored([TWO], TABLE, by=by)["rules"][0]["breakdown"]
    assert {name: (group["pairs"], group["accuracy"]) for name, group in groups.items()} == {
        "IE": (3, 2 / 3),
        "QA": (4, 3 / 4),
    }


def test_a_breakdown_by_a_feature_goes_by_value():
    table = make_table([E, N, N], a=[10, 2.5, 10])
    assert list(scored([TWO], table, by="a")["rules"][0]["breakdown"]) == ["2.5", "10"]


def test_training_pairs_among_the_scored_ones_are_counted_and_reported(caplog):
    rule = trained_on(TWO, TABLE.take(np.array([0, 1, 7])))
    assert [score["seen_in_training"] for score in scored([rule, THREE], TABLE)["rules"]] == [2, None]
    assert "2 of the 7 rows" in caplog.text
    compare([rule], replace(TABLE, settings={"tagger": "lexicon"}))
    assert "2 of the 7 pairs" in caplog.text


@pytest.mark.parametrize(("label", "average_precision"), [(E, 1), (N, None), (C, None)])
def test_one_class_can_be_scored(label, average_precision):
    table = make_table([label] * 2, a=[0, 9])
    score = scored([TWO, THREE], table)["rules"][0]
    assert (score["accuracy"], score["average_precision"]) == (0.5, average_precision)
    assert "50.0" in str(compare([TWO, THREE], table))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([TWO], make_table(a=[1])), "no gold labels"),
        (([], TABLE), "no rule"),
        (([THREE], make_table([E, N], a=[1, 2]), 3), "two-way labels"),
        (([TWO], TABLE, 4), "4-way"),
        (([TWO], TABLE, None, "tsak"), "Did you mean 'task'"),
        (([parse_rule("if a > 1 then 'spam' else unknown")], TABLE), "'spam'"),
        (([TWO, TWO], [TABLE, TABLE.take(np.arange(8)[::-1])]), "same order"),
    ],
)
def test_what_cannot_be_scored_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        compare(*arguments)


def test_the_text_keeps_two_way_and_three_way_figures_apart():
    blocks = compare([THREE, TWO], TABLE).text(details=True).split("\n\n")
    three_way, two_way = (block for block in blocks if "95% interval" in block)
    assert "2. two" not in three_way
    assert three_way.splitlines()[2].split()[:4] == ["1.", "three", "71.4", "35.9-91.8"]
    assert "folded" in two_way
    assert two_way.splitlines()[2].split()[:3] == ["1.", "three", "85.7"]


@pytest.mark.parametrize("details", [False, True])
def test_the_text_fits_100_columns_whatever_the_names(details):
    long = replace(THREE, name="results/" * 30 + "\x1b", provisional=True)
    wide = parse_rule(" + ".join(["0.1234 * a"] * 40) + " > 1")
    groups = [f"{'group ' * 30}{row % 50}" for row in range(3000)]
    table = make_table([E, C, U] * 1000, {"task": groups}, a=np.arange(3000) % 7)
    text = compare([long, long, wide], table, by="task").text(details)
    assert max(map(len, text.splitlines())) <= 100
    assert "the 30 largest of 50 groups" in text
    assert "provisional" in text
    assert "\x1b" not in text


def test_the_short_text_has_one_table_with_a_column_for_each_way():
    formulas, table = str(compare([THREE, TWO], TABLE)).split("\n\n")
    assert "two: a > 3" in formulas
    assert [line.split() for line in table.splitlines()[2:4]] == [
        ["three", "6", "71.4", "35.9-91.8", "85.7", "100.0", "75.0", "85.7"],
        ["two", "3", "71.4", "1.0000", "75.0", "75.0", "75.0"],
    ]


def test_several_test_sets_share_one_table():
    other = parse_rule("a > 0", "all")
    first = compare([TWO, other], replace(TABLE, source="x/dev.csv"))
    second = compare([TWO], replace(make_table([N, N, N, E], a=[1, 2, 3, 4]), source="x/test.csv"))
    assert comparison_table([first, second], formulas=True).render("csv").splitlines() == [
        "Rule,Formula,Size,dev,p (dev),test,p (test)",
        "two,a > 3,3,71.4,,100.0,",
        "all,a > 0,3,57.1,1.0000,,",
        "majority label,,,57.1,1.0000,75.0,1.0000",
    ]


def test_chance_follows_the_labels_that_the_data_has():
    rule = parse_rule("if a > 0.5 then entailment else unknown")
    [score] = scored([rule], make_table([E, U, E, U] * 25, a=[0, 0, 1, 1] * 25))["rules"]
    assert (score["accuracy"], score["against_chance"]["chance"], score["against_chance"]["z"]) == (
        0.5,
        0.5,
        0,
    )


@pytest.mark.parametrize("names", [("malignant", "benign"), ("good", "unknown", "neutral")])
def test_classes_of_any_name_are_scored_with_no_talk_of_entailment(names):
    middle = f"elif a > 1 then {names[2]}" if len(names) == 3 else ""
    rule = parse_rule(f"if a > 2 then {names[0]} {middle} else {names[1]}")
    table = make_table([names[0], names[1], names[-1], names[1]], a=[3, 3, 2, 0])
    scores = compare([calibrated(rule, table), rule], table, by="a")
    score, plain = scores.to_json()["rules"]
    assert (score["accuracy"], score["precision"], score["recall"]) == (0.75, 0.5, 1)
    assert (score["ways"], score["positive_label"], plain["calibration_error"]) == (
        len(names),
        names[0],
        None,
    )
    assert 0 < score["calibration_error"] < 1
    everything = scores.text() + scores.text(details=True)
    assert "entail" not in everything + json.dumps(scores.to_json())
    assert "pairs" not in everything


@pytest.mark.parametrize("formula", ["a > 1", "if a > 1 then malignent else benign"])
def test_a_rule_for_other_classes_is_refused_with_both_sets_of_names(formula):
    with pytest.raises(InputError, match=r"answers '\w+', '\w+', but .* 'benign', 'malignant'"):
        compare([parse_rule(formula)], make_table(["malignant", "benign"], a=[2, 0]))

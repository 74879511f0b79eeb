import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gpsearch.errors import InputError
from gpsearch.rules.calibration import calibrated, probabilities, verdicts
from gpsearch.rules.evaluate import margin_label, predict, rule_margin
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.rule import Calibration, Curve
from gpsearch.rules.simplify import round_constants, simplify
from gpsearch.rules.storage import rule_from_json, rule_json_text, rule_to_json
from gpsearch.rules.structure import labels_of
from tests.rules.samples import RandomFormulas, make_table, random_table

pytestmark = pytest.mark.filterwarnings("error")

RULE = parse_rule("a > 0")
BY_HAND = replace(RULE, calibration=Calibration(("entailment", "not_entailment"), (Curve(1, 4, 2, 3),)))


def sigmoid(log_odds):
    return 1 / (1 + np.exp(-np.asarray(log_odds)))


def two_way(is_entailed, **columns):
    return make_table(np.where(is_entailed, "entailment", "not_entailment"), **columns)


def test_a_curve_gives_the_chances_worked_by_hand():
    chances = probabilities(BY_HAND, make_table(a=[-3, 0, 1, np.nan]))
    assert_allclose(chances["entailment"], sigmoid([-1, 1, 1.5, -3]))
    assert_allclose(chances["not_entailment"], sigmoid([1, -1, -1.5, 3]))


@pytest.mark.parametrize(
    "truth",
    [
        lambda a: sigmoid(2 * a),
        lambda a: sigmoid(2 * a - 3),
        lambda a: np.where(a > 0, 0.95, 0.05),
        lambda a: sigmoid(np.where(a > 0, a / 2, 4 * a)),
        lambda a: np.full(len(a), 0.3),
    ],
    ids=["logistic", "rare", "flipped labels", "lopsided", "no signal"],
)
@pytest.mark.parametrize("unit", [1e-9, 1e6])
def test_the_fit_finds_the_true_chance_at_any_scale(truth, unit):
    generator = np.random.default_rng(0)
    a = generator.normal(size=5000)
    table = two_way(generator.random(len(a)) < truth(a), a=a * unit)
    assert np.abs(probabilities(calibrated(RULE, table), table)["entailment"] - truth(a)).mean() < 0.02


def test_few_separable_rows_give_no_certainty_and_agree_with_the_verdict():
    a = np.array([-3, -2, -1, -0.5, 0.5, 1, 2, 3])
    rule = calibrated(RULE, two_way(a > 0, a=a))
    low, even, high = probabilities(rule, make_table(a=[-3, 0, 3]))["entailment"]
    assert 0.05 < low < 0.3 < even == 0.5 < 0.7 < high < 0.95


def test_three_labels_get_their_true_chances():
    generator = np.random.default_rng(0)
    a, b = generator.normal(size=(2, 5000))
    entailed, contradicted = sigmoid(3 * a), sigmoid(-3 * a) * sigmoid(3 * b)
    draw = generator.random(len(a))
    gold = np.select(
        [draw < entailed, draw < entailed + contradicted], ["entailment", "contradiction"], "unknown"
    )
    table = make_table(gold, a=a, b=b)
    rule = calibrated(
        parse_rule("if a > 0 then entailment elif b > 0 then contradiction else unknown"), table
    )
    chances = probabilities(rule, table)
    assert np.abs(chances["entailment"] - entailed).mean() < 0.02
    assert np.abs(chances["contradiction"] - contradicted).mean() < 0.04


def test_any_rule_on_any_rows_gets_chances_that_sum_to_one_and_follow_its_margin():
    formulas, table, generator = RandomFormulas(3), random_table(rows=60), np.random.default_rng(0)
    for rows in [1, 2, 5, 60] * 20:
        if len(labels := labels_of(rule := formulas.rule())) == 1:
            continue
        gold = np.where(generator.random(60) < 0.8, predict(rule, table), generator.choice(labels, 60))
        rule = calibrated(rule, replace(table, labels=gold).take(np.arange(rows)))
        rule = rule_from_json(json.loads(rule_json_text(rule)))
        answers, margins, chances = verdicts(rule, table)
        assert answers.tolist() == predict(rule, table).tolist()
        assert_allclose(margins, rule_margin(rule, table))
        assert_allclose(sum(chances.values()), 1)
        ranking = np.argsort(np.fmax(margins, -np.inf))
        assert (np.diff(chances[margin_label(rule)][ranking]) >= 0).all(), str(rule)


def test_a_rule_whose_margins_change_loses_its_calibration():
    for changed in (simplify(BY_HAND), round_constants(BY_HAND, 2)):
        assert probabilities(changed, make_table(a=[1])) is None


@pytest.mark.parametrize(
    "change",
    [
        {"labels": ["spam", "ham"]},
        {"labels": [[], {}]},
        {"curves": []},
        {"curves": [{"intercept": 0}]},
        {"curves": [Curve(0, -1, 1, 1)._asdict()]},
        {"curves": [Curve(np.nan, 1, 1, 1)._asdict()]},
        {"curves": [Curve(0, 1, 1, 0)._asdict()]},
    ],
)
def test_a_damaged_calibration_is_refused(change):
    data = rule_to_json(BY_HAND)
    assert rule_from_json(data).calibration == BY_HAND.calibration
    with pytest.raises(InputError, match=r"mine is damaged.*calibration"):
        rule_from_json(data | {"calibration": data["calibration"] | change}, "mine")

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

from gpsearch.errors import InputError
from gpsearch.rules.calibration import probabilities
from gpsearch.rules.evaluate import predict
from gpsearch.rules.papers import BUILT_IN
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.simplify import round_constants
from gpsearch.rules.structure import map_constants
from gpsearch.rules.tuning import retune
from tests.rules.samples import TIDY_VALUES, RandomFormulas, make_table


@pytest.mark.parametrize(
    "rule",
    [
        *BUILT_IN.values(),
        parse_rule("if rel_t > 0.9 then contradiction else if rel_h > 0.6 then entailment else unknown"),
    ],
    ids=str,
)
def test_planted_constants_are_recovered(rule):
    t, h = np.random.default_rng(0).random((2, 500))
    table = make_table(rel_t=t, rel_h=h)
    table = replace(table, labels=predict(map_constants(rule, lambda value: 0.61 * value), table))
    assert (predict(retune(rule, table), table) == table.labels).all()


@pytest.mark.parametrize(("metric", "measure"), [("accuracy", accuracy_score), ("f1", f1_score)])
def test_one_constant_is_fitted_exactly_on_noisy_labels_with_ties(metric, measure):
    generator = np.random.default_rng(1)
    t, h = generator.integers(0, 11, (2, 300)) / 10
    gold = h - t + generator.normal(0, 0.4, 300) > 0.5
    table = make_table(np.where(gold, "entailment", "unknown"), rel_t=t, rel_h=h)
    best = max(measure(gold, h > t + gap) for gap in np.arange(-1.05, 1.1, 0.1))
    answers = predict(retune(BUILT_IN["dirrel-2"], table, metric), table) == "entailment"
    assert measure(gold, answers) == pytest.approx(best)


@pytest.mark.filterwarnings("error")
def test_no_rule_gets_worse():
    generator, formulas = np.random.default_rng(2), RandomFormulas(5, values=TIDY_VALUES)
    labels = generator.choice(["entailment", "not_entailment"], 40)
    table = make_table(labels, **dict(zip("abc", generator.choice(TIDY_VALUES, (3, 40)), strict=True)))

    def correct(rule):
        return np.sum(predict(rule, table) == labels)

    for _ in range(12):
        rule = formulas.rule(("entailment", "not_entailment"))
        assert correct(parse_rule(str(retune(rule, table)))) >= correct(rule)


def test_an_unknown_metric_is_refused():
    with pytest.raises(InputError, match="Did you mean 'accuracy'"):
        retune(BUILT_IN["dirrel-2"], make_table(["entailment", "unknown"], a=[1, 2]), "acuracy")


def test_a_threshold_far_from_zero_is_found_exactly():
    seconds = 1_700_000_000 + np.arange(100.0)
    table = make_table(t=seconds)
    table = replace(table, labels=predict(parse_rule("t > 1700000028.5"), table))
    assert str(retune(parse_rule("t > 0"), table)) == "t > 1700000028.5"


@pytest.mark.parametrize("metric", ["accuracy", "f1"])
def test_retuning_works_on_classes_of_any_name_and_adds_sound_probabilities(metric):
    generator = np.random.default_rng(0)
    a = generator.normal(3, 1, 2000)
    truth = 1 / (1 + np.exp(-2 * (a - 3)))
    table = make_table(np.where(generator.random(len(a)) < truth, "spam", "unknown"), a=a)
    rule = retune(parse_rule("if a > 100 then spam else unknown"), table, metric)
    assert 2.3 < rule.clauses[0].condition.right.value < 3.3
    assert np.abs(probabilities(rule, table)["spam"] - truth).mean() < 0.04


def test_two_rows_are_enough_to_retune():
    table = make_table(["entailment", "not_entailment"], a=[2, 1])
    assert 0.2 < probabilities(retune(parse_rule("a > 5"), table), table)["entailment"][0] < 0.8


@pytest.mark.parametrize(
    ("start", "truth"), [("a > b + 0.6", "a > b - 0.2"), ("a - 0.5 * b * b > c", "a + 0.5 * b * b > c")]
)
def test_a_constant_that_changes_sign_is_printed_with_one_sign(start, truth):
    table = make_table(**dict(zip("abc", np.random.default_rng(0).random((3, 500)), strict=True)))
    table = replace(table, labels=predict(parse_rule(truth), table))
    retuned = retune(parse_rule(start), table)
    assert str(round_constants(retuned, 1)) == truth
    assert (predict(retuned, table) == table.labels).all()

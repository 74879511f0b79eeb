from dataclasses import replace

import numpy as np
import pytest

from gpsearch.errors import InputError
from gpsearch.rules.evaluate import predict
from gpsearch.rules.formula import Feature
from gpsearch.rules.papers import BUILT_IN, fit_cosine, three_way_table
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.structure import features_of
from tests.rules.parts import parse_condition
from tests.rules.samples import make_table


def test_the_built_in_rules_are_the_papers_conditions():
    t, h = np.random.default_rng(0).random((2, 2000))
    expected = {"dirrel-2": h > t + 0.6, "dirrel-3": t < 0.4527 * h**3, "dirrel-4": t + 1.15 < h**2 + h}
    for name, rule in BUILT_IN.items():
        assert rule.name == name
        assert ((predict(rule, make_table(rel_t=t, rel_h=h)) == "entailment") == expected[name]).all()


def test_the_three_way_rule_is_table_1():
    rule = three_way_table(parse_condition("syn > 0.5"), Feature("ant"), 0.5)
    answers = predict(rule, make_table(syn=[0, 0, 1, 1], ant=[0, 1, 0, 1]))
    assert answers.tolist() == ["unknown", "contradiction", "entailment", "unknown"]


def planted_cosines(scale=1.0, suffix=""):
    word, synonym, antonym = np.random.default_rng(0).random((3, 600))
    entailed, opposed = word + 2.3 * synonym > 1.6, antonym > 0.7
    labels = np.where(entailed == opposed, "unknown", np.where(entailed, "entailment", "contradiction"))
    columns = {"cos_word": word * scale, "cos_syn": synonym * scale**2, "cos_ant": antonym * scale}
    return entailed, make_table(labels, **{name + suffix: column for name, column in columns.items()})


@pytest.mark.parametrize("scale", [1, 1e-9])
def test_the_printed_two_way_fit_recovers_planted_constants_at_any_scale(scale):
    entailed, table = planted_cosines(scale)
    table = replace(table, labels=np.where(entailed, "entailment", "not_entailment").astype(object))
    assert np.mean(predict(parse_rule(str(fit_cosine(table))), table) == table.labels) > 0.99


def test_the_three_way_fit_finds_the_antonym_threshold_and_records_its_settings():
    _, table = planted_cosines(suffix="_log")
    rule = fit_cosine(replace(table, settings={"tagger": "none"}), log_weights=True)
    assert features_of(rule) == ("cos_word_log", "cos_syn_log", "cos_ant_log")
    assert rule.clauses[1].condition.conditions[1].right.value == pytest.approx(0.7, abs=0.02)
    assert np.mean(predict(rule, table) == table.labels) > 0.9
    assert rule.settings == {"tagger": "none"}


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["entailment", "not_entailment"], "ways=2"), (["unknown", ""], "two classes"), (["", ""], "no gold")],
)
def test_labels_that_cannot_be_fitted_are_refused(labels, message):
    with pytest.raises(InputError, match=message):
        fit_cosine(make_table(labels, cos_word=[0, 1], cos_syn=[0, 1], cos_ant=[0, 1]), 3)

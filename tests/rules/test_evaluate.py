import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from gpsearch.errors import InputError
from gpsearch.rules.evaluate import evaluate, holds, margin, margin_label, predict, rule_margin
from gpsearch.rules.parser import parse_rule
from tests.rules.parts import parse_condition, parse_expression
from tests.rules.samples import RandomFormulas, make_table, random_table

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a + b * 2 - 1", -5),
        ("min(a, b) * max(a, b)", -6),
        ("abs(b) + b^2 + b^3", -15),
        ("a / (1 + abs(b))", 0.5),
        ("-b / a", 1.5),
        ("a^b", 0.125),
        ("7", 7),
    ],
)
def test_operators_give_the_values_worked_by_hand(text, expected):
    assert evaluate(parse_expression(text), make_table(a=[2, 2], b=[-3, -3])).tolist() == [expected] * 2


@pytest.mark.parametrize(
    "undefined", ["1 / zero", "zero / zero", "zero^-1", "(-huge)^0.5", "huge^2", "1 / 0"]
)
@pytest.mark.parametrize(
    "around", ["{}", "min({}, 1)", "max(1, -({}))", "1 / ({})", "damp(1, {})", "({})^0", "1^({})", "0 * ({})"]
)
def test_a_comparison_is_false_when_any_step_is_undefined(undefined, around):
    table = make_table(zero=[0], huge=[1e200])
    side = around.format(undefined)
    assert not holds(parse_condition(f"{side} >= 0 or {side} <= 0"), table)[0]
    assert np.isnan(margin(parse_condition(f"{side} > 0"), table)[0])


@pytest.mark.parametrize(("relation", "expected"), [("<", False), ("<=", True), (">", False), (">=", True)])
def test_a_tie_follows_the_relation(relation, expected):
    assert holds(parse_condition(f"a {relation} 1"), make_table(a=[1]))[0] == expected


def test_and_takes_the_least_margin_and_or_the_greatest_defined_one():
    table = make_table(a=[3, 0, 3], b=[1, 1, 0])
    assert_array_equal(margin(parse_condition("a > 1 and 1 / b < 2"), table), [1, -1, nan])
    assert_array_equal(margin(parse_condition("a > 1 or 1 / b < 2"), table), [2, 1, 2])


def test_the_first_clause_that_holds_wins_and_the_margin_follows_the_path_to_entailment():
    rule = parse_rule("if 1 / a > 1 then contradiction else if b > 0 then entailment else unknown")
    table = make_table(a=[0.5, 2, 2, 0], b=[5, 5, -3, 5])
    assert predict(rule, table).tolist() == ["contradiction", "entailment", "unknown", "entailment"]
    assert_array_equal(rule_margin(rule, table), [-1, 0.5, -3, 5])


def test_the_margin_is_of_the_first_label_where_none_is_entailment():
    rule = parse_rule("if a > 1 then 'spam' else 'ham'")
    assert margin_label(rule) == "spam"
    assert_array_equal(rule_margin(rule, make_table(a=[3])), [2])


def test_the_sign_of_the_margin_agrees_with_the_prediction():
    formulas, table = RandomFormulas(1), random_table()
    for _ in range(500):
        rule = formulas.rule()
        margins, chosen = rule_margin(rule, table), predict(rule, table) == margin_label(rule)
        assert chosen[margins > 0].all(), str(rule)
        assert not chosen[margins < 0].any(), str(rule)


def test_a_misspelt_feature_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'rel_h'"):
        predict(parse_rule("rel_hh > 0"), make_table(rel_h=[1]))

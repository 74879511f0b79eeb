import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.rules.formula import Comparison, Constant, Feature
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.printer import rule_text
from gpsearch.rules.rule import Clause, Rule
from tests.rules.parts import expression_text, parse_expression
from tests.rules.samples import ODD_NAMES, RandomFormulas


@pytest.mark.parametrize(
    "text",
    [
        "a + b + c",
        "a + (b + c)",
        "a * (b / (1 + abs(c)))",
        "(a - b) * -2",
        "(-2)^2 - (a^2)^3",
        "-(a * b) + a^(-1)",
        "1.5e-7 * min(a, b + 1e20)",
        "pow(a, 2) + div(a, 1 + abs(b)) + neg(2)",
    ],
)
def test_only_the_parentheses_that_matter_are_printed(text):
    assert expression_text(parse_expression(f"(({text}))")) == text


def test_random_rules_parse_back_to_the_same_tree():
    formulas = RandomFormulas(0, ODD_NAMES)
    for _ in range(1000):
        rule = formulas.rule(("entailment", "neutral", "Unknown", "", *ODD_NAMES))
        assert parse_rule(str(rule)) == rule


@given(st.text(), st.text(), st.floats(allow_nan=False, allow_infinity=False))
def test_any_name_label_and_number_survives(name, label, value):
    rule = Rule((Clause(label, Comparison(Feature(name), "<", Constant(value))),), "unknown")
    assert parse_rule(rule_text(rule)) == rule


def test_values_can_stand_in_for_names():
    rule = parse_rule("a < 0.4527 * b^2")
    assert rule_text(rule, {"a": 0.123456, "b": -1.0}) == "0.1235 < 0.4527 * (-1)^2"


def test_clauses_can_take_a_line_each():
    text = "if a > 1 then contradiction\nelse if b > 1 then entailment\nelse unknown"
    assert rule_text(parse_rule(text), separator="\n") == text


def test_a_notebook_shows_a_formula():
    assert parse_rule("a <= 1")._repr_latex_() == r"$\displaystyle \mathrm{a} \leq 1$"

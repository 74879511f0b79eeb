import pytest

from gpsearch.rules.parser import parse_rule
from gpsearch.studies.forms import form_of, recurrence, terms_of


@pytest.mark.parametrize(
    ("formulas", "form"),
    [
        (["a > b + 3", "2 * b < 0.5 * a - 1", "a + -0.2 * b >= 0", "-3 * (b - a) > 1"], "a - b > #"),
        (["a * b > 1", "0.3 * b * a > 2", "b * (2 * a) > 0", "-2 * (a * b) < 1"], "a * b > #"),
        (["min(a, 0.3) - c^2 > 1", "4 * c^2 < 2 * min(0.9, a)"], "min(a, #) - c^2 > #"),
        (["a / (b + 0.1) < 1", "3 * a / (2 + 5 * b) < 7"], "- a / (# + b) > #"),
        (["a > 1 and b < 2", "b < 0 and 2 * a > 0"], "(- b > #) and (a > #)"),
    ],
)
def test_rules_that_differ_only_in_weights_and_order_share_a_form(formulas, form):
    assert {form_of(parse_rule(formula)) for formula in formulas} == {form}


def test_a_term_that_counts_the_other_way_is_another_term():
    rules = [parse_rule(it) for it in ("a - 2 * b > 0", "3 * a + b > 1", "b < a + a * c")]
    assert recurrence(rules, terms_of) == [("+ a", 3), ("- b", 2), ("+ b", 1), ("+ a * c", 1)]


def test_the_terms_of_a_three_way_rule_name_their_label():
    rule = parse_rule("if a > 1 then entailment else if a < 0 then contradiction else unknown")
    assert terms_of(rule) == ["+ a (entailment)", "- a (contradiction)"]

import pytest

from gpsearch.rules.parser import parse_rule
from gpsearch.search.choice.pruning import without_idle_parts


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a > 0.5 or b > 15.31", "a > 0.5"),
        ("a > 0.5 and b > -1", "a > 0.5"),
        ("a - b + 1e-09 * c > 0.1", "a - b > 0.1"),
        ("min(a, 3) - abs(b) > 0.1", "a - b > 0.1"),
        ("exp(a - b) > 1", "a > b"),
        ("a * b - sqrt(c) > -0.3 or d > 0.9", "a * b - sqrt(c) > -0.3 or d > 0.9"),
        (
            "if a > 0.5 then entailment else if b > 29 then contradiction else unknown",
            "if a > 0.5 then entailment else unknown",
        ),
        (
            "if a > 0.5 then entailment else if b > -1 then contradiction else unknown",
            "if a > 0.5 then entailment else contradiction",
        ),
    ],
)
def test_a_part_goes_if_and_only_if_it_changes_no_verdict(formula, expected, planted):
    assert without_idle_parts(parse_rule(formula), planted("a > b")) == parse_rule(expected)

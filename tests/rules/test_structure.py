import pytest

from gpsearch.rules.parser import parse_rule
from gpsearch.rules.structure import constants_of, features_of, rule_ways, size


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a > 1", 3),
        ("2 * a > b * 3", 3),
        ("-a > 1", 3),
        ("a < 0.4527 * b^3", 6),
        ("2 * a * b > 1", 5),
        ("a / (1 + abs(b)) > 1", 5),
        ("a > 1 and b > 1 and c > 1", 11),
        ("if a > 1 then contradiction else if b > 1 then entailment else unknown", 6),
    ],
)
def test_size_counts_nodes_and_a_coefficient_is_free(text, expected):
    assert size(parse_rule(text)) == expected


def test_features_and_constants_come_in_reading_order():
    rule = parse_rule("2 * b + a > 3 or b^2 < 1")
    assert (features_of(rule), constants_of(rule)) == (("b", "a"), [2, 3, 1])


def test_a_rule_is_three_way_where_it_tells_contradiction_from_unknown():
    assert rule_ways(parse_rule("if a > 1 then contradiction else unknown")) == 3
    assert rule_ways(parse_rule("a > 1")) == 2

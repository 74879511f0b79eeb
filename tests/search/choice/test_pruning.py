import numpy as np
import pytest

from gpsearch.rules.evaluate import predict
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.structure import size
from gpsearch.search.choice.pruning import without_idle_parts
from gpsearch.search.choice.rule_fitter import RuleFitter
from gpsearch.search.priors import Priors
from gpsearch.search.settings import SearchSettings
from gpsearch.search.task import new_task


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


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("b / (a + 1e-09) + c < 2", "b / (a + 1e-09) + c < 2"),
        ("c * (a - 0.5) + 1e-09 * b > 0", "a > 0.5"),
        ("(c + 1e-09) * (a + 1e-09) > 0.2", "a * c > 0.2"),
    ],
)
def test_a_part_stays_if_the_rule_needs_it_elsewhere_in_the_features_ranges(formula, expected, planted):
    table = planted("a > b")
    task = new_task(table, SearchSettings(), Priors({"a": 1}, {"a": (0, 1)}))
    pruned = RuleFitter(task, table, (0, 1), np.arange(len(table))).pruned(parse_rule(formula))
    assert (
        size(pruned) == size(parse_rule(expected))
        and (predict(pruned, table) == predict(parse_rule(expected), table)).all()
    )

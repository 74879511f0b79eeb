import numpy as np
import pytest
import sympy

from gpsearch.errors import InputError
from gpsearch.rules.evaluate import predict
from gpsearch.rules.export.symbolic import to_sympy
from gpsearch.rules.parser import parse_rule
from tests.rules.samples import make_table


def test_a_two_way_rule_is_an_inequality_over_symbols_with_the_features_names():
    odd, e = sympy.Symbol("x + 1", real=True), sympy.Symbol("E", real=True)
    assert to_sympy(parse_rule('"x + 1" < 2 * E^3')) == (odd < 2 * e**3)


def test_a_piecewise_rule_with_every_operator_agrees_with_predict():
    rule = parse_rule(
        "if min(a, b^2) - max(a^3, -b) > 0.1 or a / b >= 2 then contradiction"
        " else if a / (1 + abs(b)) + abs(a)^0.5 * b < 0.2 and b <= 0.5 then entailment else unknown"
    )
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, 30))
    formula, symbols = to_sympy(rule), sympy.symbols("a b", real=True)
    answers = [formula.xreplace(dict(zip(symbols, row, strict=True))).name for row in zip(a, b, strict=True)]
    assert answers == predict(rule, make_table(a=a, b=b)).tolist()
    assert len(set(answers)) == 3


def test_a_rule_that_is_never_defined_is_refused():
    with pytest.raises(InputError, match="undefined"):
        to_sympy(parse_rule("1 / 0 > a"))

import numpy as np
import pytest

from gpsearch.rules.evaluate import evaluate, holds, margin
from gpsearch.rules.formula import Comparison
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.printer import condition_text
from gpsearch.rules.simplify import round_constants, simplify
from gpsearch.rules.structure import size, walk
from tests.rules.parts import expression_text, parse_condition, parse_expression
from tests.rules.samples import TIDY_VALUES, RandomFormulas, make_table, random_table

EXACT_VALUES = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, 4.0)
TOTAL = ("add", "sub", "mul", "neg", "min", "max", "abs", "square", "cube", "damp")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a + -2 * b", "a - 2 * b"),
        ("0.1 * a + b + 0.2 * a", "0.3 * a + b"),
        ("2 * 3 + a - 6", "a"),
        ("-a + 1", "1 - a"),
        ("min(a, a) + abs(b^2)", "a + b^2"),
        ("max(max(a, b), a)", "max(a, b)"),
        ("a * a + b * b * b", "a^2 + b^3"),
        ("a * b + b * a", "2 * a * b"),
        ("2 * (3 * a * (0.5 * b))", "3 * a * b"),
        ("-2 * max(a, 1)", "min(-2 * a, -2)"),
        ("a / (1 + abs(-3))", "0.25 * a"),
        ("0 * max(a, b)", "0"),
        ("a / b - a / b", "0 * a / b"),
        ("1 / 0", "1 / 0"),
        ("1e200 * (1e200 * a)", "1e200 * (1e200 * a)"),
    ],
)
def test_expressions_take_their_short_form(before, after):
    assert expression_text(simplify(parse_expression(before))) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("min(2 * a, 5) > 1", "a > 0.5"),
        ("max(0, a) <= 1", "a <= 1"),
        ("min(a, 1) >= 1", "min(a, 1) >= 1"),
        (
            "0.8*a + -1.3*(b*c) + 0.2*max(d, 0.5*e) > 0.41",
            "0.8 * a - 1.3 * b * c + max(0.2 * d, 0.1 * e) > 0.41",
        ),
        ("a + 1 > 3 - b", "a + b > 2"),
        ("a - b + 1 > 1", "a > b"),
        ("-2 * a >= 1", "a <= -0.5"),
        ("3 * a > 1", "3 * a > 1"),
        ("a < 0.4527 * b^3", "a < 0.4527 * b^3"),
        ("a > 1 and (a > 2 and b > 0)", "a > 2 and b > 0"),
        ("a > 1 or a >= 1 or 1 > 2", "a >= 1"),
        ("a >= 1 and a > 1 and 2 > 1", "a > 1"),
    ],
)
def test_conditions_take_their_short_form(before, after):
    assert condition_text(simplify(parse_condition(before))) == after


def test_an_expression_keeps_its_value_and_never_grows():
    formulas = RandomFormulas(2, values=TIDY_VALUES, operators=TOTAL)
    table = make_table(**dict(zip("abc", np.random.default_rng(0).uniform(-2, 2, (3, 30)), strict=True)))
    for _ in range(1000):
        simple = simplify(expression := formulas.expression(4))
        assert size(simple) <= size(expression)
        np.testing.assert_allclose(evaluate(simple, table), evaluate(expression, table), rtol=1e-7, atol=1e-9)


def test_an_expression_stays_undefined_in_the_same_rows():
    operators = ("add", "sub", "mul", "neg", "min", "max", "abs", "div", "pow")
    formulas = RandomFormulas(3, values=EXACT_VALUES[:-1], operators=operators)
    table = random_table(values=EXACT_VALUES[:-1])
    for _ in range(1000):
        expression = formulas.expression()
        before, after = evaluate(expression, table), evaluate(simplify(expression), table)
        np.testing.assert_allclose(after, before, atol=1e-9, err_msg=expression_text(expression))


def test_a_condition_keeps_its_answers_away_from_ties_and_never_grows():
    formulas = RandomFormulas(4, values=EXACT_VALUES, operators=TOTAL)
    table = random_table(values=EXACT_VALUES)
    for _ in range(400):
        simple = simplify(condition := formulas.condition())
        assert size(simple) <= size(condition)
        gaps = [abs(margin(part, table)) for part in walk(condition) if isinstance(part, Comparison)]
        clear = np.min(gaps, axis=0) > 1e-6
        assert (holds(simple, table) == holds(condition, table))[clear].all(), condition_text(condition)


def test_rounding_keeps_significant_digits_and_the_rule_keeps_its_name():
    rule = round_constants(parse_rule("12345 * a + 0.00012345 > 1.7976e308", "mine"), 3)
    assert (str(rule), simplify(rule).name) == ("12300 * a + 0.000123 > 1.7976e308", "mine")

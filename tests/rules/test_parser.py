from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpsearch.errors import InputError
from gpsearch.rules.evaluate import predict
from gpsearch.rules.export.targets import TARGETS, export
from gpsearch.rules.formula import Apply, Comparison, Constant, Feature
from gpsearch.rules.parser import MAX_DEPTH, MAX_LENGTH, parse_rule
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.simplify import simplify
from gpsearch.rules.structure import depth, labels_of
from tests.rules.parts import parse_condition, parse_expression
from tests.rules.samples import make_table

A, B = Feature("a"), Feature("b")


def test_a_bare_condition_is_a_two_way_rule():
    assert parse_rule("a < b") == Rule((Clause("entailment", Comparison(A, "<", B)),), "not_entailment")


def test_an_ordered_list_keeps_its_order_and_its_own_labels():
    rule = parse_rule("""if a > 1 then Contradiction elif b > 1 then 'my class' else if a < 0 then entailment
                         else neutral""")
    assert labels_of(rule) == ("contradiction", "my class", "entailment", "unknown")


@pytest.mark.parametrize(
    "names",
    [("malignant", "Benign"), ("positive", "neutral", "Unknown"), ("-1", "0", "2.50"), ("größe", "log")],
)
def test_class_names_of_the_users_own_need_no_quotes_and_keep_their_spelling(names):
    rule = parse_rule(" else ".join([*(f"if a > 0 then {name}" for name in names[:-1]), names[-1]]))
    assert labels_of(rule) == names
    assert parse_rule(str(rule)) == rule


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a^2", Apply("square", (A,))),
        ("a^3.0", Apply("cube", (A,))),
        ("a^4", Apply("pow", (A, Constant(4)))),
        ("a / (1 + abs(b))", Apply("damp", (A, B))),
        ("-2", Constant(-2)),
        ("-2^2", Apply("neg", (Apply("square", (Constant(2),)),))),
        ('"a ""b"""', Feature('a "b"')),
    ],
)
def test_text_gives_the_expected_tree(text, tree):
    assert parse_expression(text) == tree


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a - b - c > 0", "(a - b) - c > 0"),
        ("a / b * c > 0", "(a / b) * c > 0"),
        ("a + b * c^4 > 0", "a + (b * (c^4)) > 0"),
        ("a^b^c > 0", "a^(b^c) > 0"),
        ("-a * b > a^-b * c", "(-a) * b > (a^(-b)) * c"),
        ("a > 0 or b > 0 and c > 0", "a > 0 or (b > 0 and c > 0)"),
        ("a ≤ −0.5 × b**3 AND b² ≥ 1e−3", "a <= -0.5 * b^3 and b^2 >= 0.001"),
        ("(a > .5) & (b > 1.) | (c > +2)", "(a > 0.5 and b > 1) or c > 2"),
        pytest.param("(" * 5000 + "a > 0" + ")" * 5000, "a > 0", id="parentheses"),
        ("0 < a <= 1", "0 < a and a <= 1"),
        ("MAX(a, b, c) > sqrt(`a`)", "max(max(a, b), c) > sqrt(a)"),
        ("LN(log) > Exp(exp)", 'log("log") > exp("exp")'),
    ],
)
def test_precedence_and_other_spellings(typed, meant):
    assert parse_condition(typed) == parse_condition(meant)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "empty"),
        ("a + b", "comparison"),
        ("a > ", "found the end"),
        ("(a > b", r"expected '\)'"),
        ("a > 2 b", "character 7"),
        ("a > 0,5", "character 6"),
        ("a == b", "compare with"),
        ("not a > b", "character 1"),
        ("a > 1 and b", "comparison"),
        ("(a > b) + 1 > 0", "cannot be used as a number"),
        ("mxa(a, b) > 0", "Did you mean 'max'"),
        ("min(a) > 0", "two arguments"),
        ('"a > 0', "never closed"),
        ("a > 1e999", "too large"),
        ("a²³ > 1", r"with \^"),
        ("if a > b then entailment", "expected 'else'"),
        ("if a > b then entailmnet else unknown", "Did you mean 'entailment'"),
        ("a.real > 0", "no meaning"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_rule(text)


@pytest.mark.parametrize("terms", [1, 40])
def test_the_caret_stands_under_the_mistake(terms):
    with pytest.raises(InputError) as caught:
        parse_rule("a + " * terms + "? + b" * terms)
    _, shown, caret = str(caught.value).split("\n")
    assert shown[caret.index("^")] == "?"
    assert len(shown) < 100


@pytest.mark.parametrize(
    "text",
    [
        "a" * MAX_LENGTH + " > 0",
        "(a > 0 or " * 500 + "a > 0" + ")" * 500,
        "-" * 10_000 + "a > 0",
        "a^" * 10_000 + "a > 0",
        "abs(" * 5_000 + "a" + ")" * 5_000 + " > 0",
        "a+" * 10_000 + "a > 0",
        "min(" + "a," * 10_000 + "a) > 0",
        "a > 0 and " * 1_000 + "a > 0",
    ],
    ids=range(8),
)
def test_a_formula_past_a_limit_is_refused(text):
    with pytest.raises(InputError, match=r"limit|levels deep"):
        parse_rule(text)


@pytest.mark.parametrize("level", ["{} + a", "a - ({})", "max(a, {})", "damp(a, {})", "-({})", "a^({})"])
def test_the_deepest_formula_works_everywhere(level):
    text = "a"
    for _ in range(MAX_DEPTH - 2):
        text = level.format(text)
    rule = parse_rule(f"{text} > -1")
    assert depth(rule) == MAX_DEPTH
    assert parse_rule(str(rule)) == rule
    assert all(export(rule, target) for target in TARGETS if target != "sql-probability")
    assert predict(simplify(rule), make_table(a=[1])).tolist() == ["entailment"]


PIECES = [*"ab12()+-*/^<>,²\"' ", "and", "or", "if", "then", "else", "unknown", "min(", "abs(", "a<b"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join) | st.text(max_size=10))
def test_any_text_is_a_rule_or_an_input_error(text):
    rule = None
    with suppress(InputError):
        rule = parse_rule(text)
    assert rule is None or parse_rule(str(rule)) == rule

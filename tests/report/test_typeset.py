import pytest

from gpsearch.report.typeset import condition_html
from gpsearch.rules.formula import Apply, Comparison, Constant, Feature
from gpsearch.rules.operators import OPERATORS
from tests.report.runs import parsed
from tests.rules.parts import parse_condition


def spelt(element):
    """With `^{}` for what is raised, and `{}{}` for what is stacked."""
    parts = [spelt(child) for child in element]
    if element.get("class") == "fraction":
        return "{{{}}}{{{}}}".format(*parts)
    inner = (element.text or "").replace("\xa0", " ") + "".join(parts)
    return f"^{{{inner}}}" if element.tag == "sup" else inner


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("a - (b - c) <= -0.5", "a − (b − c) ≤ −0.5"),
        ("(a + b)^2 * c > min(a, abs(b))", "(a + b)^{2} · c > min(a, |b|)"),
        ("(a + b) / (1 + abs(c - a)) > (a / b)^3", "{a + b}{1 + |c − a|} > ({a}{b})^{3}"),
        ("a^(b + 1) > (-2)^a", "a^{b + 1} > (−2)^{a}"),
        ("2.5e-7 * a > 1e-7^b", "2.5×10^{−7} · a > (1×10^{−7})^{b}"),
        ("a > 1 or b < 2 and c >= 3", "a > 1 or (b < 2 and c ≥ 3)"),
    ],
)
def test_a_formula_keeps_its_meaning(typed, shown):
    assert spelt(parsed(condition_html(parse_condition(typed)))) == shown


@pytest.mark.parametrize("operator", OPERATORS.values(), ids=OPERATORS)
def test_every_operator_shows_its_operands_as_they_are_named(operator):
    names = ["x-1 * <y>", "{0}"][: operator.arity]
    page = parsed(
        condition_html(Comparison(Apply(operator.name, tuple(map(Feature, names))), ">", Constant(0)))
    )
    assert [spelt(name) for name in page.iter("var")] == names

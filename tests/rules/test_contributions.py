from numpy.testing import assert_allclose

from gpsearch.rules.contributions import contributions
from gpsearch.rules.parser import parse_rule
from tests.rules.samples import TIDY_VALUES, RandomFormulas, make_table, random_table


def test_each_term_is_signed_by_what_it_does_to_the_margin():
    rule = parse_rule("if a - (2 * b + -3 * c) < max(a, b) - 1 then spam elif c > 0 then ham else eggs")
    first, second = contributions(rule, make_table(a=[1], b=[4], c=[2]))
    assert [(term.text, term.values[0]) for term in first.terms] == [
        ("- a", -1),
        ("+ 2 * b", 8),
        ("- 3 * c", -6),
        ("+ max(a, b)", 4),
        ("- 1", -1),
    ]
    assert (first.label, first.margins[0], second.label, len(second.terms)) == ("spam", 4, "ham", 1)


def test_the_terms_sum_to_the_margin():
    formulas = RandomFormulas(2, values=TIDY_VALUES, operators=("add", "sub", "neg", "mul", "min", "log"))
    table = random_table(values=TIDY_VALUES, rows=20)
    for _ in range(100):
        for part in contributions(formulas.rule(), table):
            assert_allclose(part.margins, sum(term.values for term in part.terms), atol=1e-9)

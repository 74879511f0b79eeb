import pytest

from gpsearch.rules.export.latex import to_latex
from gpsearch.rules.parser import parse_rule


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("rel_t < 0.4527 * rel_h^3", r"\mathrm{rel\_t} < 0.4527 \cdot \mathrm{rel\_h}^{3}"),
        (
            "(a / (1 + abs(b)))^2 >= 2e-7",
            r"\left(\frac{\mathrm{a}}{1 + \left|\mathrm{b}\right|}\right)^{2} \geq 2 \times 10^{-7}",
        ),
        (r'"\x{} 5% $&#^~" > 1', r"\mathrm{{\backslash}x\{\}\ 5\%\ \$\&\#{\wedge}{\sim}} > 1"),
    ],
)
def test_a_condition_is_typeset_and_names_stay_text(text, latex):
    assert to_latex(parse_rule(text)) == latex


def test_an_ordered_list_is_a_cases_block():
    rule = parse_rule("if a > 1 then 'x_y' else if a > 0 or b > 0 then entailment else unknown")
    assert to_latex(rule).splitlines() == [
        r"\begin{cases}",
        r"  \mathrm{x\_y} & \text{if } \mathrm{a} > 1 \\",
        r"  \mathrm{entailment} & \text{else if } \mathrm{a} > 0 \;\text{or}\; \mathrm{b} > 0 \\",
        r"  \mathrm{unknown} & \text{otherwise}",
        r"\end{cases}",
    ]

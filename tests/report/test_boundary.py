import re
from dataclasses import replace

import numpy as np
import pytest

from gpsearch.report.boundary import margin_chart, plane_chart, reliability_chart
from gpsearch.report.judged import judge
from gpsearch.report.planes import plane_of
from gpsearch.rules.evaluate import predict
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.rule import Calibration, Curve
from tests.report.runs import NO, YES, random_table, table_of


def corners(chart, style):
    """The points of a path, in the units of the axes."""
    across, down = np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", dict(chart.paths)[style]), dtype=float).T
    seen = (np.abs(across - 50) <= 50) & (np.abs(down - 50) <= 50)
    x, y = chart.x, chart.y
    return np.interp(across[seen], [0, 100], [x.low, x.high]), np.interp(
        down[seen], [0, 100], [y.high, y.low]
    )


@pytest.mark.parametrize(
    "text",
    [
        "a^2 > b",
        "a + b < 2 * c",
        "a > 0.3 and b > c",
        "a > 0.8 or b > 0.8 or c < 0.1",
        "if a > b then contradiction else if c > 0.4 and a > 0.2 then entailment else unknown",
    ],
)
def test_the_two_axes_give_every_pair_the_rules_own_answer(text):
    rule, table = parse_rule(text), random_table(200)
    plane = plane_of(rule, table)
    projected = table_of(list(table.labels), **{axis.name: axis.values for axis in (plane.x, plane.y)})
    assert list(predict(plane.rule, projected)) == list(predict(rule, table))


def test_a_score_against_a_threshold_has_no_plane():
    assert plane_chart(judge(parse_rule("a + b + c > 1"), random_table())) is None


def test_the_lines_lie_where_the_rule_and_the_papers_conditions_change_their_answer():
    chart = plane_chart(judge(parse_rule("rel_t < rel_h^2"), random_table(names=("rel_t", "rel_h"))))
    for style, curve in {
        "region yes": lambda h: h**2,
        "region no": lambda h: h**2,
        "line paper dirrel-2": lambda h: h - 0.6,
        "line paper dirrel-3": lambda h: 0.4527 * h**3,
        "line paper dirrel-4": lambda h: h**2 + h - 1.15,
    }.items():
        rel_h, rel_t = corners(chart, style)
        assert len(rel_h) > 50
        assert rel_t == pytest.approx(curve(rel_h), abs=1e-3)


def test_the_papers_conditions_stay_off_other_planes():
    chart = plane_chart(judge(parse_rule("rel_h > c"), random_table(names=("rel_t", "rel_h", "c"))))
    assert [style for style, _ in chart.paths] == ["region yes", "region no"]


def test_points_sit_at_their_values_in_the_shape_of_their_gold_label():
    chart = plane_chart(judge(parse_rule("a > b"), table_of([YES, NO], a=[0, 1], b=[5, 3])))
    points = set(re.findall(r'href="#(\w+)".*?x="(.*?)%" y="(.*?)%"', chart.points[0]))
    assert points == {("disc", "3.7", "3.7"), ("cross", "96.3", "96.3")}


def test_an_outlier_does_not_squeeze_the_picture_and_is_owned_up_to():
    table = random_table(300)
    table.values[0, 0] = 1e6
    chart = plane_chart(judge(parse_rule("a > b"), table))
    assert chart.x.high < 1.1
    assert "Far outliers, drawn at the edge: 1." in chart.notes


def test_bars_are_shares_of_each_label_and_a_tie_falls_on_the_failing_side():
    chart = margin_chart(judge(parse_rule("a > 0"), table_of([YES] * 4 + [NO], a=[1, 1, 1, -1, 0])))
    margins, shares = corners(chart, "bars yes")
    assert (shares[margins > 0].max(), shares[margins < 0].max()) == pytest.approx((75, 25), abs=0.01)
    margins, shares = corners(chart, "bars no")
    assert margins[shares > 99].max() == pytest.approx(0, abs=1e-3)


def test_the_reliability_plot_sets_each_stated_chance_against_the_gold_share():
    rule = replace(parse_rule("a > 0"), calibration=Calibration((YES, NO), (Curve(0, 2, 2, 1),)))
    chart = reliability_chart(judge(rule, table_of([YES, YES, YES, NO, NO], a=[1, 1, -1, -1, 1])))
    stated, observed = corners(chart, "line accent")
    assert stated == pytest.approx([26.89, 73.11], abs=0.02)
    assert observed == pytest.approx([50, 66.67], abs=0.02)

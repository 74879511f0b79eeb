from dataclasses import replace

from gpsearch.report.curves import front_chart, progress_charts
from gpsearch.search.outcome import Moment
from tests.report.runs import outcome_of, random_table


def heights(chart, style):
    return [100 - float(point.split(",")[1]) for point in dict(chart.paths)[style].split()]


def charts_of(history):
    return list(progress_charts(history).values())


def test_the_front_marks_the_chosen_size_and_skips_missing_held_out_scores():
    outcome = outcome_of(random_table(), "a + b > 1", "a > 0.5", "a + b * c > 1")
    front = (*outcome.front[:2], replace(outcome.front[2], held_out=None))
    chart = front_chart(replace(outcome, front=front))
    assert dict(chart.paths)["line marker"] == "M50.00,100.00 50.00,0.00"
    training, held_out = heights(chart, "line neutral"), heights(chart, "line accent")
    assert (len(training), len(held_out)) == (3, 2)
    assert held_out[0] < held_out[1] < training[0] < training[1] < training[2]


def test_a_night_is_counted_in_hours_and_a_tiny_change_looks_flat():
    training, held_out = charts_of([Moment(60, 1, 1, 0.6, 0.16940), Moment(8 * 3600, 2, 2, 0.4, 0.16937)])
    assert training.x.title == "Hours of search" and training.x.ticks()[-1][1] == "8"
    first, last = heights(training, "line neutral")
    assert first - last > 90
    first, last = heights(held_out, "line accent")
    assert 0 < first - last < 1

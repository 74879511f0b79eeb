"""Pictures of where a rule draws its line among the pairs, and of how sure it is."""

from collections.abc import Iterator

import numpy as np

from gpsearch.evaluation.metrics import RELIABILITY_BINS, reliability
from gpsearch.labels import ENTAILMENT
from gpsearch.report.axis import Axis
from gpsearch.report.chart import Chart, Key, label_keys
from gpsearch.report.contour import outlines
from gpsearch.report.judged import Judged
from gpsearch.report.planes import Plane, plane_of
from gpsearch.rules.evaluate import Flags, Floats, label_positions, rule_margin
from gpsearch.rules.papers import BUILT_IN, PAPER_PLANE
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import labels_of

MOST_POINTS = 1500
_BOUNDARY = Key("this rule", "boundary")
_GRID = np.linspace(-0.02, 1.02, 180)
"""Along each axis, and a little beyond, so that a region's outline closes out of sight."""
_BINS = 36
_HEADROOM = 1.08
_OBSERVED, _IDEAL = Key("this rule", "accent", "disc"), Key("perfect calibration", "marker")


def plane_chart(judged: Judged) -> Chart | None:
    """The pairs over the region of each answer; None where the rule has no plane."""
    if (plane := plane_of(judged.rule, judged.table)) is None:
        return None
    x, y = (Axis.over_bulk(quantity.title, quantity.values) for quantity in (plane.x, plane.y))
    key_of, nouns = label_keys(judged.labels), f"{judged.scores.noun}s"
    keys = [key_of[label] for label in judged.labels]
    chart = Chart(x, y, f"The {nouns} by gold label, over the regions where the rule gives each answer")
    chart.legend = [*keys, _BOUNDARY]
    chart.notes = [plane.caption, "Shading gives the rule’s answer, and a point’s shape the gold label."]
    for label in labels_of(plane.rule):
        chart.loops(_region(chart, plane, plane.rule, label), f"region {key_of[label].style}")
    if (plane.y.name, plane.x.name) == PAPER_PLANE and judged.labels[0] == ENTAILMENT:
        _add_paper_conditions(chart, plane)

    is_defined = np.isfinite(plane.x.values) & np.isfinite(plane.y.values)
    defined = np.flatnonzero(is_defined)
    # In random order, so that no label hides another.
    rows = np.random.default_rng(0).choice(defined, min(len(defined), MOST_POINTS), replace=False)
    xs, ys = plane.x.values[rows], plane.y.values[rows]
    chart.scatter(xs, ys, (keys[gold] for gold in judged.gold[rows]))
    chart.notes += _left_out(~is_defined, ~(x.covers(xs) & y.covers(ys)))
    if len(rows) < len(defined):
        chart.notes.append(f"A random {len(rows):,} of the {len(defined):,} {nouns} are drawn.")
    return chart


def margin_chart(judged: Judged) -> Chart:
    """A histogram of the margins for each gold label."""
    positive = judged.labels[0]
    margins = rule_margin(judged.rule, judged.table, positive)
    defined = np.isfinite(margins)
    span = Axis.over_bulk("", margins, including=[0])
    width = (span.high - span.low) / _BINS
    first, last = int(np.floor(span.low / width)), int(np.ceil(span.high / width))
    edges = np.arange(first, last + 1) * width
    # Zero is an edge, and belongs to the bin below it, as a margin of zero fails a strict comparison.
    bins = np.searchsorted(edges[1:-1], margins)
    shares = {
        label: np.bincount(bins[rows & defined], minlength=last - first) * 100 / rows.sum()
        for place, label in enumerate(judged.labels)
        if (rows := judged.gold == place).any()
    }
    chart = Chart(
        Axis(f"Margin for {positive}", edges[0], edges[-1]),
        Axis("Share of each gold label", 0, _HEADROOM * max(np.max([*shares.values()]), 1), "%"),
        "A histogram of the rule’s margins for each gold label",
    )
    for label, heights in shares.items():
        key = label_keys(judged.labels)[label]._replace(shape=None)
        chart.loops([(np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1))], f"bars {key.style}")
        chart.legend.append(key)
    chart.line([0, 0], [0, chart.y.high], _BOUNDARY.style)
    chart.notes = [
        f"The rule answers {positive} to the right of the line. The less the labels overlap, the better.",
        *_left_out(~defined, defined & ~chart.x.covers(margins)),
    ]
    return chart


def reliability_chart(judged: Judged) -> Chart | None:
    """The stated chances against how often they came true; None for a rule with no calibration."""
    if judged.chances is None:
        return None
    positive, nouns = judged.labels[0], f"{judged.scores.noun}s"
    stated, observed, rows = reliability(judged.chances, judged.gold == 0)
    chart = Chart(
        Axis.over(f"Stated chance of {positive}", [0, 100], "%"),
        Axis.over(f"Share whose gold label is {positive}", [0, 100], "%"),
        "A reliability plot of the rule’s probabilities",
        legend=[_OBSERVED, _IDEAL],
    )
    chart.line([0, 100], [0, 100], _IDEAL.style)
    chart.series(100 * stated, 100 * observed, _OBSERVED)
    chart.notes = [
        f"The {nouns} are put in {RELIABILITY_BINS} bins by their stated chance. From left to right,"
        f" the points stand for {', '.join(map(str, rows))} {nouns}.",
        "The calibration error, their mean gap from the diagonal, is"
        f" {judged.scores.rules[0].calibration_error:.3f}.",
    ]
    return chart


def _add_paper_conditions(chart: Chart, plane: Plane) -> None:
    chart.notes.append("The paper’s conditions answer entailment below their lines.")
    for name, rule in BUILT_IN.items():
        style = f"paper {name}"
        chart.loops(_region(chart, plane, rule, ENTAILMENT), f"line {style}")
        chart.legend.append(Key(f"{name}: {rule}", style))


def _region(chart: Chart, plane: Plane, rule: Rule, label: str) -> Iterator[tuple[Floats, Floats]]:
    """The outlines of where the rule gives this label."""
    xs, ys = (axis.low + _GRID * (axis.high - axis.low) for axis in (chart.x, chart.y))
    grid, shape, steps = plane.grid(xs, ys), (len(ys), len(xs)), np.arange(len(_GRID))
    inside = label_positions(rule, grid) == labels_of(rule).index(label)
    for loop in outlines(inside.reshape(shape), rule_margin(rule, grid, label).reshape(shape)):
        yield np.interp(loop[:, 1], steps, xs), np.interp(loop[:, 0], steps, ys)


def _left_out(undefined: Flags, outliers: Flags) -> Iterator[str]:
    if undefined.any():
        yield f"Left out because the formula is undefined for them: {undefined.sum():,}."
    if outliers.any():
        yield f"Far outliers, drawn at the edge: {outliers.sum():,}."

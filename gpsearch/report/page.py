"""Putting the report together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import NamedTuple

from gpsearch.evaluation.baselines import has_paper_features, paper_conditions
from gpsearch.evaluation.results import comparison_table
from gpsearch.features.catalogue import feature_info
from gpsearch.files import write_text
from gpsearch.labels import NO_LABEL
from gpsearch.pairs import Pairs
from gpsearch.report.axis import Axis
from gpsearch.report.boundary import margin_chart, plane_chart, reliability_chart
from gpsearch.report.chart import Chart, label_keys
from gpsearch.report.curves import front_chart, metric_name, progress_charts
from gpsearch.report.judged import Judged, judge
from gpsearch.report.mistakes import Kind, confident_mistakes
from gpsearch.report.rendering import FIGURES_FOLDER, chart_svg, templates
from gpsearch.report.repeat import evolve_words, further_settings
from gpsearch.rules.export.latex import to_latex
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import features_of
from gpsearch.rules.training import labelled_rows, seen_in_training
from gpsearch.runs.folder import RunFolder
from gpsearch.search.outcome import Outcome
from gpsearch.table import Table

REPORT_FILE = "report.html"

_CHART_OF_A_RULE = re.compile(r"(boundary|margins|reliability)(-\d+)?")


class Report(NamedTuple):
    html: str
    figures: dict[str, Chart]
    """The page's charts, by the name of each one's SVG file."""


@dataclass(frozen=True)
class _Scored:
    """What the page shows of one table."""

    judged: Judged
    unlabelled: int
    seen: int | None
    """Test pairs that the rule was trained on."""
    charts: dict[str, Chart]
    suffix: str
    """What tells its charts' files from those of the other tables."""
    mistakes: list[Kind]

    def accuracy_axis(self, ways: int) -> Axis:
        confusions = (confusion for _, confusion, _ in self.judged.scores.rivals(ways))
        ends = [100 * end for confusion in confusions for end in confusion.accuracy_interval]
        return Axis.over("Accuracy", ends, unit="%", least_step=1)


def write_report(folder: RunFolder, pairs: Pairs | None = None) -> Path:
    """Writes the run's report and its figures into its folder."""
    train = folder.train_table()
    # Readers know the data by the user's files, not by the run's copy.
    train = replace(train, source=", ".join(file.name for file in folder.unchanged_sources()) or train.source)
    tests = folder.test_tables()
    if len({PurePath(test.source).name for test in tests}) == len(tests):
        tests = [replace(test, source=PurePath(test.source).name) for test in tests]
    report = render_report(folder.outcome(), train, tests, pairs, str(folder.path), folder.target())
    (figures := folder.path / FIGURES_FOLDER).mkdir(exist_ok=True)
    for earlier in figures.glob("*.svg"):  # An earlier rule of this run may have had other charts.
        if _CHART_OF_A_RULE.fullmatch(earlier.stem) and earlier.stem not in report.figures:
            earlier.unlink(missing_ok=True)
    for name, chart in report.figures.items():
        write_text(figures / f"{name}.svg", chart_svg(chart))
    write_text(path := folder.path / REPORT_FILE, report.html)
    return path


def render_report(
    outcome: Outcome,
    train: Table,
    tests: Sequence[Table],
    pairs: Pairs | None,
    name: str,
    target: Rule | None = None,
) -> Report:
    """The page, with figures on each test table that has gold labels, or else on `train`.

    `pairs`, of any of the tables, give the mistakes their sentences.
    `name` is the run's folder, as a command would name it. `target` is the start that it shrank towards.
    """
    rule = outcome.rule
    labelled = {place: test for place, test in enumerate(tests) if (test.labels != NO_LABEL).any()}
    baselines = paper_conditions(train) if any(map(has_paper_features, labelled.values() or [train])) else []
    scored = [
        _scored(rule, test, baselines, pairs, f"-{place + 1}" if place else "", is_test=True)
        for place, test in labelled.items()
    ] or [_scored(rule, train, baselines, pairs, "", is_test=False)]
    front, progress = front_chart(outcome), progress_charts(outcome.history)
    known = feature_info(features_of(rule), train.settings)
    html = (
        templates()
        .get_template("report.html")
        .render(
            name=name,
            title=PurePath(name).name or name,
            outcome=outcome,
            train=train,
            tests=tests,
            on_test=bool(labelled),
            scored=scored,
            noun=scored[0].judged.scores.noun,
            label_keys=label_keys(scored[0].judged.labels),
            meanings={it: known[it].description if it in known else None for it in features_of(rule)},
            metric=metric_name(outcome.summary.settings),
            rule_latex=to_latex(rule),
            table_latex=comparison_table([it.judged.scores for it in scored]).render("latex"),
            front=front,
            progress=progress,
            command=evolve_words(outcome, name, target),
            settings=further_settings(outcome),
        )
    )
    figures = {kind + it.suffix: chart for it in scored for kind, chart in it.charts.items()}
    # A path or a JSON string can hold a lone surrogate, which no file can.
    return Report(html.encode(errors="replace").decode(), {**figures, "front": front, **progress})


def _scored(
    rule: Rule, table: Table, baselines: Sequence[Rule], pairs: Pairs | None, suffix: str, is_test: bool
) -> _Scored:
    rows = labelled_rows(table)
    judged = judge(replace(rule, name="evolved"), rows, baselines if has_paper_features(rows) else ())
    plane = plane_chart(judged)
    # A margin tells one label from the rest, so three labels are better served by their plane.
    margins = margin_chart(judged) if plane is None or len(judged.labels) == 2 else None
    charts = {"boundary": plane, "margins": margins, "reliability": reliability_chart(judged)}
    return _Scored(
        judged,
        unlabelled=len(table) - len(rows),
        seen=seen_in_training(rule, rows) if is_test else None,
        charts={kind: chart for kind, chart in charts.items() if chart},
        suffix=suffix,
        mistakes=confident_mistakes(judged, pairs),
    )

"""Putting the report together."""

import math
import shlex
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePath

from jinja2 import Environment, PackageLoader, StrictUndefined

from gpsearch.evaluation.layout import duration, p_text, percent
from gpsearch.features.catalogue import DESCRIPTIONS
from gpsearch.files import write_text
from gpsearch.labels import NO_LABEL
from gpsearch.pairs import Pairs
from gpsearch.report.boundary import LABEL_KEYS, margin_chart, plane_chart
from gpsearch.report.comparison import comparisons
from gpsearch.report.curves import front_chart, metric_name, progress_charts
from gpsearch.report.judged import judge
from gpsearch.report.mistakes import confident_mistakes
from gpsearch.report.repeat import evolve_words, further_settings
from gpsearch.report.typeset import MINUS, condition_html
from gpsearch.rules.printer import VALUE_DIGITS, is_bare_condition
from gpsearch.rules.structure import features_of, size
from gpsearch.rules.training import labelled_rows, seen_in_training
from gpsearch.runs.folder import RunFolder
from gpsearch.search.outcome import Outcome
from gpsearch.table import Table

REPORT_FILE = "report.html"


def write_report(folder: RunFolder, pairs: Pairs | None = None) -> Path:
    """Writes the run's report into its folder. `pairs` are as for `render_report`."""
    train, test = _named(folder.train_table(), folder.unchanged_sources()), folder.test_table()
    if test is not None:
        test = _named(test, [folder.unchanged_test_source()])
    page = render_report(folder.outcome(), train, test, pairs, str(folder.path))
    write_text(path := folder.path / REPORT_FILE, page)
    return path


def _named(table: Table, files: Sequence[Path | None]) -> Table:
    """Readers know the data by the user's files, not by the run's copy."""
    return replace(table, source=", ".join(file.name for file in files if file) or table.source)


def render_report(outcome: Outcome, train: Table, test: Table | None, pairs: Pairs | None, name: str) -> str:
    """The page. Its figures are on `test` where that has gold labels, and otherwise on `train`.

    `pairs` give the mistakes their sentences: the test pairs, or the training pairs where `test` is None.
    `name` is the run's folder, as a command would name it.
    """
    if test is not None and (test.labels != NO_LABEL).any():
        table = test
    else:
        table, pairs = train, pairs if test is None else None
    rule = outcome.rule
    judged = judge(rule, labelled_rows(table))
    # Without feature settings the numbers are the user's own, whatever they are called.
    descriptions = DESCRIPTIONS if train.settings is not None else {}
    page = (
        templates()
        .get_template("report.html")
        .render(
            name=name,
            title=PurePath(name).name or name,
            outcome=outcome,
            train=train,
            test=test,
            on_test=table is test,
            unlabelled=len(table) - len(judged.table),
            seen=seen_in_training(rule, judged.table) if table is test else None,
            meanings={feature: descriptions.get(feature) for feature in features_of(rule)},
            metric=metric_name(outcome.summary.settings),
            confusion=judged.scores.rules[0].confusion,
            comparisons=comparisons(judged.scores),
            plane=plane_chart(judged),
            margins=margin_chart(judged),
            mistakes=confident_mistakes(judged, pairs),
            front=front_chart(outcome),
            progress=progress_charts(outcome.history),
            command=evolve_words(outcome, name),
            settings=further_settings(outcome),
        )
    )
    # A path or a JSON string can hold a lone surrogate, which no file can.
    return page.encode(errors="replace").decode()


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("gpsearch.report", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["label_keys"] = LABEL_KEYS
    environment.tests["bare"] = is_bare_condition
    environment.filters |= {
        "commas": "{:,.0f}".format,
        "duration": duration,
        "number": _number,
        "p_text": p_text,
        "percent": percent,
        "quoted": shlex.quote,
        "size": size,
        "typeset": condition_html,
    }
    return environment


def _number(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value + 0:.{VALUE_DIGITS}g}".replace("-", MINUS)

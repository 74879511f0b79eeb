"""The charts of a search: its front and its progress."""

from collections.abc import Sequence

import numpy as np

from gpsearch.report.axis import Axis
from gpsearch.report.chart import Chart, Key
from gpsearch.rules.evaluate import Floats
from gpsearch.search.outcome import Moment, Outcome
from gpsearch.search.settings import SearchSettings

_TRAINING = Key("training", "neutral", "square")
_HELD_OUT = Key("held out", "accent", "disc")
_CHOSEN = Key("the chosen size", "marker")
_METRIC_NAMES = {"balanced-accuracy": "Balanced accuracy", "f1": "F1", "macro-f1": "Macro-F1"}
_TIME_UNITS = (("Hours", 3600), ("Minutes", 60))
_MOST_MARKED_MOMENTS = 20
_LEAST_REACH = 0.02


def metric_name(settings: SearchSettings) -> str:
    if settings.least_precision is not None:
        return f"Recall at {settings.least_precision * 100:g}% precision"
    return _METRIC_NAMES.get(settings.metric, settings.metric.capitalize())


def front_chart(outcome: Outcome) -> Chart:
    sizes = np.array([entry.size for entry in outcome.front])
    training = 100 * np.array([entry.training for entry in outcome.front])
    held_out = 100 * np.array([entry.held_out for entry in outcome.front], dtype=float)
    metric = metric_name(outcome.summary.settings)
    chart = Chart(
        Axis.over("Size (nodes)", sizes, least_step=1),
        Axis.over(metric, _in_proportion(np.append(training, held_out)), unit="%", least_step=1),
        f"{metric} of the best rule of each size",
    )
    for entry in outcome.front:
        if entry.rule == outcome.rule:
            chart.line([entry.size] * 2, [chart.y.low, chart.y.high], _CHOSEN.style)
    for key, qualities in ((_TRAINING, training), (_HELD_OUT, held_out)):
        if (known := np.isfinite(qualities)).any():
            chart.series(sizes[known], qualities[known], key)
            chart.legend.append(key)
    chart.legend.append(_CHOSEN)
    return chart


def progress_charts(history: Sequence[Moment]) -> dict[str, Chart]:
    """One for each loss that was recorded, by its file's name: the two have different units."""
    seconds = np.array([moment.seconds for moment in history])
    longest = seconds.max(initial=0)
    unit, length = next((unit for unit in _TIME_UNITS if longest >= 3 * unit[1]), ("Seconds", 1))
    time = Axis.over(f"{unit} of search", [0, longest / length])
    charts = {}
    for title, key, recorded in (
        ("Penalised training loss (nats)", _TRAINING, [moment.training_loss for moment in history]),
        ("Held-out loss (Brier score)", _HELD_OUT, [moment.held_out_loss for moment in history]),
    ):
        losses = np.array(recorded, dtype=float)
        if (known := np.isfinite(losses)).any():
            chart = Chart(time, Axis.over(title, _in_proportion(losses)), f"{title} over time")
            drawn = key if known.sum() <= _MOST_MARKED_MOMENTS else key._replace(shape=None)
            chart.series(seconds[known] / length, losses[known], drawn)
            charts[f"{key.text.replace(' ', '-')}-loss"] = chart
    return charts


def _in_proportion(values: Floats) -> Floats:
    """With room either side of the middle, so that an axis over them shows a tiny change as flat."""
    return np.append(values, np.nanmedian(values) * np.array([1 - _LEAST_REACH, 1 + _LEAST_REACH]))

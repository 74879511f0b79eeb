"""The templates in `assets`, with their filters."""

import math
import re
import shlex
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from gpsearch.evaluation.layout import duration, p_text, percent, printable
from gpsearch.labels import TWO_WAY
from gpsearch.report.chart import Chart, label_keys
from gpsearch.report.typeset import MINUS, condition_html
from gpsearch.rules.printer import VALUE_DIGITS, is_bare_condition
from gpsearch.rules.structure import size

FIGURES_FOLDER = "figures"

_CSS_VARIABLE = re.compile(r"--([a-z]+): (#[0-9a-f]+)")
_PATH_POINT = re.compile(r"(-?[\d.]+),(-?[\d.]+)")


def chart_svg(chart: Chart) -> str:
    """The chart as a file of its own. Its colours are written out, as few editors read CSS variables."""
    page_style, style = (templates().get_template(name).render() for name in ("report.css", "chart.css"))
    # The light theme's colours come first, and so win.
    for variable, colour in _CSS_VARIABLE.findall(page_style):
        style = style.replace(f"var(--{variable})", colour)
    svg = templates().get_template("chart.svg").render(chart=chart, style=style)
    return "\n".join(map(printable, svg.split("\n"))) + "\n"


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("gpsearch.report", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"label_keys": label_keys(TWO_WAY), "figures_folder": FIGURES_FOLDER}
    environment.tests["bare"] = is_bare_condition
    environment.filters |= {
        "commas": "{:,.0f}".format,
        "duration": duration,
        "number": _number,
        "p_text": p_text,
        "percent": percent,
        "quoted": shlex.quote,
        "scaled": _scaled_path,
        "size": size,
        "typeset": condition_html,
    }
    return environment


def _scaled_path(data: str, width: int, height: int) -> str:
    """A path in percentages of the plotting area, in pixels."""
    return _PATH_POINT.sub(
        lambda at: f"{float(at[1]) * width / 100:.1f},{float(at[2]) * height / 100:.1f}", data
    )


def _number(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value + 0:.{VALUE_DIGITS}g}".replace("-", MINUS)

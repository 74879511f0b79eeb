"""Picking figures from rows, and writing them as Markdown."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from benchmarks.accuracy.corpora import TITLES
from benchmarks.section import markdown_table

Row = Mapping[str, Any]
Column = Mapping[str, float]
"""A fraction for each corpus or problem."""

_LINE_WIDTH = 116


def where(rows: Iterable[Row], **wanted: object) -> list[Row]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def column(rows: Sequence[Row], search: str, figure: str = "accuracy") -> dict[str, float]:
    """For each data set, the mean over the search's seeds and test sets."""
    own = where(rows, search=search)
    return {row["data"]: fmean(it[figure] for it in where(own, data=row["data"])) for row in own}


def lead(ours: Column, theirs: Column, names: Iterable[str] = ()) -> str:
    """The mean difference in points, over `names` or else all of ours."""
    return f"{100 * fmean(ours[name] - theirs[name] for name in names or ours):+.1f}"


def clearly_below(ours: Column, theirs: Column, rows: Sequence[Row]) -> list[str]:
    """The corpora where ours is lower by more than the standard error of theirs."""
    pairs = {row["data"]: row["pairs"] for row in rows}
    return [it for it in ours if theirs[it] - ours[it] > math.sqrt(theirs[it] * (1 - theirs[it]) / pairs[it])]


def percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def with_interval(value: float, low: float, high: float) -> str:
    return f"{percent(value)} ({percent(low)} to {percent(high)})"


def code(formula: str) -> str:
    return f"`{' '.join(formula.split())}`"


def duration(seconds: float) -> str:
    return f"{seconds / 60:g} min" if seconds > 60 else f"{seconds:g} s"


def budget(search: Row) -> str:
    seeds = len(search["seeds"])
    return f"{'one seed' if seeds == 1 else f'the mean of {seeds} seeds'} at {duration(search['time'])}"


def listed(names: Iterable[str]) -> str:
    *others, last = [TITLES.get(name, name) for name in names] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def percent_table(columns: Mapping[str, Column], first: str = "Corpus") -> str:
    """A row for each name of the first column, and the mean."""
    names = list(next(iter(columns.values())))
    rows = [[TITLES.get(name, name), *(percent(it[name]) for it in columns.values())] for name in names]
    means = [f"**{percent(fmean(it[name] for name in names))}**" for it in columns.values()]
    return markdown_table([first, *columns], [*rows, ["**Mean**", *means]])


def folded(summary: str, table: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{table}\n\n</details>"


def blocks(*parts: str) -> str:
    """Headings, tables and paragraphs, the last of them wrapped."""
    return "\n\n".join(
        part
        if part.startswith(("#", "|", "<"))
        else textwrap.fill(" ".join(part.split()), _LINE_WIDTH, break_on_hyphens=False)
        for part in parts
        if part
    )

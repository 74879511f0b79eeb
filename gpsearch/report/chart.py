"""Marks on two axes, for `assets/chart.html` and `assets/chart.svg` to draw.

Positions are percentages of the plotting area, so a chart fills any width while its text, lines and points
keep their size. A `style` is a list of classes in `assets/chart.css`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from gpsearch.labels import THREE_WAY, TWO_WAY, is_entailment_task
from gpsearch.report.axis import Axis


class Key(NamedTuple):
    """An entry of a legend."""

    text: str
    style: str
    shape: str | None = None
    """A point's shape in `assets/chart.html`; None for a line."""


_CLASS_MARKS = (("yes", "disc"), ("no", "cross"), ("maybe", "triangle"))


def label_keys(labels: Sequence[str]) -> dict[str, Key]:
    """A colour and shape for each label. The positive class must come first."""
    orders = (TWO_WAY, THREE_WAY) if is_entailment_task(labels) else (labels,)
    return {it: Key(it, *marks) for order in orders for it, marks in zip(order, _CLASS_MARKS, strict=False)}


@dataclass
class Chart:
    x: Axis
    y: Axis
    description: str
    """For readers who cannot see it."""
    legend: list[Key] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """The sentences of its caption."""
    paths: list[tuple[str, str]] = field(default_factory=list)
    """Each path's style and SVG data."""
    points: list[Markup] = field(default_factory=list)

    def line(self, xs: ArrayLike, ys: ArrayLike, style: str) -> None:
        self.paths.append((f"line {style}", self._path(xs, ys)))

    def loops(self, loops: Iterable[tuple[ArrayLike, ArrayLike]], style: str) -> None:
        self.paths.append((style, "".join(f"{self._path(xs, ys)}Z" for xs, ys in loops)))

    def scatter(self, xs: ArrayLike, ys: ArrayLike, keys: Iterable[Key]) -> None:
        """A point beyond an axis is drawn at its end."""
        across, down = self.x.percent(xs).clip(0, 100), 100 - self.y.percent(ys).clip(0, 100)
        self.points.append(
            Markup(
                "".join(
                    f'<use href="#{key.shape}" class="{key.style}" x="{x:.1f}%" y="{y:.1f}%"/>'
                    for x, y, key in zip(across.tolist(), down.tolist(), keys, strict=True)
                )
            )
        )

    def series(self, xs: ArrayLike, ys: ArrayLike, key: Key) -> None:
        """A line through the points, which are marked if the key has a shape."""
        self.line(xs, ys, key.style)
        if key.shape:
            self.scatter(xs, ys, [key] * np.size(xs))

    def _path(self, xs: ArrayLike, ys: ArrayLike) -> str:
        positions = zip(self.x.percent(xs).tolist(), self.y.percent(ys).tolist(), strict=True)
        return "M" + " ".join(f"{x:.2f},{100 - y:.2f}" for x, y in positions)

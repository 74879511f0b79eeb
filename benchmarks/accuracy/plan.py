"""What a section is made of: runs to do, and a way to show their figures."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.accuracy.corpora import Corpora

QUICK_SECONDS = 0.3

Figures = dict[str, Any]
Runs = Mapping[str, Figures]
"""One section's figures, by the key of each run."""


@dataclass(frozen=True)
class Plan:
    corpora: Corpora
    quick: bool
    long_seeds: int

    def seconds(self, full: float) -> float:
        return QUICK_SECONDS if self.quick else full

    def repeats(self, full: int) -> range:
        return range(1 if self.quick else full)


class Job(NamedTuple):
    key: str
    seconds: float
    """Roughly how long it takes."""
    run: Callable[[], Figures]


class Goal(NamedTuple):
    wanted: str
    measured: str
    met: bool


class Page(NamedTuple):
    blocks: list[str]
    """Markdown paragraphs and tables."""
    goals: list[Goal]


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    jobs: Callable[[Plan], Iterable[Job]]
    page: Callable[[Mapping[str, Runs]], Page]
    """Takes the runs of every finished section, by name."""
    save_extras: Callable[[Plan, Runs, Path], None] | None = None


def under(runs: Runs, *prefix: object) -> list[Figures]:
    """The runs whose keys begin with these parts."""
    return [figures for name, figures in runs.items() if f"{name}/".startswith(f"{key(*prefix)}/")]


def key(*parts: object) -> str:
    return "/".join(map(str, parts))


def at_least(value: float, bound: float) -> bool:
    """A tie counts, whatever the rounding of floats."""
    return value >= bound - 1e-9

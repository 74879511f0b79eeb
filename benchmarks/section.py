"""What a section gives the page.

A section is a module or an object with a `TITLE` and three functions. `measure(quick)` returns its raw
figures as JSON data; `checks(figures)` and `describe(figures)` turn them into `Check`s and Markdown.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Check(NamedTuple):
    work: str
    target: str
    measured: str
    is_met: bool


def at_least(work: str, value: float, target: float, unit: str) -> Check:
    return Check(work, f"at least {target:g}{unit}", f"{value:.2f}{unit}", value >= target)


def at_most(work: str, value: float, target: float, unit: str) -> Check:
    return Check(work, f"at most {target:g}{unit}", f"{value:.2f}{unit}", value <= target)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])

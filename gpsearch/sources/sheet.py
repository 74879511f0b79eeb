"""Named columns of cells: the one shape into which every format is read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpsearch.errors import InputError

Cells = Sequence[str] | NDArray[Any]
"""Text as written, or a numeric array where the format stores numbers."""


class _Marker(str):
    """Equals the empty string, and is told from it by identity."""

    __slots__ = ()


ABSENT = _Marker()
"""Stands where a row has no such cell at all."""
NESTED = _Marker()
"""Stands for a value that is neither plain nor a list of sentences."""

_SAMPLE_CELLS = 64
_PARSE_TREE = re.compile(r"(sentence[12]|premise|hypothesis)(_binary)?_parse", re.IGNORECASE)


@dataclass(frozen=True)
class Rows:
    """Some consecutive rows."""

    columns: Sequence[Cells]
    places: Sequence[int]
    """The number by which a user finds each row."""


@dataclass(frozen=True)
class Sheet:
    """Rows come in batches, and only once, so that a large file is never in memory whole."""

    source: str
    names: Sequence[str]
    first: Rows
    rest: Iterator[Rows]
    unit: str
    """What `Rows.places` count, such as "line"."""

    @classmethod
    def of(cls, source: str, names: Sequence[str], batches: Iterator[Rows], unit: str) -> Sheet:
        first = next((batch for batch in batches if len(batch.places)), None)
        if first is None:
            raise InputError(f"{source} has no rows of data.")
        return cls(source, names, first, batches, unit)

    def batches(self) -> Iterator[Rows]:
        return chain([self.first], self.rest)

    def at(self, place: int) -> str:
        return f"{self.source}, {self.unit} {place}"


def is_bulky(name: str) -> bool:
    """SNLI's and MNLI's parse trees are most of those files, and nothing here reads them."""
    return _PARSE_TREE.fullmatch(name) is not None


def text_of(value: object) -> str:
    """Any value as a cell. A list of sentences becomes one text, with a line for each."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | np.ndarray):
        return "\n".join(value) if all(isinstance(item, str) for item in value) else NESTED
    if isinstance(value, dict):
        return NESTED
    if value is None or (isinstance(value, float) and value != value):
        return ""
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def texts_of(cells: Cells) -> list[str]:
    """The cells as text, without stray spaces."""
    if isinstance(cells, np.ndarray):
        return list(map(text_of, cells.tolist()))
    return list(map(str.strip, cells))


def shared_texts_of(cells: Cells) -> list[str]:
    """As `texts_of`, holding each repeated value in memory once."""
    texts = texts_of(cells)
    if len(set(texts[:_SAMPLE_CELLS])) == _SAMPLE_CELLS:
        return texts
    seen: dict[str, str] = {}
    return list(map(seen.setdefault, texts, texts, strict=True))


def row_numbers(count: int) -> list[str]:
    """The ids of a file that has none."""
    return list(map(str, range(1, count + 1)))


def shown(cell: str, longest: int = 40) -> str:
    """A cell as a message quotes it."""
    return repr(cell if len(cell) <= longest else cell[:longest] + "...")


def listed(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(map(shown, names[:most])) + (", ..." if len(names) > most else "")

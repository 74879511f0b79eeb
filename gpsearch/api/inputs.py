"""Telling apart the things that a list may hold: several data sets, or the rows of one."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gpsearch.errors import InputError
from gpsearch.labels import NO_LABEL
from gpsearch.pairs import Pairs
from gpsearch.sources.pairs import checked_text

_FIELDS = ("text", "hypothesis", "label")


def holds_several(data: Any) -> bool:
    """Whether `data` is a list of data sets. A list of records or of tuples is one data set."""
    return isinstance(data, list | tuple) and not (data and (_is_record(data[0]) or _is_tuple(data[0])))


def listed_sources(data: Any) -> list[Any]:
    return [] if data is None else list(data) if holds_several(data) else [data]


def without_tuples(data: Any) -> Any:
    """Rows of `(text, hypothesis)` as `Pairs`, and with a label as columns. Other data stays as it is."""
    if isinstance(data, np.ndarray) and data.dtype.kind in "OU":
        data = data.tolist()
    if not isinstance(data, list | tuple | Iterator):
        return data
    rows = [data] if isinstance(data, tuple) and _is_tuple(data) else list(data)
    if rows and not _is_tuple(rows[0]):
        return rows
    width = len(rows[0]) if rows else 2
    for number, row in enumerate(rows, 1):
        if not (_is_tuple(row) and len(row) == width and width in (2, 3) and isinstance(row[1], str)):
            raise InputError(
                f"Row {number} of the data must be two strings, (text, hypothesis), with a label after "
                "them in every row or in none."
            )
    return pairs_of(rows) if width == 2 else dict(zip(_FIELDS, zip(*rows, strict=True), strict=True))


def pairs_of(rows: Sequence[Sequence[str]]) -> Pairs:
    """Pairs without labels, numbered from 1."""
    ids = list(map(str, range(1, len(rows) + 1)))
    texts, hypotheses = (
        [checked_text(row[side], f"The {field} of pair {id}") for id, row in zip(ids, rows, strict=True)]
        for side, field in enumerate(_FIELDS[:2])
    )
    return Pairs(ids, texts, hypotheses, [NO_LABEL] * len(rows))


def _is_record(row: Any) -> bool:
    return isinstance(row, dict) and any(map(np.isscalar, row.values()))


def _is_tuple(row: Any) -> bool:
    return isinstance(row, tuple | list) and bool(row) and isinstance(row[0], str)

"""Telling apart what a list may hold: several data sets, or the rows of one."""

from typing import Any

import numpy as np


def holds_several(data: Any) -> bool:
    """Whether `data` is a list of data sets. A list of records or of tuples is one data set."""
    return isinstance(data, list | tuple) and not (data and _is_row(data[0]))


def listed_sources(data: Any) -> list[Any]:
    return [] if data is None else list(data) if holds_several(data) else [data]


def _is_row(item: Any) -> bool:
    if isinstance(item, dict):
        return any(map(np.isscalar, item.values()))
    return isinstance(item, tuple | list) and any(isinstance(cell, str) for cell in item[:2])

"""What would flatter a rule on a user's own table: columns that give the label away, and rows seen twice."""

import logging
import re
from collections.abc import Collection
from dataclasses import replace
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from gpsearch.labels import MOST_CLASSES, NO_LABEL
from gpsearch.table import PAIR_HASH, Table

_Floats = NDArray[np.float64]

_FEWEST_ROWS = 10
"""In fewer labelled rows, an honest feature could match the labels by chance."""
_SAMPLE_ROWS = 256
_FEWEST_NEIGHBOURS = 17
"""A measurement ties half as often as it differs by one: 17 such steps and no tie have odds of 1 in 1,000."""
_STEPS_FOR_EACH_TIE = 20
"""Allows for a few repeated rows, and for numbering that starts again where files were joined."""
_SECOND_LABEL_ERRORS = 0.05
"""As a share of the errors that a constant guess makes."""
_LABEL_CODES = MOST_CLASSES + 1
_NAMED_LIKE_AN_ID = re.compile(r"(?i:(^|[\W_])(id|idx|uid))$|[a-z](Id|ID)$")
_NAMED_LIKE_A_LABEL = re.compile(r"(?i)(^|[\W_])(label|gold|truth|annotator|rater)[\W_]?\d*$")
_IDENTIFYING_DIGITS = 6
_HASHED_CELLS = 1 << 16


def set_aside_leaks(table: Table, trusted: Collection[str] = ()) -> Table:
    """The table, with its row numbers and second label columns as features only for those who name them."""
    suspects = set(table.names).difference(trusted)
    if not suspects or not (has_label := table.labels != NO_LABEL).any():
        return table
    codes = {label: code for code, label in enumerate(dict.fromkeys(table.labels[has_label]))}
    classes = np.fromiter(map(codes.__getitem__, table.labels[has_label]), np.intp)
    aside = {}
    for name, column in zip(table.names, table.values.T, strict=True):
        if name not in suspects:
            continue
        if _numbers_rows(name, column):
            finding = "numbers the rows"
        elif _repeats_label(name, column, has_label, classes):
            finding = "is a second label column"
        else:
            continue
        aside[name] = column.copy()
        logging.getLogger("gpsearch").warning(
            f"{table.source}: '{name}' {finding}, so it is no feature unless you name it, as in"
            f' `features="all,{name}"`.'
        )
    if not aside:
        return table
    return replace(table.with_features([name for name in table.names if name not in aside]), set_aside=aside)


def with_row_hashes(table: Table) -> Table:
    """Gives a table without pair hashes a hash of each row, by which overlap with training is counted.

    Rows with few digits can be equal by chance, so there the id must be equal too.
    """
    if PAIR_HASH in table.meta:
        return table
    weights = _hashes(table.names) | np.uint64(1)  # They follow the names, so column order is no matter.
    hashes, step = np.empty(len(table), np.uint64), 1 + _HASHED_CELLS // max(len(weights), 1)
    for start in range(0, len(table), step):
        bits = (np.asarray(table.values[start : start + step], np.float64) + 0.0).view(np.uint64)  # No -0.
        hashes[start : start + step] = (bits ^ (bits >> np.uint64(29))) @ weights
    rows = _rows_of_few_digits(table.values)
    hashes[rows] += _hashes(table.ids[rows])
    cells = hashes.astype(">u8").tobytes().hex(" ", 8).split()
    return replace(table, meta={**table.meta, PAIR_HASH: np.array(cells, object)})


def _numbers_rows(name: str, column: _Floats) -> bool:
    """True for row numbers, even shuffled or thinned out. A measurement has ties, or uneven gaps."""
    sample = column[:_SAMPLE_ROWS]
    if (sample % 1).any() or np.abs(sample).max() >= 2**53:
        return False
    if _NAMED_LIKE_AN_ID.search(name):
        return True
    if len(column) < _FEWEST_ROWS or 4 * len(np.unique(sample)) < len(sample):
        return False
    breaks = np.count_nonzero(np.abs(np.diff(column)) != 1)
    if breaks * _STEPS_FOR_EACH_TIE <= len(column) and np.ptp(column) >= _FEWEST_ROWS - 1:
        return True
    gaps = np.diff(np.sort(column))
    ties, neighbours = np.count_nonzero(gaps == 0), np.count_nonzero(gaps == gaps[gaps > 0].min())
    return bool(neighbours >= _FEWEST_NEIGHBOURS + _STEPS_FOR_EACH_TIE * ties)


def _repeats_label(
    name: str, column: _Floats, has_label: NDArray[np.bool_], classes: NDArray[np.intp]
) -> bool:
    """True for a few codes that tell the label, or that the label tells, with next to no exception."""
    if len(np.unique(column[:_SAMPLE_ROWS])) > _LABEL_CODES:
        return False
    values, codes = np.unique(column[has_label], return_inverse=True)
    if not 1 < len(values) <= _LABEL_CODES:
        return False
    if _NAMED_LIKE_A_LABEL.search(name):
        return True
    counts = np.zeros((len(values), classes.max() + 1), np.intp)
    np.add.at(counts, (codes, classes), 1)
    return len(classes) >= _FEWEST_ROWS and (_rows_tell_columns(counts) or _rows_tell_columns(counts.T))


def _rows_tell_columns(counts: NDArray[np.intp]) -> bool:
    errors, errors_of_a_guess = (
        counts.sum() - counts.max(axis=1).sum(),
        counts.sum() - counts.sum(axis=0).max(),
    )
    return bool(errors_of_a_guess > 2 and errors <= _SECOND_LABEL_ERRORS * errors_of_a_guess)


def _rows_of_few_digits(values: _Floats) -> NDArray[np.intp]:
    rows, digits = np.arange(len(values)), np.zeros(len(values))
    for column in values.T:
        if not len(rows):
            break
        cells = np.abs(column[rows]).clip(max=10.0**_IDENTIFYING_DIGITS)
        decimals = sum(cells != cells.round(places) for places in range(_IDENTIFYING_DIGITS))
        digits += np.log10(1 + cells) + decimals
        rows, digits = rows[digits < _IDENTIFYING_DIGITS], digits[digits < _IDENTIFYING_DIGITS]
    return rows


def _hashes(texts: Collection[str]) -> NDArray[np.uint64]:
    digests = (blake2b(str(text).encode(errors="replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")

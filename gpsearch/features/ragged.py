"""Rows of unequal length in two flat arrays (compressed sparse rows), as Numba kernels want them."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Ragged(NamedTuple):
    """Row `i` is `values[offsets[i]:offsets[i + 1]]`. Offsets are int64 and values int32."""

    offsets: Ints
    values: Ints

    @property
    def row_count(self) -> int:
        return len(self.offsets) - 1

    def row(self, index: int) -> Ints:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def owners(self) -> Ints:
        """The row of each value."""
        return np.repeat(np.arange(self.row_count, dtype=np.int32), self.lengths())

    def take(self, rows: Ints) -> "Ragged":
        return Ragged(np.arange(len(rows) + 1), rows).through(self)

    def where(self, keep: Flags) -> "Ragged":
        """The same rows, with only the values under this mask."""
        offsets, values = (
            np.zeros(len(self.offsets), np.int64),
            np.empty(np.count_nonzero(keep) + 1, np.int32),
        )
        _keep(self.offsets, self.values.astype(np.int32, copy=False), keep, offsets, values)
        return Ragged(offsets, values[:-1])

    def through(self, links: "Ragged") -> "Ragged":
        """The same rows, with each value replaced by its row of `links`."""
        rows = self.values.astype(np.int32, copy=False)
        offsets = np.zeros(len(self.offsets), np.int64)
        _add_lengths(self.offsets, rows, links.offsets[:-1], links.offsets[1:], offsets)
        values = np.empty(offsets[-1], links.values.dtype)
        _copy_rows(rows, links.offsets[:-1], links.offsets[1:], links.values, values)
        return Ragged(offsets, values)


@njit(cache=True, nogil=True, boundscheck=True)
def _keep(offsets: Ints, values: Ints, keep: Flags, kept_offsets: Ints, kept: Ints) -> None:
    """`kept` has one spare place, so that the loop needs no branch."""
    filled = 0
    for row in range(len(offsets) - 1):
        for position in range(offsets[row], offsets[row + 1]):
            kept[filled] = values[position]
            filled += keep[position]
        kept_offsets[row + 1] = filled


@njit(cache=True, nogil=True, boundscheck=True)
def _add_lengths(offsets: Ints, rows: Ints, starts: Ints, ends: Ints, totals: Ints) -> None:
    total = 0
    for owner in range(len(offsets) - 1):
        for position in range(offsets[owner], offsets[owner + 1]):
            total += ends[rows[position]] - starts[rows[position]]
        totals[owner + 1] = total


@njit(cache=True, nogil=True)
def _copy_rows(rows: Ints, starts: Ints, ends: Ints, values: Ints, copy: Ints) -> None:
    filled = 0
    for row in rows:
        for position in range(starts[row], ends[row]):
            copy[filled] = values[position]
            filled += 1


def offsets_of(lengths: NDArray[Any]) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = lengths
    return np.cumsum(offsets, out=offsets)


def from_lists(rows: Sequence[Sequence[int]]) -> Ragged:
    return from_lengths(map(len, rows), chain.from_iterable(rows))


def from_lengths(lengths: Iterable[int], values: Iterable[int]) -> Ragged:
    offsets = offsets_of(np.fromiter(lengths, np.int64))
    return Ragged(offsets, np.fromiter(values, np.int32, offsets[-1]))


def from_links(owners: Ints, values: Ints, row_count: int) -> Ragged:
    """Each owner's values, in ascending order and without repeats."""
    keys = np.sort(owners.astype(np.int64) << 32 | values)
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return Ragged(offsets_of(np.bincount(keys >> 32, minlength=row_count)), keys.astype(np.int32))


def union(*parts: Ragged) -> Ragged:
    """Row by row, the values of all the parts, in ascending order and without repeats."""
    owners = np.concatenate([part.owners() for part in parts])
    return from_links(owners, np.concatenate([part.values for part in parts]), parts[0].row_count)


def renumbered(*columns: Ints) -> list[Ints]:
    """Each number replaced by its rank of first appearance, so that those used together lie together."""
    ranks = np.full(max(column.max(initial=0) for column in columns) + 1, -1, np.int32)
    known = 0
    for column in columns:
        known = _rank(column.astype(np.int32, copy=False), ranks, known)
    return [ranks[column] for column in columns]


@njit(cache=True, nogil=True)
def _rank(numbers: Ints, ranks: Ints, known: int) -> int:
    for number in numbers:
        if ranks[number] < 0:
            ranks[number] = known
            known += 1
    return known


def claim_places(rows: Ints, free: Ints) -> Ints:
    """The next free place in each of these rows, in turn. Advances `free`."""
    places = rows.astype(np.int64)
    _claim(places, free)
    return places


@njit(cache=True, nogil=True)
def _claim(places: Ints, free: Ints) -> None:
    for position, row in enumerate(places):
        places[position] = free[row]
        free[row] += 1


def ratio(numerators: NDArray[Any], denominators: NDArray[Any]) -> Floats:
    """0 where the denominator is."""
    return np.divide(numerators, denominators, out=np.zeros(numerators.shape), where=denominators != 0)

"""Rows of unequal length in two flat arrays (compressed sparse rows), as Numba kernels want them."""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import kernel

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
        return self.offsets[1:] - self.offsets[:-1]

    def owners(self) -> Ints:
        """The row of each value."""
        return np.arange(self.row_count, dtype=np.int32).repeat(self.lengths())

    def where(self, keep: Flags) -> Ragged:
        """The same rows, with only the values under this mask."""
        places = keep.nonzero()[0]
        return Ragged(places.searchsorted(self.offsets), self.values[places])


_ODD_MULTIPLIER = 2654435761
"""Knuth's: it spreads neighbouring numbers over a hash table."""
FULL = -1
"""What a kernel returns when its output does not fit."""


def gathered(rows: Ragged, links: Ragged) -> Ragged:
    """The same rows, with each value replaced by its row of `links`."""
    usual_length = 2 * len(rows.values) // len(rows.offsets) + 1
    return filled_rows(_gather, rows.row_count, usual_length, *rows, *links)


@kernel
def _gather(offsets: Ints, rows: Ints, link_offsets: Ints, links: Ints, ends: Ints, values: Ints) -> int:
    filled = 0
    for owner in range(len(offsets) - 1):
        for position in range(offsets[owner], offsets[owner + 1]):
            for link in range(link_offsets[rows[position]], link_offsets[rows[position] + 1]):
                if filled == len(values):
                    return FULL
                values[filled] = links[link]
                filled += 1
        ends[owner + 1] = filled
    return filled


def filled_rows(fill: Callable[..., int], row_count: int, usual_length: int, *arguments: Any) -> Ragged:
    """The rows that `fill(*arguments, offsets, values)` writes. It returns their total length or `FULL`."""
    offsets, room = np.zeros(row_count + 1, np.int64), usual_length * (row_count + 1)
    while (size := fill(*arguments, offsets, values := np.empty(room, np.int32))) == FULL:
        room *= 4
    return Ragged(offsets, values[:size])


def offsets_of(lengths: NDArray[Any]) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = lengths
    return np.add.accumulate(offsets, out=offsets)


def from_lists(rows: Sequence[Sequence[Any]], number: Callable[[Any], int] | None = None) -> Ragged:
    """The items must be numbers already, unless `number` gives each one."""
    offsets = np.fromiter(accumulate(map(len, rows), initial=0), np.int64, len(rows) + 1)
    items = chain.from_iterable(rows)
    return Ragged(offsets, np.fromiter(map(number, items) if number else items, np.int32, offsets[-1]))


def from_links(owners: Ints, values: Ints, row_count: int) -> Ragged:
    """Each owner's values, in ascending order and without repeats."""
    keys = np.sort(owners.astype(np.int64) << 32 | values)
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return Ragged(offsets_of(np.bincount(keys >> 32, minlength=row_count)), keys.astype(np.int32))


def renumbered(numbers: Ints, limit: int) -> tuple[Ints, Ints]:
    """Each number's rank by first appearance, and the distinct numbers. All must be below `limit`.

    Arrays indexed by rank are small, and what is used together lies together.
    """
    table = np.zeros(1 << min(2 * len(numbers), limit).bit_length(), np.int32)
    ranks, distinct = np.empty(len(numbers), np.int32), np.empty(min(len(numbers), limit), np.int32)
    return ranks, distinct[: _rank(numbers, table, ranks, distinct)]


@kernel
def _rank(numbers: Ints, table: Ints, ranks: Ints, distinct: Ints) -> int:
    """`table` is a hash table with open addressing, of ranks counted from 1."""
    known, mask = 0, len(table) - 1
    for place in range(len(numbers)):
        slot = numbers[place] * _ODD_MULTIPLIER & mask
        while table[slot] and distinct[table[slot] - 1] != numbers[place]:
            slot = (slot + 1) & mask
        if not table[slot]:
            distinct[known] = numbers[place]
            known += 1
            table[slot] = known
        ranks[place] = table[slot] - 1
    return known


def ratio(numerators: NDArray[Any], denominators: NDArray[Any]) -> Floats:
    """0 where the denominator is."""
    return np.divide(numerators, denominators, out=np.zeros(numerators.shape), where=denominators != 0)

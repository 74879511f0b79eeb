"""Texts -> numbered *chunks*: the stretches between ASCII spaces and control characters.

Compiled, because making a Python string of every word would cost more than any feature.
"""

from collections.abc import Sequence
from itertools import accumulate, count, repeat
from operator import add

import numpy as np
from numpy.typing import NDArray

from gpsearch.features.ragged import FULL, Ints, Ragged
from gpsearch.jit import inner, kernel

Bytes = NDArray[np.uint8]
_SPACE = ord(" ")
_FIRST_TABLE_SIZE = 1 << 19


def joined_bytes(texts: Sequence[str]) -> tuple[Bytes, Ints]:
    """The texts in UTF-8 with a space after each, and where each one starts."""
    encoded = list(map(str.encode, texts, repeat("utf-8"), repeat("surrogatepass")))
    bounds = np.fromiter(
        map(add, accumulate(map(len, encoded), initial=0), count()), np.int64, len(texts) + 1
    )
    return np.frombuffer(b" ".join([*encoded, b""]), np.uint8), bounds


def number_chunks(texts: Sequence[str]) -> tuple[list[str], Ragged]:
    """The distinct chunks, and each text's chunks as positions among them."""
    data, bounds = joined_bytes(texts)
    offsets, ids = np.zeros(len(bounds), np.int64), np.empty(len(data) // 2, np.int32)
    distinct, size = np.empty(len(data), np.uint8), min(_FIRST_TABLE_SIZE, 2 << len(ids).bit_length())
    while (used := _number(data, bounds, np.zeros((size, 2), np.int32), offsets, ids, distinct)) == FULL:
        size *= 4
    chunks = distinct[:used].tobytes().decode(errors="surrogatepass").split(" ")[:-1]
    return chunks, Ragged(offsets, ids[: offsets[-1]])


@kernel
def _number(data: Bytes, bounds: Ints, table: Ints, offsets: Ints, ids: Ints, distinct: Bytes) -> int:
    """Fills `offsets`, `ids` and `distinct` (each new chunk, then a space), and returns the bytes used there.

    `table` is a hash table with open addressing: a chunk's id, and where its copy in `distinct` ends.
    """
    mask = len(table) - 1
    found = known = used = 0
    for text in range(len(bounds) - 1):
        start, code = bounds[text], 0
        for end in range(bounds[text], bounds[text + 1]):
            if data[end] > _SPACE:
                code = (code ^ data[end]) * 0x100000001B3  # FNV-1a's prime
                continue
            if end > start:
                slot = (code ^ code >> 29) & mask
                while table[slot, 1] and not _ends_at(data, start, end, distinct, table[slot, 1]):
                    slot = (slot + 1) & mask
                if not table[slot, 1]:
                    if 2 * known > mask:
                        return FULL
                    for position in range(start, end):
                        distinct[used] = data[position]
                        used += 1
                    table[slot, 0], table[slot, 1], distinct[used] = known, used, _SPACE
                    known, used = known + 1, used + 1
                ids[found] = table[slot, 0]
                found += 1
            start, code = end + 1, 0
        offsets[text + 1] = found
    return used


@inner
def _ends_at(data: Bytes, start: int, end: int, distinct: Bytes, copy_end: int) -> bool:
    """Whether the chunk that ends there in `distinct` is `data[start:end]`."""
    copy_start = copy_end - (end - start)
    if copy_start < 0 or (copy_start > 0 and distinct[copy_start - 1] != _SPACE):
        return False
    same = 0
    while start + same < end and data[start + same] == distinct[copy_start + same]:
        same += 1
    return start + same == end

"""Arrow's CSV parser, for large tables: it gets from lines to numbers without a `str` for each cell."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

PAYS_FROM_ROWS = 2000
PAYS_FROM_COLUMNS = 8


class Packed(Sequence[str]):
    """A column of cells that become Python strings only when they are looked at."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        return self._cells[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def has_points(self) -> bool:
        return b"." in self._array.buffers()[2].to_pybytes()

    def floats(self) -> NDArray[Any]:
        """Raises ValueError unless each cell is a number as Python writes it."""
        return np.from_dlpack(self._array.cast("float64"))  # Unlike `to_numpy`, this does not import pandas.

    @cached_property
    def _cells(self) -> list[str]:
        return self._array.to_pylist()


def packed_columns(lines: Sequence[str], delimiter: str, width: int) -> list[Packed]:
    """From lines without their ends or any quoting. Raises ValueError unless each has `width` cells."""
    import pyarrow as pa
    from pyarrow import csv

    data = "\n".join(["", *lines, ""]).encode()  # The first line is skipped, so no cell is taken for a BOM.
    names = list(map(str, range(width)))
    table = csv.read_csv(
        pa.py_buffer(data),
        csv.ReadOptions(column_names=names, skip_rows=1, use_threads=False, block_size=len(data) + 1),
        csv.ParseOptions(delimiter=delimiter, quote_char=False, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    if len(table) != len(lines):
        raise ValueError("a cell holds a line break")
    return [Packed(column.chunk(0)) for column in table.combine_chunks().columns]

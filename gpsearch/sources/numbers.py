"""Cells to numbers, with decimal points or decimal commas."""

import logging
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpsearch.errors import InputError
from gpsearch.sources.sheet import Cells, shown, text_of

_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_UNGROUPED = re.compile(r"[+-]?(?:\d+(?:([.,])\d*)?|([.,])\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d*)?")
_OTHER_MARK = {".": ",", ",": "."}
_TRUTHS = {"true": 1.0, "false": 0.0}


class NumberReader:
    """Reads a table's numbers batch by batch, and at the end settles those such as 1,234."""

    def __init__(self, names: Sequence[str], at: Callable[[int], str]) -> None:
        self._names = names
        self._at = at
        self._marks: dict[int, str] = {}
        """The decimal mark that a column has shown beyond doubt."""
        self._doubtful: list[tuple[int, int, str]] = []
        self._values = bytearray()  # It grows in place, where joining arrays would double the memory.
        self._rows = 0

    def add(self, columns: Sequence[Cells]) -> None:
        block = np.array([self._column(cells, column) for column, cells in enumerate(columns)], np.float64).T
        for row, column in np.argwhere(~np.isfinite(block))[:1]:
            raise InputError(self._complaint(self._rows + row, column, text_of(columns[column][row]).strip()))
        self._values += block.tobytes()
        self._rows += len(block)

    def finish(self) -> NDArray[np.float64]:
        values = np.frombuffer(self._values, np.float64).reshape(self._rows, len(self._names))
        marks = set(self._marks.values())
        table_mark = marks.pop() if len(marks) == 1 else None
        warned = set()
        for row, column, cell in self._doubtful:
            mark = self._marks.get(column, table_mark)
            if mark is None and "," in cell:
                raise InputError(
                    f"{self._place(row, column)}: {shown(cell)} could mean {cell.replace(',', '.')} or"
                    f" {cell.replace(',', '')}. Write it in one of those two ways."
                )
            if mark is not None and mark not in cell:
                values[row, column] = whole = int(cell.replace(_OTHER_MARK[mark], ""))
                if column not in warned:
                    warned.add(column)
                    logging.getLogger("gpsearch").warning(
                        "%s: %s is read as %d, because other numbers have '%s' as their decimal mark.",
                        *(self._place(row, column), shown(cell), whole, mark),
                    )
        return values

    def _column(self, cells: Cells, column: int) -> NDArray[Any]:
        if isinstance(cells, np.ndarray):
            return cells
        if isinstance(cells, Packed) and (self._marks.get(column) == "." or not cells.has_points()):
            with suppress(ValueError):
                return cells.floats()
        joined = "\n".join(cells)
        marks = [mark for mark in _OTHER_MARK if mark in joined]
        if marks and column not in self._marks:
            shown_marks = (_number(cell)[1] for cell in cells if not _AMBIGUOUS.fullmatch(_tidied(cell)))
            if mark := next(filter(None, shown_marks), None):
                self._marks[column] = mark
        if marks in ([], [self._marks.get(column)]) and "_" not in joined:
            with suppress(ValueError):
                return _plain_floats(joined.replace(",", ".").split("\n")).reshape(len(cells))
        for row, cell in enumerate(map(_tidied, cells), self._rows):
            if _AMBIGUOUS.fullmatch(cell):
                self._doubtful.append((row, column, cell))
        return np.array([_number(cell)[0] for cell in cells])

    def _place(self, row: int, column: int) -> str:
        return f"{self._at(row)}, column '{self._names[column]}'"

    def _complaint(self, row: int, column: int, cell: str) -> str:
        problem = f"{shown(cell)} is not a finite number" if cell else "the number is missing"
        return f"{self._place(row, column)}: {problem}. Give it a value, or remove the row or the column."


def is_number(cell: str) -> bool:
    return not math.isnan(_number(cell)[0])


def _tidied(cell: str) -> str:
    return cell.strip().replace("\N{MINUS SIGN}", "-")


def _number(cell: str) -> tuple[float, str | None]:
    """The value, or NaN, and the decimal mark that the cell implies. A lone mark is read as decimal."""
    cell = _tidied(cell)
    cell, exponent = (
        (cell[:-1].rstrip(), "e-2") if cell.endswith("%") and "e" not in cell.lower() else (cell, "")
    )
    if match := _UNGROUPED.fullmatch(cell):
        return float(cell.replace(",", ".") + exponent), match[1] or match[2]
    if match := _GROUPED.fullmatch(cell):
        digits = cell.replace(match[1], "").replace(",", ".")
        return float(digits + exponent), match[2] or _OTHER_MARK.get(match[1])
    return _TRUTHS.get(cell.casefold(), math.nan), None


def _plain_floats(cells: list[str]) -> NDArray[Any]:
    """Raises ValueError unless each cell is a number as Python writes it."""
    if len(cells) < PAYS_FROM_ROWS:
        return np.array(cells, np.float64)
    return packed_columns(cells, ",", 1)[0].floats()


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

"""CSV and its kin, quoted or not."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, starmap
from typing import Any

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.header import Header, find_header
from gpsearch.sources.packed import PAYS_FROM_COLUMNS, PAYS_FROM_ROWS, packed_columns
from gpsearch.sources.sheet import ABSENT, Batch, Sheet

HEADER_WITHIN_LINES = 50
LONGEST_CELL = 10_000_000
MOST_LACKING_CELLS = 200
_BATCH_ROWS = 4096
_BATCH_CELLS = 500_000
_QUOTED = r'"(?:[^"]++|"")*+"'
_TAB_CELL = rf'(?: *+{_QUOTED}|[^"\t]*+)'
_WELL_QUOTED_TABS = re.compile(rf"{_TAB_CELL}(?:\t{_TAB_CELL})*+[\r\n]*")

_Rows = tuple[list[list[str]], Sequence[int]]
"""Rows of cells, and the line on which each starts."""


def read_delimited(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    top = list(islice(lines, HEADER_WITHIN_LINES))
    try:
        header = find_header(top, options)
    except csv.Error:
        raise InputError(f"{source} has a cell of more than {LONGEST_CELL:,} characters.") from None
    if any(line.strip(f"{header.delimiter} \r\n") for line in top[: header.line]):
        logging.getLogger("gpsearch").warning(
            "%s: the header is on line %d; what stands above it is not read.", source, header.line + 1
        )
    body = _Body(chain(top[header.end :], lines), header, source)
    return Sheet.of(source, header.names, body.batches(), "line")


class _Body:
    """The lines below a header."""

    def __init__(self, lines: Iterator[str], header: Header, source: str) -> None:
        self._lines = lines
        self._source = source
        self._delimiter = header.delimiter
        self._width = len(header.names)
        self._next_line = header.end + 1
        self._quotes_are_text = False
        self._padded_cell = re.compile(rf"({_QUOTED})(?: ++(?=[{header.delimiter}\r\n]|$))?")
        self._warned: set[str] = set()

    def batches(self) -> Iterator[Batch]:
        size = min(_BATCH_ROWS, 1 + _BATCH_CELLS // max(self._width, 1))
        while lines := list(islice(self._lines, size)):
            yield self._batch(lines)
            self._next_line += len(lines)

    def _batch(self, lines: list[str]) -> Batch:
        if not self._quotes_are_text and any('"' in line for line in lines):
            rows = self._quoted_rows(lines)
            if rows is not None:
                return self._squared(*rows)
            self._quotes_are_text = True
        places = range(self._next_line, self._next_line + len(lines))
        bare = list(map(str.rstrip, lines, repeat("\r\n")))
        if self._are_full(bare) and all(map(str.lstrip, bare, repeat(self._delimiter + " "))):
            return Batch(self._columns(bare), places)
        return self._squared([line.split(self._delimiter) for line in bare], places)

    def _columns(self, lines: list[str]) -> Sequence[Sequence[str]]:
        if len(lines) >= PAYS_FROM_ROWS and self._width >= PAYS_FROM_COLUMNS:
            return packed_columns(lines, self._delimiter, self._width)
        cells = self._delimiter.join(lines).split(self._delimiter)
        return [cells[column :: self._width] for column in range(self._width)]

    def _are_full(self, lines: Sequence[str]) -> bool:
        return set(map(str.count, lines, repeat(self._delimiter))) == {self._width - 1}

    def _quoted_rows(self, lines: list[str]) -> _Rows | None:
        """None for a tab file whose quotes belong to its sentences. Extends `lines` to a row's end."""
        count = len(lines)
        if (whole := self._one_row_a_line(lines)) is not None:
            quoted = (([line], row) for line, row in zip(lines, whole, strict=True) if '"' in line)
            if self._delimiter == "\t" and any(starmap(self._has_stray_quotes, quoted)):
                return None
            return whole, range(self._next_line, self._next_line + count)
        reader = self._reader(chain(lines[:count], self._more(lines)))
        rows, places = [], []
        while (start := reader.line_num) < count:
            try:
                row = next(reader)
            except csv.Error:
                if self._delimiter == "\t":
                    return None
                row = self._padded_row(lines[start : reader.line_num], start)
            spanned = lines[start : reader.line_num]
            if self._delimiter == "\t" and self._has_stray_quotes(spanned, row):
                return None
            if len(spanned) > 1 and self._are_full(spanned[:1]) and self._delimiter in spanned[1]:
                self._warn_once(
                    f"{self._at(start)} looks like a whole row",
                    "but a quote there joins it to the next line. If that is wrong, remove the quote",
                )
            rows.append(row)
            places.append(self._next_line + start)
        return rows, places

    def _one_row_a_line(self, lines: list[str]) -> list[list[str]] | None:
        """The usual case, which needs no loop in Python."""
        try:
            rows = list(self._reader(lines))
        except csv.Error:
            return None
        return rows if len(rows) == len(lines) else None

    def _reader(self, lines: Iterable[str]) -> Any:
        return csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)

    def _padded_row(self, lines: list[str], offset: int) -> list[str]:
        """A row that is CSV but for spaces after its closing quotes."""
        try:
            return next(self._reader([self._padded_cell.sub(r"\1", "".join(lines))]))
        except csv.Error:
            raise InputError(
                f"{self._at(offset)}: a cell opens with a quote that does not close at its end, or within"
                f" {LONGEST_CELL:,} characters. Quote the whole cell, and double each quote inside it."
            ) from None

    def _more(self, lines: list[str]) -> Iterator[str]:
        for line in self._lines:
            lines.append(line)
            yield line

    def _has_stray_quotes(self, lines: list[str], row: list[str]) -> bool:
        """Whether reading quotes as CSV does has damaged this row of a tab file, or merged several."""
        if len(lines) > 1:
            return self._are_full([line for line in lines if line.strip()])
        if '"' not in lines[0]:
            return False
        return not _WELL_QUOTED_TABS.fullmatch(lines[0]) or (len(row) < self._width and self._are_full(lines))

    def _at(self, offset: int) -> str:
        return f"{self._source}, line {self._next_line + offset}"

    def _warn_once(self, fact: str, reading: str) -> None:
        if reading not in self._warned:
            self._warned.add(reading)
            logging.getLogger("gpsearch").warning("%s, %s.", fact, reading)

    def _squared(self, rows: list[list[str]], places: Sequence[int]) -> Batch:
        if set(map(len, rows)) == {self._width} and all(map(str.strip, map("".join, rows))):
            return Batch(list(zip(*rows, strict=True)), places)
        kept = [position for position, row in enumerate(rows) if any(map(str.strip, row))]
        square = [
            rows[row] if len(rows[row]) == self._width else self._fitted(rows[row], places[row])
            for row in kept
        ]
        return Batch(list(zip(*square, strict=True)) or [()] * self._width, [places[row] for row in kept])

    def _fitted(self, row: list[str], line: int) -> list[str]:
        problem = f"{self._source}, line {line} has {len(row)} cells where the header has {self._width}"
        if any(map(str.strip, row[self._width :])):
            raise InputError(f"{problem}. Put quotes around each cell that holds {self._delimiter!r}.")
        if self._width - len(row) > MOST_LACKING_CELLS:
            raise InputError(f"{problem}. Complete the row, or remove it.")
        if len(row) < self._width:
            self._warn_once(problem, "so its last cells are read as empty, as in any other short row")
        return row[: self._width] + [ABSENT] * (self._width - len(row))

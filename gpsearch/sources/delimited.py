"""CSV and its kin, quoted or not."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, starmap
from typing import Any

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.header import Header, find_header
from gpsearch.sources.numbers import PAYS_FROM_COLUMNS, PAYS_FROM_ROWS, packed_columns
from gpsearch.sources.sheet import ABSENT, Rows, Sheet

HEADER_WITHIN_LINES = 50
LONGEST_CELL = 10_000_000
MOST_LACKING_CELLS = 200
_BATCH_ROWS = 4096
_BATCH_CELLS = 500_000
_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_TAB_CELL = rf'(?: *{_QUOTED}|[^"\t]*)'
_WELL_QUOTED_TABS = re.compile(rf"{_TAB_CELL}(?:\t{_TAB_CELL})*")
_LINE_END = re.compile(r"\r\n?|\n")

_Parsed = tuple[list[list[str]], Sequence[int]]
"""Rows of cells, and the line on which each starts."""

log = logging.getLogger("gpsearch")


def read_delimited(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    top = list(islice(lines, HEADER_WITHIN_LINES))
    try:
        header = find_header(top, source, options)
    except csv.Error:
        raise InputError(f"{source} has a cell of more than {LONGEST_CELL:,} characters.") from None
    if any(line.strip(f'{header.delimiter} "\r\n') for line in top[: header.line]):
        log.warning(
            "%s: the header is on line %d; what stands above it is not read.", source, header.line + 1
        )
    is_spaced = header.delimiter + " " in re.sub(_QUOTED, "", top[header.line])
    body = _Body(chain(top[header.end :], lines), header, source, is_spaced, options.multiline)
    return Sheet.of(source, header.names, body.batches(), "line")


class _Body:
    """The lines below a header. `is_spaced` says that the file puts a space after its delimiters."""

    def __init__(
        self, lines: Iterator[str], header: Header, source: str, is_spaced: bool, trusts_quotes: bool
    ) -> None:
        self._lines = lines
        self._source = source
        self._names = header.names
        self._delimiter = header.delimiter
        self._width = len(header.names)
        self._next_line = header.end + 1
        self._trusts_quotes = trusts_quotes
        self._quotes_are_text = False
        self._has_short_rows = False
        self._usual_width = 0
        self._header_starts = {
            mark + case(name) for name in header.names for case in (str, str.lower) for mark in ("", "\ufeff")
        } | {f'\ufeff"{name}"' for name in header.names[:1]}
        mark = re.escape(header.delimiter)
        self._padded_cell = re.compile(rf"({_QUOTED})(?: +(?=[{mark}\r\n]|$))?")
        # In a sentence, a comma has a space after it or groups digits. Between cells it seldom does.
        can_tell = header.delimiter in ",;" and not is_spaced
        self._punctuation = re.compile(rf"{mark}(?:(?<=\w.) \w|(?<=\d,)\d{{3}} )" if can_tell else "(?!)")
        self._separator = re.compile(rf"{mark}(?!\s|(?<=\d,)\d{{3}}\b[^,])" if can_tell else mark)

    def batches(self) -> Iterator[Rows]:
        size = min(_BATCH_ROWS, 1 + _BATCH_CELLS // max(self._width, 1))
        while lines := list(islice(self._lines, size)):
            yield self._without_headers(self._batch(lines))
            self._next_line += len(lines)

    def _batch(self, lines: list[str]) -> Rows:
        if not self._quotes_are_text and any('"' in line for line in lines):
            if (parsed := self._quoted_rows(lines)) is not None:
                return self._squared(*parsed, lines)
            self._quotes_are_text = True
        places = range(self._next_line, self._next_line + len(lines))
        bare = list(map(str.rstrip, lines, repeat("\r\n")))
        if (
            self._names[-1]
            and self._are_full(bare)
            and all(map(str.lstrip, bare, repeat(self._delimiter + " ")))
        ):
            self._usual_width = self._usual_width or self._width
            return Rows(self._columns(bare), places)
        return self._squared([line.split(self._delimiter) for line in bare], places, lines)

    def _columns(self, lines: list[str]) -> Sequence[Sequence[str]]:
        if len(lines) >= PAYS_FROM_ROWS and self._width >= PAYS_FROM_COLUMNS:
            return packed_columns(lines, self._delimiter, self._width)
        cells = self._delimiter.join(lines).split(self._delimiter)
        return [cells[column :: self._width] for column in range(self._width)]

    def _are_full(self, lines: Sequence[str]) -> bool:
        return set(map(str.count, lines, repeat(self._delimiter))) == {self._width - 1}

    def _quoted_rows(self, lines: list[str]) -> _Parsed | None:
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
                row = self._padded_row(lines[start : reader.line_num], self._next_line + start)
            spanned = lines[start : reader.line_num]
            if self._delimiter == "\t" and self._has_stray_quotes(spanned, row):
                return None
            if len(spanned) > 1 and self._swallows_rows(row):
                raise InputError(
                    f"{self._at(self._next_line + start)}: a quote joins it to the lines down to"
                    f" {self._next_line + reader.line_num - 1}, which look like rows of their own. Remove the"
                    " stray quote, or use `multiline` if they are one cell."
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

    def _padded_row(self, lines: list[str], line: int) -> list[str]:
        """A row that is CSV but for spaces after its closing quotes."""
        try:
            return next(self._reader([self._padded_cell.sub(r"\1", "".join(lines))]))
        except csv.Error:
            raise InputError(
                f"{self._at(line)}: a cell opens with a quote that does not close at its end, or within"
                f" {LONGEST_CELL:,} characters. Quote the whole cell, and double each quote inside it."
            ) from None

    def _more(self, lines: list[str]) -> Iterator[str]:
        for line in self._lines:
            lines.append(line)
            yield line

    def _has_stray_quotes(self, lines: list[str], row: list[str]) -> bool:
        """Whether reading quotes as CSV does has damaged this row of a tab file, or merged several."""
        if len(lines) > 1:
            return self._swallows_rows(row)
        if '"' not in lines[0]:
            return False
        is_short = len(row) < self._width and self._are_full(lines)
        return is_short or not _WELL_QUOTED_TABS.fullmatch(lines[0].rstrip("\r\n"))

    def _swallows_rows(self, row: list[str]) -> bool:
        """Whether a quoted cell hides delimiters, and its lines with them would be mostly whole rows."""
        if self._trusts_quotes or not any(map(self._separator.search, row)):
            return False
        widths = [1]
        for cell in row:
            for number, line in enumerate(filter(str.strip, _LINE_END.split(f"x{cell}x"))):
                widths += [1] * (number > 0)
                widths[-1] += len(self._separator.findall(line))
            widths[-1] += 1
        widths[-1] -= 1
        whole = widths.count(self._width)
        return 2 * whole >= len(widths) and (whole > 1 or len(row) != self._width)

    def _squared(self, rows: list[list[str]], places: Sequence[int], lines: list[str]) -> Rows:
        """Without empty rows, and with as many cells in each as the header has."""
        if not all(map(str.strip, map("".join, rows))):
            kept = [position for position, row in enumerate(rows) if any(map(str.strip, row))]
            rows, places = [rows[it] for it in kept], [places[it] for it in kept]
        widths = Counter(map(len, rows))
        self._usual_width = self._usual_width or max(sorted(widths), key=widths.__getitem__, default=0)
        if widths.keys() != {self._width} or not self._names[-1]:
            rows = [
                self._fitted(row, place, lines[place - self._next_line])
                for row, place in zip(rows, places, strict=True)
            ]
        return Rows(list(zip(*rows, strict=True)) or [()] * self._width, places)

    def _fitted(self, row: list[str], place: int, line: str) -> list[str]:
        """A row of a file whose rows differ in length, where a delimiter too many could pass unseen."""
        extra = len(row) - self._width
        problem = f"{self._at(place)} has {len(row)} cells where the header has {self._width}"
        remedy = f"Put quotes around each cell that holds {self._delimiter!r}."
        is_odd = extra > 0 and len(row) != self._usual_width and self._delimiter != "\t"
        if is_odd or any(map(str.strip, row[self._width :])):
            raise InputError(f"{problem}. {remedy}")
        if self._punctuation.search(line) and self._punctuation.search(re.sub(f'{_QUOTED}|".*', "", line)):
            raise InputError(f"{self._at(place)}: a sentence seems to be split between two cells. {remedy}")
        if extra >= 0:
            return row[: self._width]
        if -extra > MOST_LACKING_CELLS:
            raise InputError(f"{problem}. Complete the row, or remove it.")
        if not self._trusts_quotes and sum(len(self._separator.findall(cell)) for cell in row) == -extra:
            raise InputError(f"{problem}, because quotes join some. Remove them, or complete the row.")
        if not self._has_short_rows:
            self._has_short_rows = True
            log.warning("%s, so its last cells are read as empty, as in any other short row.", problem)
        # Unquoted tab files have no other way to write an empty last cell than a tab, which editors trim.
        return row + ([""] if self._quotes_are_text and extra == -1 else [ABSENT] * -extra)

    def _without_headers(self, rows: Rows) -> Rows:
        """Files that were joined end to end repeat their header."""
        if self._header_starts.isdisjoint(rows.columns[0]):
            return rows
        names, kept = [name.casefold() for name in self._names], []
        for position, row in enumerate(zip(*rows.columns, strict=True)):
            cells = [it.strip('\ufeff" ').casefold() for it in row] if row[0] in self._header_starts else []
            if cells != names:
                if sorted(cells) == sorted(names):
                    raise InputError(
                        f"{self._at(rows.places[position])} repeats the header with its columns in another"
                        " order. Give the parts as separate files."
                    )
                kept.append(position)
        columns = [[column[it] for it in kept] for column in rows.columns]
        return Rows(columns, [rows.places[it] for it in kept])

    def _at(self, line: int) -> str:
        return f"{self._source}, line {line}"

"""CSV and its kin: finding the header and the delimiter, and splitting the rows, quoted or not."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, starmap
from statistics import median
from typing import Any, NamedTuple

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.numbers import PAYS_FROM_COLUMNS, PAYS_FROM_ROWS, is_number, packed_columns
from gpsearch.sources.roles import has_fixed_layout, names_a_role
from gpsearch.sources.sheet import ABSENT, Rows, Sheet, shown

DELIMITERS = "\t,;|"
_INNER_BREAK = re.compile(r"[\r\n](?!\n?\Z)")
_TALLEST_HEADER = 10
_FEWEST_WORDS_OF_A_SENTENCE = 3
_SENTENCE_ENDS = (".", "!", "?")
HEADER_WITHIN_LINES = 50
LONGEST_CELL = 10_000_000
MOST_LACKING_CELLS = 200
_TALL_ROWS_OF_A_PROGRAM = 10
"""A file with this many true line breaks in quoted cells was written by a program that quotes properly."""
_BATCH_ROWS = 4096
_BATCH_CELLS = 500_000
_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_TAB_CELL = rf'(?: *{_QUOTED}|[^"\t]*)'
_WELL_QUOTED_TABS = re.compile(rf"{_TAB_CELL}(?:\t{_TAB_CELL})*")
_LINE_END = re.compile(r"\r\n?|\n")

_Parsed = tuple[list[list[str]], Sequence[int]]
"""Rows of cells, and the line on which each starts."""

log = logging.getLogger("gpsearch")


class Header(NamedTuple):
    line: int
    """Counted from 0."""
    end: int
    """The line after it: a quoted name may hold line breaks."""
    delimiter: str
    names: list[str]


def read_delimited(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    top = list(islice(lines, HEADER_WITHIN_LINES))
    try:
        header = _find_header(top, source, options)
    except csv.Error:
        raise InputError(f"{source} has a cell of more than {LONGEST_CELL:,} characters.") from None
    if any(line.strip(f'{header.delimiter} "\r\n') for line in top[: header.line]):
        log.warning(
            "%s: the header is on line %d; what stands above it is not read.", source, header.line + 1
        )
    is_spaced = header.delimiter + " " in re.sub(_QUOTED, "", top[header.line])
    body = _Body(chain(top[header.end :], lines), header, source, is_spaced, options.multiline)
    return Sheet.of(source, header.names, body.batches(), "line")


def _find_header(lines: Sequence[str], source: str, options: ReadOptions) -> Header:
    """The header among a file's first lines: the first row that has the look of one."""
    lines = [_INNER_BREAK.sub(" ", line) for line in lines]  # A workbook's rows may hold line breaks.
    headers = (_header_at(line, lines, delimiter) for delimiter in DELIMITERS for line in range(len(lines)))
    candidates = [header for header in headers if any(header.names)]
    usual_width = {
        delimiter: _usual_width([row.names for row in candidates if row.delimiter == delimiter])
        for delimiter in DELIMITERS
    }

    def rank(header: Header) -> tuple[bool, bool, bool, int, int]:
        filled = sum(map(bool, header.names))
        is_row = filled > 1 or (len(header.names) == 2 and not header.names[0])
        fits = is_row and 1 < usual_width[header.delimiter] <= len(header.names)
        is_named = is_row and names_a_role(header.names, options)
        below = next(filter(str.strip, lines[header.end :]), "")
        is_full = fits and 2 * filled >= usual_width[header.delimiter] and header.delimiter in below
        return is_named and fits, is_named, is_full, -header.line, filled

    header = max(candidates, key=rank, default=Header(0, 1, ",", []))
    if options.no_header and not has_fixed_layout(header.names):
        if names_a_role(header.names, options) and not any(map(is_number, header.names)):
            raise InputError(f"{source} has a header, on line {header.line + 1}. Leave out `no_header`.")
        delimiter = "\t" if all("\t" in line for line in lines if line.strip()) else header.delimiter
        width = max(usual_width[delimiter], len(header.names) * (delimiter == header.delimiter))
        return Header(0, 0, delimiter, [f"column_{number + 1}" for number in range(width)])
    rows = [it.names for it in candidates if it.delimiter == header.delimiter and it.line >= header.end]
    if not names_a_role(header.names, options) and (cell := _cell_of_data(header.names, rows, options)):
        raise InputError(
            f"{source} seems to have no header: line {header.line + 1} holds {shown(cell)}. Add a line that"
            " names the columns, or use `no_header` and give the columns by number, as in `text_column=1`"
            " `hypothesis_column=2` `label_column=3`."
        )
    return header


def _header_at(line: int, lines: Sequence[str], delimiter: str) -> Header:
    reader = csv.reader(lines[line : line + _TALLEST_HEADER], delimiter=delimiter, skipinitialspace=True)
    names = [cell.strip() for cell in next(reader)]
    return Header(line, line + reader.line_num, delimiter, names)


def _usual_width(rows: list[list[str]]) -> int:
    """Without the empty cells at the end of a row."""
    widths = Counter(max(at for at, cell in enumerate(cells, 1) if cell) for cells in reversed(rows))
    return widths.most_common(1)[0][0] if widths else 0


def _cell_of_data(names: list[str], rows: list[list[str]], options: ReadOptions) -> str | None:
    """A name that is like the cells below it, and so shows the supposed header to be a row of data."""
    rows = [row for row in rows if len(row) == len(names) and row != names]
    columns = {name: [row[at] for row in rows] for at, name in enumerate(names) if name}
    is_numbered = list(columns) == list(map(str, range(len(columns))))  # As pandas names an array's columns.
    numbers = list(filter(is_number, columns))
    is_by_position = any(map(str.isdecimal, options.columns().values()))
    if numbers and not is_numbered and (is_by_position or len(numbers) == len(columns)):
        return numbers[0]
    for name, cells in columns.items():
        words, usual_words = len(name.split()), median([len(cell.split()) for cell in cells] or [0])
        are_punctuated = all(cell.endswith(_SENTENCE_ENDS) for cell in cells)
        is_sentence = min(words, usual_words) >= _FEWEST_WORDS_OF_A_SENTENCE and (
            name.endswith(_SENTENCE_ENDS) or (2 * words >= usual_words and not are_punctuated)
        )
        if is_sentence or (name in cells and name not in numbers):
            return name
    return None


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
        self._tall_rows = 0
        self._header_starts = {
            mark + case(name) for name in header.names for case in (str, str.lower) for mark in ("", "\ufeff")
        } | {f'\ufeff"{name}"' for name in header.names[:1]}
        mark = re.escape(header.delimiter)
        self._padded_cell = re.compile(rf"({_QUOTED})(?: +(?=[{mark}\r\n]|$))?")
        # In a sentence, a comma has a space after it or groups digits. Between cells it seldom does.
        can_tell = header.delimiter in ",;" and not is_spaced
        self._punctuation = re.compile(rf"{mark}(?:(?<=\w.) \w|(?<=\d,)\d{{3}} )" if can_tell else "(?!)")
        self._separator = re.compile(
            rf"""{mark}(?![\s'"’”]|\Z|(?<=\d,)\d{{3}}\b(?!,\D))""" if can_tell else mark
        )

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
            quoted = ((line, row) for line, row in zip(lines, whole, strict=True) if '"' in line)
            if self._delimiter == "\t" and any(starmap(self._has_stray_quotes, quoted)):
                return None
            return whole, range(self._next_line, self._next_line + count)
        reader = self._reader(chain(lines[:count], self._more(lines)))
        rows, places, suspects = [], [], []
        while (start := reader.line_num) < count:
            try:
                row = next(reader)
            except csv.Error:
                if self._delimiter == "\t":
                    return None
                row = self._padded_row(lines[start : reader.line_num], self._next_line + start)
            if reader.line_num == start + 1:
                if self._delimiter == "\t" and self._has_stray_quotes(lines[start], row):
                    return None
            elif self._swallows_rows(row):
                suspects.append((self._next_line + start, self._next_line + reader.line_num - 1))
            else:
                self._tall_rows += 1
            rows.append(row)
            places.append(self._next_line + start)
        if not suspects or self._tall_rows >= _TALL_ROWS_OF_A_PROGRAM:
            return rows, places
        if self._delimiter == "\t":
            return None
        raise InputError(
            f"{self._at(suspects[0][0])}: a quote joins it to the lines down to {suspects[0][1]}, which look"
            " like rows of their own. Remove the stray quote, or use `multiline` if they are one cell."
        )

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

    def _has_stray_quotes(self, line: str, row: list[str]) -> bool:
        """Whether reading quotes as CSV does has damaged this row of a tab file."""
        is_short = len(row) < self._width and self._are_full([line])
        return is_short or not _WELL_QUOTED_TABS.fullmatch(line.rstrip("\r\n"))

    def _swallows_rows(self, row: list[str]) -> bool:
        """Whether a quoted cell hides delimiters, and its lines with them would be mostly whole rows."""
        if self._trusts_quotes:
            return False
        widths, hidden = [0], 0
        for cell in row:
            first, *rest = _LINE_END.split(cell)
            widths[-1] += 1
            if rest:
                lines = [first, *filter(str.strip, rest[:-1]), rest[-1]]
                counts = list(map(self._hidden_delimiters, lines))
                widths[-1] += counts[0]
                widths += [count + 1 for count in counts[1:]]
                hidden += sum(counts)
        whole = widths.count(self._width)
        return hidden > 0 and 2 * whole >= len(widths) and (whole > 1 or len(row) != self._width)

    def _hidden_delimiters(self, text: str) -> int:
        """How many delimiters in this quoted text look as if they part cells."""
        count = len(self._separator.findall(text))
        is_last_missed = text.endswith(self._delimiter) and not self._separator.match(text, len(text) - 1)
        return count + (count > 0 and is_last_missed)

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
        if not self._trusts_quotes and sum(map(self._hidden_delimiters, row)) == -extra:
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

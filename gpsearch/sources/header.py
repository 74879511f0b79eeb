"""Finding a delimited file's header and delimiter, below any title."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.numbers import is_number
from gpsearch.sources.roles import has_fixed_layout, names_a_role
from gpsearch.sources.sheet import shown

DELIMITERS = "\t,;|"
_INNER_BREAK = re.compile(r"[\r\n](?!\n?\Z)")
_TALLEST_HEADER = 10
_FEWEST_WORDS_OF_A_SENTENCE = 3


class Header(NamedTuple):
    line: int
    """Counted from 0."""
    end: int
    """The line after it: a quoted name may hold line breaks."""
    delimiter: str
    names: list[str]


def find_header(lines: Sequence[str], source: str, options: ReadOptions) -> Header:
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
    if not names_a_role(header.names, options) and (cell := _cell_of_data(header.names, rows)):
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


def _cell_of_data(names: list[str], rows: list[list[str]]) -> str | None:
    """A name that is like the cells below it, and so shows the supposed header to be a row of data."""
    rows = [row for row in rows if len(row) == len(names) and row != names]
    columns = {name: [row[at] for row in rows] for at, name in enumerate(names) if name}
    is_numbered = list(columns) == list(map(str, range(len(columns))))  # As pandas names an array's columns.
    numbers = list(filter(is_number, columns))
    if numbers and len(numbers) == len(columns) and not is_numbered:
        return numbers[0]
    for name, cells in columns.items():
        words, usual_words = len(name.split()), median([len(cell.split()) for cell in cells] or [0])
        is_sentence = min(words, usual_words) >= _FEWEST_WORDS_OF_A_SENTENCE and (
            name.endswith((".", "!", "?")) or 2 * words >= usual_words
        )
        if is_sentence or (name in cells and name not in numbers):
            return name
    return None

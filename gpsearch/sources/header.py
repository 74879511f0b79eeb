"""Finding a delimited file's header and delimiter, below any title."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.roles import names_a_role

DELIMITERS = "\t,;|"
_TALLEST_HEADER = 10


@dataclass(frozen=True)
class Header:
    line: int
    """Counted from 0."""
    end: int
    """The line after it: a quoted name may hold line breaks."""
    delimiter: str
    names: list[str]


def find_header(lines: Sequence[str], options: ReadOptions) -> Header:
    """The header among a file's first lines: the first row that has the look of one."""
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

    return max(candidates, key=rank, default=Header(0, 1, ",", []))


def _header_at(line: int, lines: Sequence[str], delimiter: str) -> Header:
    reader = csv.reader(lines[line : line + _TALLEST_HEADER], delimiter=delimiter, skipinitialspace=True)
    names = [cell.strip() for cell in next(reader)]
    return Header(line, line + reader.line_num, delimiter, names)


def _usual_width(rows: list[list[str]]) -> int:
    """Without the empty cells at the end of a row."""
    widths = Counter(max(at for at, cell in enumerate(cells, 1) if cell) for cells in reversed(rows))
    return widths.most_common(1)[0][0] if widths else 0

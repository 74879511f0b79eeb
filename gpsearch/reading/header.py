"""Finding a delimited file's header and delimiter, below any title."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gpsearch.reading.options import ReadOptions
from gpsearch.reading.roles import names_a_role

DELIMITERS = "\t,;|"


@dataclass(frozen=True)
class Header:
    line: int
    """Counted from 0."""
    delimiter: str
    names: list[str]


def find_header(lines: Sequence[str], options: ReadOptions) -> Header:
    """The header among a file's first lines: the first row that has the look of one."""
    rows = {delimiter: [_cells(line, delimiter) for line in lines] for delimiter in DELIMITERS}
    candidates = [
        Header(line, delimiter, cells)
        for delimiter in DELIMITERS
        for line, cells in enumerate(rows[delimiter])
        if any(cells)
    ]
    usual_width = {delimiter: _usual_width(rows[delimiter]) for delimiter in DELIMITERS}

    def rank(header: Header) -> tuple[bool, bool, bool, int, int]:
        filled = sum(map(bool, header.names))
        is_row = filled > 1 or (len(header.names) == 2 and not header.names[0])
        fits = is_row and filled <= usual_width[header.delimiter] <= len(header.names) + 1
        is_named = is_row and names_a_role(header.names, options)
        is_full = fits and 2 * filled >= usual_width[header.delimiter]
        return is_named and fits, is_named, is_full, -header.line, filled

    return max(candidates, key=rank, default=Header(0, ",", []))


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def _usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(cells) for cells in reversed(rows) if any(cells))
    return widths.most_common(1)[0][0] if widths else 0

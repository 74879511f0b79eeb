"""The file formats, told apart by content. To add one, write its reader and list it here."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from gpsearch.collector import collector_paused
from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.delimited import read_delimited
from gpsearch.sources.frames import read_parquet
from gpsearch.sources.markup import read_rte_xml
from gpsearch.sources.records import read_json_array, read_json_lines
from gpsearch.sources.sheet import Sheet
from gpsearch.sources.text import decoded, opened

BINARY_FORMATS: dict[bytes, Callable[[BinaryIO, str, ReadOptions], Sheet]] = {b"PAR1\x15": read_parquet}
"""By their first bytes."""

TEXT_FORMATS: dict[str, Callable[[Iterator[str], str, ReadOptions], Sheet]] = {
    r"<[?!]|<[\w:.-]+(\s*>\s*(<|$)|\s*/>|\s+[\w:.-]+\s*=|\s*$)": read_rte_xml,
    r'\{\s*("|\}|$)': read_json_lines,
    r"\[\s*([\[{\]]|$)": read_json_array,
    r"": read_delimited,
}
"""By a pattern for the start of their first line that is not blank; the first match wins."""

_NOT_READ = {
    b"PK\x03\x04": "an Excel workbook or a zip archive. Save the sheet as CSV UTF-8, or unpack the archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV UTF-8",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"%PDF": "a PDF document. Give CSV, JSON, XML or Parquet",
}


@contextmanager
def open_sheet(path: Path, options: ReadOptions) -> Iterator[Sheet]:
    source = str(path)
    with collector_paused(), opened(path) as stream:
        start = stream.peek()
        for signature, description in _NOT_READ.items():
            if start.startswith(signature):
                raise InputError(f"{source} is {description}.")
        for signature, read_binary in BINARY_FORMATS.items():
            if start.startswith(signature):
                yield read_binary(stream, source, options)
                return
        with decoded(stream, options.encoding, source) as lines:
            yield _read_text(lines, source, options)


def _read_text(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    top = []
    for line in lines:
        top.append(line.removeprefix("\ufeff"))
        if start := top[-1].strip():
            break
    else:
        raise InputError(f"{source} is empty.")
    if "\0" in start:
        raise InputError(
            f"{source} is binary, or text in another encoding. Give CSV, JSON, XML or Parquet,"
            " or name the encoding, such as --encoding utf-16-le."
        )
    read = next(read for pattern, read in TEXT_FORMATS.items() if re.match(pattern, start))
    return read(chain(top, lines), source, options)

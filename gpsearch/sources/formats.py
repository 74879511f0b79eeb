"""Opening a file, and telling its format from its content. To add one, write its reader and list it here."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from gpsearch.collector import collector_paused
from gpsearch.errors import InputError, suggestion
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.delimited import HEADER_WITHIN_LINES, read_delimited
from gpsearch.sources.frames import read_parquet, read_workbook
from gpsearch.sources.records import read_json_array, read_json_lines
from gpsearch.sources.rte_xml import read_rte_xml
from gpsearch.sources.sheet import Sheet

BINARY_FORMATS: dict[bytes, Callable[[BinaryIO, str, ReadOptions], Sheet]] = {
    b"PAR1\x15": read_parquet,
    b"PK\x03\x04": read_workbook,
}
"""By their first bytes."""

TEXT_FORMATS: dict[str, Callable[[Iterator[str], str, ReadOptions], Sheet]] = {
    r"<[?!]|<[\w:.-]+(\s*>\s*(<|$)|\s*/>|\s+[\w:.-]+\s*=|\s*$)": read_rte_xml,
    r'\{\s*("|\}|$)': read_json_lines,
    r"\[\s*([\[{\]]|$)": read_json_array,
    r"": read_delimited,
}
"""By a pattern for the start of their first line that is not blank; the first match wins."""

_REMARKS = ("# ", "//", "```")
"""A line that starts so says nothing of the format."""
_GZIP = b"\x1f\x8b"
_LONGEST_SIGNATURE = 263
_UNPACK = "Unpack it first; only gzip is read as it is"
_CONVERT = "Give CSV, JSON, XML, Parquet or .xlsx"
_NOT_READ = {
    rb"BZh[1-9](1AY&SY|\x17rE8P)": f"compressed with bzip2 (.bz2). {_UNPACK}",
    rb"\xfd7zXZ": f"compressed with xz. {_UNPACK}",
    rb"\x28\xb5\x2f\xfd": f"compressed with Zstandard. {_UNPACK}",
    rb"\x1f\x8b": "compressed with gzip twice. Unpack it first",
    rb"7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[\0 ]": "an archive of files. Unpack it, and name one of them",
    rb"\xd0\xcf\x11\xe0": "an old (.xls) or encrypted Excel workbook. Save it as .xlsx or as CSV UTF-8",
    rb"%PDF": f"a PDF document. {_CONVERT}",
    rb"SQLite format 3\0": f"an SQLite database. {_CONVERT}",
    rb"ARROW1\0|\xff{4}": f"an Arrow or Feather file. {_CONVERT}",
    rb"\x80[\x02-\x05]": f"a Python pickle. {_CONVERT}",
    rb"\x93NUMPY": f"a NumPy array. {_CONVERT}",
    rb"version https://git-lfs": "a Git LFS pointer, not the data. Fetch that with 'git lfs pull'",
}
"""By a pattern for their first bytes."""


@contextmanager
def open_sheet(path: Path, options: ReadOptions) -> Iterator[Sheet]:
    source = str(path)
    with collector_paused(), opened(path) as stream:
        start = stream.peek(_LONGEST_SIGNATURE)
        for signature, description in _NOT_READ.items():
            if re.match(signature, start):
                raise InputError(f"{source} is {description}.")
        for signature, read_binary in BINARY_FORMATS.items():
            if start.startswith(signature):
                yield read_binary(stream, source, options)
                return
        with decoded(stream, options.encoding, source) as lines:
            yield _read_text(lines, source, options)


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """The file's bytes as a buffered stream, unpacked where it is compressed with gzip."""
    try:
        with path.open("rb") as stream:
            yield gzip.GzipFile(fileobj=stream) if stream.peek().startswith(_GZIP) else stream
    except FileNotFoundError:
        similar = suggestion(path.name, (other.name for other in path.parent.glob("*")))
        raise InputError(f"{path}: no such file.{similar}") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name a file in it.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is a damaged gzip file: {error}.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None


@contextmanager
def decoded(stream: BinaryIO, encoding: str | None, source: str) -> Iterator[io.TextIOWrapper]:
    """The stream as text whose lines end at CR, LF or CRLF only, and keep their ends."""
    try:
        text = io.TextIOWrapper(stream, encoding or "utf-8-sig", newline="")
    except LookupError:
        raise InputError(f"`encoding`: '{encoding}' is not an encoding. Examples: cp1252, utf-16.") from None
    with text:
        try:
            yield text
        except UnicodeError as error:
            raise InputError(
                f"{source}{_line_of(error, stream)}: this is not {encoding or 'UTF-8'} text. Name the file's"
                ' encoding, such as `encoding="cp1252"` or `encoding="utf-16"`.'
            ) from None


def _line_of(error: UnicodeError, stream: BinaryIO) -> str:
    if not isinstance(error, UnicodeDecodeError) or not stream.seekable():
        return ""
    offset = stream.tell() - len(error.object) + error.start
    stream.seek(0)
    line = stream.read(max(offset, 0)).count(b"\n") + 1
    return f", line {line}"


def _read_text(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    top = []
    for line in lines:
        top.append(line.removeprefix("\ufeff"))
        if (start := top[-1].strip()) and not (start.startswith(_REMARKS) and len(top) < HEADER_WITHIN_LINES):
            break
    if not any(map(str.strip, top)):
        raise InputError(f"{source} is empty.")
    if "\0" in start:
        raise InputError(
            f"{source} is binary, or text in another encoding. {_CONVERT}, or name the encoding,"
            ' such as `encoding="utf-16-le"`.'
        )
    read = next(read for pattern, read in TEXT_FORMATS.items() if re.match(pattern, start))
    return read(chain(top, lines), source, options)

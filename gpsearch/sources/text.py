"""Files to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gpsearch.errors import InputError, suggestion


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        with path.open("rb") as stream:
            yield stream
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.{_similar_file(path)}") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name a file in it.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None


@contextmanager
def decoded(stream: io.BufferedReader, encoding: str | None, source: str) -> Iterator[io.TextIOWrapper]:
    """The stream as text whose lines end at CR, LF or CRLF only, and keep their ends."""
    try:
        text = io.TextIOWrapper(stream, encoding or "utf-8-sig", newline="")
    except LookupError:
        raise InputError(f"--encoding: '{encoding}' is not an encoding. Examples: cp1252, utf-16.") from None
    try:
        with text:
            try:
                yield text
            except UnicodeDecodeError as error:
                source += _line_of(error, stream)
                raise
    except UnicodeError:
        raise InputError(
            f"{source}: this is not {encoding or 'UTF-8'} text. Name the file's encoding,"
            " such as --encoding cp1252 or --encoding utf-16."
        ) from None


def _line_of(error: UnicodeDecodeError, stream: io.BufferedReader) -> str:
    if not stream.seekable():
        return ""
    offset = stream.tell() - len(error.object) + error.start
    stream.seek(0)
    line = stream.read(max(offset, 0)).count(b"\n") + 1
    return f", line {line}"


def _similar_file(path: Path) -> str:
    return suggestion(path.name, (other.name for other in path.parent.glob("*")))

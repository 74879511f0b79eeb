"""Writing CSV whose text stays text when a spreadsheet opens it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from gpsearch.files import replacing

Column = Sequence[Any] | NDArray[Any]

_BATCH_CELLS = 50_000
_FORMULA = re.compile(r"(?!-$|[+-](?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$)'*\s*[=+@-]", re.ASCII)
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_NEED_CARE = '",;\t\r\n=+@-'


def write_csv(path: str | Path, header: Sequence[str], columns: Sequence[Column]) -> None:
    """Float arrays are written so that they read back exactly; any other column is text."""
    rows = len(columns[0])
    if len(header) != len(columns) or any(len(column) != rows for column in columns):
        raise ValueError("write_csv needs a name for each column, and columns of one length")
    step = 1 + _BATCH_CELLS // len(columns)
    with replacing(Path(path)) as stream:
        stream.write((",".join(_text_cells(header)) + "\n").encode())
        for start in range(0, rows, step):
            parts = _parts([column[start : start + step] for column in columns])
            lines = "\n".join(map(",".join, zip(*parts, strict=True))) + "\n"
            stream.write(lines.encode(errors="backslashreplace"))


def guarded(text: str) -> str:
    """With the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def _parts(columns: list[Column]) -> Iterator[list[str]]:
    for are_floats, run in groupby(columns, lambda it: isinstance(it, np.ndarray) and it.dtype.kind == "f"):
        if are_floats:
            yield _number_lines(list(run))
        else:
            yield from map(_text_cells, run)


def _text_cells(column: Column) -> list[str]:
    cells = list(map(str, column.tolist() if isinstance(column, np.ndarray) else column))
    if not any(map("".join(cells).__contains__, _NEED_CARE)):
        return cells
    written = {cell: quoted(guarded(cell)) for cell in set(cells)}
    return list(map(written.__getitem__, cells))


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _number_lines(columns: list[Column]) -> list[str]:
    """orjson prints the shortest exact form of a float many times as fast as Python does."""
    block = np.ascontiguousarray(np.array(columns, np.float64).T)
    if np.isfinite(block).all():
        text = orjson.dumps(block, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    else:  # JSON has no words for these.
        text = str(block.tolist()).replace(" ", "")
    return text.replace(".0,", ",").replace(".0]", "]")[2:-2].split("],[")

"""Columns that already have types: Parquet files, Excel workbooks, dataframes and tuples."""

import json
import logging
import reprlib
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.delimited import HEADER_WITHIN_LINES, read_delimited
from gpsearch.sources.records import sheet_of_records
from gpsearch.sources.roles import ID_NAMES, folded, names_a_role
from gpsearch.sources.sheet import Cells, Rows, Sheet, listed, text_of
from gpsearch.sources.spreadsheet import quoted


def read_parquet(stream: BinaryIO, source: str, options: ReadOptions) -> Sheet:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def batches() -> Iterator[Rows]:
        done = 0
        try:
            for batch in file.iter_batches(batch_size=16384, use_threads=False):
                columns = [
                    _arrow_cells(column, classes.get(name))
                    for name, column in zip(batch.schema.names, batch.columns, strict=True)
                ]
                yield Rows(columns, range(done + 1, done + 1 + len(batch)))
                done += len(batch)
        except pa.ArrowException as error:
            raise InputError(f"{source} is a damaged Parquet file: {error}") from None

    try:
        file = pq.ParquetFile(stream)
    except pa.ArrowException as error:
        raise InputError(f"{source} is a damaged Parquet file: {error}") from None
    classes = {} if options.labels else _class_names(file.schema_arrow.metadata or {})
    return Sheet.of(source, [name.strip() for name in file.schema_arrow.names], batches(), "row")


def read_workbook(stream: BinaryIO, source: str, options: ReadOptions) -> Sheet:
    """The first worksheet whose header has a usual name, or else the first that is not empty."""
    worksheets = _worksheets(stream, source)
    if not worksheets:
        raise InputError(f"{source} is empty.")
    named = (
        title
        for title, rows in worksheets.items()
        if any(names_a_role(row, options) for row in rows[:HEADER_WITHIN_LINES])
    )
    title = next(named, next(iter(worksheets)))
    rows = worksheets.pop(title)
    if worksheets:
        logging.getLogger("gpsearch").warning(
            "%s: the worksheet %r is read, and not %s.", source, title, listed(list(worksheets))
        )
    # As lines of CSV, the rows get the same care for titles and headers as a text file's.
    width = max(map(len, rows))
    lines = (",".join(map(quoted, row + [""] * (width - len(row)))) for row in rows)
    return read_delimited(lines, source, replace(options, multiline=True))


def _worksheets(stream: BinaryIO, source: str) -> dict[str, list[list[str]]]:
    """The rows of each visible worksheet that has any. A formula gives the value that was saved with it."""
    import openpyxl

    found = {}
    try:
        if "xl/workbook.xml" not in zipfile.ZipFile(stream).namelist():
            raise InputError(
                f"{source} is a zip archive, and no .xlsx workbook. Unpack it, or save it as .xlsx."
            )
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            for worksheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
                worksheet.reset_dimensions()  # Some programs record a wrong size.
                rows = [[text_of(cell).strip() for cell in row] for row in worksheet.values]
                if worksheet.sheet_state == "visible" and any(map(any, rows)):
                    found[worksheet.title] = rows
    except InputError, MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise InputError(f"{source} is a damaged Excel workbook or zip archive: {error}") from None
    return found


def sheet_of_frame(frame: Any, source: str, options: ReadOptions) -> Sheet:
    """From a pandas, Polars or Arrow table, a dict of columns, or a list of dicts or of tuples."""
    if isinstance(frame, list):
        if isinstance(frame[0], dict):
            return sheet_of_records(frame, source, "row", options)
        return _sheet_of_tuples(frame, source)
    if _has_ids_as_index(frame):
        frame = frame.reset_index()
    names = next((getattr(frame, it) for it in ("column_names", "columns") if hasattr(type(frame), it)), None)
    if names is None and not hasattr(frame, "keys"):
        raise InputError(
            f"{source} must be a dataframe or a dict of columns, or (text, hypothesis) tuples,"
            f" not a {type(frame).__name__}."
        )
    names = list(frame.keys() if names is None else names)
    columns = [_cells(frame[name], f"{source}, column '{name}'") for name in names]
    rows = len(columns[0]) if columns else 0
    for name, column in zip(names, columns, strict=True):
        if len(column) != rows:
            raise InputError(
                f"{source}: column '{name}' has {len(column)} rows, and '{names[0]}' has {rows}."
            )
    batch = Rows(columns, range(1, rows + 1))
    return Sheet.of(source, [str(name).strip() for name in names], iter([batch]), "row")


def listed_rows(data: Any) -> Any:
    """Rows in any container, or one (text, hypothesis) tuple, as a list; anything else as it is."""
    if isinstance(data, tuple) and data and isinstance(data[0], str):
        return [data]
    is_array_of_texts = isinstance(data, np.ndarray) and data.ndim > 0 and data.dtype.kind in "OU"
    return list(data) if is_array_of_texts or isinstance(data, tuple | Iterator) else data


def _sheet_of_tuples(rows: list[Any], source: str) -> Sheet:
    for number, row in enumerate(rows, 1):
        is_pair = isinstance(row, tuple | list | np.ndarray) and len(row) == len(rows[0]) in (2, 3)
        if not is_pair or not (isinstance(row[0], str | list) and isinstance(row[1], str | list)):
            raise InputError(
                f"{source}, row {number}: expected two strings, (text, hypothesis), or in every row"
                f" (text, hypothesis, label), and got {reprlib.repr(row)}."
            )
    columns = [list(map(text_of, column)) for column in zip(*rows, strict=True)]
    names = ["text", "hypothesis", "label"][: len(columns)]
    return Sheet.of(source, names, iter([Rows(columns, range(1, len(rows) + 1))]), "row")


def _has_ids_as_index(frame: Any) -> bool:
    name = getattr(getattr(frame, "index", None), "name", None)
    return isinstance(name, str) and folded(name) in ID_NAMES and name not in frame


def _cells(column: Any, place: str) -> Cells:
    if isinstance(column, list | tuple):
        return list(map(text_of, column))
    array = np.asarray(column) if hasattr(column, "__array__") else np.asarray(column, dtype=object)
    if array.ndim != 1:
        raise InputError(f"{place} must be one column, with one value for each row.")
    if array.dtype.kind in "biuf":
        return array
    if hasattr(column, "isna"):
        array = np.where(column.isna(), "", array.astype(object))
    return list(map(text_of, array.tolist()))


def _arrow_cells(column: Any, class_names: list[str] | None) -> Cells:
    import pyarrow as pa

    is_integer = pa.types.is_integer(column.type)
    if class_names and is_integer:
        meanings: dict[int | None, str] = {None: "", -1: "", **dict(enumerate(class_names))}
        return [str(meanings.get(code, code)) for code in column.to_pylist()]
    if (is_integer or pa.types.is_floating(column.type)) and not column.null_count:
        return np.from_dlpack(column)  # Unlike `to_numpy`, this does not import pandas.
    return list(map(text_of, column.to_pylist()))


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    """What Hugging Face's exports record of the meaning of their integer columns."""
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {name: list(feature["names"]) for name, feature in features.items() if "names" in feature}
    except KeyError, TypeError, ValueError, AttributeError:
        return {}

"""Columns that already have types: Parquet files, dataframes and mappings."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.records import sheet_of_records
from gpsearch.sources.roles import ID_NAMES, folded
from gpsearch.sources.sheet import Batch, Cells, Sheet, text_of


def read_parquet(stream: BinaryIO, source: str, options: ReadOptions) -> Sheet:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def batches() -> Iterator[Batch]:
        done = 0
        try:
            for batch in file.iter_batches(batch_size=16384, use_threads=False):
                columns = [
                    _arrow_cells(column, classes.get(name))
                    for name, column in zip(batch.schema.names, batch.columns, strict=True)
                ]
                yield Batch(columns, range(done + 1, done + 1 + len(batch)))
                done += len(batch)
        except pa.ArrowException as error:
            raise InputError(f"{source} is a damaged Parquet file: {error}") from None

    try:
        file = pq.ParquetFile(stream)
    except pa.ArrowException as error:
        raise InputError(f"{source} is a damaged Parquet file: {error}") from None
    classes = {} if options.labels else _class_names(file.schema_arrow.metadata or {})
    return Sheet.of(source, [name.strip() for name in file.schema_arrow.names], batches(), "row")


def sheet_of_frame(frame: Any, source: str) -> Sheet:
    """From a mapping of names to columns, or a pandas, Polars or Arrow table, or a list of dicts."""
    if isinstance(frame, list):
        return sheet_of_records(enumerate(frame, 1), source, "row")
    if _has_ids_as_index(frame):
        frame = frame.reset_index()
    names = next((getattr(frame, it) for it in ("column_names", "columns") if hasattr(type(frame), it)), None)
    if names is None and not hasattr(frame, "keys"):
        raise InputError(f"{source} must be a dataframe or a dict of columns, not a {type(frame).__name__}.")
    names = list(frame.keys() if names is None else names)
    columns = [_cells(frame[name], f"{source}, column '{name}'") for name in names]
    rows = len(columns[0]) if columns else 0
    for name, column in zip(names, columns, strict=True):
        if len(column) != rows:
            raise InputError(
                f"{source}: column '{name}' has {len(column)} rows, and '{names[0]}' has {rows}."
            )
    batch = Batch(columns, range(1, rows + 1))
    return Sheet.of(source, [str(name).strip() for name in names], iter([batch]), "row")


def _has_ids_as_index(frame: Any) -> bool:
    name = getattr(getattr(frame, "index", None), "name", None)
    return isinstance(name, str) and folded(name) in ID_NAMES and name not in frame


def _cells(column: Any, place: str) -> Cells:
    is_array = hasattr(column, "__array__")
    array = np.asarray(column) if is_array else np.asarray(column, dtype=object)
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
    except (KeyError, TypeError, ValueError, AttributeError):
        return {}

"""Stored feature tables: a CSV, and beside it the settings that made it.

Each row carries a stamp of those settings. That ties the two files together however the rows are later
sorted, filtered or added to, and shows when one of them has been overwritten.
"""

import hashlib
import json
import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsearch.errors import InputError, refuse_newer_format
from gpsearch.files import write_text
from gpsearch.labels import (
    MOST_CLASSES,
    NO_LABEL,
    NOT_ENTAILMENT,
    UNKNOWN,
    fold_to_two_way,
    is_entailment_task,
    ways_of,
)
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.formats import open_sheet
from gpsearch.sources.numbers import NumberReader
from gpsearch.sources.roles import LABEL_NAMES, NO_FEATURE_NAMES, folded, is_unnamed
from gpsearch.sources.sheet import listed
from gpsearch.sources.spreadsheet import Column, write_csv
from gpsearch.sources.table_columns import META_PREFIX, STAMP, is_meta, table_of_sheet
from gpsearch.table import Table

__all__ = [
    "concatenate",
    "numeric_column",
    "read_table",
    "settings_path",
    "with_settings",
    "write_csv",
    "write_table",
]

FORMAT = "gpsearch-table"
VERSION = 1


class _Recorded(NamedTuple):
    settings: Mapping[str, Any]
    features: Sequence[str]


def read_table(path: str | Path) -> Table:
    """A table exactly as `write_table` wrote it. For any other file, use `read_data`."""
    options = ReadOptions(label_use="verbatim", multiline=True)
    with open_sheet(Path(path), options) as sheet:
        return with_settings(table_of_sheet(sheet, options), Path(path))[0]


def with_settings(table: Table, path: Path) -> tuple[Table, Sequence[str]]:
    """The table that was read from `path` with the settings beside it, and the features that they record."""
    meta = dict(table.meta)
    recorded = _read_settings(path, set(meta.pop(STAMP, ())))
    if recorded is None:
        return replace(table, meta=meta), ()
    lacking = {folded(name): name for name in set(recorded.features) - set(table.names)}
    names = tuple(
        name if name in recorded.features else lacking.pop(folded(name), name) for name in table.names
    )
    return replace(table, names=names, meta=meta, settings=recorded.settings), recorded.features


def write_table(table: Table, path: str | Path) -> None:
    """Writes the CSV, and beside it the settings where the table has any."""
    path = Path(path)
    _check_feature_names(table)
    columns: list[tuple[str, Column]] = [("id", table.ids)]
    # An empty label column keeps a feature called "entailment" from being read as the label.
    if (table.labels != NO_LABEL).any() or any(folded(name) in LABEL_NAMES for name in table.names):
        columns.append(("label", table.labels))
    columns += zip(table.names, table.values.T, strict=True)
    columns += [(META_PREFIX + name, cells) for name, cells in table.meta.items() if name != STAMP]
    if table.settings is not None:
        columns.append((META_PREFIX + STAMP, [stamp_of(table.settings)] * len(table)))
    write_csv(path, [name for name, _ in columns], [cells for _, cells in columns])
    if table.settings is None:
        settings_path(path).unlink(missing_ok=True)
    else:
        _write_settings(path, _Recorded(dict(table.settings), table.names))


def numeric_column(cells: Sequence[str], name: str, source: str) -> NDArray[np.float64]:
    """An entry of `Pairs.columns` as numbers, by the rules of a table's columns."""
    numbers = NumberReader([name], lambda row: f"{source}, row {row + 1}")
    numbers.add([cells])
    return numbers.finish()[:, 0]


def concatenate(tables: Sequence[Table]) -> Table:
    """The rows of all the tables, in order. A meta column that a table lacks is empty in its rows."""
    first = tables[0]
    if len(tables) == 1:
        return first
    for table in tables[1:]:
        _check_alike(first, table)
    _check_same_task(tables)
    source = " + ".join(table.source for table in tables)
    labels = np.concatenate([table.labels for table in tables])
    if NOT_ENTAILMENT in labels and any(ways_of(table.labels) == 3 for table in tables):
        logging.getLogger("gpsearch").warning(
            "%s: some labels are two-way and some three-way, so all are used as two-way.", source
        )
        labels = fold_to_two_way(labels)
    meta = {
        name: np.concatenate([table.meta.get(name, np.full(len(table), "", object)) for table in tables])
        for name in dict.fromkeys(name for table in tables for name in table.meta)
    }
    aligned = [table if table.names == first.names else table.with_features(first.names) for table in tables]
    values = np.concatenate([table.values for table in aligned])
    ids = np.concatenate([table.ids for table in tables])
    return Table(ids, labels, first.names, values, meta, first.settings, source)


def _check_feature_names(table: Table) -> None:
    for name in table.names:
        if folded(name) in NO_FEATURE_NAMES or is_meta(name) or is_unnamed(name):
            raise InputError(
                f"{table.source}: a saved table cannot have a feature called '{name}'. Rename it."
            )


def _check_same_task(tables: Sequence[Table]) -> None:
    classes = [sorted(set(table.labels) - {NO_LABEL}) for table in tables]
    together = set().union(*classes)
    is_mixed = any(names and is_entailment_task(names) and names != [UNKNOWN] for names in classes)
    if not is_entailment_task(together) and (is_mixed or len(together) > MOST_CLASSES):
        found = "; ".join(
            f"{it.source} has {listed(names)}" for it, names in zip(tables, classes, strict=True) if names
        )
        raise InputError(f"The labels do not go together: {found}. Say what they mean with `labels`.")


def _check_alike(first: Table, other: Table) -> None:
    for one, another in ((first, other), (other, first)):
        if lacking := sorted(set(one.names) - set(another.names)):
            raise InputError(
                f"{another.source} lacks features that {one.source} has: {listed(lacking)}."
                " Tables that are used together need the same features."
            )
    if first.settings is None and other.settings is None:
        return
    if (
        first.settings is None
        or other.settings is None
        or stamp_of(first.settings) != stamp_of(other.settings)
    ):
        raise InputError(
            f"{first.source} and {other.source} were not made with the same feature settings, or only one has"
            " its settings file. Make both with the same 'gpsearch features' options."
        )


def settings_path(table: Path) -> Path:
    return table.with_name(table.name + ".settings.json")


def stamp_of(settings: Mapping[str, Any]) -> str:
    # The letter keeps spreadsheets from reading it as a number.
    return "s" + hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:8]


def _write_settings(table: Path, recorded: _Recorded) -> None:
    data = {
        "format": FORMAT,
        "version": VERSION,
        "settings": recorded.settings,
        "features": recorded.features,
    }
    write_text(settings_path(table), json.dumps(data, indent=2) + "\n")


def _read_settings(table: Path, stamps: Collection[str]) -> _Recorded | None:
    """What is recorded beside a table whose rows carry these stamps."""
    path = settings_path(table)
    if not path.is_file():
        return None
    if not any(stamps):
        logging.getLogger("gpsearch").warning(
            "%s has no meta_%s column, so %s is taken to be left from an earlier table."
            " The numbers count as your own features.",
            *(table, STAMP, path.name),
        )
        return None
    recorded = _load(path)
    if {stamp.casefold() for stamp in stamps if stamp} != {stamp_of(recorded.settings)}:
        raise InputError(
            f"{table} has rows that were not made with the settings in {path.name}. Make the table again with"
            " 'gpsearch features', or delete that file to use the numbers as your own features."
        )
    return recorded


def _load(path: Path) -> _Recorded:
    try:
        data = json.loads(path.read_bytes())
    except OSError, ValueError, RecursionError:
        data = None
    match data:
        case {"format": str(kind), "version": int(version)} if kind == FORMAT:
            refuse_newer_format(path, version, VERSION)
            settings, features = data.get("settings"), data.get("features")
            if isinstance(settings, dict) and isinstance(features, list):
                return _Recorded(settings, list(map(str, features)))
    raise InputError(
        f"{path} is damaged or unreadable. Make the table again with 'gpsearch features',"
        " or delete this file to use the numbers as your own features."
    )

"""Whatever a user gives as data: pairs, or a feature table."""

from pathlib import Path
from typing import Any

from gpsearch.pairs import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.sources.formats import open_sheet
from gpsearch.sources.frames import sheet_of_frame
from gpsearch.sources.layout import holds_numbers
from gpsearch.sources.named import read_folder_or_name
from gpsearch.sources.pairs import pairs_of_sheet
from gpsearch.sources.roles import find_roles
from gpsearch.sources.sheet import Sheet
from gpsearch.sources.table_sheets import table_of_sheet
from gpsearch.sources.tables import with_settings
from gpsearch.table import Table


def read_data(source: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> Pairs | Table:
    """Pairs where the source has a text and a hypothesis column, otherwise a feature table."""
    if (pairs := read_folder_or_name(source, options)) is not None:
        return pairs
    with open_sheet(Path(source), options) as sheet:
        data = _data_of_sheet(sheet, options)
    return with_settings(data, Path(source)) if isinstance(data, Table) else data


def from_columns(
    columns: Any, options: ReadOptions = DEFAULT_OPTIONS, source: str = "the data"
) -> Pairs | Table:
    """As `read_data`, from a dataframe or a mapping of names to columns."""
    return _data_of_sheet(sheet_of_frame(columns, source), options)


def _data_of_sheet(sheet: Sheet, options: ReadOptions) -> Pairs | Table:
    return pairs_of_sheet(sheet, options) if _holds_pairs(sheet, options) else table_of_sheet(sheet, options)


def _holds_pairs(sheet: Sheet, options: ReadOptions) -> bool:
    roles = find_roles(sheet.names, options, sheet.source)
    # Features may be called "t" and "h" too.
    return any(it is not None and not holds_numbers(sheet, it) for it in (roles.text, roles.hypothesis))

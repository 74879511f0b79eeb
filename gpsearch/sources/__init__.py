"""Whatever a user gives as data: pairs, or a feature table."""

from pathlib import Path
from typing import Any

from gpsearch.labels import NO_LABEL
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.sources.corpus import is_corpus_name, read_corpus
from gpsearch.sources.formats import open_sheet
from gpsearch.sources.frames import listed_rows, sheet_of_frame
from gpsearch.sources.leaks import set_aside_leaks
from gpsearch.sources.pairs import LONGEST_HYPOTHESIS, checked_text, pairs_of_sheet
from gpsearch.sources.roles import find_roles
from gpsearch.sources.sheet import Sheet
from gpsearch.sources.table_columns import holds_numbers, table_of_sheet
from gpsearch.sources.tables import with_settings
from gpsearch.table import Table


def read_data(source: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> Pairs | Table:
    """Pairs where the source has a text and a hypothesis column, otherwise a feature table."""
    path = Path(source)
    if path.is_dir():
        from gpsearch.pairs.rte6 import read_topics  # it imports this package's XML reader

        return read_topics(source, options)
    if is_corpus_name(str(source)) and not path.exists():
        return read_corpus(str(source))
    with open_sheet(path, options) as sheet:
        data = _data_of_sheet(sheet, options)
    return set_aside_leaks(*with_settings(data, path)) if isinstance(data, Table) else data


def from_columns(
    columns: Any, options: ReadOptions = DEFAULT_OPTIONS, source: str = "the data"
) -> Pairs | Table:
    """As `read_data`, from a dataframe, a dict of columns, dicts, or (text, hypothesis) tuples."""
    columns = listed_rows(columns)
    if isinstance(columns, list) and not columns:
        return Pairs([], [], [], [], source=source)
    if _is_one_plain_pair(columns):  # A service's call, for which a sheet would cost more than the rule.
        text, hypothesis = columns[0]
        checked_text(text, f"{source}: the text")
        checked_text(hypothesis, f"{source}: the hypothesis", LONGEST_HYPOTHESIS)
        return Pairs(["1"], [text], [hypothesis], [NO_LABEL], source=source)
    data = _data_of_sheet(sheet_of_frame(columns, source, options), options)
    return set_aside_leaks(data) if isinstance(data, Table) else data


def _is_one_plain_pair(rows: Any) -> bool:
    """Whether the rows are one tuple of two strings, neither of them empty, padded or a printed list."""
    if not (isinstance(rows, list) and len(rows) == 1 and isinstance(rows[0], tuple) and len(rows[0]) == 2):
        return False
    return all(
        isinstance(side, str) and side[:1] not in ("", "[") and side == side.strip() for side in rows[0]
    )


def _data_of_sheet(sheet: Sheet, options: ReadOptions) -> Pairs | Table:
    roles = find_roles(sheet.names, options, sheet.source)
    found = [column for column in (roles.text, roles.hypothesis) if column is not None]
    is_sure = len(found) == 2 and sheet.names[found[1]].casefold() == "hypothesis"
    # Features may be called "t" and "h" too.
    if is_sure or not all(holds_numbers(sheet, it) for it in found):
        return pairs_of_sheet(sheet, roles, options)
    return table_of_sheet(sheet, options)

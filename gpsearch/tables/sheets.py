"""Named columns to a feature table."""

from array import array
from collections import Counter
from collections.abc import Sequence

import numpy as np

from gpsearch.errors import InputError
from gpsearch.labels import NO_LABEL, Strings
from gpsearch.reading.numbers import NumberReader, is_number
from gpsearch.reading.options import ReadOptions
from gpsearch.reading.roles import find_roles, is_unnamed
from gpsearch.reading.sheet import Cells, Sheet, listed, shared_texts_of, shown, texts_of
from gpsearch.reading.spelling import read_labels
from gpsearch.tables.model import Table
from gpsearch.tables.spreadsheet import unguarded

META_PREFIX = "meta_"
_SAMPLE_ROWS = 100


def table_of_sheet(sheet: Sheet, options: ReadOptions) -> Table:
    names = list(map(unguarded, sheet.names))
    roles = find_roles(names, options, sheet.source)
    rest = [column for column in range(len(names)) if column not in (roles.id, roles.label)]
    meta = [column for column in rest if names[column].casefold().startswith(META_PREFIX)]
    features = _feature_columns(sheet, sorted(set(rest) - set(meta)))
    places = array("q")
    numbers = NumberReader([names[column] for column in features], lambda row: _row(sheet, row, places[row]))
    cells: dict[int, list[str]] = {
        column: [] for column in (roles.id, roles.label, *meta) if column is not None
    }
    for batch in sheet.batches():
        places.extend(batch.places)
        numbers.add([batch.columns[column] for column in features])
        for column, collected in cells.items():
            collected += shared_texts_of(batch.columns[column])
    written = [NO_LABEL] * len(places) if roles.label is None else cells[roles.label]
    labels = read_labels(written, options.labels, lambda row: sheet.at(places[row]), sheet.source)
    return Table(
        ids=_strings(list(map(str, range(1, len(places) + 1))) if roles.id is None else cells[roles.id]),
        labels=np.array(labels, dtype=object),
        names=tuple(names[column] for column in features),
        values=numbers.finish(),
        meta={_meta_name(names[column]): _strings(cells[column]) for column in meta},
        source=sheet.source,
    )


def holds_numbers(cells: Cells) -> bool:
    """Whether a column starts with numbers only."""
    sample = list(filter(None, texts_of(cells[:_SAMPLE_ROWS])))
    return bool(sample) and all(map(is_number, sample))


def _feature_columns(sheet: Sheet, candidates: list[int]) -> list[int]:
    features = [column for column in candidates if not _is_index_or_padding(sheet, column, candidates[0])]
    names = [sheet.names[column] for column in features]
    for column in features:
        sample = sheet.first.columns[column][:_SAMPLE_ROWS]
        if _holds_words(sample):
            raise InputError(
                f"{sheet.source} is neither pairs nor a feature table: its columns are {listed(sheet.names)},"
                f" and {shown(sheet.names[column])} holds text. For pairs, name the columns with --text-column"
                " and --hypothesis-column. In a table, name such a column with --label-column or"
                f" --id-column, or start its name with '{META_PREFIX}'."
            )
    if not features:
        raise InputError(f"{sheet.source} has no feature columns, only {listed(sheet.names)}.")
    if any(is_number(name) and not name.isdecimal() for name in names) and all(map(is_number, names)):
        raise InputError(f"{sheet.source} has no header. Add a first line that names the columns.")
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise InputError(f"{sheet.source} has {count} columns called {shown(name)}. Rename all but one.")
    return features


def _is_index_or_padding(sheet: Sheet, column: int, first: int) -> bool:
    if not is_unnamed(sheet.names[column]):
        return False
    if column != first and not sheet.names[column] and any(texts_of(sheet.first.columns[column])):
        raise InputError(f"{sheet.source}: column {column + 1} has no name. Name it, or remove it.")
    return True


def _holds_words(cells: Cells) -> bool:
    if isinstance(cells, np.ndarray) or any(map(is_number, cells)):
        return False
    return any(cell.strip().casefold().lstrip("+-") not in ("", "nan", "na", "inf") for cell in cells)


def _row(sheet: Sheet, row: int, place: int) -> str:
    return sheet.at(place) if sheet.unit == "row" else f"{sheet.at(place)} (row {row + 1})"


def _meta_name(header: str) -> str:
    name = header[len(META_PREFIX) :]
    return name if header.startswith(META_PREFIX) else name.lower()


def _strings(cells: Sequence[str]) -> Strings:
    return np.array(list(map(unguarded, cells)) if "'" in "".join(cells) else cells, dtype=object)

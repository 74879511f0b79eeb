"""Named columns to a feature table."""

from array import array
from collections.abc import Sequence

import numpy as np

from gpsearch.labels import NO_LABEL, Strings
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.layout import find_layout
from gpsearch.sources.numbers import NumberReader
from gpsearch.sources.sheet import Sheet, row_numbers, shared_texts_of
from gpsearch.sources.spelling import read_labels
from gpsearch.sources.spreadsheet import unguarded
from gpsearch.table import Table


def table_of_sheet(sheet: Sheet, options: ReadOptions) -> Table:
    layout = find_layout(sheet, options)
    places = array("q")
    numbers = NumberReader(list(layout.features), lambda row: _row(sheet, row, places[row]))
    textual = (layout.id, layout.label, *layout.meta.values())
    cells: dict[int, list[str]] = {column: [] for column in textual if column is not None}
    for batch in sheet.batches():
        places.extend(batch.places)
        numbers.add([batch.columns[column] for column in layout.features.values()])
        for column, collected in cells.items():
            collected += shared_texts_of(batch.columns[column])
    written = [NO_LABEL] * len(places) if layout.label is None else cells[layout.label]
    labels = read_labels(written, options.labels, lambda row: sheet.at(places[row]), sheet.source)
    return Table(
        ids=_strings(row_numbers(len(places)) if layout.id is None else cells[layout.id]),
        labels=np.array(labels, dtype=object),
        names=tuple(layout.features),
        values=numbers.finish(),
        meta={name: _strings(cells[column]) for name, column in layout.meta.items()},
        source=sheet.source,
    )


def _row(sheet: Sheet, row: int, place: int) -> str:
    return f"{sheet.at(place)} (row {row + 1})" if sheet.unit == "line" else sheet.at(place)


def _strings(cells: Sequence[str]) -> Strings:
    return np.array(list(map(unguarded, cells)) if "'" in "".join(cells) else cells, dtype=object)

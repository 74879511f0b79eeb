"""Named columns to a feature table."""

import logging
import re
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gpsearch.errors import InputError
from gpsearch.labels import NO_LABEL, Strings
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.numbers import NumberReader, is_number
from gpsearch.sources.roles import NO_FEATURE_NAMES, find_roles, folded, is_unnamed, names_a_role
from gpsearch.sources.sheet import Cells, Sheet, listed, row_numbers, shared_texts_of, shown, texts_of
from gpsearch.sources.spelling import LabelColumn, read_labels
from gpsearch.sources.spreadsheet import unguarded
from gpsearch.table import TEXT_HASH, Table

META_PREFIX = "meta_"
STAMP = "settings"
"""The meta column that ties each row of our own tables to their settings file."""
_SAMPLE_ROWS = 100
_TOTALS = ("total", "totals", "grandtotal", "sum", "average", "mean")
_FAILED_NUMBER = re.compile(r"\W*(\d.*|#.*|nan?|n/a|null|none|inf|infinity)?\W*", re.IGNORECASE)
_FRACTION = re.compile(r"-?\d*[.,]0*[1-9]")


@dataclass(frozen=True)
class Layout:
    """Positions in the header."""

    id: int | None
    label: int | None
    features: dict[str, int]
    meta: dict[str, int]


def find_layout(sheet: Sheet, options: ReadOptions) -> Layout:
    names = list(map(unguarded, sheet.names))
    roles = find_roles(names, options, sheet.source)
    label = None if _is_score(sheet, roles.label, options) else roles.label
    rest = [column for column in range(len(names)) if column not in (roles.id, label)]
    rest = [column for column in rest if not _is_index_or_padding(sheet, column)]
    _check_names(sheet, [names[column] for column in rest])
    meta = {_meta_name(names[it]): it for it in rest if is_meta(names[it])}
    features = {names[column]: column for column in rest if not is_meta(names[column])}
    words = [name for name, column in features.items() if _holds_words(_sample(sheet, column))]
    # Files are often sorted by label, so a second id gives the answer away, as a second label does.
    spare = [name for name in features if name not in words and folded(name) in NO_FEATURE_NAMES]
    if len(words + spare) == len(features) or (len(words) > 1 and STAMP not in meta):
        raise InputError(_neither(sheet, words))
    if words:
        logging.getLogger("gpsearch").warning(
            "%s: %s holds text, so it is no feature.", sheet.source, listed(words)
        )
    if spare:
        logging.getLogger("gpsearch").warning(
            f"{sheet.source}: {listed(spare)} is named like an id or a label, so it is no feature."
            " If it is one, rename it."
        )
    return Layout(roles.id, label, features, {name: features.pop(name) for name in words + spare} | meta)


def is_meta(name: str) -> bool:
    return name.casefold().startswith(META_PREFIX)


def holds_numbers(sheet: Sheet, column: int) -> bool:
    """Whether a column starts with numbers only."""
    sample = list(filter(None, texts_of(_sample(sheet, column))))
    return bool(sample) and all(map(is_number, sample))


def _sample(sheet: Sheet, column: int) -> Cells:
    return sheet.first.columns[column][:_SAMPLE_ROWS]


def _is_score(sheet: Sheet, column: int | None, options: ReadOptions) -> bool:
    """A column of fractions called "entailment" is a model's output, and so a feature."""
    if column is None or names_a_role([sheet.names[column]], options):
        return False
    return any(map(_FRACTION.match, texts_of(_sample(sheet, column))))


def _is_index_or_padding(sheet: Sheet, column: int) -> bool:
    name = sheet.names[column]
    if column and not name and any(texts_of(sheet.first.columns[column])) and any(sheet.names[:column]):
        raise InputError(f"{sheet.source}: column {column + 1} has no name. Name it, or remove it.")
    return is_unnamed(name) or (column == 0 and name in ("index", "level_0"))


def _check_names(sheet: Sheet, names: list[str]) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise InputError(f"{sheet.source} has {count} columns called {shown(name)}. Rename all but one.")


def _holds_words(cells: Cells) -> bool:
    if isinstance(cells, np.ndarray) or any(map(is_number, cells)):
        return False
    return not all(_FAILED_NUMBER.fullmatch(cell[:40]) for cell in cells)


def _meta_name(header: str) -> str:
    name = header[len(META_PREFIX) :]
    return name if header.startswith(META_PREFIX) else name.lower()


def _neither(sheet: Sheet, words: list[str]) -> str:
    finding = f"there is text in {listed(words)}" if words else "none is a feature"
    return (
        f"{sheet.source} is neither pairs nor a feature table: its columns are {listed(sheet.names)}, and"
        f" {finding}. For pairs, name the columns with `text_column` and `hypothesis_column`. In a table,"
        f" a column of text needs `label_column`, `id_column` or a name that starts with '{META_PREFIX}'."
    )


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
    values = numbers.finish()
    if options.label_use != "verbatim" and _ends_with_totals(
        [cells[it] for it in (layout.id, layout.label) if it is not None]
    ):
        logging.getLogger("gpsearch").warning(
            "%s sums up the rows, so it is left out.", sheet.at(places.pop())
        )
        values, cells = values[:-1], {column: texts[:-1] for column, texts in cells.items()}
    labels = [NO_LABEL] * len(places)
    if layout.label is not None:
        name, written = sheet.names[layout.label], _unguarded(cells[layout.label])
        is_of_pairs = STAMP in layout.meta or TEXT_HASH in layout.meta
        column_of_labels = LabelColumn(
            name, written, sheet.source, lambda row: sheet.at(places[row]), is_of_pairs
        )
        labels = read_labels(column_of_labels, options)
    return Table(
        ids=_strings(row_numbers(len(places)) if layout.id is None else cells[layout.id]),
        labels=np.array(labels, dtype=object),
        names=tuple(layout.features),
        values=values,
        meta={name: _strings(cells[column]) for name, column in layout.meta.items()},
        source=sheet.source,
    )


def _ends_with_totals(columns: list[list[str]]) -> bool:
    """Whether the last row is a spreadsheet's summary: its id or label says so, and it has no other."""
    written = [cells for cells in columns if cells[-1]]
    return (
        len(written) == 1
        and folded(written[0][-1]).rstrip(":") in _TOTALS
        and written[0].index(written[0][-1]) == len(written[0]) - 1 > 0
    )


def _row(sheet: Sheet, row: int, place: int) -> str:
    return f"{sheet.at(place)} (row {row + 1})" if sheet.unit == "line" else sheet.at(place)


def _strings(cells: Sequence[str]) -> Strings:
    return np.array(_unguarded(cells), dtype=object)


def _unguarded(cells: Sequence[str]) -> Sequence[str]:
    return list(map(unguarded, cells)) if "'" in "".join(cells) else cells

"""Named columns to pairs."""

from collections.abc import Sequence

from gpsearch.errors import InputError
from gpsearch.labels import NO_LABEL
from gpsearch.pairs.model import Pairs
from gpsearch.reading.options import ReadOptions
from gpsearch.reading.roles import find_roles, is_unnamed
from gpsearch.reading.sheet import ABSENT, Batch, Sheet, is_bulky, listed, shared_texts_of
from gpsearch.reading.spelling import read_labels

LONGEST_TEXT = 100_000


def pairs_of_sheet(sheet: Sheet, options: ReadOptions) -> Pairs:
    roles = find_roles(sheet.names, options, sheet.source)
    if roles.text is None or roles.hypothesis is None:
        raise InputError(
            f"{sheet.source} has no {'text' if roles.text is None else 'hypothesis'} column among"
            f" {listed(sheet.names)}. Name the two with --text-column and --hypothesis-column."
        )
    taken = {roles.text, roles.hypothesis, roles.label, roles.id} - {None}
    others = _other_columns(sheet.names, taken)
    cells: dict[int | None, list[str]] = {column: [] for column in [*taken, *others.values()]}
    places: list[int] = []
    for batch in sheet.batches():
        for column, collected in cells.items():
            assert column is not None
            collected += shared_texts_of(batch.columns[column])
        for column in (roles.text, roles.hypothesis):
            _check_texts(sheet, batch, column, cells[column][len(places) :])
        places += batch.places
    written = cells.get(roles.label, [NO_LABEL] * len(places))
    return Pairs(
        ids=cells.get(roles.id) or list(map(str, range(1, len(places) + 1))),
        texts=cells[roles.text],
        hypotheses=cells[roles.hypothesis],
        labels=read_labels(written, options.labels, lambda row: sheet.at(places[row]), sheet.source),
        columns={name: cells[column] for name, column in others.items()},
        source=sheet.source,
    )


def check_length(text: str, place: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"{place} has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}. Shorten or split it."
        )
    return text


def _other_columns(names: Sequence[str], taken: set[int | None]) -> dict[str, int]:
    others: dict[str, int] = {}
    for column, name in enumerate(names):
        if column not in taken and not is_unnamed(name) and not is_bulky(name):
            others[f"{name} ({column + 1})" if name in others else name] = column
    return others


def _check_texts(sheet: Sheet, batch: Batch, column: int, texts: list[str]) -> None:
    if all(texts) and max(map(len, texts), default=0) <= LONGEST_TEXT:
        return
    name = sheet.names[column]
    for place, cell, text in zip(batch.places, batch.columns[column], texts, strict=True):
        if cell is ABSENT:
            raise InputError(f"{sheet.at(place)} has no '{name}'. Add it, or remove the {sheet.unit}.")
        check_length(text, f"{sheet.at(place)}: '{name}'")

"""Named columns to pairs."""

import logging
import re
from collections.abc import Sequence
from itertools import filterfalse

from gpsearch.errors import InputError
from gpsearch.labels import NO_LABEL
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.roles import find_roles, is_unnamed
from gpsearch.sources.sheet import ABSENT, Batch, Sheet, is_bulky, listed, row_numbers, shared_texts_of
from gpsearch.sources.spelling import read_labels

LONGEST_TEXT = 100_000
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def pairs_of_sheet(sheet: Sheet, options: ReadOptions) -> Pairs:
    roles = find_roles(sheet.names, options, sheet.source)
    if roles.text is None or roles.hypothesis is None:
        raise InputError(
            f"{sheet.source} has no {'text' if roles.text is None else 'hypothesis'} column among"
            f" {listed(sheet.names)}. Name the two with --text-column and --hypothesis-column."
        )
    taken = {roles.text, roles.hypothesis, roles.label, roles.id}
    others = _other_columns(sheet.names, taken)
    cells: dict[int, list[str]] = {column: [] for column in [*taken, *others.values()] if column is not None}
    places: list[int] = []
    for batch in sheet.batches():
        for column, collected in cells.items():
            collected += shared_texts_of(batch.columns[column])
        for column in (roles.text, roles.hypothesis):
            _check_texts(sheet, batch, column, cells[column][len(places) :])
        places += batch.places
    _report_empty(sheet, places, cells[roles.text], cells[roles.hypothesis])
    written = [NO_LABEL] * len(places) if roles.label is None else cells[roles.label]
    return Pairs(
        ids=row_numbers(len(places)) if roles.id is None else cells[roles.id],
        texts=cells[roles.text],
        hypotheses=cells[roles.hypothesis],
        labels=read_labels(written, options.labels, lambda row: sheet.at(places[row]), sheet.source),
        columns={name: cells[column] for name, column in others.items()},
        source=sheet.source,
    )


def checked_text(text: str, place: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"{place} has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}. Shorten or split it."
        )
    if _HALF_A_CHARACTER.search(text):
        raise InputError(f"{place} holds half of a Unicode surrogate pair. Remove it, or complete it.")
    return text


def _other_columns(names: Sequence[str], taken: set[int | None]) -> dict[str, int]:
    others: dict[str, int] = {}
    for column, name in enumerate(names):
        if column not in taken and not is_unnamed(name) and not is_bulky(name):
            others[f"{name} ({column + 1})" if name in others else name] = column
    return others


def _report_empty(sheet: Sheet, places: list[int], texts: list[str], hypotheses: list[str]) -> None:
    if empty := [place for place, *pair in zip(places, texts, hypotheses, strict=True) if not all(pair)]:
        logging.getLogger("gpsearch").warning(
            "%s has an empty text or hypothesis. Such pairs are kept (%d in all).",
            sheet.at(empty[0]),
            len(empty),
        )


def _check_texts(sheet: Sheet, batch: Batch, column: int, texts: list[str]) -> None:
    is_whole = not any(map(_HALF_A_CHARACTER.search, filterfalse(str.isascii, texts)))
    if is_whole and all(texts) and max(map(len, texts), default=0) <= LONGEST_TEXT:
        return
    name = sheet.names[column]
    for place, cell, text in zip(batch.places, batch.columns[column], texts, strict=True):
        if cell is ABSENT:
            raise InputError(f"{sheet.at(place)} has no '{name}'. Add it, or remove the {sheet.unit}.")
        checked_text(text, f"{sheet.at(place)}: '{name}'")

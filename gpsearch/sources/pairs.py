"""Named columns to pairs."""

import ast
import json
import logging
import re
import warnings
from collections.abc import Sequence
from itertools import filterfalse

from gpsearch.errors import InputError
from gpsearch.labels import NO_LABEL
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.roles import Roles, is_unnamed, report_rivals
from gpsearch.sources.sheet import ABSENT, NESTED, Rows, Sheet, is_bulky, listed, row_numbers, shared_texts_of
from gpsearch.sources.spelling import LabelColumn, read_labels

LONGEST_TEXT = 1_000_000
LONGEST_HYPOTHESIS = 100_000
_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\"""")
_LIST_OF_STRINGS = re.compile(rf"\[(?:(?:{_STRING.pattern}),?\s*)+\]")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def pairs_of_sheet(sheet: Sheet, roles: Roles, options: ReadOptions) -> Pairs:
    if roles.text is None or roles.hypothesis is None:
        raise InputError(
            f"{sheet.source} has no {'text' if roles.text is None else 'hypothesis'} column among"
            f" {listed(sheet.names)}. Name the two with `text_column` and `hypothesis_column`."
        )
    report_rivals(sheet.names, roles, options, sheet.source)
    taken = {roles.text, roles.hypothesis, roles.label, roles.id}
    others = _other_columns(sheet.names, taken)
    cells: dict[int, list[str]] = {column: [] for column in [*taken, *others.values()] if column is not None}
    places: list[int] = []
    for batch in sheet.batches():
        for column, collected in cells.items():
            collected += shared_texts_of(batch.columns[column])
        for column, limit in ((roles.text, LONGEST_TEXT), (roles.hypothesis, LONGEST_HYPOTHESIS)):
            _check_texts(sheet, batch, column, cells[column][len(places) :], limit)
        places += batch.places
    _report_empty(sheet, places, cells[roles.text], cells[roles.hypothesis])
    labels = [NO_LABEL] * len(places)
    if roles.label is not None:
        name, written = sheet.names[roles.label], cells[roles.label]
        column_of_labels = LabelColumn(name, written, sheet.source, lambda row: sheet.at(places[row]), True)
        labels = read_labels(column_of_labels, options)
    return Pairs(
        ids=row_numbers(len(places)) if roles.id is None else cells[roles.id],
        texts=_with_lists_joined(cells[roles.text]),
        hypotheses=_with_lists_joined(cells[roles.hypothesis]),
        labels=labels,
        columns={name: cells[column] for name, column in others.items()},
        source=sheet.source,
    )


def checked_text(text: str, place: str, limit: int = LONGEST_TEXT) -> str:
    if len(text) > limit:
        raise InputError(
            f"{place} has {len(text):,} characters, and the limit is {limit:,}. Shorten or split it."
        )
    if _HALF_A_CHARACTER.search(text):
        raise InputError(f"{place} holds half of a Unicode surrogate pair. Remove it, or complete it.")
    return text


def _with_lists_joined(texts: list[str]) -> list[str]:
    """In a CSV file, a list of sentences stands as JSON, Python or NumPy prints it."""
    return [_joined(text) if text[:1] == "[" and _LIST_OF_STRINGS.fullmatch(text) else text for text in texts]


def _joined(printed_list: str) -> str:
    try:
        sentences = json.loads(printed_list)
    except ValueError:
        try:
            with warnings.catch_warnings(action="ignore"):
                sentences = list(map(ast.literal_eval, _STRING.findall(printed_list)))
        except SyntaxError, ValueError:
            return printed_list
    return "\n".join(sentences).strip()


def _other_columns(names: Sequence[str], taken: set[int | None]) -> dict[str, int]:
    others: dict[str, int] = {}
    for column, name in enumerate(names):
        if column not in taken and not is_unnamed(name) and not is_bulky(name):
            others[f"{name} ({column + 1})" if name in others else name] = column
    return others


def _report_empty(sheet: Sheet, places: list[int], texts: list[str], hypotheses: list[str]) -> None:
    if not (all(texts) and all(hypotheses)):
        empty = [place for place, *pair in zip(places, texts, hypotheses, strict=True) if not all(pair)]
        logging.getLogger("gpsearch").warning(
            "%s has an empty text or hypothesis. Such pairs are kept (%d in all).",
            sheet.at(empty[0]),
            len(empty),
        )


def _check_texts(sheet: Sheet, batch: Rows, column: int, texts: list[str], limit: int) -> None:
    is_whole = not any(map(_HALF_A_CHARACTER.search, filterfalse(str.isascii, texts)))
    if is_whole and all(texts) and max(map(len, texts), default=0) <= limit:
        return
    name = sheet.names[column]
    for place, cell, text in zip(batch.places, batch.columns[column], texts, strict=True):
        if cell is ABSENT:
            raise InputError(f"{sheet.at(place)} has no '{name}'. Add it, or remove the {sheet.unit}.")
        if cell is NESTED:
            raise InputError(f"{sheet.at(place)}: '{name}' must be a text, or a flat list of sentences.")
        checked_text(text, f"{sheet.at(place)}: '{name}'", limit)

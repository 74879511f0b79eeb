"""JSON, as one array of objects or as one object a line."""

import json
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice
from typing import Any

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.roles import may_hold_sentences
from gpsearch.sources.sheet import ABSENT, Rows, Sheet, is_bulky, text_of

MOST_LATE_NAMES = 200
"""Each such name costs a whole column, so without a limit memory could grow with the square of the file."""

_LAYOUT = "The file must hold one object a line, or one array of objects."
_PANDAS_ADVICE = "In pandas, save with orient='records'."
# Numbers stay as written, like the cells of any other text file.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)


def read_json_lines(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    numbered = enumerate(lines, 1)
    records = ((number, _parsed(line, source, number)) for number, line in numbered if not line.isspace())
    top = list(islice(records, 2))
    match top:
        case [(_, dict(only))] if only and all(isinstance(value, list | dict) for value in only.values()):
            raise InputError(f"{source} holds columns, not rows. {_LAYOUT} {_PANDAS_ADVICE}")
    return sheet_of_records(chain(top, records), source, "line", options)


def read_json_array(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    return sheet_of_records(enumerate(_parsed("".join(lines), source, 1), 1), source, "item", options)


def sheet_of_records(
    records: Iterable[tuple[int, Any]], source: str, unit: str, options: ReadOptions
) -> Sheet:
    """From numbered mappings, which need not all have the same keys. Only a text may be a list."""
    columns: dict[str, list[str]] = {}
    is_left_out = cache(is_bulky)
    is_text = cache(partial(may_hold_sentences, options=options))
    places: list[int] = []
    late_names = 0
    for place, record in records:
        if not isinstance(record, dict):
            raise InputError(f'{source}, {unit} {place}: expected an object such as {{"premise": ...}}.')
        row = len(places)
        for name, value in record.items():
            if type(value) is not str:
                if isinstance(value, list | dict) and not is_text(name):
                    continue
                value = text_of(value)
            if name not in columns:
                if is_left_out(name):
                    continue
                late_names += row > 0
                if late_names > MOST_LATE_NAMES:
                    raise InputError(
                        f"{source}, {unit} {place}: more than {MOST_LATE_NAMES} names are not in the first"
                        f" {unit}. Use the same names throughout."
                    )
                columns[name] = []
            column = columns[name]
            if len(column) < row:
                column += [ABSENT] * (row - len(column))
            column.append(value)
        places.append(place)
    if places and not columns:
        raise InputError(f"{source} has no plain values. {_LAYOUT} {_PANDAS_ADVICE}")
    for column in columns.values():
        column += [ABSENT] * (len(places) - len(column))
    names = [name.strip() for name in columns]
    return Sheet.of(source, names, iter([Rows(list(columns.values()), places)]), unit)


def _parsed(text: str, source: str, first_line: int) -> Any:
    try:
        return _DECODER.decode(text.rstrip())
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source}, line {first_line + error.lineno - 1}, column {error.colno}: this is not valid JSON"
            f" ({error.msg}). {_LAYOUT}"
        ) from None
    except RecursionError:
        raise InputError(f"{source}, line {first_line}: the JSON is nested too deeply.") from None

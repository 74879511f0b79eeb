"""JSON, as one array of objects or as one object a line."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gpsearch.errors import InputError
from gpsearch.reading.options import ReadOptions
from gpsearch.reading.sheet import ABSENT, Batch, Sheet, is_bulky, text_of

# Numbers stay as written, like the cells of any other text file.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)


def read_json_lines(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    numbered = enumerate(lines, 1)
    records = ((number, _parsed(line, source, number)) for number, line in numbered if not line.isspace())
    return sheet_of_records(records, source, "line", options)


def read_json_array(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    return sheet_of_records(enumerate(_parsed("".join(lines), source, 1), 1), source, "item", options)


def sheet_of_records(
    records: Iterable[tuple[int, Any]], source: str, unit: str, options: ReadOptions
) -> Sheet:
    """From numbered mappings, which need not all have the same keys."""
    columns: dict[str, list[str]] = {}
    left_out: set[str] = set()
    places: list[int] = []
    for place, record in records:
        if not isinstance(record, Mapping):
            raise InputError(f'{source}, {unit} {place}: expected an object such as {{"premise": ...}}.')
        row = len(places)
        for name, value in record.items():
            if name in left_out:
                continue
            if name not in columns:
                if is_bulky(name) and name not in (options.text_column, options.hypothesis_column):
                    left_out.add(name)
                    continue
                columns[name] = []
            column = columns[name]
            if len(column) < row:
                column += [ABSENT] * (row - len(column))
            column.append(value if type(value) is str else text_of(value))
        places.append(place)
    for column in columns.values():
        column += [ABSENT] * (len(places) - len(column))
    names = [name.strip() for name in columns]
    return Sheet.of(source, names, iter([Batch(list(columns.values()), places)]), unit)


def _parsed(text: str, source: str, first_line: int) -> Any:
    try:
        return _DECODER.decode(text.rstrip())
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source}, line {first_line + error.lineno - 1}, column {error.colno}: this is not valid JSON"
            f" ({error.msg}). The file must hold one object a line, or one array of objects."
        ) from None
    except RecursionError:
        raise InputError(f"{source}, line {first_line}: the JSON is nested too deeply.") from None

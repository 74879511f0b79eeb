"""JSON, as one array of objects or as one object a line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain, repeat
from typing import Any, NamedTuple

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.roles import may_hold_sentences
from gpsearch.sources.sheet import ABSENT, Rows, Sheet, is_bulky, text_of

MOST_LATE_NAMES = 200
"""Each such name costs a whole column, so without a limit memory could grow with the square of the file."""

_BATCH_RECORDS = 1024
_LAYOUT = "The file must hold one object a line, or one array of objects."
_PANDAS_ADVICE = "In pandas, save with orient='records'."
# Numbers stay as written, like the cells of any other text file.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)


class _Records(NamedTuple):
    records: list[Any]
    places: Sequence[int]


def read_json_lines(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    batches = _parsed_lines(lines, source)
    first = next(batches)
    match first.records:
        case [dict(only)] if only and all(isinstance(value, list | dict) for value in only.values()):
            raise InputError(f"{source} holds columns, not rows. {_LAYOUT} {_PANDAS_ADVICE}")
    return _sheet_of_batches(chain([first], batches), source, "line", options)


def read_json_array(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    return sheet_of_records(_parsed("".join(lines), source, 1), source, "item", options)


def sheet_of_records(records: Iterable[Any], source: str, unit: str, options: ReadOptions) -> Sheet:
    """From dicts, which need not all have the same keys. Only a text may be a list."""
    return _sheet_of_batches(_in_batches(records), source, unit, options)


def _in_batches(records: Iterable[Any]) -> Iterator[_Records]:
    done = 0
    for batch in map(list, batched(records, _BATCH_RECORDS, strict=False)):
        yield _Records(batch, range(done + 1, done + 1 + len(batch)))
        done += len(batch)


def _sheet_of_batches(batches: Iterable[_Records], source: str, unit: str, options: ReadOptions) -> Sheet:
    columns: dict[Any, list[str]] = {}
    names: dict[Any, None] = {}
    places: list[int] = []
    for records, numbers in batches:
        if not all(map(isinstance, records, repeat(dict))):
            place = next(at for at, it in zip(numbers, records, strict=True) if not isinstance(it, dict))
            raise InputError(f'{source}, {unit} {place}: expected an object such as {{"premise": ...}}.')
        if not places:
            most_names = len(records[0]) + MOST_LATE_NAMES
        names |= dict.fromkeys(chain.from_iterable(records))
        if len(names) > most_names:
            raise InputError(
                f"{source}, by {unit} {numbers[-1]}: more than {MOST_LATE_NAMES} names are not in the first"
                f" {unit}. Use the same names throughout."
            )
        for name in names:
            cells = [] if is_bulky(str(name)) else _cells(records, name, options)
            if cells and name not in columns:
                columns[name] = [ABSENT] * len(places)
            if name in columns:
                columns[name] += cells or [ABSENT] * len(records)
        places += numbers
    if places and not columns:
        raise InputError(f"{source} has no plain values. {_LAYOUT} {_PANDAS_ADVICE}")
    header = [str(name).strip() for name in columns]
    return Sheet.of(source, header, iter([Rows(list(columns.values()), places)]), unit)


def _cells(records: list[dict[Any, Any]], name: Any, options: ReadOptions) -> list[str]:
    """Empty where the records have nothing but nested values under this name, and it is not a text's."""
    cells = list(map(dict.get, records, repeat(name), repeat(ABSENT)))
    kinds = set(map(type, cells)) - {type(ABSENT)}
    if kinds <= {list, dict} and not may_hold_sentences(str(name), options):
        return []
    return cells if kinds <= {str} else list(map(text_of, cells))


def _parsed_lines(lines: Iterator[str], source: str) -> Iterator[_Records]:
    for batch, numbers in _in_batches(lines):
        try:  # One call for many lines is three times as fast.
            records = _DECODER.decode(f"[{','.join(batch)}]")
        except ValueError, RecursionError:
            records = []
        if len(records) != len(batch):
            kept = {number: line for number, line in zip(numbers, batch, strict=True) if line.strip()}
            records, numbers = [_parsed(line, source, number) for number, line in kept.items()], list(kept)
        if records:
            yield _Records(records, numbers)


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

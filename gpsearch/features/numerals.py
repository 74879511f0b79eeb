"""Numbers in digits or words -> one normal form."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

from gpsearch.features.text.words import NUMBER, ORDINAL, Token

Reading = tuple[str, int, int]
"""A normal form, its kind, and the position after its last word."""


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(words.split())}


_CARDINALS = (
    _numbered("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen", 0)
    | _numbered("fifteen sixteen seventeen eighteen nineteen", 15)
    | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
)
_ORDINALS = (
    _numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
    | _numbered("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", 13)
    | _numbered("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10)
)
_SMALL = _CARDINALS | _ORDINALS
_GROUPS = {"dozen": 12, "hundred": 100}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SCALES_AFTER_DIGITS = _SCALES | {"k": 10**3, "mn": 10**6, "mln": 10**6, "bn": 10**9, "bln": 10**9}
NUMBER_WORDS = frozenset(_SMALL | _GROUPS | _SCALES_AFTER_DIGITS) | {"minus"}

# Longer strings of digits are identifiers, and would not fit Decimal's precision.
_DIGITS = re.compile(r"(?=.{1,24}$)-?(?:[0-9][0-9,]*(?:\.[0-9]+)?|\.[0-9]+)")
_ORDINAL_DIGITS = re.compile(r"([0-9]{1,9})(?:st|nd|rd|th)")


def read_number(words: Sequence[str], start: int) -> Reading | None:
    """The number that begins at `words[start]`. The words are in lower case."""
    word = words[start]
    if word == "minus":
        return _read_negative(words, start)
    if _DIGITS.fullmatch(word):
        value, end = Decimal(word.replace(",", "")), start + 1
        for multipliers in (_GROUPS, _SCALES_AFTER_DIGITS):
            if _word_at(words, end) in multipliers:
                value, end = value * multipliers[words[end]], end + 1
        return f"{value.normalize():f}", NUMBER, end
    if match := _ORDINAL_DIGITS.fullmatch(word):
        return _ordinal(int(match[1])), ORDINAL, start + 1
    if word in _SMALL or word in _GROUPS or word in _SCALES:
        total, end = _read_spelt_number(words, start)
        return (_ordinal(total), ORDINAL, end) if words[end - 1] in _ORDINALS else (str(total), NUMBER, end)
    return None


def numeric_value(token: Token) -> float:
    """Of a number, a simple fraction or an ordinal; otherwise NaN."""
    if token.kind == ORDINAL:
        return float(token.norm[:-2])
    above, _, below = token.norm.partition("/")
    if token.kind == NUMBER and _DIGITS.fullmatch(above) and _DIGITS.fullmatch(below or "1"):
        return float(above.replace(",", "")) / (float(below.replace(",", "") or 1) or math.nan)
    return math.nan


def _read_negative(words: Sequence[str], start: int) -> Reading | None:
    """Between two numbers, "minus" is no sign."""
    if _word_at(words, start + 1) in ("", "minus") or (start and words[start - 1] not in (",", "and", "of")):
        return None
    number = read_number(words, start + 1)
    return (f"-{number[0]}", NUMBER, number[2]) if number and number[1] == NUMBER else None


def _read_spelt_number(words: Sequence[str], start: int) -> tuple[int, int]:
    """Groups below a thousand, each but the last followed by a scale smaller than the one before."""
    total, end, ceiling = 0, start, float("inf")
    group, position = _read_group(words, start) or (1, start)
    while True:
        scale = _SCALES.get(_word_at(words, position))
        if scale is None or (position > start and words[position - 1] in _ORDINALS):
            return total + group, position
        if scale >= ceiling:
            return total, end
        total, end, ceiling = total + group * scale, position + 1, scale
        if not (following := _read_group(words, _after(words, end, "and"))):
            return total, end
        group, position = following


def _read_group(words: Sequence[str], start: int) -> tuple[int, int] | None:
    small = _read_below_hundred(words, start)
    value, end = small or (1, start)
    if _word_at(words, end) not in _GROUPS or _word_at(words, start) in _ORDINALS:
        return small
    value, end = value * _GROUPS[words[end]], end + 1
    rest = _read_below_hundred(words, _after(words, end, "and"))
    # In "two hundred and three hundred", the three starts another number.
    if rest and words[end - 1] == "hundred" and _word_at(words, rest[1]) not in _GROUPS:
        return value + rest[0], rest[1]
    return value, end


def _read_below_hundred(words: Sequence[str], start: int) -> tuple[int, int] | None:
    word = _word_at(words, start)
    if word not in _SMALL:
        return None
    unit_position = _after(words, start + 1, "-")
    unit = _SMALL.get(_word_at(words, unit_position), 0)
    if _CARDINALS.get(word, 0) >= 20 and 0 < unit < 10:
        return _SMALL[word] + unit, unit_position + 1
    return _SMALL[word], start + 1


def _word_at(words: Sequence[str], position: int) -> str:
    return words[position] if position < len(words) else ""


def _after(words: Sequence[str], position: int, optional: str) -> int:
    return position + (_word_at(words, position) == optional)


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"

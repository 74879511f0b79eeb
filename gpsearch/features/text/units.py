"""Currencies and units, however written -> a number, then one word for its unit."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from gpsearch.features.text.words import NUMBER, WORD, Token, word_set


class Unit(NamedTuple):
    dimension: str
    """What it measures. Each currency is a dimension of its own."""
    size: float
    """Amounts of one dimension compare once each is multiplied by its unit's size."""


_DAY = 86_400
_YEAR = 365 * _DAY
# Normal form, dimension, size, and the spellings besides the normal form and its plural.
_TABLE = (
    ("dollar", "dollar", 1, "$, usd, us $, u.s. $, us dollar, us dollars, u.s. dollar, u.s. dollars"),
    ("cent", "dollar", 0.01, "¢"),
    ("euro", "euro", 1, "€, eur"),
    ("pound", "pound", 1, "£, gbp, pounds sterling, lb, lbs"),  # The word may be either money or weight.
    ("yen", "yen", 1, "¥, jpy"),
    ("yuan", "yuan", 1, "cny, rmb"),
    ("rupee", "rupee", 1, "₹, inr, rs"),
    ("ruble", "ruble", 1, "₽, rouble, roubles"),
    ("franc", "franc", 1, "chf"),
    ("percent", "percent", 1, "per cent, pct"),
    ("degree", "degree", 1, "°, deg"),
    ("celsius", "celsius", 1, "° c, degrees c, degrees celsius, degrees centigrade"),
    ("fahrenheit", "fahrenheit", 1, "° f, degrees f, degrees fahrenheit"),
    ("millimeter", "length", 0.001, "mm, millimetre, millimetres"),
    ("centimeter", "length", 0.01, "cm, centimetre, centimetres"),
    ("meter", "length", 1, "m, metre, metres"),
    ("kilometer", "length", 1000, "km, kms, kilometre, kilometres"),
    ("inch", "length", 0.0254, "inches"),
    ("foot", "length", 0.3048, "feet, ft"),
    ("yard", "length", 0.9144, "yd, yds"),
    ("mile", "length", 1609.344, "mi"),
    ("kph", "speed", 1, "kmh, km / h, kilometers per hour, kilometres per hour"),
    ("mph", "speed", 1.609344, "miles per hour"),
    ("hectare", "area", 1, "ha"),
    ("acre", "area", 0.404686, ""),
    ("milligram", "mass", 1e-6, "mg"),
    ("gram", "mass", 0.001, "g"),
    ("kilogram", "mass", 1, "kg, kgs, kilo, kilos"),
    ("ton", "mass", 1000, "tonne, tonnes"),
    ("ounce", "mass", 0.0283495, "oz"),
    ("milliliter", "volume", 0.001, "ml, millilitre, millilitres"),
    ("liter", "volume", 1, "l, litre, litres"),
    ("gallon", "volume", 3.78541, "gal"),
    ("kilobyte", "data", 1e3, "kb"),
    ("megabyte", "data", 1e6, "mb"),
    ("gigabyte", "data", 1e9, "gb"),
    ("terabyte", "data", 1e12, "tb"),
    ("watt", "power", 1, ""),
    ("kilowatt", "power", 1e3, "kw"),
    ("megawatt", "power", 1e6, "mw"),
    ("seconds", "time", 1, "sec, secs"),  # "Second" is an ordinal.
    ("minute", "time", 60, "min, mins"),
    ("hour", "time", 3600, "h, hr, hrs"),
    ("day", "time", _DAY, ""),
    ("week", "time", 7 * _DAY, "wk, wks"),
    ("month", "time", _YEAR / 12, ""),
    ("year", "time", _YEAR, "yr, yrs"),
    ("decade", "time", 10 * _YEAR, ""),
    ("century", "time", 100 * _YEAR, "centuries"),
)
UNITS = {name: Unit(dimension, size) for name, dimension, size, _ in _TABLE}
"""By normal form."""

_SPELLINGS = {
    tuple(spelling.split()): name
    for name, _, _, others in _TABLE
    for spelling in (name, f"{name}s", *others.split(", "))
    if spelling
}
_LONGEST_SPELLING = max(map(len, _SPELLINGS))
_BEFORE_NUMBERS = word_set("$ € £ ¥ ₹ ₽ usd eur gbp jpy cny rmb inr rs chf")
_CURRENCIES = frozenset(name for words, name in _SPELLINGS.items() if words[-1] in _BEFORE_NUMBERS)
_MONEY_SCALES = {"m": 10**6, "mm": 10**6, "mil": 10**6, "b": 10**9, "t": 10**12}
"""Only money has these: `$5m` is five million, and `5m` five metres."""
UNIT_WORDS = frozenset(word for words in _SPELLINGS for word in words).union(_MONEY_SCALES)


def normalise_amounts(tokens: Sequence[Token]) -> list[Token]:
    """`$ 5 m` -> `5000000 dollar`. Numbers of several words must be merged already."""
    found: list[Token] = []
    start = 0
    while start < len(tokens):
        amount, start = _read_amount(tokens, start) or ([tokens[start]], start + 1)
        found += amount
    return found


def _read_amount(tokens: Sequence[Token], start: int) -> tuple[list[Token], int] | None:
    currency, place = _currency_before_number(tokens, start)
    if tokens[place].kind != NUMBER:
        return None
    number, following = tokens[place], _norm_at(tokens, place + 1)
    if following in _MONEY_SCALES and (currency or _unit_at(tokens, place + 2)[0] in _CURRENCIES):
        number, place = _scaled(number, tokens[place + 1]), place + 1
    unit, end = _unit_at(tokens, place + 1 + (following == "-"))
    if not unit or (currency and unit != currency) or _currency_before_number(tokens, place + 1)[0]:
        unit, end = currency, place + 1
    return ([number, Token(unit, unit, WORD)], end) if unit else None


def _currency_before_number(tokens: Sequence[Token], start: int) -> tuple[str, int]:
    unit, end = _unit_at(tokens, start)
    leads = unit and tokens[end - 1].norm in _BEFORE_NUMBERS and end < len(tokens)
    return (unit, end) if leads and tokens[end].kind == NUMBER else ("", start)


def _unit_at(tokens: Sequence[Token], start: int) -> tuple[str, int]:
    """The unit with the longest spelling here, if any, and the position after it."""
    words = tuple([token.norm for token in tokens[start : start + _LONGEST_SPELLING]])
    while words and words not in _SPELLINGS:
        words = words[:-1]
    return _SPELLINGS.get(words, ""), start + len(words)


def _norm_at(tokens: Sequence[Token], position: int) -> str:
    return tokens[position].norm if position < len(tokens) else ""


def _scaled(number: Token, scale: Token) -> Token:
    try:
        norm = f"{(Decimal(number.norm) * _MONEY_SCALES[scale.norm]).normalize():f}"
    except ArithmeticError:
        norm = number.norm + scale.norm
    return Token(number.surface + scale.surface, norm, NUMBER)

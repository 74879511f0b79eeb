"""Dates and times -> the normal forms of Montalvo-Huhn and Taylor (2008), section 2."""

import re
from collections.abc import Sequence

from gpsearch.features.numerals import Reading
from gpsearch.features.text.words import DATE, NUMBER, ORDINAL, TIME, WORD, Token, word_set

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
MONTH_ABBREVIATIONS = {name[:3].lower(): name for name in MONTH_NAMES if name != "May"} | {
    "sept": "September"
}
_MONTHS = {name.lower(): name for name in MONTH_NAMES} | MONTH_ABBREVIATIONS
_ALSO_VERBS = word_set("may march mar")
_ERAS = dict.fromkeys(word_set("bc b.c. bce b.c.e."), "BCE") | dict.fromkeys(
    word_set("ad a.d. ce c.e."), "CE"
)
_CLOCK_WORDS = word_set("am a.m. pm p.m. o'clock")
DATE_WORDS = frozenset([*_MONTHS, *_ERAS, *_CLOCK_WORDS])

_LAST_YEAR_OF_THIS_CENTURY = 35
"""'35 is 2035 and '36 is 1936, whatever today's date, so that features stay the same."""
_LONGEST_DATE = 6  # 1st of September , 44 BC

_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_DAY = "(?P<day>0?[1-9]|[12][0-9]|3[01])(?:st|nd|rd|th)?"
_ERA = f"(?P<era>{'|'.join(map(re.escape, _ERAS))})"
_YEAR = f"(?P<year>[12][0-9]{{3}}|'[0-9]{{2}}|[0-9]{{1,4}}(?= (?:bc|b\\.c|ad |a\\.d|ce )))(?: {_ERA})?"
_MONTH_NUMBER = "(?P<month>0?[1-9]|1[0-2])"
_SHORT_YEAR = "(?P<year>[12][0-9]{3}|[0-9]{2})"
_DATES = [
    re.compile(f"{pattern} ")
    for pattern in (
        f"{_MONTH} (?:the )?{_DAY}(?: (?:, |of )?{_YEAR})?",
        f"{_DAY} (?:of |- )?{_MONTH}(?: (?:, |- )?{_YEAR})?",
        f"{_MONTH} (?:, |of )?{_YEAR}",
        f"(?P<year>[12][0-9]{{3}})[-/]{_MONTH_NUMBER}[-/]{_DAY}",
        f"{_MONTH_NUMBER}[-/]{_DAY}[-/]{_SHORT_YEAR}",
        f"{_DAY}[-/]{_MONTH_NUMBER}[-/]{_SHORT_YEAR}",
        f"{_DAY}\\.{_MONTH_NUMBER}\\.(?P<year>[12][0-9]{{3}})",
        f"(?P<year>[0-9]{{1,4}}) {_ERA}",
        "(?P<era>ad|a\\.d\\.) (?P<year>[0-9]{1,4})",
    )
]
_TIME = re.compile(
    "(?P<hour>[01]?[0-9]|2[0-3])(?:(?P<mark>[:.])(?P<minute>[0-5][0-9])(?P<second>:[0-5][0-9])?)?"
    "(?P<oclock> o'clock)?(?: (?P<half>[ap])(?:m|\\.m\\.))? "
)
_APOSTROPHE_YEAR = re.compile("'[0-9]{2}")


def read_date_or_time(tokens: Sequence[Token], start: int) -> Reading | None:
    """The date or time that begins at `tokens[start]`. Numbers of several words must be merged already."""
    window = tokens[start : start + _LONGEST_DATE]
    text = " ".join(map(_date_word, window)) + " "
    for pattern in _DATES:
        if (match := pattern.match(text)) and _is_date(match, window[: match[0].count(" ")]):
            return _normal_date(match.groupdict()), DATE, start + match[0].count(" ")
    if (match := _TIME.match(text)) and (match["mark"] == ":" or match["oclock"] or match["half"]):
        return _normal_time(match), TIME, start + match[0].count(" ")
    if _APOSTROPHE_YEAR.fullmatch(window[0].surface):
        return str(_full_year(window[0].surface)), NUMBER, start + 1
    return None


def _date_word(token: Token) -> str:
    """Days and hours may be spelt out. Years may not: "in June two thousand people left"."""
    if token.kind in (WORD, ORDINAL) or (token.surface.isalpha() and len(token.norm) <= 2):
        return token.norm
    return token.surface.lower().replace(" ", "_")


def _is_date(match: re.Match[str], tokens: Sequence[Token]) -> bool:
    """Not so "a 2008 ad", "5 may leave", "march 20 miles" or "in June two men left"."""
    written = [token.surface for token in tokens]
    if match["year"]:
        return "ad" not in written
    clear_day = any(word[0].isdigit() for word in written) or (tokens[0].kind == ORDINAL and "of" in written)
    return clear_day and _ALSO_VERBS.isdisjoint(written)


def _normal_date(parts: dict[str, str]) -> str:
    month, day, year, era = map(parts.get, ("month", "day", "year", "era"))
    words = []
    if month:
        words.append(_MONTHS.get(month) or MONTH_NAMES[int(month) - 1])
    if day:
        words.append(f"{int(day)}," if year else str(int(day)))
    if year:
        words.append(f"{year} {_ERAS[era]}" if era else f"{_full_year(year)} CE")
    return " ".join(words)


def _full_year(written: str) -> int:
    year = int(written.lstrip("'"))
    if year >= 100:
        return year
    return year + (2000 if year <= _LAST_YEAR_OF_THIS_CENTURY else 1900)


def _normal_time(match: re.Match[str]) -> str:
    hour = int(match["hour"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    seconds = (match["second"] or "").removesuffix(":00")
    return f"{hour:02}:{match['minute'] or '00'}{seconds}"

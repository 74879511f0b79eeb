"""The tokeniser's rules: a stretch of text between spaces -> tokens, and neighbouring tokens -> quantities."""

import unicodedata
from functools import lru_cache

import regex

from gpsearch.features.dates import DATE_WORDS, LONGEST_DATE, MONTH_ABBREVIATIONS, read_date_or_time
from gpsearch.features.numerals import NUMBER_WORDS, Reading, read_number
from gpsearch.features.words import NUMBER, ORDINAL, PUNCTUATION, WORD, Token, word_set

CACHED_WORDS = 1 << 17
"""The bound of each per-word cache."""

SENTENCE_ENDS = word_set(". ! ? 。")
QUANTITY_LINKS = word_set(", - of the and")
"""One of these may stand between two parts of a number or date."""

_QUANTITY_WORDS = NUMBER_WORDS | DATE_WORDS
_ABBREVIATIONS = word_set(
    "mr mrs ms dr prof st mt jr sr gen gov sen rep rev col lt sgt capt inc corp co ltd bros dept vs etc"
).union(MONTH_ABBREVIATIONS)
_BOUND_PREFIXES = "anti co de ex mid multi neo non post pre pro re semi sub un"
_NORMS = {"n't": "not", "%": "percent"}
_IRREGULAR_NEGATIVES = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_PLAIN_QUOTES = str.maketrans("‘’ʼ`´“”„‐‑", "'''''\"\"\"--")

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cc}\p{Cs}]")
_NEGATIVE = regex.compile(r"(?i)(?:\b(ca|wo|sha|ai))?(n't)\b|\b(can)(not)\b")
_LETTER = r"[\p{L}\p{M}\p{N}]"
_CLITIC = r"(?i:s|re|ve|ll|d|m)\b"
_TOKEN = regex.compile(
    rf"""
      (?P<initials> \p{{L}} (?: \.\p{{L}} (?!{_LETTER}) )+ \.? )
    | (?P<abbreviation> (?: (?i:{"|".join(sorted(_ABBREVIATIONS))}) | \p{{Lu}} ) \. )
    | (?P<number>
          [0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}\b | [0-9]{{1,2}}-[0-9]{{1,2}}-[0-9]{{4}}\b
        | [0-9]{{1,3}} (?: ,[0-9]{{3}} )+ (?![0-9]) (?: \.[0-9]+ )?
        | [0-9]+ (?: (?i:st|nd|rd|th|s)\b | (?: [.:/][0-9]+ )* )
        | (?<![\w.]) \.[0-9]+ | (?<!\w) '[0-9]{{2}} (?![\w']) )
    | (?P<word>
          '{_CLITIC} | (?i:n't)\b
        | (?: (?i:{"|".join(_BOUND_PREFIXES.split())}|\p{{L}}) - )?
          {_LETTER}+ (?: (?: '(?!{_CLITIC}) | & ) {_LETTER}+ )* | % )
    | (?P<punctuation> \S )
    """,
    regex.VERBOSE,
)


@lru_cache(maxsize=CACHED_WORDS)
def split_chunk(chunk: str) -> tuple[Token, ...]:
    """The tokens of a stretch of text without spaces."""
    if chunk.isascii() and chunk.isalpha() and chunk.lower() != "cannot":
        return (_token(chunk, "word"),)
    if not (chunk.isascii() and chunk.isprintable() and "`" not in chunk):
        chunk = unicodedata.normalize("NFKC", _INVISIBLE.sub("", chunk).translate(_PLAIN_QUOTES))
    if "'" in chunk or "cannot" in chunk.lower():
        chunk = _NEGATIVE.sub(_detach_negative, chunk)
    return tuple([_token(match[0], match.lastgroup) for match in _TOKEN.finditer(chunk)])


def is_quantity_part(token: Token) -> bool:
    return token.kind > PUNCTUATION or token.norm in _QUANTITY_WORDS


@lru_cache(maxsize=CACHED_WORDS)
def merge_quantities(run: tuple[Token, ...]) -> tuple[Token, ...]:
    """Make one token of each date, time or number in a run of quantity parts and the links between them."""
    surfaces = [token.surface for token in run]
    spelt = [surface.lower() for surface in surfaces]
    in_digits = [
        token.norm if token.kind in (WORD, ORDINAL) else word for token, word in zip(run, spelt, strict=True)
    ]
    merged, start = [], 0
    while start < len(run):
        norm, kind, end = _longest_reading(run, surfaces, spelt, in_digits, start)
        merged.append(Token(" ".join(surfaces[start:end]), norm, kind))
        start = end
    return tuple(merged)


def _longest_reading(
    run: tuple[Token, ...], surfaces: list[str], spelt: list[str], in_digits: list[str], start: int
) -> Reading:
    window = slice(start, start + LONGEST_DATE)
    words = in_digits[window]
    if run[start].kind == NUMBER and spelt[start].isalpha():
        words[0] = run[start].norm  # three o'clock
    if date := read_date_or_time(words, surfaces[window]):
        return date[0], date[1], start + date[2]
    return read_number(spelt, start) or (run[start].norm, run[start].kind, start + 1)


def _detach_negative(match: regex.Match[str]) -> str:
    stem, negative = match[1] or match[3] or "", match[2] or match[4]
    verb = _IRREGULAR_NEGATIVES.get(stem.lower(), stem)
    return f"{verb.capitalize() if stem.istitle() else verb} {negative}"


@lru_cache(maxsize=CACHED_WORDS)
def _token(surface: str, shape: str) -> Token:
    lower = surface.lower()
    if shape == "punctuation":
        return Token(surface, surface, PUNCTUATION)
    if shape == "initials":
        return Token(surface, lower.removesuffix(".") + ".", WORD)
    if shape == "abbreviation":
        return Token(surface, lower.removesuffix("."), WORD)
    if shape == "number" or lower in NUMBER_WORDS:
        if reading := read_number([lower], 0) or read_date_or_time([lower], [surface]):
            return Token(surface, *reading[:2])
        return Token(surface, lower, NUMBER if shape == "number" else WORD)
    return Token(surface, _NORMS.get(lower, lower), WORD)

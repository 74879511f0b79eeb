"""The tokeniser's rules: text between spaces -> tokens, and neighbouring tokens -> quantities."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from string import punctuation

import regex

from gpsearch.features.dates import DATE_WORDS, MONTH_ABBREVIATIONS, read_date_or_time
from gpsearch.features.numerals import NUMBER_WORDS, Reading, read_number
from gpsearch.features.text.characters import without_accents
from gpsearch.features.text.units import UNIT_WORDS, normalise_amounts
from gpsearch.features.text.words import CACHED_WORDS, NUMBER, PUNCTUATION, WORD, Token, word_set

QUANTITY_LINKS = word_set(", - of the and")
"""One of these may stand between two parts of a number, date or amount."""
LEADING_ABBREVIATIONS = word_set("mr mrs ms dr prof mt gen gov sen rep rev col lt sgt capt vs cf e.g. i.e.")
"""These never end a sentence."""

_QUANTITY_WORDS = NUMBER_WORDS | DATE_WORDS | UNIT_WORDS
_ABBREVIATIONS = word_set(
    """
    st jr sr inc corp co ltd bros dept univ assn ave blvd rd etc al approx est vol pp ft maj adm cmdr pres
    ala ariz calif colo conn fla ga kan ky md mich minn neb nev okla tenn va vt wis wyo
    """
).union(MONTH_ABBREVIATIONS, filter(str.isalpha, LEADING_ABBREVIATIONS))
_NEGATED_VERBS = "is are was were do does did has have had could would should must need ca wo ai"
_WITHOUT_APOSTROPHE = {f"{verb}nt": f"{verb}n't" for verb in _NEGATED_VERBS.split()} | {
    word.replace("'", ""): word
    for word in word_set("i'm i've you're you've they're they've we've he's she's that's there's what's")
}
_SPECIAL_WORDS = _ABBREVIATIONS.union(_WITHOUT_APOSTROPHE, ["cannot"])
_BOUND_PREFIXES = "anti co de ex mid multi neo non post pre pro re semi sub un"
_SPECIAL_FIRST_WORDS = _SPECIAL_WORDS.union(_BOUND_PREFIXES.split())
_RULED_WORDS = _SPECIAL_WORDS | NUMBER_WORDS
_HYPHEN = Token("-", "-", PUNCTUATION)
_NORMS = {"n't": "not", "%": "percent"}
_IRREGULAR_NEGATIVES = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}

_CLOSING_MARKS = ',.;:")'
_PLAIN_CHUNK = re.compile(
    rf"""(["(]*)(?:([A-Za-z]{{2,}})-)?([A-Za-z]{{2,}}|[0-9]{{1,9}})((?:'s)?[{_CLOSING_MARKS}]*)"""
)
"""Most chunks are a number or a word or two with some punctuation, and need not go through `_TOKEN`."""
_SIGN_BEFORE_CURRENCY = re.compile(r"^(\(?)-([$€£¥])(?=[0-9])")
_NEGATIVE = regex.compile(r"(?i)(?:\b(ca|wo|sha|ai))?(n't)\b|\b(can)(not)\b")
_LETTER = r"[\p{L}\p{M}\p{N}]"
_CLITIC = r"(?i:s|re|ve|ll|d|m)\b"
_TOKEN = regex.compile(
    rf"""
      (?P<initials> \p{{L}} (?: \.\p{{L}} (?!{_LETTER}) )+ \.? )
    | (?P<abbreviation> (?: (?i:{"|".join(sorted(_ABBREVIATIONS))}) | \p{{Lu}} ) \. )
    | (?P<number> (?: (?<![^\s(\[$€£¥=]) --? )? (?:
          [0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}\b | [0-9]{{1,2}}-[0-9]{{1,2}}-[0-9]{{4}}\b
        | [0-9]{{1,3}} (?: ,[0-9]{{3}} )+ (?![0-9]) (?: \.[0-9]+ )?
        | [0-9]+ (?: (?i:st|nd|rd|th|s)\b | (?: [.:/][0-9]+ )* )
        | (?<![\w.]) \.[0-9]+ | (?<!\w) '[0-9]{{2}} (?![\w']) ) )
    | (?P<word>
          '{_CLITIC} | (?i:n't)\b
        | (?: (?i:{"|".join(_BOUND_PREFIXES.split())}|\p{{L}}) - )?
          {_LETTER}+ (?: (?: '(?!{_CLITIC}) | & ) {_LETTER}+ )* | % )
    | (?P<joint> (?<={_LETTER}) \. (?=\p{{Ll}}) )
    | (?P<punctuation> \.\.\. | -- | \S )
    """,
    regex.VERBOSE,
)


@lru_cache(maxsize=CACHED_WORDS)
def split_chunk(chunk: str) -> tuple[Token, ...]:
    """The tokens of a stretch of clean text. Those of a chunk never depend on the chunks around it."""
    word = chunk.rstrip(_CLOSING_MARKS)
    if len(word) > 1 and word.isalpha() and word.isascii() and (lower := word.lower()) not in _RULED_WORDS:
        token = tuple.__new__(Token, (word, lower, WORD))  # Twice as fast as calling the class.
        return (token,) if word == chunk else (token, *split_chunk(chunk[len(word) :]))
    plain = _PLAIN_CHUNK.fullmatch(chunk)
    before, first, word, after = plain.groups("") if plain else ("", "", "", "")
    if not word or word.lower() in _SPECIAL_WORDS or first.lower() in _SPECIAL_FIRST_WORDS:
        return split_by_pattern(chunk)
    return (
        *split_chunk(before),
        *((_word(first), _HYPHEN) if first else ()),
        _word(word) if word.isalpha() else _token(word, "number"),
        *split_chunk(after),
    )


def split_by_pattern(chunk: str) -> tuple[Token, ...]:
    if not chunk.isascii():
        chunk = without_accents(chunk)
    if (word := chunk.strip(punctuation)).lower() in _WITHOUT_APOSTROPHE:
        chunk = chunk.replace(word, word[0] + _WITHOUT_APOSTROPHE[word.lower()][1:])
    if "-" in chunk[:2]:
        chunk = _SIGN_BEFORE_CURRENCY.sub(r"\1\2-", chunk)
    if "'" in chunk or "cannot" in chunk.lower():
        chunk = _NEGATIVE.sub(_detach_negative, chunk)
    matches = _TOKEN.finditer(chunk)
    return tuple([_token(match[0], match.lastgroup) for match in matches if match.lastgroup != "joint"])


def is_quantity_part(token: Token) -> bool:
    return token.kind > PUNCTUATION or token.norm in _QUANTITY_WORDS


@lru_cache(maxsize=CACHED_WORDS)
def merge_quantities(run: tuple[Token, ...]) -> tuple[Token, ...]:
    """In a run of quantity parts and their links, one token for each date, time, number and unit."""
    spelt = [token.surface.lower().replace("--", "-") for token in run]
    numbers = run if NUMBER_WORDS.isdisjoint(spelt) else _merge(run, partial(read_number, spelt))
    if any(token.norm in DATE_WORDS for token in run):
        numbers = _merge(numbers, partial(read_date_or_time, numbers))
    return tuple(normalise_amounts(numbers))


def _merge(tokens: Sequence[Token], read: Callable[[int], Reading | None]) -> tuple[Token, ...]:
    merged, start = [], 0
    while start < len(tokens):
        if reading := read(start):
            norm, kind, end = reading
            merged.append(Token(" ".join([token.surface for token in tokens[start:end]]), norm, kind))
        else:
            merged.append(tokens[start])
        start = end if reading else start + 1
    return tuple(merged)


def _detach_negative(match: regex.Match[str]) -> str:
    stem, negative = match[1] or match[3] or "", match[2] or match[4]
    verb = _IRREGULAR_NEGATIVES.get(stem.lower(), stem)
    return f"{verb.capitalize() if stem.istitle() else verb} {negative}"


def _word(surface: str) -> Token:
    lower = surface.lower()
    if lower in NUMBER_WORDS and (number := read_number([lower], 0)):
        return Token(surface, *number[:2])
    return Token(surface, _NORMS.get(lower, lower), WORD)


def _token(surface: str, shape: str) -> Token:
    if shape == "word":
        return _word(surface)
    lower = surface.lower().replace("--", "-")
    if shape == "punctuation":
        return Token(surface, surface, PUNCTUATION)
    if shape == "initials":
        return Token(surface, lower.removesuffix(".") + ".", WORD)
    if shape == "abbreviation":
        return Token(surface, MONTH_ABBREVIATIONS.get(lower[:-1], lower[:-1]).lower(), WORD)
    if lower.isdigit() and lower[0] != "0":
        return Token(surface, lower, NUMBER)
    if number := read_number([lower], 0):
        return Token(surface, *number[:2])
    unread = Token(surface, lower, NUMBER)
    return Token(surface, *date[:2]) if (date := read_date_or_time([unread], 0)) else unread

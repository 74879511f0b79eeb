"""The words and symbols of the formula language."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gpsearch.errors import InputError

KEYWORDS = frozenset({"if", "then", "else", "elif", "and", "or", "not"})
NAME, QUOTED, NUMBER, END = "a name", "a quoted name", "a number", "the end"

_SPELLINGS = {
    "^": ("**",),
    "*": ("×", "·", "⋅", "∗"),
    "/": ("÷", "∕"),
    "-": ("−", "–"),
    "<=": ("≤", "⩽", "=<"),
    ">=": ("≥", "⩾", "=>"),
    "and": ("&&", "&", "∧"),
    "or": ("||", "|", "∨"),
}
_SYMBOLS = {spelling: symbol for symbol, spellings in _SPELLINGS.items() for spelling in spellings} | {
    symbol: symbol for symbol in ("<=", ">=", *"<>+-*/^(),²³")
}
_BARE_NAME = r"[^\W\d²³][^\W²³]*"
_TOKEN = re.compile(
    r"(?P<space>[\s\ufeff]+)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<name>{_BARE_NAME})"
    r"""|(?P<quoted>"(?:[^"]|"")*+"|'(?:[^']|'')*+'|`(?:[^`]|``)*+`)"""
    rf"|(?P<symbol>{'|'.join(map(re.escape, sorted(_SYMBOLS, key=len, reverse=True)))})"
)
_CONTEXT = 40


class Lexeme(NamedTuple):
    kind: str
    """`NAME`, `QUOTED`, `NUMBER`, `END`, or the keyword or symbol itself in its usual spelling."""
    text: str
    place: int


def tokenize(text: str) -> Iterator[Lexeme]:
    place = 0
    while place < len(text):
        found = _TOKEN.match(text, place)
        if found is None:
            raise error_at(text, place, _stray(text[place]))
        if found.lastgroup != "space":
            yield _token(found)
        place = found.end()
    yield Lexeme(END, "", len(text.rstrip()))


def _token(found: re.Match[str]) -> Lexeme:
    written, place = found.group(), found.start()
    match found.lastgroup:
        case "number":
            return Lexeme(NUMBER, written.replace("−", "-"), place)
        case "name":
            return Lexeme(written.lower() if written.lower() in KEYWORDS else NAME, written, place)
        case "quoted":
            return Lexeme(QUOTED, written[1:-1].replace(written[0] * 2, written[0]), place)
    return Lexeme(_SYMBOLS[written], written, place)


def _stray(character: str) -> str:
    if character in "\"'`":
        return "this quote is never closed."
    if character in "=!≠":
        return "compare with <, <=, > or >=."
    return f"{character!r} has no meaning here. Put a column name that holds it in double quotes."


def error_at(text: str, place: int, problem: str) -> InputError:
    """An error that shows the formula around `place`, with a caret under it."""
    start, end = max(0, place - _CONTEXT), place + _CONTEXT
    before = ("..." if start else "") + text[start:place]
    excerpt = before + text[place:end] + ("..." if end < len(text) else "")
    shown = "".join(character if character.isprintable() else " " for character in excerpt)
    return InputError(
        f"Cannot read the formula at character {place + 1}: {problem}\n  {shown}\n  {' ' * len(before)}^"
    )


def quoted(text: str, quote: str = '"') -> str:
    """Between quotes, with each quote inside doubled."""
    return quote + text.replace(quote, quote * 2) + quote


def name_text(name: str) -> str:
    """A feature's name as a formula spells it."""
    return name if re.fullmatch(_BARE_NAME, name) and name.lower() not in KEYWORDS else quoted(name)

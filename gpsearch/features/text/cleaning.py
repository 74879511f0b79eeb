"""Text as it was typed -> the plain sentences that it says. Every feature reads only the result."""

import re
from collections.abc import Sequence
from itertools import chain

from gpsearch.features.text import markup
from gpsearch.features.text.casing import restore_case
from gpsearch.features.text.characters import plain_characters
from gpsearch.features.text.chat import without_chat
from gpsearch.features.text.lines import join_lines
from gpsearch.features.text.screening import MARKUP, screen

_MARKUP_STEPS = (
    ("<", markup.without_tags),
    ("\\", markup.without_escapes),
    ("【", markup.without_brackets),
    ("[", markup.without_brackets),
    ("`", markup.without_code_marks),
    *((sign, markup.without_emphasis) for sign in "*_~"),
)
"""Each with the character that calls for it."""

_TREEBANK_MARKS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_TREEBANK_MARK = re.compile("-[LR][RSC]B-", re.IGNORECASE)
_LOOSE_SPACE = re.compile(
    r" (?:(?=[,;:!?%)](?!\S)|(?i:n't|'(?:s|re|ve|ll|d|m))\b)|(?<=\( )|(?<!\. )(?=\.(?!\S)))"
)
_SPACES = re.compile("  +")
_SPLIT_CLITIC = re.compile(r" ' (?=(?:t|s|re|ve|ll|d|m)\b)")
_NUMBER_SIGN = re.compile(r"(?<=[^.!?] )(?:N[Oo]|(?<!is |as |id |ys |ed )no)\. ?(?=[0-9])")
"""Not so in `he said no. 5 people left`."""
_CHUNK = re.compile(r"[^\s\x00-\x1f]+")
_DECADE = re.compile(r"'(?<=[0-9]{3}0')[Ss]\b")


def clean_sides(texts: Sequence[str], hypotheses: Sequence[str]) -> list[str]:
    """Each text, then its hypothesis, as `clean_pair` leaves them but for spaces."""
    sides = list(chain.from_iterable(zip(texts, hypotheses, strict=True)))
    needs = screen(sides)
    rows = needs.nonzero()[0]
    for row, need in zip(rows.tolist(), needs[rows].tolist(), strict=True):
        sides[row] = without_chat(clean_text(sides[row]) if need == MARKUP else sides[row])
    for pair in set((rows // 2).tolist()):
        sides[2 * pair : 2 * pair + 2] = restore_case(sides[2 * pair], sides[2 * pair + 1])
    return sides


def clean_pair(text: str, hypothesis: str) -> tuple[str, str]:
    """Both sides as `clean_text` leaves them, without chatty openers and with the usual capitals."""
    return restore_case(without_chat(clean_text(text)), without_chat(clean_text(hypothesis)))


def clean_text(text: str) -> str:
    """One line without markup, list markers, emoji, invisible characters or a tokeniser's spaces.

    A text that is nothing but such things is left as it is, but for spaces and control characters.
    """
    return _cleaned(text) or " ".join(_CHUNK.findall(text))


def _cleaned(text: str) -> str:
    if "&" in text:
        text = markup.without_entities(text)
    text = plain_characters(text)
    if "B-" in text or "b-" in text:
        text = _TREEBANK_MARK.sub(lambda mark: _TREEBANK_MARKS[mark[0].upper()], text)
    for sign, step in _MARKUP_STEPS:
        if sign in text:
            text = step(text)
    if "://" in text or "www." in text.lower():
        text = markup.without_urls(text)
    text = _SPACES.sub(" ", text.replace("''", '"').replace("()", ""))
    text = _DECADE.sub("s", _LOOSE_SPACE.sub("", _SPLIT_CLITIC.sub("'", text)))
    text = join_lines(text)
    return _NUMBER_SIGN.sub("number ", text) if "o." in text or "O." in text else text

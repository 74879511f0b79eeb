"""Text as it was typed -> the plain sentences that it says. Every feature reads only the result."""

import re
from string import ascii_letters, digits

from gpsearch.features.text import markup
from gpsearch.features.text.casing import restore_case
from gpsearch.features.text.characters import plain_characters
from gpsearch.features.text.chat import without_chat
from gpsearch.features.text.lines import join_lines

_PLAIN = f"{ascii_letters}{digits} .,;:!?'\"()$%-".encode()
_MARKUP_STEPS = (
    ("<", markup.without_tags),
    ("\\", markup.without_escapes),
    ("[【", markup.without_brackets),
    ("`", markup.without_code_marks),
    ("*_~", markup.without_emphasis),
)
"""Each with the characters that call for it."""

_TREEBANK_MARKS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_TREEBANK_MARK = re.compile("-[LR][RSC]B-", re.IGNORECASE)
_LOOSE_SPACE = re.compile(
    r" (?:(?=[,;:!?%)](?!\S)|(?i:n't|'(?:s|re|ve|ll|d|m))\b)|(?<=\( )|(?<!\. )(?=\.(?!\S)))"
)
_SPACES = re.compile("  +")
_SPLIT_CLITIC = re.compile(r" ' (?=(?:t|s|re|ve|ll|d|m)\b)")
_NUMBER_SIGN = re.compile(r"(?<=[^.!?] )(?:N[Oo]|(?<!is |as |id |ys |ed )no)\. ?(?=[0-9])")
"""Not so in `he said no. 5 people left`."""
_CLUES = re.compile(r"[-.' ](?:(?<= )(?:[,.']|n't)|(?<=[Bb]-)|(?<=www\.)|(?<=[Nn][Oo]\.))")


def clean_pair(text: str, hypothesis: str) -> tuple[str, str]:
    """Both sides as `clean_text` leaves them, without chatty openers and with the usual capitals."""
    return restore_case(without_chat(clean_text(text)), without_chat(clean_text(hypothesis)))


def clean_text(text: str) -> str:
    """One line without markup, list markers, emoji, invisible characters or a tokeniser's spaces.

    A text that is nothing but such things is left as it is.
    """
    odd = text.encode(errors="surrogatepass").translate(None, _PLAIN)
    if not odd and text[:2].isalpha() and not _CLUES.search(text):
        return text
    return _cleaned(text) or " ".join(text.split())


def _cleaned(text: str) -> str:
    if "&" in text:
        text = markup.without_entities(text)
    text = _TREEBANK_MARK.sub(lambda mark: _TREEBANK_MARKS[mark[0].upper()], plain_characters(text))
    for signs, step in _MARKUP_STEPS:
        if any(map(text.__contains__, signs)):
            text = step(text)
    if "://" in text or "www." in text.lower():
        text = markup.without_urls(text)
    text = _SPLIT_CLITIC.sub("'", text).replace("''", '"').replace("()", "")
    text = " ".join(join_lines(_LOOSE_SPACE.sub("", _SPACES.sub(" ", text))).split())
    return _NUMBER_SIGN.sub("number ", text) if "o." in text or "O." in text else text

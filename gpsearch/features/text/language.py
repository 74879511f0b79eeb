"""Whether pairs are in English, the only language that the features read."""

import logging
from functools import lru_cache
from string import punctuation

from gpsearch.features.text.characters import plain_characters
from gpsearch.features.text.lexicon import brill_lexicon
from gpsearch.features.text.words import STOP_WORDS
from gpsearch.pairs import Pairs

SAMPLE_PAIRS = 200
SAMPLE_CHARACTERS = 120
"""Of each side."""
FOREIGN_PAIRS = 0.1
"""The share of a data set that earns a notice."""
_FOREIGN_WORDS = 0.6
_SHORT = 3
"""The lexicon has many short words of other languages, such as "le" and "los"."""
_LEAST_BYTES = 12
"""Of unknown words. Bytes, because Chinese says in one character and no space what English says in a word."""
_MARKS = punctuation + "。、"


def warn_unless_english(pairs: Pairs) -> None:
    rows = range(0, len(pairs), len(pairs) // SAMPLE_PAIRS + 1)
    foreign = [row for row in rows if _is_foreign(pairs.texts[row], pairs.hypotheses[row])]
    if len(foreign) > FOREIGN_PAIRS * len(rows):
        (_warn if len(pairs) > 1 else _warn_once)(pairs.source, pairs.ids[foreign[0]])


def _warn(source: str, pair: str) -> None:
    logging.getLogger("gpsearch").warning(
        "The text of %s does not look like English (as in pair %s). The features read only English:"
        " in another language they miss negation, numbers in words and synonyms.",
        source,
        pair,
    )


_warn_once = lru_cache(maxsize=1)(_warn)
"""A service that judges a pair at a time does not fill its log."""


def _is_foreign(text: str, hypothesis: str) -> bool:
    """By the words that the tagger's lexicon lacks. Capitalised ones may be names, and do not count."""
    lexicon = brill_lexicon()
    known = unknown = 0
    for word in plain_characters(f"{text[:SAMPLE_CHARACTERS]} {hypothesis[:SAMPLE_CHARACTERS]}").split():
        if word[0].isupper():
            continue
        if word in lexicon or (word := word.strip(_MARKS)) in lexicon:
            known += len(word) if len(word) > _SHORT or word in STOP_WORDS else 0
        elif word[:2].isalpha() and (word.isalpha() or not word.isascii()):
            unknown += len(word.encode())
    return unknown >= max(_LEAST_BYTES, _FOREIGN_WORDS * (known + unknown))

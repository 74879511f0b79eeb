"""One compiled pass finds the texts that cleaning might change, so that the rest cost almost nothing."""

from collections.abc import Sequence
from string import ascii_letters, digits

import numpy as np

from gpsearch.features.ragged import Flags, Ints
from gpsearch.features.text.chat import CHAT_WORDS, LEADING_WORDS
from gpsearch.features.text.chunks import Bytes, joined_bytes
from gpsearch.jit import kernel

PLAIN, WORDING, MARKUP = range(3)
"""A text needs nothing; may be chatty or lack telling capitals; or may need every step."""

_LOWER, _UPPER, _DIGIT, _SPACE, _MARK, _END, _RARE = range(7)
_CLASSES = np.full(256, _RARE, np.int8)
for _class, _characters in enumerate(
    (ascii_letters[:26], ascii_letters[26:], digits, " ", ",;'\"()$%/-", ".!?:")
):
    _CLASSES[list(_characters.encode())] = _class

_CLUES = (
    *(f" {mark}" for mark in ",.;:!?%)'"),
    " n'",
    "''",
    "0'",
    "()",
    ":/",
    "rb-",
    "sb-",
    "cb-",
    "no.",
    "ww.",
)
"""Common marks, in the places where they call for cleaning."""
_CLUE_CODES = np.array([(int.from_bytes(clue.encode()), 256 ** len(clue) - 1) for clue in _CLUES])
_CASE_BIT = ord("a") - ord("A")
_MARKER_BYTES = len("iii)")
_LONG_WORD = 5
"""A title leaves no word of this length in lower case."""
_KEY_LETTERS, _KEYS = 4, 65_521
_IS_CHAT_KEY = np.zeros(_KEYS, bool)
_IS_CHAT_KEY[[int.from_bytes(word[:_KEY_LETTERS].encode()) % _KEYS for word in CHAT_WORDS]] = True


def screen(texts: Sequence[str]) -> Ints:
    needs = np.empty(len(texts), np.int8)
    _screen(*joined_bytes(texts), _CLASSES, _CLUE_CODES, _IS_CHAT_KEY, needs)
    return needs


@kernel
def _screen(data: Bytes, bounds: Ints, classes: Ints, clues: Ints, is_chat_key: Flags, needs: Ints) -> None:
    """`recent` holds the last bytes in lower case, and `key` the first letters of the current word."""
    for text in range(len(needs)):
        start = bounds[text]
        is_marked = classes[data[start]] > _UPPER
        has_capital = has_long_word = is_chatty = is_lower_word = False
        recent = key = letters = words = 0
        for place in range(np.uint64(start), np.uint64(bounds[text + 1])):
            byte, kind = data[place], classes[data[place]]
            if kind <= _UPPER:
                if not letters:
                    is_lower_word = kind == _LOWER and recent & 0xFF == ord(" ")
                has_capital |= kind == _UPPER
                recent, letters = recent << 8 | byte | _CASE_BIT, letters + 1
                key = key << 8 | byte | _CASE_BIT if letters <= _KEY_LETTERS else key
                continue
            has_long_word |= is_lower_word and letters >= _LONG_WORD
            is_chatty |= words < LEADING_WORDS and is_chat_key[key % _KEYS]
            recent, key, letters = recent << 8 | byte, 0, 0
            words = 0 if kind == _END else words + (kind == _SPACE)
            if kind > _SPACE:
                is_marked |= kind == _RARE or (np.int64(place) - start < _MARKER_BYTES and byte != ord(","))
                for clue in range(len(clues)):
                    is_marked |= recent & clues[clue, 1] == clues[clue, 0]
        needs[text] = (
            MARKUP if is_marked else WORDING if is_chatty or not has_capital & has_long_word else PLAIN
        )

"""Where sentences start.

Any word starts one after a full stop. After `!`, `?` or `...` it must be capitalised, and after an
abbreviation it must be a word such as "The" or "He".
"""

from functools import lru_cache
from itertools import chain

import numpy as np

from gpsearch.features.ragged import Flags, Ints, Ragged
from gpsearch.features.text.tokens import LEADING_ABBREVIATIONS, split_chunk
from gpsearch.features.text.words import CACHED_WORDS, PUNCTUATION, Token, word_set
from gpsearch.jit import kernel

_NEVER, _POSSIBLY, _PROBABLY, _SURELY = range(4)
"""How surely a token ends a sentence."""
_PAUSE = -1
"""A comma takes back the end before it, as in "Inc., The"."""
_NO_WORD = -1
_MARK_ENDINGS = {".": _SURELY, "。": _SURELY, "!": _PROBABLY, "?": _PROBABLY, "...": _PROBABLY}
_PAUSES = word_set(", ; :")
_OPENERS = word_set(
    """
    The A An This That These Those He She It They We You His Her Its Their Our There But However In On At
    After Before When While If As Some Many Most No Both Each
    """
)


def sentence_starts(tokens: Ragged, forms: list[Token]) -> Flags:
    """For each token. A text's first token starts a sentence, and after that only words do."""
    roles = np.fromiter(chain.from_iterable(map(role, forms)), np.int8, 2 * len(forms))
    starts = np.zeros(len(tokens.values), bool)
    _mark_starts(*tokens, roles, starts)
    return starts


@lru_cache(maxsize=CACHED_WORDS)
def ends_sentence(chunk: str) -> bool:
    """Whether any capitalised word after this chunk would start a sentence."""
    for token in reversed(split_chunk(chunk)):
        if token.kind != PUNCTUATION or token.norm in _PAUSES or token.norm in _MARK_ENDINGS:
            return token.norm in _MARK_ENDINGS
    return False


def role(token: Token) -> tuple[int, int]:
    """How surely the token ends a sentence, and how sure an end must be for it to start the next."""
    surface, norm, kind = token
    if kind == PUNCTUATION:
        return _MARK_ENDINGS.get(norm, _PAUSE if norm in _PAUSES else _NEVER), _NO_WORD
    ending = _POSSIBLY if surface[-1] == "." and norm not in LEADING_ABBREVIATIONS else _NEVER
    return ending, _POSSIBLY if surface in _OPENERS else _SURELY if surface[0].islower() else _PROBABLY


@kernel
def _mark_starts(offsets: Ints, forms: Ints, roles: Ints, starts: Flags) -> None:
    for text in range(len(offsets) - 1):
        ended, has_word = _NEVER, False
        for token in range(offsets[text], offsets[text + 1]):
            ending, needed = roles[2 * forms[token]], roles[2 * forms[token] + 1]
            starts[token] = token == offsets[text] or (has_word and _NO_WORD < needed <= ended)
            if needed != _NO_WORD or ending == _PAUSE or ending > ended:
                ended = ending
            has_word |= needed != _NO_WORD

"""Many texts -> arrays of tokens. Python sees each distinct chunk once, and NumPy does the rest."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from gpsearch.features.ragged import Flags, Ints, Ragged, from_lengths
from gpsearch.features.text.chunks import number_chunks
from gpsearch.features.text.tokens import (
    QUANTITY_LINKS,
    SENTENCE_ENDS,
    is_quantity_part,
    merge_quantities,
    split_chunk,
)
from gpsearch.features.text.words import PUNCTUATION, Token

_MERGED_AWAY = -1


class Scan(NamedTuple):
    forms: list[Token]
    """The distinct tokens."""
    texts: Ragged
    """Each text's tokens, as positions in `forms`."""
    sentence_starts: Flags
    """For each token. A sentence starts with its text, or at the first word after `.`, `!` or `?`."""


def numbering() -> defaultdict[Any, int]:
    """Gives each new key the next number, without a call into Python."""
    return defaultdict(count().__next__)


def scan(texts: Sequence[str]) -> Scan:
    distinct_chunks, chunks = number_chunks(texts)
    form_ids = numbering()
    splits = list(map(split_chunk, distinct_chunks))
    tokens = chunks.through(
        from_lengths(map(len, splits), map(form_ids.__getitem__, chain.from_iterable(splits)))
    )
    tokens = _merge_quantities(tokens, form_ids)
    forms = list(form_ids)
    return Scan(forms, tokens, _sentence_starts(tokens, forms))


def _merge_quantities(tokens: Ragged, form_ids: defaultdict[Token, int]) -> Ragged:
    forms = list(form_ids)
    ids = tokens.values
    for start, end in _quantity_runs(tokens, forms):
        merged = merge_quantities(tuple([forms[form] for form in ids[start:end].tolist()]))
        if len(merged) < end - start:
            ids[start:end] = [form_ids[token] for token in merged] + [_MERGED_AWAY] * (
                end - start - len(merged)
            )
    return tokens.where(ids != _MERGED_AWAY)


def _quantity_runs(tokens: Ragged, forms: list[Token]) -> list[list[int]]:
    """The start and end of each run of several quantity parts, with at most one link between two."""
    parts = np.flatnonzero(np.fromiter(map(is_quantity_part, forms), bool).take(tokens.values))
    is_link = np.array([form.norm in QUANTITY_LINKS for form in forms], bool)
    gaps = np.diff(parts)
    joined = (gaps == 1) | (gaps == 2) & is_link[tokens.values[parts[:-1] + 1]]
    joined &= _in_same_text(tokens, parts)
    edges = np.flatnonzero(np.diff(joined, prepend=False, append=False))
    return (parts[edges].reshape(-1, 2) + np.array([0, 1])).tolist()


def _sentence_starts(tokens: Ragged, forms: list[Token]) -> Flags:
    is_word = np.array([form.kind != PUNCTUATION for form in forms], bool)
    is_end = np.array([form.norm in SENTENCE_ENDS for form in forms], bool)
    starts = np.zeros(len(tokens.values), bool)
    _mark_starts(*tokens, is_word, is_end, starts)
    return starts


@njit(cache=True, nogil=True)
def _mark_starts(offsets: Ints, forms: Ints, is_word: Flags, is_end: Flags, starts: Flags) -> None:
    for text in range(len(offsets) - 1):
        has_word = has_ended = False
        for token in range(offsets[text], offsets[text + 1]):
            form = forms[token]
            starts[token] = token == offsets[text] or (has_ended and is_word[form])
            has_word |= is_word[form]
            has_ended = not is_word[form] and (has_ended or (has_word and is_end[form]))


def _in_same_text(tokens: Ragged, positions: Ints) -> Flags:
    """Whether each of these tokens and the next of them belong to one text."""
    return np.diff(np.searchsorted(tokens.offsets, positions, side="right")) == 0

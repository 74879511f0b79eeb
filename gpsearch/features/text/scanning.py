"""Many texts -> arrays of tokens. Python sees each distinct chunk once, and NumPy does the rest."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, pairwise
from typing import Any, NamedTuple

import numpy as np

from gpsearch.features.ragged import Flags, Ints, Ragged, from_lengths
from gpsearch.features.text.chunks import number_chunks
from gpsearch.features.text.sentences import sentence_starts
from gpsearch.features.text.tokens import QUANTITY_LINKS, is_quantity_part, merge_quantities, split_chunk
from gpsearch.features.text.words import Token

_MERGED_AWAY = -1


class Scan(NamedTuple):
    forms: list[Token]
    """The distinct tokens."""
    texts: Ragged
    """Each text's tokens, as positions in `forms`."""
    sentence_starts: Flags
    """For each token."""


def numbering() -> defaultdict[Any, int]:
    """Gives each new key the next number, without a call into Python."""
    return defaultdict(count().__next__)


def scan(texts: Sequence[str]) -> Scan:
    """The texts must be clean."""
    form_ids = numbering()
    tokens = _split(texts, form_ids)
    forms = list(form_ids)
    starts = sentence_starts(tokens, forms)
    ids = tokens.values
    for start, end in _quantity_runs(ids, forms, starts):
        merged = merge_quantities(tuple([forms[form] for form in ids[start:end].tolist()]))
        ids[start:end] = [form_ids[token] for token in merged] + [_MERGED_AWAY] * (end - start - len(merged))
    kept = ids != _MERGED_AWAY
    return Scan(list(form_ids), tokens.where(kept), starts[kept])


def split_sentences(text: str) -> list[str]:
    """The sentences of a clean text, as the features see them."""
    form_ids = numbering()
    starts = sentence_starts(_split([text], form_ids), list(form_ids))
    chunks = text.split()
    owners = np.repeat(np.arange(len(chunks)), [len(split_chunk(chunk)) for chunk in chunks])
    bounds = sorted({0, *owners[starts].tolist(), len(chunks)})
    return [" ".join(chunks[start:end]) for start, end in pairwise(bounds)]


def _split(texts: Sequence[str], form_ids: defaultdict[Token, int]) -> Ragged:
    distinct_chunks, chunks = number_chunks(texts)
    splits = list(map(split_chunk, distinct_chunks))
    return chunks.through(
        from_lengths(map(len, splits), map(form_ids.__getitem__, chain.from_iterable(splits)))
    )


def _quantity_runs(ids: Ints, forms: list[Token], starts: Flags) -> list[list[int]]:
    """The start and end of each run of several quantity parts, with at most one link between two."""
    parts = np.flatnonzero(np.fromiter(map(is_quantity_part, forms), bool).take(ids))
    is_link = np.array([form.norm in QUANTITY_LINKS for form in forms], bool)
    gaps, following = np.diff(parts), parts[:-1] + 1
    joined = ((gaps == 1) | (gaps == 2) & is_link[ids[following]]) & ~starts[following] & ~starts[parts[1:]]
    edges = np.flatnonzero(np.diff(joined, prepend=False, append=False))
    return (parts[edges].reshape(-1, 2) + np.array([0, 1])).tolist()

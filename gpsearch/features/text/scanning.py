"""Many texts -> arrays of tokens. Python sees each distinct chunk once, and NumPy does the rest."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np

from gpsearch.features.ragged import Flags, Ints, Ragged, from_lists, gathered
from gpsearch.features.text.chunks import number_chunks
from gpsearch.features.text.sentences import sentence_starts
from gpsearch.features.text.tokens import QUANTITY_LINKS, is_quantity_part, merge_quantities, split_chunk
from gpsearch.features.text.words import Token
from gpsearch.jit import kernel

_MERGED_AWAY = -1
_OTHER, _PART, _LINK = range(3)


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
    ids, roles = tokens.values, np.fromiter(map(_quantity_role, forms), np.int8, len(forms))
    bounds = np.empty(len(ids), np.int32)
    runs = iter(bounds[: _find_runs(ids, roles, starts, bounds)].tolist())
    merged_runs: dict[bytes, Ints] = {}
    for start, end in zip(runs, runs, strict=True):
        run = ids[start:end]
        if (key := run.tobytes()) not in merged_runs:
            merged = merge_quantities(tuple([forms[form] for form in run.tolist()]))
            merged_ids = [form_ids[token] for token in merged] + [_MERGED_AWAY] * (len(run) - len(merged))
            merged_runs[key] = np.array(merged_ids, np.int32)
        run[:] = merged_runs[key]
    if merged_runs:
        kept = ids != _MERGED_AWAY
        tokens, starts = tokens.where(kept), starts[kept]
    return Scan(list(form_ids), tokens, starts)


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
    return gathered(chunks, from_lists(list(map(split_chunk, distinct_chunks)), form_ids.__getitem__))


def _quantity_role(token: Token) -> int:
    return _PART if is_quantity_part(token) else _LINK if token.norm in QUANTITY_LINKS else _OTHER


@kernel
def _find_runs(ids: Ints, roles: Ints, starts: Flags, bounds: Ints) -> int:
    """Lists the start and end of each run of several quantity parts, with at most one link between two."""
    found = start = 0
    while start < len(ids):
        end = following = start + 1
        while roles[ids[start]] == _PART and following < len(ids) and not starts[following]:
            if roles[ids[following]] == _PART:
                end = following + 1
            elif roles[ids[following]] != _LINK or following > end:
                break
            following += 1
        if end > start + 1:
            bounds[found], bounds[found + 1] = start, end
            found += 2
        start = end
    return found

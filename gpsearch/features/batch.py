"""Pairs as arrays: what every family of features computes from.

A *type* is a distinct token with its tag. Type and norm ids differ from batch to batch, so a feature may
compare them for equality, but must never order or sum by them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from itertools import pairwise
from threading import RLock
from typing import Any

import numpy as np

from gpsearch.features.ragged import Flags, Floats, Ints, Ragged, from_lists
from gpsearch.features.resources import load_wordnet, word_facts
from gpsearch.features.settings import FeatureSettings
from gpsearch.features.tagging import UNTAGGED, tag
from gpsearch.features.text.cleaning import clean_sides
from gpsearch.features.text.scanning import numbering, scan
from gpsearch.features.text.words import Token, is_content
from gpsearch.features.wordnet.database import ADJECTIVE, ADVERB, NOUN, POS_COUNT, VERB, WordNet

CLOSED_CLASS = -1
ANY_POS = POS_COUNT
"""The one part of speech of all content words when there is no tagger."""

_POS_OF_TAG = {"NN": NOUN, "VB": VERB, "JJ": ADJECTIVE, "RB": ADVERB, UNTAGGED: ANY_POS}


@dataclass(frozen=True, eq=False)
class Types:
    """Each field has an item or a row for each type."""

    forms: list[Token]
    """Surface form, normal form and kind."""
    tags: list[str]
    """Penn Treebank tags, or `UNTAGGED`."""
    pos: Ints
    """Of an open-class word, WordNet's part of speech or `ANY_POS`; otherwise `CLOSED_CLASS`."""
    probabilities: Sequence[float]
    idf: Floats
    """-log(probability)"""
    entries: Ragged
    """WordNet's entries for the base forms in every part of speech. The lemma is `entry // POS_COUNT`."""

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def norm_ids(self) -> Ints:
        """Equal where the normal forms are, and below the number of types."""
        norms = numbering()
        return np.array([norms[form.norm] for form in self.forms], np.int32)

    @cached_property
    def is_content(self) -> Flags:
        """Neither punctuation nor a stop word."""
        return np.array(list(map(is_content, self.forms)), bool)


@dataclass(frozen=True, eq=False)
class Batch:
    tokens: Ragged
    """Every token's type, in order. Row `2 * i` is the text of pair `i`, and `2 * i + 1` its hypothesis."""
    sentence_starts: Flags
    """For each of `tokens.values`."""
    types: Types
    wordnet: WordNet
    settings: FeatureSettings
    whole: Batch | None = None
    """The batch that this one is a part of."""
    first_token: int = 0
    """Where it begins among the whole's tokens."""
    _shared: dict[object, Any] = field(default_factory=dict)
    _lock: RLock = field(default_factory=RLock)

    def __len__(self) -> int:
        return self.tokens.row_count // 2

    def parts(self, tokens: int) -> list[Batch]:
        """Runs of pairs with about that many tokens. They keep the types, and whatever is `shared`."""
        if len(self.tokens.values) <= tokens:
            return [self]
        pair_starts = self.tokens.offsets[::2]
        cuts = np.searchsorted(pair_starts, np.arange(tokens, pair_starts[-1], tokens))
        bounds = sorted({0, *cuts.tolist(), len(self)})
        return [self._part(start, end) for start, end in pairwise(bounds)]

    def _part(self, start: int, end: int) -> Batch:
        offsets = self.tokens.offsets[2 * start : 2 * end + 1]
        span = slice(offsets[0], offsets[-1])
        tokens = Ragged(offsets - offsets[0], self.tokens.values[span])
        return replace(
            self,
            tokens=tokens,
            sentence_starts=self.sentence_starts[span],
            whole=self,
            first_token=span.start,
        )


def shared[Shared](function: Callable[[Batch], Shared]) -> Callable[[Batch], Shared]:
    """Run it once, on the whole batch, however many parts and threads ask."""

    @wraps(function)
    def once(batch: Batch) -> Shared:
        if function not in batch._shared:
            with batch._lock:
                if function not in batch._shared:
                    batch._shared[function] = function(batch if batch.whole is None else batch.whole)
        return batch._shared[function]

    return once


def make_batch(texts: Sequence[str], hypotheses: Sequence[str], settings: FeatureSettings) -> Batch:
    scanned = scan(clean_sides(texts, hypotheses))
    forms, tags, type_ids = tag(scanned, settings.tagger)
    tokens, types = Ragged(scanned.texts.offsets, type_ids), _describe(forms, tags, settings)
    return Batch(tokens, scanned.sentence_starts, types, load_wordnet(settings.wordnet), settings)


def _describe(forms: list[Token], tags: list[str], settings: FeatureSettings) -> Types:
    pos = [
        _POS_OF_TAG[name[:2]] if name[:2] in _POS_OF_TAG and is_content(form) else CLOSED_CLASS
        for form, name in zip(forms, tags, strict=True)
    ]
    facts = map(word_facts(settings.wordnet, settings.frequencies), [form.norm for form in forms])
    probabilities, idfs, entries = zip(*facts, strict=True) if forms else ((), (), ())
    return Types(
        forms, tags, np.array(pos, np.int32), probabilities, np.array(idfs, float), from_lists(entries)
    )

"""Pairs as arrays: what every family of features computes from.

A *type* is a distinct token with its tag. Type and norm ids differ from batch to batch, so a feature may
compare them for equality, but must never order or sum by them.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from itertools import pairwise
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from gpsearch.features.ragged import Flags, Floats, Ints, Ragged, from_lists
from gpsearch.features.resources import entry_finder, load_wordnet, probability_finder
from gpsearch.features.settings import FeatureSettings
from gpsearch.features.text.cleaning import clean_pair
from gpsearch.features.text.numerals import numeric_value
from gpsearch.features.text.scanning import numbering, scan
from gpsearch.features.text.tagging import UNTAGGED, tag
from gpsearch.features.text.words import Token, is_content
from gpsearch.features.wordnet.database import ADJECTIVE, ADVERB, NOUN, POS_COUNT, VERB, WordNet

Shared = TypeVar("Shared")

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
    norm_ids: Ints
    """Equal where the normal forms are, and below the number of types."""
    is_content: Flags
    """Neither punctuation nor a stop word."""
    pos: Ints
    """Of an open-class word, WordNet's part of speech or `ANY_POS`; otherwise `CLOSED_CLASS`."""
    probability: Floats
    idf: Floats
    """-log(probability)"""
    entries: Ragged
    """WordNet's entries for the base forms in every part of speech. The lemma is `entry // POS_COUNT`."""

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def is_open_class(self) -> Flags:
        return self.pos != CLOSED_CLASS

    @cached_property
    def kinds(self) -> Ints:
        return np.array([form.kind for form in self.forms], np.int32)

    @cached_property
    def values(self) -> Floats:
        """Of numbers and ordinals; NaN for any other type."""
        return np.fromiter(map(numeric_value, self.forms), float)

    @cached_property
    def is_capitalised(self) -> Flags:
        return np.array([form.surface[0].isupper() for form in self.forms], bool)

    @cached_property
    def tagged_entries(self) -> Ragged:
        """The entries in the type's own part of speech; none for a closed-class word."""
        pos = self.pos[self.entries.owners()]
        return self.entries.where((pos == self.entries.values % POS_COUNT) | (pos == ANY_POS))


@dataclass(frozen=True, eq=False)
class Batch:
    tokens: Ragged
    """Every token's type, in order. Row `2 * i` is the text of pair `i`, and `2 * i + 1` its hypothesis."""
    sentence_starts: Flags
    """For each of `tokens.values`."""
    types: Types
    wordnet: WordNet
    settings: FeatureSettings
    whole: "Batch | None" = None
    """The batch that this one is a part of."""
    first_token: int = 0
    """Where it begins among the whole's tokens."""
    _shared: dict[object, tuple[Lock, list[Any]]] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.tokens.row_count // 2

    def parts(self, tokens: int) -> list["Batch"]:
        """Runs of pairs with about that many tokens. They keep the types, and whatever is `shared`."""
        pair_starts = self.tokens.offsets[::2]
        cuts = np.searchsorted(pair_starts, np.arange(tokens, pair_starts[-1], tokens))
        bounds = sorted({0, *cuts.tolist(), len(self)})
        return [self._part(start, end) for start, end in pairwise(bounds)] or [self]

    def _part(self, start: int, end: int) -> "Batch":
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

    @cached_property
    def synsets(self) -> Ragged:
        """For each type, in every part of speech: entry by entry, the most frequent sense first."""
        return self.types.entries.through(self.wordnet.senses)

    @cached_property
    def tagged_synsets(self) -> Ragged:
        """For each type, in its own part of speech."""
        return self.types.tagged_entries.through(self.wordnet.senses)


def shared(function: Callable[[Batch], Shared]) -> Callable[[Batch], Shared]:
    """Run it once, on the whole batch, however many parts and threads ask."""

    @wraps(function)
    def once(batch: Batch) -> Shared:
        lock, results = batch._shared.setdefault(function, (Lock(), []))
        with lock:
            if not results:
                results.append(function(batch if batch.whole is None else batch.whole))
        return results[0]

    return once


def make_batch(texts: Sequence[str], hypotheses: Sequence[str], settings: FeatureSettings) -> Batch:
    scanned = scan([side for pair in zip(texts, hypotheses, strict=True) for side in clean_pair(*pair)])
    tag_names, tags = tag(scanned, settings.tagger)
    keys, type_ids = _renumber(scanned.texts.values * len(tag_names) + tags)
    forms = [scanned.forms[form] for form in (keys // len(tag_names)).tolist()]
    types = _describe(forms, tag_names, keys % len(tag_names), settings)
    tokens = Ragged(scanned.texts.offsets, type_ids)
    return Batch(tokens, scanned.sentence_starts, types, load_wordnet(settings.wordnet), settings)


def _renumber(keys: Ints) -> tuple[Ints, Ints]:
    """`np.unique` with its inverse, in linear time."""
    ids = np.zeros(keys.max(initial=0) + 1, np.int32)
    ids[keys] = 1
    distinct = np.flatnonzero(ids)
    ids[distinct] = np.arange(len(distinct))
    return distinct, ids[keys]


def _describe(forms: list[Token], tag_names: list[str], tags: Ints, settings: FeatureSettings) -> Types:
    norms = numbering()
    norm_ids = np.array([norms[form.norm] for form in forms], np.int32)
    content = np.fromiter(map(is_content, forms), bool)
    pos_of_tags = np.array([_POS_OF_TAG.get(name[:2], CLOSED_CLASS) for name in tag_names], np.int32)
    probabilities = list(map(probability_finder(settings.frequencies), norms))
    return Types(
        forms=forms,
        tags=[tag_names[number] for number in tags.tolist()],
        norm_ids=norm_ids,
        is_content=content,
        pos=np.where(content, pos_of_tags[tags], CLOSED_CLASS),
        probability=np.array(probabilities)[norm_ids],
        idf=-np.fromiter(map(math.log, probabilities), float)[norm_ids],
        entries=from_lists(list(map(entry_finder(settings.wordnet), norms))).take(norm_ids),
    )

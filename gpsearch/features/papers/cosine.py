"""Weighted cosines of words, synonyms and antonyms: Montalvo-Huhn and Taylor (2008). They use no tagger."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpsearch.features.batch import Batch, shared
from gpsearch.features.papers.kernels import distinct_words, inner_products
from gpsearch.features.ragged import Floats, Ragged, ratio, union
from gpsearch.features.wordnet.database import Pointer, WordNet

ENOUGH_SYNONYMS = 5

Axes = tuple[Ragged, Floats]
"""Each type's axes, and the share of its weight that lies on each."""


def compute(batch: Batch, names: Collection[str] = ()) -> dict[str, Floats]:
    words = distinct_words(batch.tokens, batch.types.norm_ids, batch.types.is_content)
    originals, synonyms, opposable, antonyms = _spaces(batch)
    weights = _weights(batch)
    of_synonyms = inner_products(words, synonyms, synonyms, weights)
    of_antonyms = inner_products(words, opposable, antonyms, weights)
    of_antonyms[1] = of_synonyms[1]  # T's length is over all its synsets, not just the opposable ones.
    products = {
        "word": inner_products(words, originals, originals, weights),
        "syn": of_synonyms,
        "ant": of_antonyms,
    }
    features = {}
    for name, three in products.items():
        features[f"cos_{name}"], features[f"cos_{name}_log"] = cosine(*three).T
    return features


def cosine(common: Floats, text_squares: Floats, hypothesis_squares: Floats) -> Floats:
    """Equation (1), from T.H, T.T and H.H; 0 where a side has no weight."""
    return ratio(common, np.sqrt(text_squares * hypothesis_squares))


@shared
def _weights(batch: Batch) -> Floats:
    return np.stack([1 / batch.types.probability, batch.types.idf], axis=1)


@shared
def _spaces(batch: Batch) -> tuple[Axes, ...]:
    """The axes of the words, of their synsets, of those that are antonyms too, and of the antonyms."""
    types, wordnet = batch.types, batch.wordnet
    originals = Ragged(np.arange(len(types) + 1), types.norm_ids), np.ones(len(types))
    synsets, shares = synonyms = synset_axes(union(batch.synsets), wordnet)
    antonyms = synset_axes(antonym_synsets(batch), wordnet)
    is_opposable = np.isin(synsets.values, antonyms[0].values)
    return originals, synonyms, (synsets.where(is_opposable), shares[is_opposable]), antonyms


def synset_axes(synsets: Ragged, wordnet: WordNet) -> Axes:
    """Section 3: a synset's share is its count over the members of all the word's synsets.

    We add 1 to the count, since most counts are 0.
    """
    synsets = expand_scarce_synonyms(synsets, wordnet)
    return synsets, (wordnet.synset_counts[synsets.values] + 1) / _members(synsets, wordnet)[synsets.owners()]


def expand_scarce_synonyms(own: Ragged, wordnet: WordNet) -> Ragged:
    """Section 3: a word with fewer than five synonyms gains its direct hypernyms, then its hyponyms."""
    synsets = own
    for pointers in (
        (Pointer.HYPERNYM, Pointer.INSTANCE_HYPERNYM),
        (Pointer.HYPONYM, Pointer.INSTANCE_HYPONYM),
    ):
        scarce = _members(synsets, wordnet) < ENOUGH_SYNONYMS
        synsets = union(synsets, own.where(scarce[own.owners()]).through(wordnet.synset_links(*pointers)))
    return synsets


def antonym_synsets(batch: Batch) -> Ragged:
    """Section 4: the synsets of the antonyms of each type's senses."""
    senses = batch.types.entries.through(batch.wordnet.entry_links(Pointer.ANTONYM))
    return union(Ragged(senses.offsets, batch.wordnet.senses.values[senses.values]))


def _members(synsets: Ragged, wordnet: WordNet) -> NDArray[Any]:
    return np.bincount(synsets.owners(), wordnet.synset_sizes[synsets.values], synsets.row_count)

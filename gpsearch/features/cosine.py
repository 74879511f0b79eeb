"""Weighted cosines of words, synonyms and antonyms: Montalvo-Huhn and Taylor (2008). They use no tagger."""

import numpy as np

from gpsearch.features.batch import Batch
from gpsearch.features.kernels import distinct_words, inner_products
from gpsearch.features.ragged import Floats, Ints, Ragged, ratio, union
from gpsearch.features.wordnet import Pointer, WordNet

ENOUGH_SYNONYMS = 5

Axes = tuple[Ragged, Floats]
"""Each type's axes, and the share of its weight that lies on each."""


def compute(batch: Batch) -> dict[str, Floats]:
    types = batch.types
    words = distinct_words(batch.tokens, types.norm_ids, types.is_content)
    weights = np.stack([1 / types.probability, types.idf], axis=1)
    originals = Ragged(np.arange(len(types) + 1), types.norm_ids), np.ones(len(types))
    synonyms = synset_axes(union(batch.synsets), batch.wordnet)
    antonyms = synset_axes(antonym_synsets(batch), batch.wordnet)
    comparisons = {"word": (originals, originals), "syn": (synonyms, synonyms), "ant": (synonyms, antonyms)}
    features = {}
    for name, axes in comparisons.items():
        features[f"cos_{name}"], features[f"cos_{name}_log"] = cosine(words, *axes, weights).T
    return features


def cosine(words: Ragged, text_axes: Axes, hypothesis_axes: Axes, weights: Floats) -> Floats:
    """Equation (1), for each pair and each column of word weights; 0 where a side has no weight."""
    shared, text_squares, hypothesis_squares = inner_products(words, text_axes, hypothesis_axes, weights)
    return ratio(shared, np.sqrt(text_squares * hypothesis_squares))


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


def _members(synsets: Ragged, wordnet: WordNet) -> Ints:
    return np.bincount(synsets.owners(), wordnet.synset_sizes[synsets.values], synsets.row_count)

"""Weighted cosines of words, synonyms and antonyms: Montalvo-Huhn and Taylor (2008). They use no tagger."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from gpsearch.features.batch import Batch, shared
from gpsearch.features.paper_kernels import distinct_words, inner_products, list_synsets
from gpsearch.features.ragged import Floats, Ints, Ragged, filled_rows, ratio, renumbered
from gpsearch.features.wordnet.database import HYPERNYMS, HYPONYMS

_NAMES = ("cos_word", "cos_word_log", "cos_syn", "cos_syn_log", "cos_ant", "cos_ant_log")
_USUAL_SYNSETS = 16


class Axes(NamedTuple):
    """The axes of type `i`, and the share of its weight on each, lie at `offsets[i]:offsets[i + 1]`."""

    offsets: Ints
    axes: Ints
    shares: Floats


class _SynsetSpace(NamedTuple):
    synonyms: Axes
    opposable: Axes
    """Those of the synonyms that are some word's antonyms: no others can count in `cos_ant`."""
    antonyms: Axes
    size: int


def compute(batch: Batch, names: Collection[str] = _NAMES) -> dict[str, Floats]:
    types, (weights, originals) = batch.types, _word_space(batch)
    words = distinct_words(batch.tokens, types.norm_ids, len(types), types.is_content)
    products = np.zeros((3, 3, len(batch), 2))
    of_words, of_synonyms, of_antonyms = products[0], products[1], products[2]
    _multiply(words, originals, originals, weights, np.zeros((len(types), 4)), of_words)
    if any(name in names for name in _NAMES[2:]):
        synonyms, opposable, antonyms, size = _synset_space(batch)
        vectors = np.zeros((size, 4))
        _multiply(words, synonyms, synonyms, weights, vectors, of_synonyms)
        _multiply(words, opposable, antonyms, weights, vectors, of_antonyms)
        of_antonyms[1] = of_synonyms[1]  # T's length is over all its synsets, not just the opposable ones.
    cosines = cosine(products[:, 0], products[:, 1], products[:, 2])
    return {name: cosines[place // 2, :, place % 2] for place, name in enumerate(_NAMES) if name in names}


def _multiply(words: Ragged, t: Axes, h: Axes, weights: Floats, vectors: Floats, products: Floats) -> None:
    inner_products(
        *words, t.offsets, t.axes, t.shares, h.offsets, h.axes, h.shares, weights, vectors, products
    )


def cosine(common: Floats, text_squares: Floats, hypothesis_squares: Floats) -> Floats:
    """Equation (1), from T.H, T.T and H.H; 0 where a side has no weight."""
    return ratio(common, np.sqrt(text_squares * hypothesis_squares))


@shared
def _word_space(batch: Batch) -> tuple[Floats, Axes]:
    """Each type's two weights, 1 / p and -log p; and its one axis."""
    types, weights = batch.types, np.empty((len(batch.types), 2))
    weights[:, 0], weights[:, 1] = 1 / np.array(types.probabilities), types.idf
    return weights, Axes(np.arange(len(types) + 1), types.norm_ids, np.ones(len(types)))


@shared
def _synset_space(batch: Batch) -> _SynsetSpace:
    synonyms, antonyms = synset_axes(batch, batch.wordnet.senses), antonym_synsets(batch)
    axes, synsets = renumbered(np.concatenate([antonyms.axes, synonyms.axes]), batch.wordnet.synset_count)
    of_antonyms, of_synonyms = axes[: len(antonyms.axes)], axes[len(antonyms.axes) :]
    is_opposable = of_synonyms <= of_antonyms.max(initial=-1)
    return _SynsetSpace(
        Axes(synonyms.offsets, of_synonyms, synonyms.shares),
        Axes(*Ragged(synonyms.offsets, of_synonyms).where(is_opposable), synonyms.shares[is_opposable]),
        Axes(antonyms.offsets, of_antonyms, antonyms.shares),
        len(synsets),
    )


def synset_axes(batch: Batch, synsets_of_entries: Ragged) -> Axes:
    """Section 3: a synset's share is its count over the members of all the word's synsets.

    We add 1 to the count, since most counts are 0.
    """
    synsets, members = expand_scarce_synonyms(batch, synsets_of_entries)
    return Axes(
        *synsets, (batch.wordnet.synset_counts[synsets.values] + 1) / members.repeat(synsets.lengths())
    )


def expand_scarce_synonyms(batch: Batch, synsets_of_entries: Ragged) -> tuple[Ragged, Ints]:
    """Section 3: a word with fewer than five synonyms gains its direct hypernyms, then its hyponyms.

    Gives each type's synsets, and their number of members.
    """
    types, wordnet, members = batch.types, batch.wordnet, np.empty(len(batch.types), np.int64)
    synsets = filled_rows(
        list_synsets,
        len(types),
        _USUAL_SYNSETS,
        *(*types.entries, types.is_content, *synsets_of_entries),
        *wordnet.synset_links(*HYPERNYMS),
        *wordnet.synset_links(*HYPONYMS),
        *(wordnet.synset_sizes, members),
    )
    return synsets, members


def antonym_synsets(batch: Batch) -> Axes:
    """Section 4: the synsets of the antonyms of each type's senses."""
    return synset_axes(batch, batch.wordnet.antonyms)

"""Directional text relatedness: Perini (2010)."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gpsearch.features.batch import ANY_POS, Batch, shared
from gpsearch.features.papers.kernels import LEMMA, NO_MATCH, SYNONYM, best_matches, distinct_words
from gpsearch.features.ragged import Floats, Ints, Ragged, ratio, renumbered, union
from gpsearch.features.settings import NONE, WordWeights
from gpsearch.features.wordnet.database import POS_COUNT, Pointer, WordNet


class _Link(NamedTuple):
    """A relation and its inverse. Only `pointers` are followed: the direction with the fewer branches."""

    name: str
    inverse: str
    weight: str
    pointers: tuple[Pointer, ...]


_LINKS = (
    _Link("hypernym", "hyponym", "hypernym", (Pointer.HYPERNYM, Pointer.INSTANCE_HYPERNYM)),
    _Link(
        "holonym",
        "meronym",
        "other",
        (Pointer.MEMBER_HOLONYM, Pointer.SUBSTANCE_HOLONYM, Pointer.PART_HOLONYM),
    ),
    _Link("entailment", "entailment", "other", (Pointer.ENTAILMENT,)),
    _Link("cause", "cause", "other", (Pointer.CAUSE,)),
    _Link("similar to", "similar to", "other", (Pointer.SIMILAR_TO,)),
    _Link("also see", "also see", "other", (Pointer.ALSO_SEE,)),
    _Link("verb group", "verb group", "other", (Pointer.VERB_GROUP,)),
    _Link("attribute", "attribute", "other", (Pointer.ATTRIBUTE,)),
)
RELATION_NAMES = ("same lemma", "synonym", *(name for link in _LINKS for name in (link.name, link.inverse)))
"""What a word's partner is to the word."""
_RELATION_BITS = len(RELATION_NAMES).bit_length()


class Matches(NamedTuple):
    words: Ragged
    """The types of each side's distinct open-class words. The other fields have an item for each of these."""
    partners: Ints
    """A position in `words.values`, or `NO_MATCH`."""
    relations: Ints
    """A position in `RELATION_NAMES`, where there is a partner."""
    weights: Floats


def compute(batch: Batch, names: Collection[str] = ()) -> dict[str, Floats]:
    matches = max_rel(batch)
    plain = text_relatedness(matches, np.ones(len(batch.types)))
    weighted = text_relatedness(matches, batch.types.idf)
    return {
        "rel_t": plain[::2],
        "rel_h": plain[1::2],
        "rel_t_idf": weighted[::2],
        "rel_h_idf": weighted[1::2],
    }


def text_relatedness(matches: Matches, idf: Floats) -> Floats:
    """Formula (1), for each side: the mean of maxRel over its words, weighted by idf; 0 if it has none."""
    sides, count = matches.words.owners(), matches.words.row_count
    word_idf = idf[matches.words.values]
    return ratio(np.bincount(sides, matches.weights * word_idf, count), np.bincount(sides, word_idf, count))


def max_rel(batch: Batch) -> Matches:
    """maxRel of formula (1): each word's best match on the other side, in its part of speech, any sense."""
    words = distinct_words(batch.tokens, _word_keys(batch), batch.types.is_open_class)
    relation_weights = _relation_weights(batch.settings.weights)
    partners, relations = best_matches(words, *_nodes(batch), relation_weights)
    weights = np.where(partners == NO_MATCH, 0, relation_weights[relations])
    return Matches(words, np.where(weights > 0, partners, NO_MATCH), relations, weights)


def _relation_weights(weights: WordWeights) -> Floats:
    of_links = [getattr(weights, link.weight) for link in _LINKS]
    return np.array([weights.lemma, weights.synonym, *np.repeat(of_links, 2)])


@shared
def _word_keys(batch: Batch) -> Ints:
    """Equal for types with the same normal form and part of speech."""
    return batch.types.norm_ids * (ANY_POS + 1) + np.maximum(batch.types.pos, 0)


@shared
def _nodes(batch: Batch) -> tuple[Ragged, Ints]:
    """Each type's nodes and its relation to each. Synsets come first, then entries, then spellings."""
    wordnet, synsets, entries = batch.wordnet, batch.tagged_synsets, batch.types.tagged_entries
    word_keys, tagged = _word_keys(batch), batch.settings.tagger != NONE
    lemmas = entries.values if tagged else entries.values // POS_COUNT
    first_spelling = wordnet.synset_count + wordnet.senses.row_count
    coded = union(
        Ragged(np.arange(len(word_keys) + 1), _code(first_spelling + word_keys, LEMMA)),
        Ragged(entries.offsets, _code(wordnet.synset_count + lemmas, LEMMA)),
        Ragged(synsets.offsets, _code(synsets.values, SYNONYM)),
        synsets.through(_neighbours(wordnet, tagged)),
    )
    (nodes,) = renumbered(coded.values >> _RELATION_BITS)
    return Ragged(coded.offsets, nodes), coded.values & (1 << _RELATION_BITS) - 1


@lru_cache(maxsize=4)
def _neighbours(wordnet: WordNet, same_pos_only: bool) -> Ragged:
    """For each synset, the synsets that it points to, coded with the relation."""
    parts = []
    for place, link in enumerate(_LINKS):
        links = wordnet.synset_links(*link.pointers)
        if same_pos_only:
            links = links.where(wordnet.synset_pos[links.owners()] == wordnet.synset_pos[links.values])
        parts.append(Ragged(links.offsets, _code(links.values, SYNONYM + 1 + 2 * place)))
    return union(*parts)


def _code(nodes: Ints, relation: int) -> Ints:
    return nodes << _RELATION_BITS | relation

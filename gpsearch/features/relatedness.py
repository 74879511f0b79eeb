"""Directional text relatedness: Perini (2010)."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gpsearch.features.batch import ANY_POS, CLOSED_CLASS, Batch, shared
from gpsearch.features.paper_kernels import (
    RELATION_BITS,
    SYNONYM,
    Graph,
    best_matches,
    distinct_words,
    list_nodes,
)
from gpsearch.features.ragged import Floats, Ints, Ragged, filled_rows, from_links, ratio, renumbered
from gpsearch.features.settings import NONE, WordWeights
from gpsearch.features.wordnet.database import HYPERNYMS, Pointer, WordNet


class _Link(NamedTuple):
    """A relation and its inverse. Only `pointers` are followed: the direction with the fewer branches."""

    name: str
    inverse: str
    weight: str
    pointers: tuple[Pointer, ...]


_LINKS = (
    _Link("hypernym", "hyponym", "hypernym", HYPERNYMS),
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
_KEYS_PER_NORM = ANY_POS + 1
_USUAL_NODES = 24
_CACHED_SETTINGS = 4


class Matches(NamedTuple):
    words: Ragged
    """The types of each side's distinct open-class words. The other fields have an item for each of these."""
    partners: Ints
    """A position in `words.values`, or `NO_MATCH`."""
    relations: Ints
    """A position in `RELATION_NAMES`, where there is a partner."""
    weights: Floats


def compute(batch: Batch, names: Collection[str]) -> dict[str, Floats]:
    matches = max_rel(batch)
    features: dict[str, Floats] = {}
    sides = matches.words.owners()
    if "rel_t" in names or "rel_h" in names:
        plain = text_relatedness(sides, matches.weights, np.ones(len(sides)), len(batch))
        features |= {"rel_t": plain[::2], "rel_h": plain[1::2]}
    if "rel_t_idf" in names or "rel_h_idf" in names:
        weighted = text_relatedness(sides, matches.weights, batch.types.idf[matches.words.values], len(batch))
        features |= {"rel_t_idf": weighted[::2], "rel_h_idf": weighted[1::2]}
    return features


def text_relatedness(sides: Ints, max_rels: Floats, idf: Floats, pairs: int) -> Floats:
    """Formula (1), for each side: the mean of maxRel over its words, weighted by idf; 0 if it has none."""
    return ratio(np.bincount(sides, max_rels * idf, 2 * pairs), np.bincount(sides, idf, 2 * pairs))


def max_rel(batch: Batch) -> Matches:
    """maxRel of formula (1): each word's best match on the other side, in its part of speech, any sense."""
    keys, graph = _graph(batch)
    words = distinct_words(batch.tokens, keys, len(keys) * _KEYS_PER_NORM, batch.types.pos != CLOSED_CLASS)
    weights, ranks = _relation_weights(batch.settings.weights)
    partners, relations = best_matches(words, graph, ranks)
    return Matches(words, partners, relations, weights[relations])


@lru_cache(maxsize=_CACHED_SETTINGS)
def _relation_weights(weights: WordWeights) -> tuple[Floats, Ints]:
    """Each relation's weight, with 0 at `NO_MATCH`; and its rank. Ties go to the lowest relation."""
    of_links = [getattr(weights, link.weight) for link in _LINKS]
    by_relation = np.array([weights.lemma, weights.synonym, *np.repeat(of_links, 2)])
    return np.append(by_relation, 0), np.argsort(np.argsort(-by_relation, kind="stable"))


@shared
def _graph(batch: Batch) -> tuple[Ints, Graph]:
    """Keys that are equal for types with the same normal form and part of speech; and the types' nodes."""
    wordnet, types = batch.wordnet, batch.types
    keys = types.norm_ids * _KEYS_PER_NORM + np.maximum(types.pos, 0)
    neighbours = _neighbours(wordnet, batch.settings.tagger != NONE)
    coded = filled_rows(
        list_nodes, len(types), _USUAL_NODES, *types.entries, types.pos, keys, *wordnet.senses, *neighbours
    )
    limit = wordnet.synset_count + wordnet.senses.row_count + len(keys) * _KEYS_PER_NORM
    nodes, distinct = renumbered(coded.values >> RELATION_BITS, limit)
    return keys, Graph(Ragged(coded.offsets, nodes), coded.values & (1 << RELATION_BITS) - 1, len(distinct))


@lru_cache(maxsize=_CACHED_SETTINGS)
def _neighbours(wordnet: WordNet, same_pos_only: bool) -> Ragged:
    """For each synset, the synsets that it points to, coded with the relation."""
    parts = []
    for place, link in enumerate(_LINKS):
        sources, targets = wordnet.pointed_synsets(*link.pointers)
        kept = (wordnet.synset_pos[sources] == wordnet.synset_pos[targets]) | (not same_pos_only)
        parts.append(np.stack([sources[kept], targets[kept] << RELATION_BITS | SYNONYM + 1 + 2 * place]))
    sources, coded = np.hstack(parts)
    return from_links(sources, coded, wordnet.synset_count)

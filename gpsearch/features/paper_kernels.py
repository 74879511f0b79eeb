"""The compiled loops of the papers' features. Each is linear in the length of the texts.

`words` has a row of types for each side: `2 * i` for the text of pair `i`, `2 * i + 1` for its hypothesis.
"""

from typing import NamedTuple

import numpy as np

from gpsearch.features.batch import ANY_POS
from gpsearch.features.ragged import FULL, Flags, Floats, Ints, Ragged
from gpsearch.features.wordnet.database import POS_COUNT
from gpsearch.jit import inner, kernel

NO_MATCH = -1
LEMMA, SYNONYM = 0, 1
"""The relations of a word to its own nodes. Larger numbers lead to its neighbours' nodes."""
RELATION_BITS = 5
"""A coded node has its relation in these lowest bits."""
ENOUGH_SYNONYMS = 5


class Graph(NamedTuple):
    nodes: Ragged
    """For each type, the nodes that it owns or leads to."""
    relations: Ints
    """For each of `nodes.values`."""
    node_count: int


def distinct_words(tokens: Ragged, keys: Ints, key_limit: int, wanted: Flags) -> Ragged:
    """In each row, the first wanted token with each key. `keys` and `wanted` have an item for each type."""
    last_rows = np.zeros(key_limit, np.int32)
    offsets, words = np.zeros(len(tokens.offsets), np.int64), np.empty(len(tokens.values), np.int32)
    return Ragged(offsets, words[: _keep_first(*tokens, keys, wanted, last_rows, offsets, words)])


@kernel
def _keep_first(
    offsets: Ints, types: Ints, keys: Ints, wanted: Flags, last_rows: Ints, ends: Ints, words: Ints
) -> int:
    """`last_rows` counts rows from 1."""
    found = 0
    for row in range(1, len(offsets)):
        for token in range(offsets[row - 1], offsets[row]):
            key = keys[types[token]]
            if wanted[types[token]] and last_rows[key] != row:
                last_rows[key], words[found] = row, types[token]
                found += 1
        ends[row] = found
    return found


@kernel
def list_nodes(
    entry_offsets: Ints,
    entries: Ints,
    pos: Ints,
    spellings: Ints,
    sense_offsets: Ints,
    senses: Ints,
    neighbour_offsets: Ints,
    neighbours: Ints,
    offsets: Ints,
    nodes: Ints,
) -> int:
    """For `filled_rows`: each open-class type's nodes in its part of speech, coded with its relation to each.

    Nodes are numbered through the synsets, then the entries, then the `spellings`.
    """
    first_entry = len(neighbour_offsets) - 1
    size, first_spelling = 0, first_entry + len(sense_offsets) - 1
    for word in range(len(pos)):
        if size + 1 + entry_offsets[word + 1] - entry_offsets[word] > len(nodes):
            return FULL
        nodes[size] = (first_spelling + spellings[word]) << RELATION_BITS | LEMMA
        size += 1
        for place in range(entry_offsets[word], entry_offsets[word + 1]):
            entry = entries[place]
            if pos[word] != ANY_POS and pos[word] != entry % POS_COUNT:
                continue
            for sense in range(sense_offsets[entry], sense_offsets[entry + 1]):
                first, end = neighbour_offsets[senses[sense]], neighbour_offsets[senses[sense] + 1]
                if size + 2 + end - first > len(nodes):
                    return FULL
                nodes[size] = senses[sense] << RELATION_BITS | SYNONYM
                for link in range(first, end):
                    nodes[size + 1 + link - first] = neighbours[link]
                size += 1 + end - first
            lemma = entry // POS_COUNT if pos[word] == ANY_POS else entry
            nodes[size] = (first_entry + lemma) << RELATION_BITS | LEMMA
            size += 1
        offsets[word + 1] = size
    return size


def best_matches(words: Ragged, graph: Graph, ranks: Ints) -> tuple[Ints, Ints]:
    """For each word, the most related word of the other side (a position in `words.values`) and the relation.

    Two words are related where one owns a node of the other. `ranks` has an item for each relation, the
    lowest for the best. Beyond `SYNONYM`, relation `r ^ 1` is the inverse of `r`.
    """
    matches = np.full((2, len(words.values)), NO_MATCH, np.int32)
    marks = np.full((2, graph.node_count, 3), NO_MATCH, np.int32)
    is_linked = np.ones(len(words.values), bool)
    _match(*words, *graph.nodes, graph.relations, ranks, marks, is_linked, matches[0], matches[1])
    return matches[0], matches[1]


@kernel
def _match(
    offsets: Ints,
    types: Ints,
    node_offsets: Ints,
    nodes: Ints,
    relations: Ints,
    ranks: Ints,
    marks: Ints,
    is_linked: Flags,
    partners: Ints,
    found: Ints,
) -> None:
    """`marks` has, for each side, each node's owner, its best neighbour and their relation.

    Stale marks precede `start`. H is marked first, so that T's many words with no node of H need no marks.
    """
    for turn in range(len(offsets) - 1):
        start, end, side = offsets[turn ^ 1], offsets[(turn ^ 1) + 1], marks[turn & 1]
        for word in range(start, end):
            if not is_linked[word]:
                continue
            for link in _links(node_offsets, types[word]):
                node, relation = np.uint32(nodes[link]), relations[link]
                if relation <= SYNONYM:
                    if side[node, 0] < start:
                        side[node, 0] = word
                elif side[node, 1] < start or ranks[relation ^ 1] < ranks[side[node, 2]]:
                    side[node, 1] = word
                    side[node, 2] = relation ^ 1
        for word in range(offsets[turn], offsets[turn + 1]):
            best, is_linked[word] = len(ranks), False
            for link in _links(node_offsets, types[word]):
                node = np.uint32(nodes[link])
                if max(side[node, 0], side[node, 1]) < start:
                    continue
                relation, is_linked[word] = relations[link], True
                if side[node, 0] >= start and ranks[relation] < best:
                    best, partners[word], found[word] = ranks[relation], side[node, 0], relation
                if relation <= SYNONYM and side[node, 1] >= start and ranks[side[node, 2]] < best:
                    best, partners[word], found[word] = ranks[side[node, 2]], side[node, 1], side[node, 2]


@inner
def _links(offsets: Ints, row: int) -> range:
    """Unsigned, to skip the test for negative indices."""
    return range(np.uint64(offsets[row]), np.uint64(offsets[row + 1]))


@kernel
def list_synsets(
    entry_offsets: Ints,
    entries: Ints,
    wanted: Flags,
    own_offsets: Ints,
    own: Ints,
    wider_offsets: Ints,
    wider: Ints,
    narrower_offsets: Ints,
    narrower: Ints,
    sizes: Ints,
    members: Ints,
    offsets: Ints,
    synsets: Ints,
) -> int:
    """For `filled_rows`: the `own` synsets of each wanted type's entries, and the count of their `members`.

    Section 3: a word with fewer than five synonyms gains its direct hypernyms, then its hyponyms.
    """
    size = 0
    for word in range(len(wanted)):
        start, members[word] = size, 0
        sources, first, end = entries, entry_offsets[word], entry_offsets[word + 1]
        link_offsets, links = own_offsets, own
        for step in range(3 if wanted[word] else 0):
            for source in range(first, end):
                for link in range(link_offsets[sources[source]], link_offsets[sources[source] + 1]):
                    if size == len(synsets):
                        return FULL
                    synsets[size], place = links[link], start
                    while synsets[place] != links[link]:
                        place += 1
                    if place == size:
                        members[word] += sizes[links[link]]
                        size += 1
            if members[word] >= ENOUGH_SYNONYMS:
                break
            if step == 0:
                sources, first, end, link_offsets, links = synsets, start, size, wider_offsets, wider
            else:
                link_offsets, links = narrower_offsets, narrower
        offsets[word + 1] = size
    return size


@kernel
def inner_products(
    offsets: Ints,
    types: Ints,
    t_offsets: Ints,
    t_axes: Ints,
    t_shares: Floats,
    h_offsets: Ints,
    h_axes: Ints,
    h_shares: Floats,
    weights: Floats,
    vectors: Floats,
    products: Floats,
) -> None:
    """Adds T.H, T.T and H.H to `products`, each with a row for each pair and a column for each weighting.

    A side's vector sums its words'. A type's vector has its weight times a share on each of its axes.
    `vectors` holds T's two weightings, then H's. Reading an axis clears it, so that it counts once.
    """
    for pair in range(products.shape[1]):
        start, middle, end = offsets[2 * pair], offsets[2 * pair + 1], offsets[2 * pair + 2]
        _add_words(types[start:middle], t_offsets, t_axes, t_shares, weights, vectors, 0)
        _add_words(types[middle:end], h_offsets, h_axes, h_shares, weights, vectors, 2)
        for word in types[middle:end]:
            for link in _links(h_offsets, word):
                axis = np.uint32(h_axes[link])
                for column in range(2):
                    products[0, pair, column] += vectors[axis, 2 + column] * vectors[axis, column]
                    products[2, pair, column] += vectors[axis, 2 + column] ** 2
                    vectors[axis, 2 + column] = 0
        first = second = 0.0
        for word in types[start:middle]:
            for link in _links(t_offsets, word):
                axis = np.uint32(t_axes[link])
                first, second = first + vectors[axis, 0] ** 2, second + vectors[axis, 1] ** 2
                vectors[axis, 0] = vectors[axis, 1] = 0
        products[1, pair, 0], products[1, pair, 1] = first, second


@inner
def _add_words(
    words: Ints, offsets: Ints, axes: Ints, shares: Floats, weights: Floats, vectors: Floats, column: int
) -> None:
    for word in words:
        first, second = weights[word, 0], weights[word, 1]
        for link in _links(offsets, word):
            axis, share = np.uint32(axes[link]), shares[link]
            vectors[axis, column] += share * first
            vectors[axis, column + 1] += share * second

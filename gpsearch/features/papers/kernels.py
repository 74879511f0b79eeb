"""The compiled loops of the papers' features. Each is linear in the length of the texts.

`words` has a row of types for each side: `2 * i` for the text of pair `i`, `2 * i + 1` for its hypothesis.
"""

import numpy as np
from numba import njit

from gpsearch.features.ragged import Flags, Floats, Ints, Ragged

NO_MATCH = -1
LEMMA, SYNONYM = 0, 1
"""The relations of a word to its own nodes. Larger numbers lead to its neighbours' nodes."""


def distinct_words(tokens: Ragged, keys: Ints, wanted: Flags) -> Ragged:
    """In each row, the first wanted token with each key. `keys` and `wanted` have an item for each type."""
    last_rows = np.full(keys.max(initial=0) + 1, -1, np.int32)
    first = np.zeros(len(tokens.values), bool)
    _mark_first(*tokens, keys, wanted, last_rows, first)
    return tokens.where(first)


@njit(cache=True, nogil=True)
def _mark_first(offsets: Ints, types: Ints, keys: Ints, wanted: Flags, last_rows: Ints, first: Flags) -> None:
    for row in range(len(offsets) - 1):
        for token in range(offsets[row], offsets[row + 1]):
            key = keys[types[token]]
            if wanted[types[token]] and last_rows[key] != row:
                last_rows[key] = row
                first[token] = True


def best_matches(words: Ragged, nodes: Ragged, relations: Ints, weights: Floats) -> tuple[Ints, Ints]:
    """For each word, the most related word of the other side (a position in `words.values`) and the relation.

    `nodes` has a row for each type: the graph nodes that it owns or leads to, each by one of `relations`.
    Two words are related where one owns a node of the other. `weights` has an item for each relation;
    relation `r ^ 1` is the inverse of `r` beyond `SYNONYM`. Ties go to the lowest relation.
    """
    partners, found = np.full((2, len(words.values)), NO_MATCH, np.int32)
    marks = np.full((2, nodes.values.max(initial=0) + 1, 3), NO_MATCH, np.int32)
    ranks = np.argsort(np.argsort(-weights, kind="stable"))
    is_linked = np.ones(len(words.values), bool)
    _match(*words, *nodes, relations, ranks, marks, is_linked, partners, found)
    return partners, found


@njit(cache=True, nogil=True)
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


@njit(cache=True, nogil=True, inline="always")
def _links(offsets: Ints, row: int) -> range:
    """Unsigned, to skip the test for negative indices."""
    return range(np.uint64(offsets[row]), np.uint64(offsets[row + 1]))


def inner_products(
    words: Ragged, text_axes: tuple[Ragged, Floats], hypothesis_axes: tuple[Ragged, Floats], weights: Floats
) -> Floats:
    """T.H, T.T and H.H, each with a row for each pair and a column for each of the two in `weights`.

    A side's vector sums its words'. A type's vector has its weight times a share on each of its axes.
    """
    (text_rows, text_shares), (hypothesis_rows, hypothesis_shares) = text_axes, hypothesis_axes
    size = max(text_rows.values.max(initial=0), hypothesis_rows.values.max(initial=0)) + 1
    products = np.zeros((3, words.row_count // 2, 2))
    vectors = np.zeros((size, 4))
    _multiply(
        *words, *text_rows, text_shares, *hypothesis_rows, hypothesis_shares, weights, vectors, products
    )
    return products


@njit(cache=True, nogil=True)
def _multiply(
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
    """`vectors` holds T's two weightings, then H's. Reading an axis clears it, so that it counts once."""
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


@njit(cache=True, nogil=True, inline="always")
def _add_words(
    words: Ints, offsets: Ints, axes: Ints, shares: Floats, weights: Floats, vectors: Floats, column: int
) -> None:
    for word in words:
        first, second = weights[word, 0], weights[word, 1]
        for link in _links(offsets, word):
            axis, share = np.uint32(axes[link]), shares[link]
            vectors[axis, column] += share * first
            vectors[axis, column + 1] += share * second

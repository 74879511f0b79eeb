"""The compiled loops that align a stretch of a hypothesis to a stretch of its text.

`terms` has a row for each word: its own type, then its phrase and its acronym, or -1. A *grid* has a row for
each word of the hypothesis and a column for each word of the text.
"""

import numpy as np
from numba import njit

from gpsearch.features.ragged import Floats, Ints
from gpsearch.features.rich.relations import KeyTable

# Numba's cache does not see changes in other files, so the relations that it needs stand here too.
MORE_SPECIFIC, PHRASE, ACRONYM, MORE_GENERAL, ANTONYM = 3, 9, 10, 11, 12

PHRASE_WEIGHT = 0.8
REVERSED_WEIGHT = 0.3
"""What is left of a relation that runs the wrong way: "animal" in the text, "dog" in the hypothesis."""
SHARED_WEIGHT = 0.3
"""What is left of a word of the text that another word has already taken."""
ANTONYM_APPEAL = 0.5
CONTEXT_APPEAL = 0.05
CONTEXT_ROWS, CONTEXT_COLUMNS = 3, 5


@njit(cache=True, nogil=True)
def align_stretches(
    stretches: Ints,
    terms: Ints,
    has: KeyTable,
    implies: KeyTable,
    heads: Ints,
    chain: Ints,
    partners: Ints,
    credits: Floats,
    relations: Ints,
) -> None:
    """Fills the last three, as `Alignment` describes them. A stretch is T's start and end, then H's."""
    for stretch in range(len(stretches)):
        t_start, t_end = stretches[stretch, 0], stretches[stretch, 1]
        h_start, h_end = stretches[stretch, 2], stretches[stretch, 3]
        text, hypothesis = terms[t_start:t_end], terms[h_start:h_end]
        grid, kinds = _relate(text, hypothesis, has, implies, heads, chain)
        reverse, reverse_kinds = _relate(hypothesis, text, has, implies, heads, chain)
        _join_directions(grid, kinds, reverse, reverse_kinds, credits[t_start:t_end])
        _pick_partners(grid, kinds, partners[h_start:h_end], credits[h_start:h_end], relations[h_start:h_end])
        for word in range(h_start, h_end):
            if partners[word] >= 0:
                partners[word] += t_start


@njit(cache=True, nogil=True)
def _relate(
    sources: Ints, targets: Ints, has: KeyTable, implies: KeyTable, heads: Ints, chain: Ints
) -> tuple[Floats, Ints]:
    """How strongly, and by which relation, each source word (a column) implies each target word (a row)."""
    grid = np.zeros((len(targets), len(sources)))
    kinds = np.zeros((len(targets), len(sources)), np.int8)
    size = _index_keys(targets, has, heads, chain)
    for source in range(len(sources)):
        for slot in range(sources.shape[1]):
            term = sources[source, slot]
            if term < 0:
                continue
            for place in range(implies.offsets[term], implies.offsets[term + 1]):
                link = heads[implies.keys[place]]
                while link:
                    target, kind = chain[link, 1], implies.relations[place]
                    strength = implies.weights[place] * has.weights[chain[link, 3]]
                    if slot or chain[link, 2]:
                        strength *= PHRASE_WEIGHT if kind <= MORE_SPECIFIC else 0.0
                        kind = ACRONYM if slot == 2 or chain[link, 2] == 2 else PHRASE
                    if strength > grid[target, source]:
                        grid[target, source] = strength
                        kinds[target, source] = kind
                    link = chain[link, 0]
    for link in range(1, size):
        heads[has.keys[chain[link, 3]]] = 0
    return grid, kinds


@njit(cache=True, nogil=True)
def _index_keys(terms: Ints, has: KeyTable, heads: Ints, chain: Ints) -> int:
    """Chains the words that have a key from `heads[key]`. A link is: next link, word, slot, place."""
    size = 1
    for word in range(len(terms)):
        for slot in range(terms.shape[1]):
            term = terms[word, slot]
            if term < 0:
                continue
            for place in range(has.offsets[term], has.offsets[term + 1]):
                chain[size, 0] = heads[has.keys[place]]
                chain[size, 1] = word
                chain[size, 2] = slot
                chain[size, 3] = place
                heads[has.keys[place]] = size
                size += 1
    return size


@njit(cache=True, nogil=True)
def _join_directions(
    grid: Floats, kinds: Ints, reverse: Floats, reverse_kinds: Ints, t_credits: Floats
) -> None:
    """Adds the reversed relations to the grid, and credits each word of the text with its best cover."""
    for row in range(grid.shape[0]):
        for column in range(grid.shape[1]):
            forward, backward = grid[row, column], reverse[column, row]
            if reverse_kinds[column, row] == ANTONYM and backward > forward:
                grid[row, column] = backward
                kinds[row, column] = ANTONYM
            if kinds[row, column] == ANTONYM:
                continue
            t_credits[column] = max(t_credits[column], max(backward, REVERSED_WEIGHT * forward))
            if REVERSED_WEIGHT * backward > forward:
                grid[row, column] = REVERSED_WEIGHT * backward
                kinds[row, column] = MORE_GENERAL


@njit(cache=True, nogil=True)
def _pick_partners(grid: Floats, kinds: Ints, partners: Ints, credits: Floats, relations: Ints) -> None:
    """One-to-one and greedy: the word with the most appealing match chooses first."""
    appeals, waiting = _appeals(grid, kinds)
    taken = np.zeros((1, grid.shape[1]), np.int8)[0]
    for _ in range(len(waiting)):
        row = 0
        for other in range(len(waiting)):
            if waiting[other] > waiting[row]:
                row = other
        waiting[row] = -1.0
        best = 0.0
        for column in range(grid.shape[1]):
            kind = kinds[row, column]
            share = 1.0
            if taken[column] and kind != PHRASE and kind != ACRONYM:
                share = SHARED_WEIGHT if kind < MORE_GENERAL else 0.0
            if share * appeals[row, column] > best:
                best = share * appeals[row, column]
                partners[row], relations[row] = column, kind
                credits[row] = 0.0 if kind == ANTONYM else share * grid[row, column]
        if best > 0:
            taken[partners[row]] = 1


@njit(cache=True, nogil=True)
def _appeals(grid: Floats, kinds: Ints) -> tuple[Floats, Floats]:
    """Each match's strength, raised where the words around it match too; and the greatest of each row."""
    rows, columns = grid.shape
    appeals = np.zeros((rows, columns))
    greatest = np.zeros((1, rows))[0]
    for row in range(rows):
        for column in range(columns):
            if grid[row, column] == 0:
                continue
            context = 0.0
            for near_row in range(max(row - CONTEXT_ROWS, 0), min(row + CONTEXT_ROWS + 1, rows)):
                for near in range(
                    max(column - CONTEXT_COLUMNS, 0), min(column + CONTEXT_COLUMNS + 1, columns)
                ):
                    if near_row != row and near != column:
                        in_order = 1.0 if (near_row < row) == (near < column) else 0.5
                        context += (
                            in_order * grid[near_row, near] / (abs(near_row - row) + abs(near - column))
                        )
            weight = ANTONYM_APPEAL if kinds[row, column] == ANTONYM else 1.0
            appeals[row, column] = weight * grid[row, column] * (1 + CONTEXT_APPEAL * context)
            greatest[row] = max(greatest[row], appeals[row, column])
    return appeals, greatest

"""Measurements from word vectors. A word's vector is the sum of those of its pieces."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gpsearch.features.batch import Batch, shared
from gpsearch.features.ragged import Floats, Ints, from_lists
from gpsearch.features.rich import flags as f
from gpsearch.features.rich.clashes import REPLACED
from gpsearch.features.rich.relations import ANTONYM
from gpsearch.features.rich.terms import NOWHERE, Records, terms_of
from gpsearch.features.rich.vector_data import DIMENSIONS, piece_vectors, pieces_of
from gpsearch.features.rich.words import Reading
from gpsearch.features.text.words import CACHED_WORDS
from gpsearch.jit import inner, kernel

Singles = NDArray[np.float32]

LONGEST_WORD = 40
"""In characters; the rest of a longer token is not read."""
LONG_VECTOR = 25
"""The model gives a longer vector to a word that says more. Few words have one as long as this."""
_GREATEST_BYTE = 127
_HALF_FLOATS = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
"""Numba has no half-precision type."""

NEAREST = np.dtype([("word", "i8"), ("cosine", "f8"), ("shortfall", "f8")])
"""For a word, the word on the other side whose vector is nearest; and for a word of H, its shortfall."""
_FIELDS = (
    "similarity weight shortfall worst_sentence farthest novelty late_miss last_miss key_miss adjective "
    "t_weight t_distance"
)
VECTOR_TOTALS = np.dtype([(name, "f8") for name in _FIELDS.split()])
"""A word's *distance* is 1 less the greater of its credit and its best cosine. Its *shortfall* is the
same, but 1 if it clashes."""


@lru_cache(maxsize=CACHED_WORDS)
def _pieces(norm: str) -> list[int]:
    return pieces_of(norm[:LONGEST_WORD])


@shared
def _vectors_of(batch: Batch) -> tuple[Ints, Floats]:
    """Each type's vector in bytes, whose products are exact; and its length in bytes and its true length."""
    pieces = from_lists([_pieces(form.norm) for form in batch.types.forms])
    vectors, lengths = np.empty((pieces.row_count, DIMENSIONS), np.int8), np.empty((pieces.row_count, 2))
    _add_pieces(*pieces, piece_vectors(), _HALF_FLOATS, np.empty(DIMENSIONS, np.float32), vectors, lengths)
    return vectors, lengths


@kernel
def _add_pieces(
    offsets: Ints, pieces: Ints, matrix: Ints, floats: Singles, total: Singles, vectors: Ints, lengths: Floats
) -> None:
    for term in range(len(vectors)):
        for axis in range(DIMENSIONS):
            total[axis] = 0.0
        for place in range(offsets[term], offsets[term + 1]):
            for axis in range(DIMENSIONS):
                total[axis] += floats[matrix[pieces[place], axis]]
        greatest = 1e-9
        for axis in range(DIMENSIONS):
            greatest = max(greatest, abs(total[axis]))
        scale = _GREATEST_BYTE / greatest
        for axis in range(DIMENSIONS):
            vectors[term, axis] = np.rint(total[axis] * scale)
        lengths[term, 0] = np.sqrt(max(_dot(vectors, term, term), 1))
        lengths[term, 1] = lengths[term, 0] / scale


@inner
def _dot(vectors: Ints, first: int, second: int) -> int:
    total = np.int32(0)
    for axis in range(DIMENSIONS):
        total = np.int32(total + np.int32(vectors[first, axis]) * np.int32(vectors[second, axis]))
    return int(total)


def add_up_vectors(batch: Batch, reading: Reading, clashes: Ints) -> tuple[Records, Records]:
    """`VECTOR_TOTALS` for each pair, and a `NEAREST` for each word."""
    totals, nearest = np.zeros(len(batch), VECTOR_TOTALS), np.zeros(len(reading.words), NEAREST)
    vectors, sums = _vectors_of(batch), np.empty((2, DIMENSIONS), np.float32)
    _compare_words(*reading, clashes, *vectors, nearest, totals)
    _compare_sums(
        reading.sides, reading.sentences, batch.tokens.values, terms_of(batch), *vectors, sums, totals
    )
    return totals, nearest


@kernel
def _compare_words(
    sides: Ints,
    sentences: Records,
    words: Records,
    clashes: Ints,
    vectors: Ints,
    lengths: Floats,
    nearest: Records,
    totals: Records,
) -> None:
    for pair in range(len(totals)):
        total, has_text = totals[pair], False
        for number in range(sides[2 * pair + 1], sides[2 * pair + 2]):
            claim, weight, lost = sentences[number], 0.0, 0.0
            for place in range(claim.start, claim.end):
                word = words[place]
                # Another number or name is another thing, however near its vector; and so is an antonym.
                is_exact = word.flags & (f.QUANTITY | f.NAME) != 0 or word.relation == ANTONYM
                for part in range(claim.passage_size):
                    for source in range(
                        sentences[claim.passage[part]].start, sentences[claim.passage[part]].end
                    ):
                        theirs = words[source]
                        if is_exact or theirs.flags & f.QUANTITY or min(word.credit, theirs.credit) == 1:
                            continue
                        scale = lengths[word.term, 0] * lengths[theirs.term, 0]
                        cosine = min(_dot(vectors, word.term, theirs.term) / scale, 1.0)
                        if cosine > nearest[place].cosine:
                            nearest[place].word, nearest[place].cosine = source, cosine
                        if cosine > nearest[source].cosine:
                            nearest[source].word, nearest[source].cosine = place, cosine
                distance = 1 - max(word.credit, nearest[place].cosine)
                lateness = (place + 1 - claim.start) / (claim.end - claim.start)
                shortfall, importance = distance, min(word.weight, 1.0)
                for kind in range(REPLACED):
                    shortfall = shortfall if clashes[place, kind] == NOWHERE else 1.0
                nearest[place].shortfall = shortfall
                weight, lost = weight + word.weight, lost + word.weight * shortfall
                total.novelty += word.weight * lateness * shortfall**3
                total.farthest = max(total.farthest, importance * shortfall)
                total.late_miss = max(total.late_miss, importance * distance * lateness * (word.negation < 0))
                total.last_miss = max(total.last_miss, importance * distance * (place == claim.end - 1))
                total.key_miss = max(total.key_miss, distance * min(lengths[word.term, 1] / LONG_VECTOR, 1.0))
                total.adjective = max(total.adjective, distance * (word.flags & f.ADJECTIVE != 0))
            total.weight += weight
            total.shortfall += lost
            if weight:
                total.worst_sentence = max(total.worst_sentence, lost / weight)
        for number in range(sides[2 * pair], sides[2 * pair + 1]):
            sentence = sentences[number]
            has_text |= sentence.end > sentence.start
            for place in range(sentence.start, sentence.end if sentence.passage_size else sentence.start):
                total.t_weight += words[place].weight
                total.t_distance += words[place].weight * (
                    1 - max(words[place].credit, nearest[place].cosine)
                )
        if not total.weight:  # A hypothesis without words is like a text without any, and unlike all others.
            total.similarity = not has_text
            total.weight = total.shortfall = total.worst_sentence = has_text
            total.novelty = total.farthest = total.late_miss = total.last_miss = total.key_miss = has_text


@kernel
def _compare_sums(
    sides: Ints,
    sentences: Records,
    tokens: Ints,
    terms: Records,
    vectors: Ints,
    lengths: Floats,
    sums: Singles,
    totals: Records,
) -> None:
    """The cosine of the summed vectors of H's tokens and of its passages'. `sums` is scratch space."""
    for pair in range(len(totals)):
        for axis in range(DIMENSIONS):
            sums[0, axis] = sums[1, axis] = 0.0
        for number in range(sides[2 * pair + 1], sides[2 * pair + 2]):
            for part in range(-1, sentences[number].passage_size):
                side, source = (1, number) if part < 0 else (0, sentences[number].passage[part])
                for token in range(sentences[source].first_token, sentences[source + 1].first_token):
                    term = tokens[token]
                    if not terms[term].flags & f.PUNCTUATION:
                        scale = np.float32(lengths[term, 1] / lengths[term, 0])
                        for axis in range(DIMENSIONS):
                            sums[side, axis] += scale * np.float32(vectors[term, axis])
        product = t_square = h_square = 0.0
        for axis in range(DIMENSIONS):
            t, h = np.float64(sums[0, axis]), np.float64(sums[1, axis])
            product, t_square, h_square = product + t * h, t_square + t * t, h_square + h * h
        if product > 0:
            totals[pair].similarity = min(product / np.sqrt(t_square * h_square), 1.0)

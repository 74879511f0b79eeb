"""Measurements from word vectors. A word's vector is the sum of those of its pieces."""

from functools import lru_cache

import numpy as np
from numba import njit
from numba.extending import register_jitable

from gpsearch.features.batch import Batch, shared
from gpsearch.features.ragged import Floats, Ints, from_lists
from gpsearch.features.rich import flags as f
from gpsearch.features.rich.alignment import MATCH_CREDIT
from gpsearch.features.rich.terms import Records
from gpsearch.features.rich.vector_data import DIMENSIONS, piece_vectors, tokenizer
from gpsearch.features.rich.words import Reading
from gpsearch.features.text.tokens import CACHED_WORDS

LONGEST_WORD = 40
"""In characters; the rest of a longer token is not read."""
_GREATEST_BYTE = 127
_HALF_FLOATS = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
"""Numba has no half-precision type."""

NEAREST = np.dtype([("word", "i8"), ("cosine", "f8"), ("rival", "i8"), ("rival_cosine", "f8")])
"""For a word, the nearest word on the other side, and the nearest one that is unmatched too."""
VECTOR_TOTALS = np.dtype(
    [
        (name, "f8")
        for name in (
            "similarity",
            "weight",
            "distance",
            "t_weight",
            "t_distance",
            "farthest",
            "novelty",
            "rival",
        )
    ]
)


@lru_cache(maxsize=CACHED_WORDS)
def _pieces(norm: str) -> list[int]:
    # The model alone is several times quicker than `encode`, which would only add these marks for spaces.
    return [piece.id for piece in tokenizer().model.tokenize("▁" + norm[:LONGEST_WORD].replace(" ", "▁"))]


@shared
def _vectors_of(batch: Batch) -> tuple[Ints, Floats]:
    """Each type's vector in bytes, whose products are exact; and its length in bytes and its true length."""
    pieces = from_lists([_pieces(form.norm) for form in batch.types.forms])
    vectors, lengths = np.empty((pieces.row_count, DIMENSIONS), np.int8), np.empty((pieces.row_count, 2))
    _add_pieces(*pieces, piece_vectors(), _HALF_FLOATS, np.empty(DIMENSIONS, np.float32), vectors, lengths)
    return vectors, lengths


@njit(cache=True, nogil=True)
def _add_pieces(
    offsets: Ints, pieces: Ints, matrix: Ints, floats: Floats, total: Floats, vectors: Ints, lengths: Floats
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


@register_jitable
def _dot(vectors: Ints, first: int, second: int) -> int:
    total = np.int32(0)
    for axis in range(DIMENSIONS):
        total = np.int32(total + np.int32(vectors[first, axis]) * np.int32(vectors[second, axis]))
    return int(total)


def add_up_vectors(batch: Batch, reading: Reading) -> tuple[Records, Records]:
    """`VECTOR_TOTALS` for each pair, and a `NEAREST` for each word."""
    totals, nearest = np.zeros(len(batch), VECTOR_TOTALS), np.zeros(len(reading.words), NEAREST)
    _compare(*reading, *_vectors_of(batch), np.empty((2, DIMENSIONS), np.float32), nearest, totals)
    return totals, nearest


@njit(cache=True, nogil=True)
def _compare(
    sides: Ints,
    sentences: Records,
    words: Records,
    vectors: Ints,
    lengths: Floats,
    sums: Floats,
    nearest: Records,
    totals: Records,
) -> None:
    for pair in range(len(totals)):
        total = totals[pair]
        for axis in range(DIMENSIONS):
            sums[0, axis] = sums[1, axis] = 0.0
        for number in range(sides[2 * pair + 1], sides[2 * pair + 2]):
            claim = sentences[number]
            for part in range(-1, claim.passage_size):
                sentence = sentences[claim.passage[part] if part >= 0 else number]
                for source in range(sentence.start, sentence.end):
                    theirs = words[source]
                    scale, side, term = (
                        np.float32(lengths[theirs.term, 1] / lengths[theirs.term, 0]),
                        int(part < 0),
                        theirs.term,
                    )
                    for axis in range(DIMENSIONS):
                        sums[side, axis] += scale * np.float32(vectors[term, axis])
                    for place in range(claim.start, claim.end if part >= 0 else claim.start):
                        ours = words[place]
                        if (ours.flags | theirs.flags) & f.QUANTITY or min(ours.credit, theirs.credit) == 1:
                            continue
                        cosine = _dot(vectors, ours.term, term) / (lengths[ours.term, 0] * lengths[term, 0])
                        cosine = min(cosine, 1.0)
                        if cosine > nearest[place].cosine:
                            nearest[place].word, nearest[place].cosine = source, cosine
                        if cosine > nearest[source].cosine:
                            nearest[source].word, nearest[source].cosine = place, cosine
                        if (
                            max(ours.credit, theirs.credit) < MATCH_CREDIT
                            and cosine > nearest[place].rival_cosine
                        ):
                            nearest[place].rival, nearest[place].rival_cosine = source, cosine
        product = t_square = h_square = 0.0
        for axis in range(DIMENSIONS):
            t, h = np.float64(sums[0, axis]), np.float64(sums[1, axis])
            product, t_square, h_square = product + t * h, t_square + t * t, h_square + h * h
        if t_square * h_square:
            total.similarity = min(max(product / np.sqrt(t_square * h_square), 0.0), 1.0)
        has_text = False
        for number in range(sides[2 * pair], sides[2 * pair + 2]):
            sentence = sentences[number]
            for place in range(sentence.start, sentence.end):
                word = words[place]
                distance = 1 - max(word.credit, nearest[place].cosine)
                if number >= sides[2 * pair + 1]:
                    total.weight += word.weight
                    total.distance += word.weight * distance
                    total.novelty += word.weight * distance**2
                    total.farthest = max(total.farthest, distance * min(word.weight, 1.0))
                    total.rival = max(total.rival, nearest[place].rival_cosine)
                elif sentence.passage_size:
                    total.t_weight += word.weight
                    total.t_distance += word.weight * distance
                has_text = True
        if not total.weight:  # A hypothesis without words is like a text without any, and unlike all others.
            total.similarity = not has_text
            total.weight = total.distance = total.novelty = total.farthest = has_text

"""The one-to-one alignment of each hypothesis's content words to its text's."""

from typing import NamedTuple

import numpy as np

from gpsearch.features.batch import Batch, shared
from gpsearch.features.ragged import Floats, Ints, Ragged, offsets_of, renumbered
from gpsearch.features.rich.kernels import align_stretches
from gpsearch.features.rich.phrases import acronyms, wordnet_phrases
from gpsearch.features.rich.relations import KeyTable, key_tables
from gpsearch.features.rich.sides import Words

NO_PARTNER = -1
STRETCH_WORDS = 48
WINDOW_WORDS = 256


class Alignment(NamedTuple):
    """Each field has an item for each word of `Words`."""

    partners: Ints
    """For a word of a hypothesis, the word of the text that it is aligned to; otherwise `NO_PARTNER`."""
    credits: Floats
    """From 0 to 1: how well a word of H is covered by its partner, or a word of T by any word of H."""
    relations: Ints
    """The `Relation` of the partner to the word."""


def align(words: Words) -> Alignment:
    phrase_terms = wordnet_phrases(words.batch)[0][words.batch.first_token + words.tokens]
    terms = np.stack([words.types, phrase_terms, acronyms(words)], axis=1, dtype=np.int32)
    has, implies = _key_tables(words.batch)
    keys_of_terms = np.append(np.diff(has.offsets), 0)  # `NO_TERM` reads the last.
    key_counts = sum(keys_of_terms[column] for column in terms.T)
    longest_chain = np.bincount(words.sides, key_counts).max(initial=0)
    chain = np.zeros((int(longest_chain) + 1, 4), np.int32)
    heads = np.zeros(implies.keys.max(initial=0) + 1, np.int32)
    alignment = Alignment(
        np.full(len(words), NO_PARTNER, np.int64), np.zeros(len(words)), np.zeros(len(words), np.int8)
    )
    align_stretches(_stretches(words.rows), terms, has, implies, heads, chain, *alignment)
    return alignment


@shared
def _key_tables(batch: Batch) -> tuple[KeyTable, KeyTable]:
    has, implies = key_tables(batch, wordnet_phrases(batch)[1])
    has_keys, implied_keys = renumbered(has.keys, implies.keys)
    return has._replace(keys=has_keys), implies._replace(keys=implied_keys)


def _stretches(rows: Ragged) -> Ints:
    """The start and end in the text, then in the hypothesis, of the parts that are aligned together.

    A hypothesis of usual length is one stretch, and meets all of its text. To keep time linear, a longer
    one is cut up, and each stretch meets a wide window of the text at the same relative place.
    """
    counts = -(-rows.lengths()[1::2] // STRETCH_WORDS)
    pairs = np.repeat(np.arange(len(counts)), counts)
    places = np.arange(len(pairs)) - offsets_of(counts)[pairs]
    t_start, h_start, h_end = (rows.offsets[2 * pairs + side] for side in range(3))
    t_length = h_start - t_start
    starts = h_start + places * STRETCH_WORDS
    ends = np.minimum(starts + STRETCH_WORDS, h_end)
    widths = np.minimum(np.maximum(WINDOW_WORDS, 4 * t_length // counts[pairs]), t_length)
    centres = t_length * ((starts + ends) // 2 - h_start) // (h_end - h_start)
    windows = t_start + np.clip(centres - widths // 2, 0, t_length - widths)
    return np.stack([windows, windows + widths, starts, ends], axis=1)

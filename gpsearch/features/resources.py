"""The WordNet and word frequencies that the settings name: loaded once, with per-word caches."""

import math
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from gpsearch.features.frequencies import Frequencies, corpus_frequencies, wordfreq_frequencies
from gpsearch.features.settings import NONE, UserFile
from gpsearch.features.text.words import CACHED_WORDS
from gpsearch.features.wordnet.database import (
    WordNet,
    empty_wordnet,
    packaged_wordnet,
    read_wordnet,
)

Source = str | Path | UserFile
_CACHED_SOURCES = 3


@lru_cache(maxsize=_CACHED_SOURCES)
def load_wordnet(source: Source) -> WordNet:
    if isinstance(source, UserFile):
        return read_wordnet(source.verified_path())
    return empty_wordnet() if source == NONE else packaged_wordnet()


@lru_cache(maxsize=_CACHED_SOURCES)
def load_frequencies(source: Source) -> Frequencies:
    return (
        corpus_frequencies(source.verified_path()) if isinstance(source, UserFile) else wordfreq_frequencies()
    )


@lru_cache(maxsize=_CACHED_SOURCES)
def word_facts(wordnet: Source, frequencies: Source) -> Callable[[str], tuple[float, float, tuple[int, ...]]]:
    """A token's normal form -> its probability, its idf, and the WordNet entries of its base forms."""
    entries_of, probability_of = load_wordnet(wordnet).all_entries, load_frequencies(frequencies).probability

    @lru_cache(maxsize=CACHED_WORDS)
    def facts(norm: str) -> tuple[float, float, tuple[int, ...]]:
        probability = probability_of(norm)
        return probability, -math.log(probability), entries_of(norm)

    return facts

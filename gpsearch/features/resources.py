"""The WordNet and word frequencies that the settings name: loaded once, with per-word caches."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from gpsearch.features.frequencies import corpus_frequencies, wordfreq_frequencies
from gpsearch.features.settings import NONE, UserFile
from gpsearch.features.text.tokens import CACHED_WORDS
from gpsearch.features.wordnet.database import (
    PARTS_OF_SPEECH,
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
def entry_finder(source: Source) -> Callable[[str], tuple[int, ...]]:
    """A lower-case word -> the entries of its base forms in every part of speech."""
    entries = load_wordnet(source).entries

    @lru_cache(maxsize=CACHED_WORDS)
    def find(word: str) -> tuple[int, ...]:
        return tuple([entry for pos in PARTS_OF_SPEECH for entry in entries(word, pos)])

    return find


@lru_cache(maxsize=_CACHED_SOURCES)
def probability_finder(source: Source) -> Callable[[str], float]:
    """A token's normal form -> its probability."""
    frequencies = (
        corpus_frequencies(source.verified_path()) if isinstance(source, UserFile) else wordfreq_frequencies()
    )
    return lru_cache(maxsize=CACHED_WORDS)(frequencies.probability)

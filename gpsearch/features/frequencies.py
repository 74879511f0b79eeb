"""Word probabilities, from wordfreq or from a corpus."""

import gzip
import io
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import msgpack
import numpy as np

from gpsearch.errors import InputError
from gpsearch.features.text.cleaning import clean_text
from gpsearch.features.text.scanning import scan
from gpsearch.features.text.words import PUNCTUATION

WORDFREQ_TOKENS = 10**8
"""wordfreq publishes no counts. Its list ends at one in 10^8, so we read it as a corpus of that size."""
WORDFREQ_TYPES = 321_180
"""The length of that list."""
_READ_BYTES = 1 << 16
_CHARACTERS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Frequencies:
    count: Callable[[str], float]
    """Of a token's normal form; 0 where it was never seen."""
    tokens: float
    types: int

    def probability(self, norm: str) -> float:
        return witten_bell(self.count(norm), self.tokens, self.types)


def witten_bell(count: float, tokens: float, types: int) -> float:
    """Montalvo-Huhn and Taylor (2008), section 2: unseen words share the mass T / (N + T).

    We take their number to be T, so each is as probable as a word that was seen once.
    """
    return max(count, 1) / (tokens + types)


class _WordfreqList:
    """wordfreq's English list, read only as far as the words that are asked for. It has the most frequent
    first, so a few everyday words need neither the whole list nor the import of wordfreq."""

    def __init__(self) -> None:
        package: Any = find_spec("wordfreq")
        packed = Path(package.origin).with_name("data").joinpath("large_en.msgpack.gz").read_bytes()
        unpacker = msgpack.Unpacker(gzip.GzipFile(fileobj=io.BytesIO(packed)), read_size=_READ_BYTES)
        unpacker.read_array_header()
        unpacker.skip()  # The format's name and version. Then comes a list of words for each centibel.
        self._bands = enumerate(unpacker)
        self._frequencies: dict[str, float] = {}
        self._lock = Lock()

    def frequency(self, word: str) -> float:
        with self._lock:
            while word not in self._frequencies and (band := next(self._bands, None)):
                centibels, words = band
                self._frequencies |= dict.fromkeys(words, 10 ** (-centibels / 100))
        return self._frequencies.get(word, 0)


def wordfreq_frequencies() -> Frequencies:
    listed = _WordfreqList()

    def count(norm: str) -> float:
        if norm.isascii() and (word := norm.removeprefix("'")).isalpha():
            return listed.frequency(word) * WORDFREQ_TOKENS
        # wordfreq estimates numbers and compounds from their parts, which would make a date too common.
        if " " in norm or not any(map(str.isalnum, norm)):
            return 0
        import wordfreq

        return wordfreq.word_frequency(norm, "en", "small" if norm.isdigit() else "best") * WORDFREQ_TOKENS

    return Frequencies(count, WORDFREQ_TOKENS, WORDFREQ_TYPES)


def corpus_frequencies(path: Path) -> Frequencies:
    counts: Counter[str] = Counter()
    try:
        with path.open(encoding="utf-8-sig") as stream:
            while lines := stream.readlines(_CHARACTERS_AT_ONCE):
                forms, tokens, _ = scan(list(map(clean_text, lines)))
                for form, count in zip(
                    forms, np.bincount(tokens.values, minlength=len(forms)).tolist(), strict=True
                ):
                    if count and form.kind != PUNCTUATION:
                        counts[form.norm] += count
    except UnicodeDecodeError as error:
        raise InputError(f"The frequency corpus {path} is not UTF-8 text. Save it as plain UTF-8.") from error
    if not counts:
        raise InputError(f"The frequency corpus {path} has no words. Name a file of plain text.")
    return Frequencies(counts.__getitem__, counts.total(), len(counts))

"""Word probabilities, from wordfreq or from a corpus."""

import gzip
import io
import math
import re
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
_PART = re.compile(r"[^\W_]+(?:[.'][^\W_]+)*")
_NUMBER, _DIGITS = re.compile("[0-9][0-9.]"), re.compile("[0-9]+")
_YEARS, _LAST_YEAR, _MEAN_AGE = 0.9, 2039, 60
"""The share of years among numbers of four digits, and how they are spread, in years."""
_LEADING_ZERO = 50
"""Benford's law has no first digit 0. This stands in for it, and gives it about one in a hundred."""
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
    """wordfreq's English list, read only as far as the words that are asked for.

    It has the most frequent first, so a few everyday words cost far less than importing wordfreq does.
    """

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
        if word in self._frequencies:
            return self._frequencies[word]
        with self._lock:
            while word not in self._frequencies and (band := next(self._bands, None)):
                centibels, words = band
                self._frequencies |= dict.fromkeys(words, 10 ** (-centibels / 100))
        return self._frequencies.get(word, 0)


def wordfreq_frequencies() -> Frequencies:
    listed = _WordfreqList()

    def count(norm: str) -> float:
        return WORDFREQ_TOKENS * (listed.frequency(norm) if norm.isalpha() else _estimate(norm, listed))

    return Frequencies(count, WORDFREQ_TOKENS, WORDFREQ_TYPES)


def _estimate(norm: str, listed: _WordfreqList) -> float:
    """The list has neither compounds nor dates, and one entry, such as `00.0`, for all numbers of a shape.

    A compound is a little rarer than its rarest part. A date is unseen: its parts would make it too common.
    """
    frequencies = []
    for part in _PART.findall(norm) if " " not in norm else ():
        runs = _DIGITS.findall(part) if _NUMBER.search(part) else []
        shape = re.sub("[0-9]", "0", part) if runs else part
        frequencies.append(listed.frequency(shape) * math.prod(map(_share_of_shape, runs)))
    return 1 / sum(1 / frequency for frequency in frequencies) if frequencies and all(frequencies) else 0


def _share_of_shape(digits: str) -> float:
    """By Benford's law. Most numbers of four digits are years, which are named less the older they are."""
    share = math.log10(1 + 1 / (int(digits[0]) or _LEADING_ZERO)) * 0.1 ** (len(digits) - 1)
    if len(digits) != len(str(_LAST_YEAR)):
        return share
    age = _LAST_YEAR - int(digits)
    of_years = math.exp(-age / _MEAN_AGE) / _MEAN_AGE if age >= 0 else 0
    return _YEARS * of_years + (1 - _YEARS) * share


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

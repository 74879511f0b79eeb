"""Word probabilities, from wordfreq or from a corpus."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gpsearch.errors import InputError
from gpsearch.features.text.cleaning import clean_text
from gpsearch.features.text.scanning import scan
from gpsearch.features.text.words import PUNCTUATION

WORDFREQ_TOKENS = 10**8
"""wordfreq publishes no counts. Its list ends at one in 10^8, so we read it as a corpus of that size."""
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


def wordfreq_frequencies() -> Frequencies:
    import wordfreq

    listed = wordfreq.get_frequency_dict("en", "best")

    def count(norm: str) -> float:
        if norm.isascii() and norm.isalpha():
            return listed.get(norm, 0) * WORDFREQ_TOKENS
        # wordfreq estimates numbers and compounds from their parts, which would make a date too common.
        return 0 if " " in norm else wordfreq.word_frequency(norm, "en") * WORDFREQ_TOKENS

    return Frequencies(count, WORDFREQ_TOKENS, len(listed))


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

"""How much of each side the other side covers."""

from typing import NamedTuple

import numpy as np

from gpsearch.features.ragged import Flags, Floats, ratio
from gpsearch.features.rich.comparison import Comparison
from gpsearch.features.rich.relations import Relation

MOST_SUBSTITUTIONS = 3


class Weights(NamedTuple):
    """What a word of each class counts for."""

    number: float
    name: float
    light: float
    adverb: float
    verb: float
    other: float

    def of(self, comparison: Comparison) -> Floats:
        return np.array(self)[comparison.words.classes]


IMPORTANCE = Weights(number=2, name=1.5, light=0.3, adverb=0.5, verb=1, other=1)


class Coverage:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._weights = IMPORTANCE.of(comparison) * comparison.words.rarity
        self._losses = (1 - comparison.credits) * self._weights
        self.missing_h = comparison.sum_h(self._losses)
        self.missing_t = comparison.sum_t(self._losses)

    def features(self) -> dict[str, Floats]:
        comparison, words = self._comparison, self._comparison.words
        covered = comparison.credits * self._weights
        unmatched = ~comparison.is_covered
        substitutions = np.minimum(comparison.sum_h(unmatched), comparison.sum_t(unmatched))
        h_weight = comparison.sum_h(self._weights)
        return {
            "cover_h": ratio(comparison.sum_h(covered), h_weight),
            "cover_t": ratio(comparison.sum_t(covered), comparison.sum_t(self._weights)),
            "cover_exact": ratio(
                comparison.sum_h(covered * (comparison.relations == Relation.SAME_WORD)), h_weight
            ),
            "cover_common": self._cover_of(~words.is_name & ~words.is_number),
            "cover_nouns": self._cover_of(words.is_common_noun),
            "missing": np.log1p(self.missing_h),
            "worst_miss": comparison.max_h(self._losses),
            "new_names": np.log1p(comparison.sum_h(unmatched & words.is_name)),
            "new_numbers": np.log1p(comparison.sum_h(unmatched & words.is_number)),
            "substituted": np.minimum(substitutions / MOST_SUBSTITUTIONS, 1),
            "length_t": np.log1p(words.rows.lengths()[0::2]),
        }

    def _cover_of(self, wanted: Flags) -> Floats:
        """1 where the hypothesis has no such word."""
        sum_h = self._comparison.sum_h
        return 1 - ratio(sum_h(self._losses * wanted), sum_h(self._weights * wanted))

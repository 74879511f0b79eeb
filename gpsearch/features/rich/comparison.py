"""A batch's aligned words, with the sums over them from which features are made."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpsearch.features.batch import Batch
from gpsearch.features.ragged import Flags, Floats
from gpsearch.features.rich.alignment import align
from gpsearch.features.rich.sides import Words

MATCH_CREDIT = 0.4
"""A word with less credit is only loosely related to its partner, and counts as unmatched."""


class Comparison:
    """Arrays have an item for each word of `Words`; the methods reduce them to an item for each pair."""

    def __init__(self, batch: Batch) -> None:
        self.words = Words(batch)
        self.partners, self.credits, self.relations = align(self.words)
        self.pairs = self.words.sides // 2
        self.in_h: Flags = self.words.sides % 2 == 1
        self.is_covered: Flags = self.credits >= MATCH_CREDIT
        self.is_matched: Flags = self.in_h & self.is_covered
        self._h_words = np.flatnonzero(self.in_h)
        self._h_pairs = self.pairs[self._h_words]
        self._pair_count = len(batch)
        self.has_claim: Flags = self.words.rows.lengths()[1::2] > 0
        """For each pair, whether H has a content word. Without one, nothing speaks for it."""

    @cached_property
    def is_taken(self) -> Flags:
        """The partners of the matched words."""
        taken = np.zeros(len(self.words), bool)
        taken[self.partners[self.is_matched]] = True
        return taken

    def sum_h(self, values: NDArray[Any]) -> Floats:
        return np.bincount(self._h_pairs, values[self._h_words], self._pair_count).astype(float)

    def sum_t(self, values: NDArray[Any]) -> Floats:
        return np.bincount(self.words.sides, values, 2 * self._pair_count)[0::2].astype(float)

    def any_h(self, flags: Flags) -> Flags:
        return self.sum_h(flags) > 0

    def max_h(self, values: NDArray[Any]) -> Floats:
        """At least 0."""
        greatest = np.zeros(self._pair_count)
        np.maximum.at(greatest, self._h_pairs, values[self._h_words].astype(float))
        return greatest

"""Whether the text denies, doubts or reverses what the hypothesis says."""

import numpy as np

from gpsearch.features.ragged import Flags
from gpsearch.features.rich.comparison import Comparison
from gpsearch.features.rich.relations import Relation
from gpsearch.features.rich.sides import Words
from gpsearch.features.rich.word_lists import HEDGES, NEGATIONS, OPPOSITE_PARTICLES

NEGATION_REACH = 6
HEDGE_REACH = 4
"""In content words."""


class Polarity:
    def __init__(self, comparison: Comparison) -> None:
        words, partners, matched = comparison.words, comparison.partners, comparison.is_matched
        is_negated = words.in_scope(NEGATIONS, NEGATION_REACH)
        self.is_flipped: Flags = matched & (is_negated != is_negated[partners])
        """For each word: it is negated and its partner is not, or the other way round."""
        _, h_hedges = words.sides_with(HEDGES)
        self.is_hedged: Flags = (
            matched & words.in_scope(HEDGES, HEDGE_REACH)[partners] & ~h_hedges[comparison.pairs]
        )
        """For each word: the hypothesis asserts it, and the text does not."""
        self.t_negated = comparison.any_h(matched & is_negated[partners])
        self.negated: Flags = self.t_negated != comparison.any_h(is_negated)
        is_antonym = comparison.relations == Relation.ANTONYM
        particles = _opposite_particles(words)
        self.opposite: Flags = comparison.any_h(is_antonym) | particles
        self.reversed: Flags = comparison.any_h(is_antonym & ~words.is_common_noun) | particles
        """As `opposite`, but for nouns: what is said of a man may be true of a woman too."""

    def features(self) -> dict[str, Flags]:
        return {"negated": self.negated, "opposite": self.opposite}


def _opposite_particles(words: Words) -> Flags:
    """One side alone has "up", say, and the other alone has "down"."""
    found = np.zeros(len(words.batch), bool)
    for particles, opposites in OPPOSITE_PARTICLES:
        (in_t, in_h), (opposite_in_t, opposite_in_h) = (
            words.sides_with(particles),
            words.sides_with(opposites),
        )
        found |= (in_t != in_h) & (opposite_in_t != opposite_in_h) & (in_t != opposite_in_t)
    return found

"""Features that weigh the others' evidence together, so that a short rule can use all of it.

Their round constants were chosen on the training sets.
"""

import numpy as np

from gpsearch.features.ragged import Floats
from gpsearch.features.rich.comparison import Comparison
from gpsearch.features.rich.coverage import Coverage, Weights
from gpsearch.features.rich.order import Links, Roles
from gpsearch.features.rich.polarity import Polarity

# Even a false hypothesis tends to share names and numbers with its text; a true one rarely brings new ones.
FOR_MATCHED = Weights(number=0.6, name=0.8, light=1.2, adverb=1.2, verb=1.2, other=1.2)
AGAINST_MISSING = Weights(number=1.2, name=1, light=0.2, adverb=0.35, verb=0.35, other=0.55)


def support(comparison: Comparison, polarity: Polarity, links: Links, roles: Roles) -> Floats:
    """The evidence for the hypothesis, as a share of all the evidence."""
    credits = comparison.credits
    distortions = (
        0.5 * polarity.is_flipped
        + 0.2 * polarity.is_hedged
        + 0.2 * roles.is_dropped
        + 0.1 * (links.clauses_between > 0)
        + 0.07 * np.log1p(links.words_between)
    )
    missing = (1 - credits) * AGAINST_MISSING.of(comparison) * comparison.words.rarity
    in_favour = 1 + comparison.sum_h(credits * FOR_MATCHED.of(comparison))
    return comparison.has_claim * in_favour / (in_favour + comparison.sum_h(missing + distortions))


def containment(
    comparison: Comparison, coverage: Coverage, polarity: Polarity, links: Links, roles: Roles
) -> Floats:
    """1 where the hypothesis only leaves out or generalises words of the text; each other edit lowers it."""
    edits = comparison.sum_h(
        0.5 * links.is_swapped
        + 0.2 * (links.verbs_between > 0)
        + 0.3 * roles.is_changed
        + 0.1 * (roles.is_dropped | roles.is_added)
    )
    tolerance = 0.5 * np.sqrt(1 + comparison.sum_h(comparison.credits))  # Long sentences survive more edits.
    is_compatible = comparison.has_claim & ~(polarity.negated | polarity.opposite)
    return is_compatible / (1 + (coverage.missing_h + edits) / tolerance)


def denial(coverage: Coverage, polarity: Polarity) -> Floats:
    """One side negates what the other implies: "a dog runs" against "no animal runs", but not the reverse."""
    return polarity.negated / (1 + np.where(polarity.t_negated, coverage.missing_t, coverage.missing_h))


def clash(coverage: Coverage, polarity: Polarity) -> Floats:
    """`denial`, or up to a half for opposites between sides that differ in little else."""
    other_differences = np.maximum(coverage.missing_h + coverage.missing_t - 2, 0)
    return np.maximum(denial(coverage, polarity), 0.5 * polarity.reversed / (1 + other_differences))

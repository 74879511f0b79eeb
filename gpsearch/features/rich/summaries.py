"""Features that weigh the others' evidence together, under round constants chosen on the training sets.

Each takes the `TOTALS` of some pairs.
"""

import numpy as np

from gpsearch.features.ragged import Flags, Floats
from gpsearch.features.rich.terms import Records


def is_negated(totals: Records) -> Flags:
    return totals["t_negated"] + totals["h_negated"] > 0


def has_opposite(totals: Records) -> Flags:
    return totals["antonyms"] + totals["noun_antonyms"] + totals["particles"] > 0


def support(totals: Records) -> Floats:
    """The evidence for the hypothesis, as a share of all the evidence."""
    # Even a false hypothesis tends to share its text's names and numbers; a true one rarely brings new ones.
    in_favour = 1 + 1.2 * totals["credit"] - 0.6 * totals["number_credit"] - 0.4 * totals["name_credit"]
    against = (
        1.2 * totals["number_missing"]
        + totals["name_missing"]
        + 0.2 * totals["light_missing"]
        + 0.35 * totals["verb_missing"]
        + 0.55 * totals["other_missing"]
        + 0.5 * totals["flipped"]
        + 0.2 * (totals["hedged"] + totals["dropped"])
        + 0.1 * totals["clause_gaps"]
        + 0.07 * totals["word_gaps"]
    )
    return in_favour / (in_favour + against)


def containment(totals: Records) -> Floats:
    """1 where the hypothesis only leaves out or generalises words of the text; each other edit lowers it."""
    edits = (
        totals["missing"]
        + 0.5 * totals["swapped"]
        + 0.2 * totals["verb_gaps"]
        + 0.3 * totals["changed"]
        + 0.1 * (totals["dropped"] + totals["added"])
    )
    tolerance = 0.5 * np.sqrt(1 + totals["credit"])  # Long sentences survive more edits.
    return ~(is_negated(totals) | has_opposite(totals)) / (1 + edits / tolerance)


def denial(totals: Records) -> Floats:
    """One side negates what the other implies: "a dog runs" against "no animal runs", but not the reverse."""
    return is_negated(totals) / (1 + np.where(totals["t_negated"], totals["t_missing"], totals["missing"]))


def clash(totals: Records) -> Floats:
    """`denial`, or up to a half for opposites between sides that differ in little else.

    Nouns do not count: what is said of a man may be true of a woman too.
    """
    other_differences = np.maximum(totals["missing"] + totals["t_missing"] - 2, 0)
    is_reversed = totals["antonyms"] + totals["particles"] > 0
    return np.maximum(denial(totals), 0.5 * is_reversed / (1 + other_differences))

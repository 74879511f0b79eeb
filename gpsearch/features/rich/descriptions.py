"""The names and meanings of the alignment's features. Importing this compiles nothing."""

from math import inf

from gpsearch.features.info import AGAINST, FOR, NEITHER, FeatureInfo

RICH_FEATURES = {
    "support": FeatureInfo(
        "Share of the evidence for H: matched words against missing, scattered or negated ones", FOR
    ),
    "containment": FeatureInfo(
        "1 if H only drops or generalises T's words; less for other edits; 0 if they conflict", FOR
    ),
    "clash": FeatureInfo(
        "The sides say the same but for a negation (up to 1) or a pair of opposites (up to 0.5)", AGAINST
    ),
    "denial": FeatureInfo("One side is negated, and the other side covers the negated one", AGAINST),
    "cover_h": FeatureInfo(
        "How well T covers H, each word of T used once; rare words, names and numbers count for more", FOR
    ),
    "cover_t": FeatureInfo("How well H covers T; rare words, names and numbers count for more", NEITHER),
    "cover_exact": FeatureInfo("How well T covers H with the same words alone", FOR),
    "cover_common": FeatureInfo("How well T covers H's words other than names and numbers", FOR),
    "cover_nouns": FeatureInfo("How well T covers H's common nouns", FOR),
    "missing": FeatureInfo(
        "Weight of the words of H that T does not cover, as log(1 + weight)", AGAINST, high=inf
    ),
    "worst_miss": FeatureInfo(
        "Weight of the most important word of H that T does not cover", AGAINST, high=inf
    ),
    "new_names": FeatureInfo("Words of names in H that T lacks, as log(1 + count)", AGAINST, high=inf),
    "new_numbers": FeatureInfo(
        "Numbers, dates and times in H that T lacks, as log(1 + count)", AGAINST, high=inf
    ),
    "substituted": FeatureInfo(
        "Unmatched words of H that face an unmatched word of T, in thirds up to 1", AGAINST
    ),
    "negated": FeatureInfo("1 if just one side negates the shared words", AGAINST),
    "opposite": FeatureInfo(
        "1 if H has an antonym of a word of T, or the opposite particle (up, down)", AGAINST
    ),
    "closeness": FeatureInfo("How near each other H's neighbouring words stand in T", FOR),
    "widest_gap": FeatureInfo(
        "Greatest distance in T between neighbouring matches, as log(1 + distance)", AGAINST, high=inf
    ),
    "swapped": FeatureInfo(
        "Neighbouring matches in the opposite order in T, passives aside, as log(1 + count)",
        AGAINST,
        high=inf,
    ),
    "same_roles": FeatureInfo(
        "Share of H's matched nouns under the same preposition as in T, or under none in both", FOR
    ),
    "length_t": FeatureInfo("Content words in T, as log(1 + count)", NEITHER, high=inf),
}
SUMMARIES = ("support", "containment", "clash", "denial")
"""The features that blend several kinds of evidence under hand-set weights."""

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
    "worst_sentence": FeatureInfo("How well T covers the sentence of H that it covers least", FOR),
    "flipped": FeatureInfo("Share of H's words that are matched, but negated on one side only", AGAINST),
    "hedged": FeatureInfo("Share of H's words that H asserts and T only hedges (may, plans to, if)", AGAINST),
    "wrong_number": FeatureInfo("1 if T gives another number, unit or date for the same thing", AGAINST),
    "wrong_roles": FeatureInfo("1 if two things have exchanged roles, passives allowed for", AGAINST),
    "personal": FeatureInfo("1 if H speaks of I, we or you, and its passage does not", AGAINST),
    "absolute": FeatureInfo("1 if H says all, always or only, and its passage does not", AGAINST),
    "word_gap": FeatureInfo(
        "Mean of log(1 + other words in T between neighbouring matches)", AGAINST, high=inf
    ),
    "verb_gap": FeatureInfo("Share of neighbouring matches with another verb between them in T", AGAINST),
    "clause_gap": FeatureInfo(
        "Share of neighbouring matches that lie more clauses apart in T than in H", AGAINST
    ),
    "lost_preposition": FeatureInfo("Share of H's words that have a preposition in T and none in H", AGAINST),
    "new_preposition": FeatureInfo(
        "Share of H's words that have one preposition in T and another in H", AGAINST
    ),
    "similarity": FeatureInfo("Cosine of the summed word vectors of H and of its passage", FOR),
    "near_h": FeatureInfo("How well T covers H, where a word also earns its best cosine", FOR),
    "near_t": FeatureInfo("How well H covers its passage, where a word also earns its best cosine", NEITHER),
    "farthest": FeatureInfo("How far the worst-covered word of H is from any word of its passage", AGAINST),
    "novelty": FeatureInfo(
        "Weight of H's words times their squared distance from T's, as log(1 + sum)", AGAINST, high=inf
    ),
    "rival": FeatureInfo("Best cosine of an unmatched word of H and one of T, as of cat and dog", AGAINST),
    "length_h": FeatureInfo("Content words in H, as log(1 + count)", NEITHER, high=inf),
    "length_t": FeatureInfo("Content words in T, as log(1 + count)", NEITHER, high=inf),
}
SUMMARIES = ("support", "containment", "clash", "denial")
"""The features that blend several kinds of evidence under hand-set weights."""

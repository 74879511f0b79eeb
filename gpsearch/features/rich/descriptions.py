"""The names and meanings of the alignment's features. Importing this compiles nothing."""

from math import inf

from gpsearch.features.info import AGAINST, FOR, NEITHER, FeatureInfo

_FROM_ALIGNMENT = {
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
    "cover_t": FeatureInfo(
        "How well H covers its passage of T; rare words, names and numbers count for more", NEITHER
    ),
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
    "cover_sentence": FeatureInfo("How well T covers H when each sentence of H may use just one of T's", FOR),
    "cover_tokens": FeatureInfo(
        "Share of H's tokens, function words too, that its passage has as written", FOR
    ),
    "cover_bigrams": FeatureInfo(
        "Share of H's pairs of neighbouring tokens that its passage has as written", FOR
    ),
    "replaced": FeatureInfo(
        "Share of H's unmatched words for which T has a rival: in the same place, or of the same kind",
        AGAINST,
    ),
    "flipped": FeatureInfo("Share of H's words that are matched, but negated on one side only", AGAINST),
    "refuted": FeatureInfo(
        "If one side alone is negated, how well the other side covers its least covered word; else 0", AGAINST
    ),
    "hedged": FeatureInfo("1 if H states what T only hedges (may, plans to, if) or asks", AGAINST),
    "wrong_number": FeatureInfo("1 if T gives another number, unit or date for the same thing", AGAINST),
    "wrong_roles": FeatureInfo("1 if two things have exchanged roles, allowing for passives", AGAINST),
    "conflict": FeatureInfo(
        "1 if T contradicts a word of H: by a negation, an opposite, a number or a role", AGAINST
    ),
    "split_phrase": FeatureInfo("1 if a noun and the word that describes it in H stand apart in T", AGAINST),
    "new_preposition": FeatureInfo(
        "1 if H has a preposition that its passage lacks, other than of, by and than", AGAINST
    ),
    "generalised": FeatureInfo("1 if H has a more general word for one of T's, as dog for poodle", NEITHER),
    "personal": FeatureInfo("1 if H says I or we, or asks a question, and its passage does not", AGAINST),
    "absolute": FeatureInfo("1 if H says all, most, always or only, and its passage does not", AGAINST),
    "clause_gap": FeatureInfo(
        "Share of neighbouring matches that lie more clauses apart in T than in H", AGAINST
    ),
    "late_start": FeatureInfo(
        "Share of T's best sentence that comes before the first word that H covers", AGAINST
    ),
    "length_t": FeatureInfo("Content words in T, as log(1 + count)", NEITHER, high=inf),
}
VECTOR_FEATURES = {
    "similarity": FeatureInfo("Cosine of the summed word vectors of H and of its passage", FOR),
    "near_h": FeatureInfo(
        "How well T covers H, with word vectors for near matches; a word that clashes earns nothing", FOR
    ),
    "worst_sentence": FeatureInfo("The lowest near_h of any one sentence of H", FOR),
    "near_t": FeatureInfo("How well H covers its passage of T, with word vectors for near matches", NEITHER),
    "farthest": FeatureInfo(
        "How far H's least supported word is from its passage, by WordNet and word vectors", AGAINST
    ),
    "late_miss": FeatureInfo(
        "Greatest distance of an unnegated word of H from its passage, times how late it comes",
        AGAINST,
    ),
    "last_miss": FeatureInfo("How far the last word of a sentence of H is from its passage", AGAINST),
    "key_miss": FeatureInfo(
        "Greatest distance of a word of H from its passage, times how informative the word is", AGAINST
    ),
    "new_adjective": FeatureInfo("Greatest distance of an adjective of H from its passage", AGAINST),
    "novelty": FeatureInfo(
        "Weight of H's unsupported words, far and late ones most, as log(1 + weight)",
        AGAINST,
        high=inf,
    ),
}
RICH_FEATURES = _FROM_ALIGNMENT | VECTOR_FEATURES
SUMMARIES = ("support", "containment", "clash", "denial")
"""The features that blend several kinds of evidence under hand-set weights."""

"""Every feature's name and meaning, and the module that computes it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gpsearch.features.info import AGAINST, FOR, NEITHER, FeatureInfo
from gpsearch.features.nli.model import MODEL_FEATURES
from gpsearch.features.rich.descriptions import RICH_FEATURES, SUMMARIES


class Family(NamedTuple):
    """Features that are computed together, and only when one of them is asked for."""

    module: str
    """Has `compute(batch: Batch) -> Mapping[str, Floats]`, with a value for each pair under each name."""
    features: Mapping[str, FeatureInfo]


FAMILIES = (
    Family(
        "gpsearch.features.relatedness",
        {
            "rel_t": FeatureInfo(
                "How well H covers T: mean WordNet relatedness of T's open-class words to H's", NEITHER
            ),
            "rel_h": FeatureInfo(
                "How well T covers H: mean WordNet relatedness of H's open-class words to T's", FOR
            ),
            "rel_t_idf": FeatureInfo("How well H covers T, with rare words counting for more", NEITHER),
            "rel_h_idf": FeatureInfo("How well T covers H, with rare words counting for more", FOR),
        },
    ),
    Family(
        "gpsearch.features.cosine",
        {
            "cos_word": FeatureInfo("Cosine of T's and H's words, each weighted by 1 / its probability", FOR),
            "cos_syn": FeatureInfo(
                "Cosine of the synsets of T's and H's words, weighted by 1 / probability", FOR
            ),
            "cos_ant": FeatureInfo(
                "Cosine of T's synsets and H's antonyms, weighted by 1 / probability", AGAINST
            ),
            "cos_word_log": FeatureInfo(
                "Cosine of T's and H's words, each weighted by -log of its probability", FOR
            ),
            "cos_syn_log": FeatureInfo(
                "Cosine of the synsets of T's and H's words, weighted by -log probability", FOR
            ),
            "cos_ant_log": FeatureInfo(
                "Cosine of T's synsets and H's antonyms, weighted by -log probability", AGAINST
            ),
        },
    ),
    Family("gpsearch.features.rich.family", RICH_FEATURES),
)

FEATURES = {name: info for family in FAMILIES for name, info in family.features.items()}
DESCRIPTIONS = {name: info.description for name, info in FEATURES.items()}
PAPER_FEATURES = ("rel_t", "rel_h", "cos_word", "cos_syn", "cos_ant")
ALL, PLAIN, PAPER = "all", "plain", "paper"
GROUPS = {
    ALL: tuple(FEATURES),
    PLAIN: tuple(name for name in FEATURES if name not in SUMMARIES),
    PAPER: PAPER_FEATURES,
}


def feature_info(names: Sequence[str], recorded: Mapping[str, Any] | None) -> dict[str, FeatureInfo]:
    """What is known of a table's columns. Without `recorded` settings, all are the user's own."""
    if recorded is None:
        return {}
    known = FEATURES | MODEL_FEATURES if "model" in recorded else FEATURES
    return {name: known[name] for name in names if name in known}

"""Every feature's name and meaning, and the module that computes it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gpsearch.errors import InputError, suggestion
from gpsearch.features.info import AGAINST, FOR, NEITHER, FeatureInfo
from gpsearch.features.rich.descriptions import RICH_FEATURES


class Family(NamedTuple):
    """Features that are computed together, and only when one of them is asked for."""

    module: str
    """Has `compute(batch: Batch) -> Mapping[str, Floats]`, with a value for each pair under each name."""
    features: Mapping[str, FeatureInfo]


FAMILIES = (
    Family(
        "gpsearch.features.papers.relatedness",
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
        "gpsearch.features.papers.cosine",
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
GROUPS = {"all": tuple(DESCRIPTIONS), "paper": PAPER_FEATURES}


def resolve_names(selection: str | Sequence[str]) -> tuple[str, ...]:
    """The features meant by `all`, `paper`, `a,b` or a sequence of such names: in order, each once."""
    items = selection.split(",") if isinstance(selection, str) else selection
    names = [name for item in map(str.strip, items) if item for name in GROUPS.get(item, [item])]
    if not names:
        raise InputError("No feature was named. Give 'all', 'paper' or names such as 'rel_t,rel_h'.")
    for name in names:
        if name not in DESCRIPTIONS:
            hint = suggestion(name, [*DESCRIPTIONS, *GROUPS])
            raise InputError(
                f"There is no feature '{name}'.{hint} `gpsearch features --list` shows them all."
            )
    return tuple(dict.fromkeys(names))

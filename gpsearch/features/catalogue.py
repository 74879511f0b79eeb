"""Every feature's name and meaning, and the module that computes it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gpsearch.errors import InputError, suggestion
from gpsearch.features.rich.descriptions import RICH_DESCRIPTIONS


class Family(NamedTuple):
    """Features that are computed together, and only when one of them is asked for."""

    module: str
    """Has `compute(batch: Batch) -> Mapping[str, Floats]`, with a value for each pair under each name."""
    descriptions: Mapping[str, str]


FAMILIES = (
    Family(
        "gpsearch.features.relatedness",
        {
            "rel_t": "How well H covers T: mean WordNet relatedness of T's open-class words to H's",
            "rel_h": "How well T covers H: mean WordNet relatedness of H's open-class words to T's",
            "rel_t_idf": "How well H covers T, with rare words counting for more",
            "rel_h_idf": "How well T covers H, with rare words counting for more",
        },
    ),
    Family(
        "gpsearch.features.cosine",
        {
            "cos_word": "Cosine of T's and H's words, each weighted by 1 / its probability",
            "cos_syn": "Cosine of the synsets of T's and H's words, weighted by 1 / probability",
            "cos_ant": "Cosine of T's synsets and H's antonyms, weighted by 1 / probability",
            "cos_word_log": "Cosine of T's and H's words, each weighted by -log of its probability",
            "cos_syn_log": "Cosine of the synsets of T's and H's words, weighted by -log probability",
            "cos_ant_log": "Cosine of T's synsets and H's antonyms, weighted by -log probability",
        },
    ),
    Family("gpsearch.features.rich.family", RICH_DESCRIPTIONS),
)

DESCRIPTIONS: dict[str, str] = {
    name: text for family in FAMILIES for name, text in family.descriptions.items()
}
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

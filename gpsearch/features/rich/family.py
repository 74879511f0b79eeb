"""All the features that come from the alignment."""

from collections.abc import Callable, Collection

import numpy as np

from gpsearch.features.batch import Batch
from gpsearch.features.ragged import Floats
from gpsearch.features.rich import summaries
from gpsearch.features.rich.alignment import align
from gpsearch.features.rich.clashes import find_clashes
from gpsearch.features.rich.descriptions import RICH_FEATURES
from gpsearch.features.rich.terms import Records
from gpsearch.features.rich.totals import add_up
from gpsearch.features.rich.vectors import add_up_vectors

MOST_SUBSTITUTIONS = 3
_TINY = 1e-12
_CONFLICTS = ("flipped", "antonyms", "noun_antonyms", "particles", "numbers", "roles")

Definitions = dict[str, Callable[[Records], Floats]]


def _share(totals: Records, part: str, whole: str) -> Floats:
    """0 where the whole is."""
    return totals[part] / np.maximum(totals[whole], _TINY)


def _cover(totals: Records, lacking: str, whole: str) -> Floats:
    """The rest of the whole. The two are summed in different orders, so rounding could take it below 0."""
    return np.maximum(1 - _share(totals, lacking, whole), 0)


def _closeness(t: Records) -> Floats:
    return np.where(t["possible_links"], _share(t, "nearness", "possible_links"), t["unmatched"] == 0)


def _same_roles(t: Records) -> Floats:
    return np.where(t["nouns"], _share(t, "same_prepositions", "nouns"), t["unmatched"] == 0)


_FROM_TOTALS: Definitions = {
    "support": summaries.support,
    "containment": summaries.containment,
    "clash": summaries.clash,
    "denial": summaries.denial,
    "cover_h": lambda t: _cover(t, "missing", "weight"),
    "cover_t": lambda t: _cover(t, "t_missing", "t_weight"),
    "cover_exact": lambda t: _cover(t, "inexact", "weight"),
    "cover_common": lambda t: _cover(t, "common_missing", "common_weight"),
    "cover_nouns": lambda t: _cover(t, "noun_missing", "noun_weight"),
    "missing": lambda t: np.log1p(t["missing"]),
    "worst_miss": lambda t: t["worst_miss"],
    "new_names": lambda t: np.log1p(t["new_names"]),
    "new_numbers": lambda t: np.log1p(t["new_numbers"]),
    "substituted": lambda t: np.minimum(np.minimum(t["unmatched"], t["t_unmatched"]) / MOST_SUBSTITUTIONS, 1),
    "negated": lambda t: np.sign(t["t_negated"] + t["h_negated"]),
    "flipped": lambda t: _share(t, "flipped", "words"),
    "hedged": lambda t: np.sign(t["hedged"]),
    "refuted": lambda t: t["refuted"],
    "replaced": lambda t: _share(t, "replaced", "unmatched"),
    "cover_tokens": lambda t: _cover(t, "new_tokens", "tokens"),
    "cover_bigrams": lambda t: _cover(t, "new_bigrams", "bigrams"),
    "cover_sentence": lambda t: _cover(t, "outside_sentence", "weight"),
    "late_start": lambda t: t["t_lead"],
    "opposite": lambda t: np.sign(t["antonyms"] + t["noun_antonyms"] + t["particles"]),
    "wrong_number": lambda t: np.sign(t["numbers"]),
    "wrong_roles": lambda t: np.sign(t["roles"]),
    "conflict": lambda t: np.sign(sum(t[kind] for kind in _CONFLICTS)),
    "split_phrase": lambda t: np.sign(t["split_phrases"]),
    "new_preposition": lambda t: np.sign(t["new_prepositions"]),
    "generalised": lambda t: np.sign(t["generalised"]),
    "personal": lambda t: np.sign(t["personal"]),
    "absolute": lambda t: np.sign(t["absolute"]),
    "closeness": _closeness,
    "widest_gap": lambda t: np.log1p(t["widest_gap"]),
    "clause_gap": lambda t: _share(t, "clause_gaps", "links"),
    "swapped": lambda t: np.log1p(t["swapped"]),
    "same_roles": _same_roles,
    "length_t": lambda t: np.log1p(t["t_words"]),
}
_FROM_VECTORS: Definitions = {
    "similarity": lambda v: v["similarity"],
    "near_h": lambda v: _cover(v, "shortfall", "weight"),
    "worst_sentence": lambda v: 1 - v["worst_sentence"],
    "near_t": lambda v: _cover(v, "t_distance", "t_weight"),
    "farthest": lambda v: v["farthest"],
    "novelty": lambda v: np.log1p(v["novelty"]),
    "late_miss": lambda v: v["late_miss"],
    "last_miss": lambda v: v["last_miss"],
    "key_miss": lambda v: v["key_miss"],
    "new_adjective": lambda v: v["adjective"],
}


def compute(batch: Batch, names: Collection[str] = RICH_FEATURES) -> dict[str, Floats]:
    """Those of the names that belong to this family. The vectors are loaded only if one needs them."""
    features: dict[str, Floats] = {}
    reading = align(batch)
    clashes = find_clashes(batch, reading)
    if wanted := _FROM_TOTALS.keys() & names:
        totals = add_up(batch, reading, clashes)
        features |= {name: _FROM_TOTALS[name](totals) for name in wanted}
    if wanted := _FROM_VECTORS.keys() & names:
        totals = add_up_vectors(batch, reading, clashes)[0]
        features |= {name: _FROM_VECTORS[name](totals) for name in wanted}
    return features

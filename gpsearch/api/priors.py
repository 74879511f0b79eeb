"""What the features declare, as the data that the search takes."""

import logging
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from gpsearch.errors import InputError
from gpsearch.features.catalogue import FEATURES
from gpsearch.features.info import FeatureInfo
from gpsearch.features.probes import probe_pairs
from gpsearch.features.settings import FEATURE_VERSION, FeatureSettings
from gpsearch.labels import ENTAILMENT
from gpsearch.search.priors import Priors
from gpsearch.table import Table


def priors_of(table: Table, info: Mapping[str, FeatureInfo]) -> Priors:
    """There are probes where all features are built in, and one of them can judge all the probes rightly."""
    directions = {name: own.direction for name, own in info.items() if own.direction}
    ranges = {name: (own.low, own.high) for name, own in info.items()}
    is_built_in = all(name in FEATURES and info.get(name) == FEATURES[name] for name in table.names)
    if not (is_built_in and table.settings and table.settings.get("version") == FEATURE_VERSION):
        return Priors(directions, ranges)
    try:
        probes = _probe_table(table.names, FeatureSettings.from_json(table.settings))
    except InputError as error:
        logging.getLogger("gpsearch").warning(
            f"Rules cannot be tried on copies and unrelated claims. {error}"
        )
        return Priors(directions, ranges)
    is_copy = probes.labels == ENTAILMENT
    evidence = probes.values * [directions.get(name, 0) for name in probes.names]
    gaps = evidence[is_copy].min(axis=0) - evidence[~is_copy].max(axis=0)
    if gaps.max() <= 0:
        return Priors(directions, ranges)
    values = {name: probes.column(name).tolist() for name in probes.names}
    return Priors(directions, ranges, values, np.where(is_copy, 1, -1).tolist(), probes.names[gaps.argmax()])


@lru_cache(maxsize=8)
def _probe_table(names: tuple[str, ...], settings: FeatureSettings) -> Table:
    from gpsearch.features.compute import compute_table

    return compute_table(probe_pairs(), names, settings)

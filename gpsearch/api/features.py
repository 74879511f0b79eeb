"""Pairs to a table of features."""

from dataclasses import replace
from pathlib import Path

from gpsearch.api.data import Dataset, Selection, Source
from gpsearch.api.outputs import prepare_output
from gpsearch.arguments import checked
from gpsearch.features.catalogue import ALL, DESCRIPTIONS
from gpsearch.features.settings import FeatureSettings
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.parallel.clusters import cluster
from gpsearch.sources.tables import write_table
from gpsearch.table import Table


@checked
def compute_features(
    pairs: Source,
    output: str | Path | None = None,
    *,
    features: Selection = ALL,
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Table:
    """A row of features for each pair. With `output`, also a CSV with its settings file beside it."""
    path = None if output is None else prepare_output(output, pairs, settings)
    copying = replace(options, label_use="copy") if options.label_use == "interpret" else options
    with cluster(scheduler):
        dataset = Dataset(pairs, copying, settings, jobs, features)
        dataset.pairs("computing features")
        table = dataset.table(dataset.select(features))
    if path is not None:
        write_table(table, path)
    return table


def list_features() -> dict[str, str]:
    """Each feature's name and meaning."""
    return dict(DESCRIPTIONS)

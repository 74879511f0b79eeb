"""What the benchmarks run on. All of it comes from training sets or from a seeded generator."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.features import SHARED, generate_pairs, write_pairs
from gpsearch.features.catalogue import GROUPS
from gpsearch.features.compute import compute_table
from gpsearch.labels import ENTAILMENT, NOT_ENTAILMENT, fold_to_two_way
from gpsearch.rules.evaluate import rule_margin
from gpsearch.rules.parser import parse_rule
from gpsearch.sources import read_data
from gpsearch.table import Table

RTE3_DEV = SHARED / "data" / "rte" / "rte3_dev.xml"
SICK_TRAIN = SHARED / "data" / "sick" / "SICK_train.txt"

_scratch = cache(TemporaryDirectory)


def scratch(name: str) -> Path:
    """A path in a folder that goes when the process ends."""
    return Path(_scratch().name) / name


@cache
def pair_file(length: str, count: int) -> Path:
    path = scratch(f"{length}-{count}.tsv")
    write_pairs(generate_pairs(length, count), path)
    return path


@cache
def corpus_table(path: Path) -> Table:
    table = compute_table(read_data(path), GROUPS["plain"])
    return replace(table, labels=fold_to_two_way(table.labels))


def table_of(rows: int) -> Table:
    """RTE-3 dev where that is long enough, and otherwise generated pairs of its kind."""
    table = corpus_table(RTE3_DEV)
    return (
        table.take(np.arange(rows))
        if rows <= len(table)
        else compute_table(generate_pairs("rte", rows), GROUPS["plain"])
    )


def planted(table: Table, expression: str) -> Table:
    """The same features, labelled by whether the expression is above its median."""
    values = rule_margin(parse_rule(f"{expression} > 0"), table)
    labels = np.where(values > np.median(values), ENTAILMENT, NOT_ENTAILMENT).astype(object)
    return replace(table, labels=labels)


def targets(table: Table) -> np.ndarray:
    return (table.labels == ENTAILMENT).astype(float)

"""The papers' conditions, as the baselines of an evolved rule."""

from dataclasses import replace

import numpy as np

from gpsearch.labels import is_entailment_task
from gpsearch.rules.papers import BUILT_IN, PAPER_PLANE
from gpsearch.rules.rule import Rule
from gpsearch.rules.tuning import fit_constants
from gpsearch.table import Table

_KEPT = tuple(f"baseline_{name}" for name in PAPER_PLANE)


def paper_conditions(train: Table | None = None) -> list[Rule]:
    """The conditions as printed, then each retuned on `train`, where that has their features."""
    printed = list(BUILT_IN.values())
    if train is not None and set(_KEPT) <= train.meta.keys():
        values = np.column_stack([train.meta[name] for name in _KEPT]).astype(np.float64)
        train = replace(train, names=PAPER_PLANE, values=values)
    if train is None or not has_paper_features(train):
        return printed
    return [*printed, *(fit_constants(rule, train) for rule in printed)]


def has_paper_features(table: Table) -> bool:
    """Whether the conditions can be scored on the table: it has their features, and entailment labels."""
    return set(PAPER_PLANE) <= set(table.names) and is_entailment_task(table.labels)


def keeping_paper_features(train: Table, plane: Table) -> Table:
    """`train` with the conditions' features as metadata: there for retuning, and hidden from the search."""
    columns = (plane.column(name).astype(str).astype(object) for name in PAPER_PLANE)
    return replace(train, meta={**train.meta, **dict(zip(_KEPT, columns, strict=True))})

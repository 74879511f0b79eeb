import numpy as np
import pytest

from gpsearch.rules.evaluate import predict
from gpsearch.rules.parser import parse_rule
from gpsearch.table import Table


def _table(columns, labels=None, meta=None):
    rows = len(next(iter(columns.values())))
    labels = np.array([""] * rows if labels is None else labels, dtype=object)
    ids = np.array([str(row) for row in range(rows)], dtype=object)
    return Table(
        ids, labels, tuple(columns), np.column_stack(list(columns.values())).astype(float), meta or {}
    )


@pytest.fixture(scope="session")
def make_table():
    return _table


@pytest.fixture(scope="session")
def planted():
    """Uniform columns a to e, labelled by a rule, with a share of the labels drawn again at random."""

    def table(formula, rows=600, seed=0, noise=0.0, transform=lambda columns: columns):
        rng = np.random.default_rng(seed)
        columns = transform({name: rng.random(rows) for name in "abcde"})
        labels = predict(parse_rule(formula), _table(columns))
        return _table(columns, np.where(rng.random(rows) < noise, rng.permutation(labels), labels))

    return table

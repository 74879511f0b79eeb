"""The four corpora as feature tables, each computed once."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

import gpsearch
from gpsearch import FeatureSettings, Table
from gpsearch.features.settings import DEFAULT_SETTINGS
from gpsearch.table import TEXT_HASH

FILES = {
    "RTE-1": ("rte/rte1_dev.xml", "rte/rte1_test.xml"),
    "RTE-2": ("rte/rte2_dev.xml", "rte/rte2_test.xml"),
    "RTE-3": ("rte/rte3_dev.xml", "rte/rte3_test.xml"),
    "SICK": ("sick/SICK_train.txt", "sick/SICK_test_annotated.txt"),
}
NAMES = tuple(FILES)
RTE = NAMES[:3]
FOLDS = 5

Split = tuple[Table, Table]
"""Training rows and test rows."""


class Corpora:
    """With `held_out`, no test file is opened: a fifth of the training set stands in for it."""

    def __init__(self, shared: Path, held_out: bool) -> None:
        self.folder = shared / "data"
        self.held_out = held_out
        self._tables: dict[tuple[str, FeatureSettings], Table] = {}

    def split(self, name: str, settings: FeatureSettings = DEFAULT_SETTINGS) -> Split:
        train_file, test_file = FILES[name]
        train = self._table(train_file, settings)
        return folds(train)[0] if self.held_out else (train, self._table(test_file, settings))

    def _table(self, file: str, settings: FeatureSettings) -> Table:
        if (file, settings) not in self._tables:
            table = gpsearch.compute_features(self.folder / file, settings=settings)
            self._tables[file, settings] = replace(table, source=Path(file).name)
        return self._tables[file, settings]


def fold_rows(table: Table, count: int = FOLDS) -> list[tuple[np.ndarray, np.ndarray]]:
    """Stratified folds that keep the pairs of one text together."""
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=0)
    return list(splitter.split(table.values, table.labels.astype(str), table.meta[TEXT_HASH].astype(str)))


def folds(table: Table) -> list[Split]:
    return [(table.take(fitted), table.take(held)) for fitted, held in fold_rows(table)]

"""The ten corpora, as pairs and as feature tables."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

import gpsearch
from benchmarks.features import SHARED
from gpsearch import FeatureSettings, Pairs, ReadOptions, Table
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

_YES, _NO = "entailment", "not_entailment"
_BEGIN_LABELS = {"Fully attributable": _YES, "Not fully attributable": _NO, "Generic": _NO}
CORPORA = {
    "rte1": ("rte/rte1_dev.xml", "rte/rte1_test.xml", {}),
    "rte2": ("rte/rte2_dev.xml", "rte/rte2_test.xml", {}),
    "rte3": ("rte/rte3_dev.xml", "rte/rte3_test.xml", {}),
    "sick": ("sick/SICK_train.txt", "sick/SICK_test_annotated.txt", {}),
    "scitail": ("scitail/dev.jsonl", "scitail/test.jsonl", {"labels": {"E": _YES, "N": _NO}}),
    "csnli": ("counterfactual-snli/train.tsv", "counterfactual-snli/test.tsv", {}),
    "mnli": ("mnli/train.tsv", "mnli/test.tsv", {}),
    "begin": (
        "begin/dev.tsv",
        "begin/test.tsv",
        {"label_column": "begin_label", "labels": _BEGIN_LABELS},
    ),
    "fever": (
        "fever-symmetric/dev.jsonl",
        "fever-symmetric/test.jsonl",
        {"labels": {"REFUTES": _NO}},
    ),
    "wice": ("wice/dev.jsonl", "wice/test.jsonl", {"labels": {"partially_supported": _NO}}),
}
HELD_OUT = ("scitail", "mnli")
"""No feature, default or constant was chosen on these two."""
DESIGN = tuple(name for name in CORPORA if name not in HELD_OUT)


def read_pairs(name: str, part: str) -> Pairs:
    """`part` is `train` or `test`."""
    *files, options = CORPORA[name]
    path = SHARED / "data" / files[("train", "test").index(part)]
    return gpsearch.read(path, ReadOptions(**options))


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

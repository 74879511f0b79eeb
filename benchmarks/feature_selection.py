"""The cross-validated evidence for each feature beyond the papers', as Markdown tables. Reads no test set.

python -m benchmarks.feature_selection
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.features import SHARED
from benchmarks.section import markdown_table
from gpsearch.features.catalogue import DESCRIPTIONS, PAPER_FEATURES
from gpsearch.features.compute import compute_table
from gpsearch.features.rich.descriptions import RICH_FEATURES
from gpsearch.sources import read_data
from gpsearch.table import TEXT_HASH, Table

TRAINING_SETS = {
    "RTE-1": "rte/rte1_dev.xml",
    "RTE-2": "rte/rte2_dev.xml",
    "RTE-3": "rte/rte3_dev.xml",
    "SICK": "sick/SICK_train.txt",
}
FOLDS, REPEATS = 5, 3
COVERAGE = ("cover_h",)
SUMMARIES = ("support", "containment", "clash")
LEAST_GAIN = 2
"""In thousandths of log-loss."""


class Task(NamedTuple):
    table: Table
    labels: NDArray[Any]
    splits: list[list[Any]]
    """The folds of each repeat."""


def make_task(table: Table, labels: NDArray[Any]) -> Task:
    """Pairs that share a text share a fold."""
    splitters = (GroupKFold(FOLDS, shuffle=True, random_state=seed) for seed in range(REPEATS))
    return Task(
        table, labels, [list(folds.split(labels, groups=table.meta[TEXT_HASH])) for folds in splitters]
    )


def logistic() -> BaseEstimator:
    return make_pipeline(StandardScaler(), LogisticRegression(C=0.3, solver="newton-cholesky"))


def boosting() -> BaseEstimator:
    return HistGradientBoostingClassifier(max_depth=3, learning_rate=0.05, random_state=0)


def cross_validate(task: Task, names: Sequence[str], model: BaseEstimator) -> tuple[float, float]:
    """Log-loss and accuracy."""
    values, classes = task.table.with_features(names).values, np.unique(task.labels)
    scores = []
    for folds in task.splits:
        chances = cross_val_predict(model, values, task.labels, cv=folds, method="predict_proba")
        scores.append(
            (log_loss(task.labels, chances), np.mean(classes[chances.argmax(axis=1)] == task.labels))
        )
    loss, accuracy = np.mean(scores, axis=0)
    return loss, accuracy


def gains(task: Task, base: Sequence[str]) -> dict[str, float]:
    """How far each feature lowers the base's loss. A member of the base is set against the others."""

    def loss(names: Sequence[str]) -> float:
        if not names:
            return log_loss(task.labels, np.full(len(task.labels), task.labels.mean()))
        return cross_validate(task, names, logistic())[0]

    base_loss = loss(base)
    return {
        name: 1000 * (loss([other for other in base if other != name]) - base_loss)
        if name in base
        else 1000 * (base_loss - loss([*base, name]))
        for name in RICH_FEATURES
    }


def print_gains(tables: dict[str, Table]) -> None:
    tasks = {name: make_task(table, table.labels == "entailment") for name, table in tables.items()}
    tasks["SICK contradiction"] = make_task(tables["SICK"], tables["SICK"].labels == "contradiction")
    columns = [(gains(task, COVERAGE), gains(task, SUMMARIES)) for task in tasks.values()]
    rows = []
    for name in RICH_FEATURES:
        cells = [" / ".join(str(round(gain[name])) for gain in column) for column in columns]
        earns = max(gain[name] for column in columns for gain in column) >= LEAST_GAIN
        rows.append([f"`{name}`", *cells, "yes" if earns else "no"])
    print_table(["Feature", *tasks, "Earns its place"], rows)


def print_feature_sets(tables: dict[str, Table]) -> None:
    tasks = [make_task(table, table.labels) for table in tables.values()]
    trials = [
        ("The papers' five", PAPER_FEATURES, logistic),
        ("`cover_h`", COVERAGE, logistic),
        ("`support`", ("support",), logistic),
        ("`support`, `containment`, `clash`", SUMMARIES, logistic),
        ("All", tuple(DESCRIPTIONS), logistic),
        ("The papers' five", PAPER_FEATURES, boosting),
        ("All", tuple(DESCRIPTIONS), boosting),
    ]
    rows = []
    for title, names, model in trials:
        scores = [cross_validate(task, names, model()) for task in tasks]
        rows.append(
            [title, model.__name__, *(f"{100 * accuracy:.1f} ({loss:.3f})" for loss, accuracy in scores)]
        )
    print_table(["Features", "Model", *tables], rows)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(markdown_table(header, rows), end="\n\n")


def main() -> None:
    tables = {
        name: compute_table(read_data(SHARED / "data" / path), ["all"])
        for name, path in TRAINING_SETS.items()
    }
    print_feature_sets(tables)
    print_gains(tables)


if __name__ == "__main__":
    main()

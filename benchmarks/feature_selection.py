"""Cross-validated accuracy of sets of features on the design corpora, as Markdown. Reads no test set.

python -m benchmarks.feature_selection
"""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import gpsearch
from benchmarks.accuracy.corpora import DESIGN, fold_rows, read_pairs
from benchmarks.section import markdown_table
from gpsearch import Table
from gpsearch.features.rich.descriptions import VECTOR_FEATURES
from gpsearch.features.selection import resolve_names

LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression(alpha=20, solver="newton-cholesky"))
BOOSTING = HistGradientBoostingClassifier(max_depth=3, learning_rate=0.05, random_state=0)
PLAIN = resolve_names("plain")
TRIALS = (
    ("The papers' five", resolve_names("paper"), LOGISTIC),
    ("Plain, without vectors", [name for name in PLAIN if name not in VECTOR_FEATURES], LOGISTIC),
    ("Plain", PLAIN, LOGISTIC),
    ("Plain and the summaries", resolve_names("all"), LOGISTIC),
    ("Plain, by boosting", PLAIN, BOOSTING),
)


def accuracy(table: Table, names: Sequence[str], model: BaseEstimator) -> float:
    values, labels = table.with_features(names).values, table.labels.astype(str)
    return 100 * cross_val_score(model, values, labels, cv=fold_rows(table)).mean()


def main() -> None:
    tables = [gpsearch.compute_features(read_pairs(name, "train")) for name in DESIGN]
    rows = []
    for title, names, model in TRIALS:
        scores = [accuracy(table, names, model) for table in tables]
        rows.append([title, *(f"{score:.1f}" for score in (*scores, np.mean(scores)))])
    print(markdown_table(["Features", *DESIGN, "Mean"], rows))


if __name__ == "__main__":
    main()

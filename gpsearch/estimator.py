"""The scikit-learn face: a transformer from pairs to features, and a classifier that is one readable rule."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gpsearch.api.data import Dataset, Selection
from gpsearch.api.evolving import evolve
from gpsearch.api.rules import RuleSource
from gpsearch.arguments import check_fields
from gpsearch.errors import InputError
from gpsearch.features.catalogue import PLAIN
from gpsearch.features.selection import resolve_names
from gpsearch.features.settings import FeatureSettings, note_changed_definitions, require_same_settings
from gpsearch.labels import NO_LABEL
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import ReadOptions
from gpsearch.parallel.clusters import joblib_jobs
from gpsearch.rules.calibration import probabilities
from gpsearch.rules.evaluate import predict, rule_margin
from gpsearch.search.settings import SearchSettings
from gpsearch.sources.roles import find_roles
from gpsearch.sources.spelling import standard_labels
from gpsearch.table import Table

DEFAULT_GENERATIONS = 200
_FAR = float(np.finfo(np.float32).max)
_NOT_PAIRS = (
    "X must hold a text and a hypothesis in each row. For a dataframe, name their columns with text_column "
    "and hypothesis_column."
)


class FeatureArray(np.ndarray):
    """An array that remembers the table it was made from, so that names and settings pass down a Pipeline.

    Taking rows or pickling keeps the table. Anything else drops it.
    """

    table: Table | None = None

    @classmethod
    def of(cls, table: Table) -> FeatureArray:
        array = table.values.copy().view(cls)
        array.table = table
        return array

    def __getitem__(self, key: Any) -> Any:
        part = super().__getitem__(key)
        rows = key[0] if isinstance(key, tuple) and len(key) == 2 and key[1] is Ellipsis else key
        if self.table is not None and isinstance(rows, slice | list | np.ndarray) and part.ndim == 2:
            part.table = self.table.take(np.arange(len(self))[rows])
        return part

    def __reduce_ex__(self, protocol: Any) -> Any:
        """`Pipeline(memory=...)` and parallel searches pickle the array, and NumPy would drop the table."""
        return np.ndarray.view, (np.asarray(self), type(self)), {"table": self.table}

    def __setstate__(self, state: Any) -> None:
        self.table = state["table"]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


class PairFeatures(TransformerMixin, BaseEstimator):
    """Text/hypothesis pairs to gpsearch's features. It learns nothing, so it needs no fitting.

    `X` is a sequence of `(text, hypothesis)`, an array of two columns, `Pairs`, or a dataframe. The frame's
    columns are found by their usual names, or else by position where there are just two.
    """

    def __init__(
        self,
        features: Selection = PLAIN,
        *,
        settings: FeatureSettings | None = None,
        text_column: str | int | None = None,
        hypothesis_column: str | int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.features = features
        self.settings = settings
        self.text_column = text_column
        self.hypothesis_column = hypothesis_column
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        check_fields(self)
        resolve_names(self.features, settings=self.settings)
        return self

    def transform(self, X: Any) -> FeatureArray:
        check_fields(self)
        source = X if isinstance(X, Pairs) else self._two_columns(X)
        with joblib_jobs(self.n_jobs) as jobs:
            dataset = Dataset(source, settings=self.settings, jobs=jobs, features=self.features)
            dataset.pairs("PairFeatures")
            return FeatureArray.of(dataset.table(resolve_names(self.features, settings=self.settings)))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        return np.array(resolve_names(self.features, settings=self.settings), dtype=object)

    def _two_columns(self, X: Any) -> dict[str, Any]:
        if hasattr(X, "columns"):
            names = list(X.columns)
            options = ReadOptions(text_column=self.text_column, hypothesis_column=self.hypothesis_column)
            roles = find_roles(list(map(str, names)), options, "X")
            if roles.text is not None and roles.hypothesis is not None:
                return {"text": X[names[roles.text]], "hypothesis": X[names[roles.hypothesis]]}
            if roles.text is not None or roles.hypothesis is not None:
                raise InputError(_NOT_PAIRS)
        rows = np.asarray(X, dtype=object)
        if rows.ndim != 2 or rows.shape[1] != 2:
            raise InputError(_NOT_PAIRS)
        return {"text": rows[:, 0], "hypothesis": rows[:, 1]}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.two_d_array = False
        tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = []
        return tags


class ConditionClassifier(ClassifierMixin, BaseEstimator):
    """Evolves one short rule that tells two or three classes apart.

    The parameters are those of `gpsearch.evolve`. The budget is in generations, so that a fit repeats
    exactly; with `time`, it is whichever ends first, and `generations` may be None.

    After `fit`, `rule_` is the whole model, and `run_` holds the front and the estimate on new data.
    """

    def __init__(
        self,
        *,
        generations: int | None = DEFAULT_GENERATIONS,
        time: float | str | None = None,
        patience: int | None = None,
        metric: str = SearchSettings.metric,
        max_size: int | None = SearchSettings.max_size,
        operators: str | Sequence[str] = SearchSettings.operators,
        directions: bool = SearchSettings.directions,
        islands: int = SearchSettings.islands,
        start: RuleSource | Sequence[RuleSource] = (),
        toolbox: Any = None,
        random_state: int | np.random.RandomState | None = SearchSettings.seed,
        n_jobs: int | None = None,
    ) -> None:
        self.generations = generations
        self.time = time
        self.patience = patience
        self.metric = metric
        self.max_size = max_size
        self.operators = operators
        self.directions = directions
        self.islands = islands
        self.start = start
        self.toolbox = toolbox
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        check_fields(self)
        values, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, positions = np.unique(y, return_inverse=True)
        if not 2 <= (count := len(self.classes_)) <= 3:
            raise InputError(
                f"A rule tells two or three classes apart, and y has {count} class{'es' * (count > 1)}."
            )
        if NO_LABEL in self._labels():
            raise InputError("Some labels in y are empty. Leave those rows out.")
        table = _origin(X) or _table(values, getattr(self, "feature_names_in_", None))
        self._names = table.names
        with joblib_jobs(self.n_jobs) as jobs:
            self.run_ = evolve(
                replace(table, labels=self._labels()[positions]),
                time=self.time,
                generations=self.generations,
                metric=self.metric,
                patience=self.patience,
                max_size=self.max_size,
                operators=self.operators,
                directions=self.directions,
                islands=self.islands,
                seed=_seed(self.random_state),
                start=self.start,
                jobs=jobs,
                toolbox=self.toolbox,
            )
        self.rule_ = self.run_.rule
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        table = self._checked(X)
        return self.classes_[self._positions(table)]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The chance of each of `classes_`, by the rule's calibration."""
        table = self._checked(X)
        if (chances := probabilities(self.rule_, table)) is None:
            raise InputError("The fitted rule has no probabilities. Fit the classifier again.")
        columns = np.column_stack([chances.get(label, np.zeros(len(table))) for label in self._labels()])
        if len(self.classes_) == 3 and self.metric == "accuracy":
            _put_verdicts_first(columns, self._positions(table))
        return columns

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The margin of `classes_[1]`; with three classes, a column of margins for each."""
        table, labels = self._checked(X), self._labels()
        margins = np.column_stack([rule_margin(self.rule_, table, label) for label in labels])
        is_given = predict(self.rule_, table)[:, None] == labels
        margins = np.where(np.isfinite(margins), margins, np.where(is_given, _FAR, -_FAR))
        return margins[:, 1] if len(labels) == 2 else margins

    def _positions(self, table: Table) -> NDArray[np.intp]:
        return (predict(self.rule_, table)[:, None] == self._labels()).argmax(axis=1)

    def _labels(self) -> NDArray[Any]:
        return np.array(standard_labels(list(map(str, self.classes_))), dtype=object)

    def _checked(self, X: Any) -> Table:
        check_is_fitted(self, "rule_")
        values = validate_data(self, X, dtype=np.float64, reset=False)
        if (origin := _origin(X)) and origin.settings and self.rule_.settings:
            require_same_settings(origin.settings, self.rule_.settings, "X", "the fitted rule")
            note_changed_definitions(self.rule_.settings, "the fitted rule", origin.settings, "X")
            return origin.with_features(self._names)
        return _table(values, self._names)

    def _repr_mimebundle_(self, **keywords: Any) -> Any:
        if not hasattr(self, "rule_"):
            return super()._repr_mimebundle_(**keywords)
        return {"text/plain": f"{self!r}\n{self.rule_}", "text/latex": self.rule_._repr_latex_()}

    @property
    def _repr_html_(self) -> Any:
        if hasattr(self, "rule_"):
            raise AttributeError(
                "A notebook prefers HTML to the formula, so a fitted classifier offers none."
            )
        return super()._repr_html_


def _put_verdicts_first(chances: NDArray[np.float64], verdicts: NDArray[np.intp]) -> None:
    """scikit-learn expects the predicted class to be the likeliest, and near a boundary it may be second.

    There the classes above it are pooled with it, and it gets the next float up.
    """
    rows = np.flatnonzero(chances.argmax(axis=1) != verdicts)
    is_pooled = chances[rows] >= chances[rows, verdicts[rows], None]
    mean = chances[rows].mean(axis=1, where=is_pooled)
    chances[rows] = np.where(is_pooled, mean[:, None], chances[rows])
    chances[rows, verdicts[rows]] = np.nextafter(mean, 1)


def _origin(X: Any) -> Table | None:
    """The table that `PairFeatures` made, unless the values have since been changed in place."""
    table = X.table if isinstance(X, FeatureArray) else None
    return table if table is not None and np.array_equal(table.values, X) else None


def _table(values: NDArray[np.float64], names: Sequence[str] | None) -> Table:
    rows, columns = values.shape
    names = [f"x{column}" for column in range(columns)] if names is None else names
    ids = np.arange(1, rows + 1).astype(str).astype(object)
    return Table(ids, np.full(rows, NO_LABEL, dtype=object), tuple(names), values, source="X")


def _seed(random_state: Any) -> int:
    """An integer is the seed itself, as for `evolve`."""
    is_integer = isinstance(random_state, int | np.integer)
    return int(random_state if is_integer else check_random_state(random_state).randint(2**31))

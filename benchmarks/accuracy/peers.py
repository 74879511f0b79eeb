"""Other learners on the same features. Each takes training rows, test rows and seconds, and gives labels."""

import math
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.accuracy.corpora import fold_rows
from gpsearch import Table
from gpsearch.labels import CONTRADICTION, ENTAILMENT, NOT_ENTAILMENT, UNKNOWN, Strings, ways_of
from gpsearch.rules.threshold import best_threshold

INNER_FOLDS = 3
MOST_NODES = 25

Formula = Callable[[np.ndarray], np.ndarray]


def tuned(model: Any, grid: dict[str, list], train: Table, scoring: str = "accuracy") -> Any:
    """The model with the best settings under inner cross-validation, refitted on all of `train`."""
    search = GridSearchCV(model, grid, cv=fold_rows(train, INNER_FOLDS), scoring=scoring, error_score="raise")
    return search.fit(train.values, train.labels.astype(str)).best_estimator_


def fit_logistic(train: Table) -> Any:
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000))
    return tuned(model, {"logisticregression__C": list(np.logspace(-3, 2, 11))}, train, "neg_log_loss")


def logistic(train: Table, test: Table, _seconds: float) -> Strings:
    return fit_logistic(train).predict(test.values)


def boosting(train: Table, test: Table, _seconds: float) -> Strings:
    model = HistGradientBoostingClassifier(
        learning_rate=0.05, max_features=0.3, l2_regularization=1.0, early_stopping=False, random_state=0
    )
    grid = {"max_depth": [2, 4, 6], "max_iter": [60, 200]}
    return tuned(model, grid, train, "neg_log_loss").predict(test.values)


def forest(train: Table, test: Table, _seconds: float) -> Strings:
    model = tuned(RandomForestClassifier(100, random_state=0), {"min_samples_leaf": [1, 3, 10, 25]}, train)
    return model.set_params(n_estimators=500).fit(train.values, train.labels.astype(str)).predict(test.values)


def _gplearn_formula(values: np.ndarray, target: np.ndarray, seconds: float) -> Formula:
    """gplearn has no limit on time or size: step it, and keep the best program that is small enough."""
    from gplearn.functions import make_function
    from gplearn.genetic import SymbolicRegressor

    model = SymbolicRegressor(
        function_set=(
            "add",
            "sub",
            "mul",
            "div",
            "min",
            "max",
            "abs",
            make_function(function=np.square, name="square", arity=1),
        ),
        metric="pearson",
        stopping_criteria=1.0,
        parsimony_coefficient=0.001,
        init_depth=(2, 4),
        generations=0,
        warm_start=True,
        low_memory=True,
        random_state=0,
    )
    deadline = monotonic() + seconds
    best: list[Any] = []
    while not best or monotonic() < deadline:
        model.set_params(generations=model.generations + 1).fit(values, target)
        small = [program for program in model._programs[-1] if program.length_ <= MOST_NODES]
        best = sorted([*best, *small], key=lambda program: program.fitness_)[-1:]
    sign = np.sign(np.corrcoef(best[0].execute(values), target)[0, 1])
    return lambda rows: sign * best[0].execute(rows)


def _operon_formula(values: np.ndarray, target: np.ndarray, seconds: float) -> Formula:
    from pyoperon.sklearn import SymbolicRegressor

    from benchmarks.operon import fit

    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,aq,fmin,fmax,abs,square,constant,variable",
        objectives=["r2", "length"],
        model_selection_criterion="bayesian_information_criterion",
        max_length=MOST_NODES,
        optimizer_iterations=3,
        local_search_probability=0.1,
        generations=10**6,
        max_evaluations=10**12,
        max_time=math.ceil(seconds),
        random_state=0,
    )
    fit(model, np.asfortranarray(values), target)
    return lambda rows: model.predict(np.asfortranarray(rows)).astype(float)


def _by_formulas(find: Callable[..., Formula], train: Table, test: Table, seconds: float) -> Strings:
    """An ordered list of thresholded formulas, as in our own rules. The formulas share the time."""
    three_way = ways_of(train.labels) == 3
    *labels, otherwise = (CONTRADICTION, ENTAILMENT, UNKNOWN) if three_way else (ENTAILMENT, NOT_ENTAILMENT)
    scale = StandardScaler().fit(train.values).transform
    holds = []
    for label in labels:
        values, is_label = scale(train.values), train.labels == label
        formula = find(values, is_label.astype(float), seconds / len(labels))
        holds.append(formula(scale(test.values)) > best_threshold(formula(values), is_label).threshold)
        train = train.take(~is_label)
    return np.select(holds, labels, otherwise)


LOGISTIC, GPLEARN, OPERON = "logistic regression", "gplearn", "Operon"
BOOSTING, FOREST = "gradient boosting", "random forest"

PEERS: dict[str, Callable[[Table, Table, float], Strings]] = {
    LOGISTIC: logistic,
    GPLEARN: partial(_by_formulas, _gplearn_formula),
    OPERON: partial(_by_formulas, _operon_formula),
    BOOSTING: boosting,
    FOREST: forest,
}

"""Other learners on the same features. Each takes training rows, test rows and seconds, and gives labels."""

import math
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gpsearch import Table
from gpsearch.labels import CONTRADICTION, ENTAILMENT, NOT_ENTAILMENT, UNKNOWN, Strings, ways_of
from gpsearch.rules.threshold import best_threshold
from gpsearch.table import TEXT_HASH

INNER_FOLDS = 3
MOST_NODES = 25
_OUR_OPERATORS = "add,sub,mul,div,fmin,fmax,abs,square,sqrt,log,exp"
_FURTHER_OPERATORS = (
    "aq,pow,powabs,acos,asin,atan,cbrt,ceil,cos,cosh,floor,logabs,log1p,sin,sinh,sqrtabs,tan,tanh"
)

Formula = Callable[[np.ndarray], np.ndarray]


def logistic_model(folds: Any = INNER_FOLDS) -> GridSearchCV:
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000))
    grid = {"logisticregression__alpha": np.logspace(3, -2, 11)}
    return GridSearchCV(model, grid, cv=folds, scoring="neg_log_loss", error_score="raise")


def _folds(train: Table) -> list[tuple[np.ndarray, np.ndarray]]:
    """Stratified, and with the pairs of one text together."""
    splitter = StratifiedGroupKFold(INNER_FOLDS, shuffle=True, random_state=0)
    return list(splitter.split(train.values, train.labels.astype(str), train.meta[TEXT_HASH].astype(str)))


def _logistic(train: Table, test: Table, _seconds: float) -> Strings:
    return logistic_model(_folds(train)).fit(train.values, train.labels.astype(str)).predict(test.values)


def _forest(train: Table, test: Table, _seconds: float) -> Strings:
    model, labels = RandomForestClassifier(60, random_state=0), train.labels.astype(str)
    grid = GridSearchCV(model, {"min_samples_leaf": [1, 4, 15]}, cv=_folds(train), refit=False)
    best = grid.fit(train.values, labels).best_params_
    return model.set_params(n_estimators=300, **best).fit(train.values, labels).predict(test.values)


def _gplearn_formula(values: np.ndarray, target: np.ndarray, seconds: float) -> Formula:
    """gplearn has no limit on time or size: step it, and keep the best program that is small enough."""
    from gplearn.functions import make_function
    from gplearn.genetic import SymbolicRegressor

    square = make_function(function=np.square, name="square", arity=1)
    model = SymbolicRegressor(
        function_set=("add", "sub", "mul", "div", "min", "max", "abs", "sqrt", "log", square),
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


def _operon_formula(operators: str, values: np.ndarray, target: np.ndarray, seconds: float) -> Formula:
    from pyoperon.sklearn import SymbolicRegressor

    from benchmarks.operon import fit

    model = SymbolicRegressor(
        allowed_symbols=f"{operators},constant,variable",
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
    return lambda rows: np.nan_to_num(model.predict(np.asfortranarray(rows))).astype(float)


def _by_formulas(
    find: Callable[..., Formula], train: Table, test: Table, seconds: float, standardise: bool = True
) -> Strings:
    """An ordered list of thresholded formulas, as in our own rules. The formulas share the time."""
    three_way = ways_of(train.labels) == 3
    *labels, otherwise = (CONTRADICTION, ENTAILMENT, UNKNOWN) if three_way else (ENTAILMENT, NOT_ENTAILMENT)
    scale = StandardScaler(with_mean=standardise, with_std=standardise).fit(train.values).transform
    holds = []
    for label in labels:
        values, is_label = scale(train.values), train.labels == label
        formula = find(values, is_label.astype(float), seconds / len(labels))
        holds.append(formula(scale(test.values)) > best_threshold(formula(values), is_label).threshold)
        train = train.take(~is_label)
    return np.select(holds, labels, otherwise)


LOGISTIC = "logistic regression"
PEERS = {
    LOGISTIC: _logistic,
    "random forest": _forest,
    "gplearn": partial(_by_formulas, _gplearn_formula),
    "Operon": partial(_by_formulas, partial(_operon_formula, _OUR_OPERATORS)),
}
OPERONS = {
    name: partial(_by_formulas, partial(_operon_formula, operators), standardise=False)
    for name, operators in {
        "all its operators": f"{_OUR_OPERATORS},{_FURTHER_OPERATORS}",
        "gpsearch's operators": _OUR_OPERATORS,
    }.items()
}
"""For the hidden inequalities, whose ratios and products centred columns would obscure."""


def peer_score(peer: str, train: Table, test: Table, seconds: float) -> dict[str, float]:
    return {"accuracy": float(np.mean((PEERS | OPERONS)[peer](train, test, seconds) == test.labels))}

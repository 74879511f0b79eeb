"""The classifier on scikit-learn's small tables."""

from sklearn import datasets
from sklearn.metrics import accuracy_score
from sklearn.model_selection import StratifiedKFold

from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.peers import LOGISTIC, logistic_model
from benchmarks.accuracy.plan import Figures, Plan
from gpsearch import ConditionClassifier

TABLES = {
    "Wine": datasets.load_wine,
    "Breast cancer": datasets.load_breast_cancer,
    "Iris": datasets.load_iris,
}
OURS = "ConditionClassifier"
FOLDS = 10


def measure(plan: Plan) -> Figures:
    folds = range(1 if plan.quick else FOLDS)
    keys = [(name, learner, fold) for name in TABLES for learner in (OURS, LOGISTIC) for fold in folds]
    found = plan.run(_fold, {key: key for key in keys})
    rows = [
        {"data": name, "search": learner, "fold": fold, **it} for (name, learner, fold), it in found.items()
    ]
    return {"folds": len(folds), "rows": rows}


def _fold(name: str, learner: str, fold: int) -> Figures:
    values, labels = TABLES[name](return_X_y=True)
    fitted, held = list(StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(values, labels))[fold]
    model = ConditionClassifier(random_state=0) if learner == OURS else logistic_model()
    predicted = model.fit(values[fitted], labels[fitted]).predict(values[held])
    return {"accuracy": accuracy_score(labels[held], predicted)}


def page(figures: Figures) -> str:
    return md.blocks(
        "## Other tables",
        f"""Accuracy on scikit-learn's small data sets, over {figures["folds"]} stratified folds. `{OURS}` has
        its defaults, and the penalty of logistic regression is tuned inside each fold.""",
        md.percent_table({it: md.column(figures["rows"], it) for it in (OURS, LOGISTIC)}, "Data"),
    )

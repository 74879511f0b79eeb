import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import gpsearch
from gpsearch import ConditionClassifier, FeatureSettings, InputError, PairFeatures
from gpsearch.rules.structure import features_of
from tests.api.toy import QUICK, pair_rows, planted_columns

FRAME = pd.DataFrame(pair_rows())
PAIRS = list(zip(FRAME.text, FRAME.hypothesis, strict=True))


def planted(seed):
    frame = pd.DataFrame(planted_columns(seed))
    return frame, frame.pop("label")


@estimator_checks.parametrize_with_checks(
    [ConditionClassifier(generations=5, islands=1)],
    expected_failed_checks=lambda _: {"check_dtype_object": "fits four classes"},
)
def test_the_classifier_passes_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_get_params_invariance",
        "check_set_params",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_valid_tag_types",
        "check_mixin_order",
    ],
)
def test_the_transformer_passes_the_checks_that_need_no_numeric_input(check):
    getattr(estimator_checks, check)("PairFeatures", PairFeatures())


@pytest.mark.parametrize(
    "X",
    [PAIRS, np.array(PAIRS), FRAME, FRAME[["hypothesis", "text"]], pd.DataFrame(PAIRS), gpsearch.read(FRAME)],
    ids=["list", "array", "frame", "by name", "by position", "Pairs"],
)
def test_pairs_in_any_shape_give_the_same_features(X):
    assert np.array_equal(
        PairFeatures("paper").transform(X), gpsearch.compute_features(FRAME, features="paper").values
    )


@pytest.mark.parametrize("X", [FRAME.text, FRAME[["text", "label"]], FRAME[["task", "hint", "label"]]])
def test_rows_that_are_not_pairs_are_refused(X):
    with pytest.raises(InputError, match="a text and a hypothesis"):
        PairFeatures().transform(X)


def test_pandas_output_keeps_the_index_and_names_the_columns():
    found = PairFeatures("rel_h,rel_t").set_output(transform="pandas").fit_transform(FRAME[10:20])
    assert (list(found.columns), list(found.index)) == (["rel_h", "rel_t"], list(range(10, 20)))


def test_a_plain_pipeline_gives_a_rule_that_stands_alone():
    settings = FeatureSettings(tagger="none")
    model = make_pipeline(PairFeatures("paper", settings=settings), ConditionClassifier(**QUICK))
    rule = model.fit(PAIRS, FRAME.label)[-1].rule_
    assert rule.settings == settings.to_json()
    assert gpsearch.score(FRAME, rule).rules[0].seen_in_training == len(FRAME)
    assert np.array_equal(
        gpsearch.predict(rule, FRAME).labels, pickle.loads(pickle.dumps(model)).predict(PAIRS)
    )


def test_a_pipelines_cache_changes_nothing(tmp_path):
    steps = PairFeatures("paper", settings=FeatureSettings(tagger="none")), ConditionClassifier(**QUICK)
    plain, *cached = (
        make_pipeline(*map(clone, steps), memory=memory).fit(PAIRS, FRAME.label)[-1].rule_
        for memory in (None, str(tmp_path), str(tmp_path))
    )
    for rule in cached:
        assert (rule, rule.settings, rule.training_pairs) == (plain, plain.settings, plain.training_pairs)


def test_names_survive_a_split_of_the_rows():
    X, X_test, y, y_test = train_test_split(
        PairFeatures("rel_h").transform(PAIRS), FRAME.label, random_state=0
    )
    model = ConditionClassifier(**QUICK).fit(X, y)
    assert (features_of(model.rule_), model.score(X_test, y_test)) == (("rel_h",), 1)


@pytest.mark.parametrize(
    "change", [StandardScaler().fit_transform, lambda X: X * 2, lambda X: X[:, ::-1], lambda X: X.__imul__(2)]
)
def test_changed_numbers_no_longer_pass_for_our_features(change):
    X = change(PairFeatures("rel_h,rel_t").transform(PAIRS))
    rule = ConditionClassifier(**QUICK).fit(X, FRAME.label).rule_
    assert rule.settings is None
    assert set(features_of(rule)) <= {"x0", "x1"}


def test_features_made_with_other_settings_are_refused():
    model = ConditionClassifier(**QUICK).fit(PairFeatures("rel_h").transform(PAIRS), FRAME.label)
    with pytest.raises(InputError, match="different feature settings"):
        model.predict(PairFeatures("rel_h", settings=FeatureSettings(wordnet="none")).transform(PAIRS))


def test_the_classifier_finds_the_rule_that_evolve_finds_and_names_the_columns():
    model = ConditionClassifier(random_state=3, **QUICK).fit(*planted(1))
    assert model.rule_ == gpsearch.evolve(planted_columns(1), seed=3, **QUICK).rule
    assert {"a", "b"} <= set(features_of(model.rule_))


@pytest.mark.parametrize("classes", [(False, True), (9, 10), ("entailment", "not_entailment"), (7, -1, 3)])
def test_classes_of_any_type_come_back_and_agree_with_the_margins(classes):
    X, _ = planted(1)
    y = np.array(classes)[(X.a * len(classes)).astype(int)]
    model = ConditionClassifier(**QUICK).fit(X, y)
    margins = model.decision_function(X)
    chosen = (margins > 0).astype(int) if len(classes) == 2 else margins.argmax(axis=1)
    assert np.array_equal(model.classes_[chosen], model.predict(X))
    assert model.score(X, y) > 0.95
    assert np.mean(model.classes_[model.predict_proba(X).argmax(axis=1)] == y) > 0.95


def test_it_works_in_cross_validation_and_grid_search():
    model = make_pipeline(PairFeatures("paper"), ConditionClassifier(**QUICK))
    assert cross_val_score(model, FRAME, FRAME.label, cv=2, scoring="roc_auc").min() > 0.95
    grid = GridSearchCV(
        model, {"pairfeatures__features": ["rel_t_idf", "paper"]}, cv=2, error_score="raise"
    ).fit(PAIRS, FRAME.label)
    assert grid.best_score_ == 1
    assert set(features_of(grid.best_estimator_[-1].rule_)) <= set(gpsearch.list_features())


def test_a_users_operator_is_called_after_cloning():
    toolbox, calls = gpsearch.default_toolbox(), []
    toolbox.register("mate", lambda population, habitat: calls.append(1) or population)
    clone(ConditionClassifier(toolbox=toolbox, **QUICK)).fit(*planted(1))
    assert calls


def test_a_notebook_shows_the_fitted_formula():
    model = ConditionClassifier(**QUICK)
    assert "text/html" in model._repr_mimebundle_()
    model.fit(*planted(1))
    assert model._repr_mimebundle_()["text/latex"] == model.rule_._repr_latex_()
    assert not hasattr(model, "_repr_html_")


@pytest.mark.parametrize("metric", ["f1", "recall@0.9"])
def test_entailment_is_the_positive_class_however_it_is_spelt(metric):
    X, y = planted(1)
    X = X[["a"]]  # Alone it decides only some rows, so the positive class moves the threshold.
    spelt = y.map({"entailment": "ENTAILMENT", "not_entailment": "NOT ENTAILMENT"})
    standard, model = (ConditionClassifier(metric=metric, **QUICK).fit(X, labels) for labels in (y, spelt))
    assert model.rule_ == standard.rule_
    assert ((model.predict(X) == "ENTAILMENT") == (standard.predict(X) == "entailment")).all()


@pytest.mark.parametrize(
    "classes", [(0, 1), (False, True), ("no", "yes"), (0.0, 1.0), ("low", "unknown", "high")]
)
def test_the_rule_scores_the_data_that_it_was_fitted_on(classes, tmp_path):
    X, _ = planted(1)
    y = np.array(classes)[(X.a * len(classes)).astype(int)]
    model = ConditionClassifier(**QUICK).fit(X, y)
    X.assign(label=y).to_csv(tmp_path / "data.csv", index=False)
    for data in (X.assign(label=y), tmp_path / "data.csv"):
        scores = gpsearch.score(data, model.rule_)
        assert scores.rules[0].accuracy == model.score(X, y)
        assert "entail" not in scores.text(details=True)

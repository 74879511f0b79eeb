"""Python functions as features."""

from functools import partial

import numpy as np
import pytest

import gpsearch
from gpsearch import FeatureFunction, InputError
from gpsearch.api.data import Dataset
from gpsearch.features.info import AGAINST, FOR, NEITHER

ROWS = [
    {
        "text": f"Lamp {n} is lit.",
        "hypothesis": f"Lamp {n} is lit{'.?'[n % 2]}",
        "label": ("entailment", "not_entailment")[n % 2],
    }
    for n in range(40)
]


def asks(texts, hypotheses):
    """Whether H is a question.

    More words."""
    return [hypothesis.endswith("?") for hypothesis in hypotheses]


def test_a_rule_is_evolved_on_a_function_and_needs_it_on_pairs_but_not_on_its_table(tmp_path):
    gpsearch.evolve(ROWS, tmp_path / "run", features=["paper", asks], generations=5, islands=1)
    labels = [row["label"] for row in ROWS]
    assert gpsearch.predict(tmp_path / "run", ROWS, features=[asks]).labels.tolist() == labels
    assert gpsearch.predict(tmp_path / "run", tmp_path / "run/train.csv").labels.tolist() == labels
    assert gpsearch.score(ROWS, tmp_path / "run", features=asks).to_json()["rules"][0]["accuracy"] == 1
    explained = gpsearch.explain(tmp_path / "run", "It rains.", "Does it?", features=[asks])
    assert (explained.verdict, explained.values) == ("not_entailment", {"asks": 1})
    assert "Whether H is a question" in repr(explained)
    with pytest.raises(InputError, match=r"features=\[asks\]"):
        gpsearch.predict(tmp_path / "run", ROWS)


def test_functions_stand_where_they_are_named():
    longer = FeatureFunction(lambda texts, _: map(len, texts), "letters")
    table = gpsearch.compute_features(ROWS[:2], features=[asks, "rel_h", longer])
    assert (table.names, table.values.tolist()) == (("asks", "rel_h", "letters"), [[0, 1, 14], [1, 1, 14]])
    transformer = gpsearch.PairFeatures([asks, longer])
    assert transformer.fit_transform([("A b.", "C?")]).tolist() == [[1, 4]]
    assert transformer.get_feature_names_out().tolist() == ["asks", "letters"]


def test_each_kind_of_feature_declares_itself_but_a_files_column():
    dataset = Dataset(
        [ROWS[0] | {"mine": 1}], features=[asks, FeatureFunction(asks, "q", "A question", "against")]
    )
    info = dataset.info(["rel_h", "asks", "q", "mine", "nli_entailment"])
    assert {name: it.direction for name, it in info.items()} == {
        "rel_h": FOR,
        "asks": NEITHER,
        "q": AGAINST,
        "nli_entailment": FOR,
    }
    assert (info["asks"].description, info["q"].description) == ("Whether H is a question", "A question")


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (0.5, "one number for each pair"),
        ([1], "one number for each pair"),
        ([[1, 2], [3, 4]], "one number for each pair"),
        (["a", "b"], "one number for each pair"),
        ([1, np.nan], "gave nan for pair 2"),
        ([None, 1], "gave nan for pair 1"),
    ],
)
def test_a_result_that_is_not_a_number_for_each_pair_is_refused(result, message):
    with pytest.raises(InputError, match=message):
        gpsearch.compute_features(ROWS[:2], features=FeatureFunction(lambda *_: result, "mine"))


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (lambda: [lambda *_: 1], "needs a name"),
        (lambda: [partial(asks)], "needs a name"),
        (lambda: [FeatureFunction(asks, "rel_h")], "already a feature"),
        (lambda: [asks, FeatureFunction(len, "asks")], "already a feature"),
        (lambda: [FeatureFunction(asks, direction="up")], "'for', 'against' or 'neither'"),
    ],
)
def test_a_badly_declared_function_is_refused(features, message):
    with pytest.raises(InputError, match=message):
        gpsearch.compute_features(ROWS, features=features())

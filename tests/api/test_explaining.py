import re

import pytest

import gpsearch
from gpsearch import InputError
from tests.api.test_predicting import with_chances

PAIR = ("A car stopped.", "An automobile exploded.")


def test_the_terms_add_up_to_the_margin():
    found = gpsearch.explain(with_chances("2 * a - b > 0.5"), values={"a": 1, "b": 0.5, "unused": "text"})
    [comparison] = found.comparisons
    assert comparison.terms == [("+ 2 * a", 2), ("- b", -0.5), ("- 0.5", -0.5)]
    assert (comparison.margin, found.margin, found.probability) == (1, 1, pytest.approx(0.881, abs=1e-3))
    assert "entailment 88.1%, not_entailment 11.9%" in str(found)


def test_own_columns_and_functions_stand_beside_our_features():
    def longer(texts, hypotheses):
        """How many characters longer the hypothesis is."""
        return [len(hypothesis) - len(text) for text, hypothesis in zip(texts, hypotheses, strict=True)]

    found = gpsearch.explain("rel_h + longer > mine", *PAIR, values={"mine": 3}, features=[longer])
    assert found.values == {"rel_h": 0.45, "longer": 9, "mine": 3}
    assert "How many characters longer" in str(found)


def test_own_classes_are_explained_without_talk_of_entailment():
    found = gpsearch.explain('if negated > 1 then "malignant" else "benign"', values={"negated": 2})
    assert found.verdict == "malignant"
    assert "entail" not in str(found).lower()
    assert not found.meanings


@pytest.mark.parametrize(
    ("arguments", "values", "message"),
    [
        (("mine > 1", *PAIR), None, "does not compute"),
        (("rel_hh > 1", *PAIR), None, "Did you mean 'rel_h'"),
        (("rel_h > 1",), None, "Give a text and a hypothesis"),
        (("a + b > c",), {"b": 1}, "needs 'a', 'c'"),
        (("rel_h > 1", "A car."), None, "Give both"),
        (("mine > 1",), {"mine": "high"}, "finite number"),
    ],
)
def test_what_the_rule_lacks_is_named(arguments, values, message):
    with pytest.raises(InputError, match=message):
        gpsearch.explain(*arguments, values=values)


def test_a_clash_and_the_weakest_sentence_are_shown():
    found = gpsearch.explain(
        "general", "The ferry never left Oban.", "The ferry left Oban. Tickets cost little."
    )
    assert [clash.kind for clash in found.clashes] == ["negation"]
    assert re.search(r"negation +.*never", str(found))
    first, second = found.to_json()["sentences"]
    assert first["support"] > second["support"]
    assert f"{second['support']:.2f}  H: Tickets cost little." in str(found)

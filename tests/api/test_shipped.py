import csv

import pytest

import gpsearch
from gpsearch.api.rules import SHIPPED
from gpsearch.features.settings import DEFAULT_SETTINGS, without_model
from gpsearch.rules.structure import features_of

PASSAGE = (
    "The lighthouse was built in 1874 by a Danish engineer. It is 31 metres tall, and its lamp is not lit in "
    "summer. The keeper trained the harbour master. The island may get a new pier. "
    "Visitor numbers rose last year."
)


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def verdicts(rows, prefix=""):
    pairs = [(row[f"{prefix}text"], row[f"{prefix}hypothesis"]) for row in rows]
    return gpsearch.predict("general", pairs).labels.tolist()


@pytest.mark.parametrize(
    ("supported", "unsupported"),
    [
        ("The lamp is not lit in summer.", "The lamp is lit in summer."),
        ("The harbour master was trained by the keeper.", "The harbour master trained the keeper."),
        (
            "A Danish engineer built the lighthouse in 1874.",
            "A Danish engineer built the lighthouse in 1847.",
        ),
        ("It is 31 m tall.", "It is 31 feet tall."),
        ("It is over 30 metres tall.", "It is under 30 metres tall."),
        ("The island may get a pier.", "The island got a new pier."),
        ("Visitor numbers increased last year.", "Visitor numbers fell last year."),
        ("The lighthouse was constructed in 1874.", "The lighthouse was built by a Spanish monk."),
        ("Sure! The lighthouse was built in 1874.", "Sure! It has a cafe."),
        (PASSAGE, f"{PASSAGE} Puffins nest on the cliffs."),
    ],
)
def test_general_tells_a_supported_claim_from_its_near_miss(supported, unsupported):
    found = gpsearch.predict("general", [(PASSAGE, supported), (PASSAGE, unsupported)])
    assert found.labels.tolist() == ["entailment", "not_entailment"]


def test_general_gets_plain_sense_right(shared):
    rows = rows_of(shared / "cases" / "plain-sense.csv")
    assert verdicts(rows) == [row["label"] for row in rows]


def test_general_gives_one_verdict_however_a_pair_is_typed(shared):
    rows = rows_of(shared / "cases" / "same-meaning.csv")
    assert verdicts(rows, "typed_") == verdicts(rows)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_rule_has_probabilities_and_was_evolved_on_todays_features(name):
    rule = gpsearch.load_rule(name)
    assert rule.calibration is not None
    assert without_model(rule.settings) == without_model(DEFAULT_SETTINGS.to_json())
    assert ("nli_entailment" in features_of(rule)) == (name == "general-nli")

"""Whatever it was trained on, a default rule follows common sense."""

from dataclasses import replace

import numpy as np
import pytest

import gpsearch
from gpsearch.features.catalogue import FEATURES
from gpsearch.rules.evaluate import predict
from gpsearch.rules.structure import features_of

QUICK = {"generations": 40, "islands": 1}
TEXTS = [
    "The ferry leaves at noon.",
    "He is here.",
    "Rosa did not sell the farm in 1987, because her brother may want it.",
    "Bees dance. Their hive is behind the old mill. Nobody keeps them.",
]
LONG = " ".join(
    f"The {who} {what} on day {day}."
    for day in range(20)
    for who in ("mayor", "nurse", "driver", "judge")
    for what in ("signed a letter", "crossed the square", "bought some bread", "missed the train")
)
UNRELATED = [
    (text, claim) for text in (*TEXTS, LONG) for claim in ("Bananas are purple.", "A comet struck Jupiter.")
]


def training_table(rows, seed, is_shuffled):
    rng, table = np.random.default_rng(seed), gpsearch.bundled_table("rte3-dev")
    table = table.take(rng.choice(len(table), rows, replace=False))
    return replace(table, labels=rng.permutation(table.labels)) if is_shuffled else table


@pytest.mark.parametrize(
    ("rows", "seed", "is_shuffled"), [(20, 0, True), (80, 1, True), (80, 2, False), (400, 3, True)]
)
def test_every_rule_accepts_copies_and_rejects_unrelated_claims(rows, seed, is_shuffled):
    run = gpsearch.evolve(training_table(rows, seed, is_shuffled), **QUICK)
    labels = gpsearch.predict(run.rule, [(text, text) for text in TEXTS] + UNRELATED).labels
    assert list(labels) == ["entailment"] * len(TEXTS) + ["not_entailment"] * len(UNRELATED)


def test_no_rule_of_a_front_goes_against_a_direction_anywhere():
    table, rng = training_table(300, 0, False), np.random.default_rng(0)
    info = [FEATURES[name] for name in table.names]
    lows, highs = np.array([(own.low, min(own.high, 9)) for own in info]).T
    anywhere = replace(table, values=rng.uniform(lows, highs, table.values.shape) ** 2 / highs)
    steps = rng.random(table.values.shape) * (rng.random(table.values.shape) < 0.2)
    more = replace(
        table, values=(anywhere.values + steps * [own.direction for own in info]).clip(lows, highs)
    )
    for entry in gpsearch.evolve(table, generations=200, islands=1).front:
        before, after = (predict(entry.rule, it) == "entailment" for it in (anywhere, more))
        assert (after >= before).all()


def test_directions_can_be_lifted():
    table = training_table(300, 0, False)
    table = replace(
        table, labels=np.where(table.column("new_names") > 0, "entailment", "not_entailment").astype(object)
    )
    options = gpsearch.ReadOptions(labels={"entailment": "entailment"})
    free, bound = (gpsearch.evolve(table, directions=it, options=options, **QUICK) for it in ("off", "on"))
    assert features_of(free.rule) == ("new_names",) and (predict(free.rule, table) == table.labels).all()
    assert np.mean(predict(bound.rule, table) == table.labels) < 0.9

import gc
import io
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import gpsearch
from gpsearch import InputError
from gpsearch.rules.rule import Calibration, Curve
from tests.api.toy import pair_rows, read_rows
from tests.test_docs import EXAMPLES

THREE_WAY = "if a > 1 then entailment else if a < -1 then contradiction else unknown"
TUPLES = [(row["text"], row["hypothesis"]) for row in pair_rows()]


def with_chances(formula, *labels):
    """Its log-odds are 4 * m / (1 + |m|): a margin of 1 gives 0.881, and one of 0.25 gives 0.690."""
    labels = labels or ("entailment", "not_entailment")
    curves = (Curve(0, 4, 4, 1),) * (len(labels) - 1)
    return replace(gpsearch.load_rule(formula), calibration=Calibration(labels, curves))


def test_a_row_is_unsure_where_the_chance_of_its_own_label_is_low(tmp_path):
    found = gpsearch.predict(
        with_chances("a > 0"), {"a": [1, 0.25, -0.25, -1]}, tmp_path / "o.csv", unsure=0.8
    )
    assert found.labels.tolist() == ["entailment", "unsure", "unsure", "not_entailment"]
    written = [float(row["probability"]) for row in read_rows(tmp_path / "o.csv")]
    assert written == found.probabilities.tolist() == pytest.approx([0.881, 0.690, 0.310, 0.119], abs=1e-3)


def test_folding_to_two_ways_adds_the_chances_up():
    rule = with_chances(THREE_WAY, "entailment", "contradiction", "unknown")
    assert gpsearch.predict(rule, {"a": [-1]}, unsure=0.8).labels.tolist() == ["unsure"]
    assert gpsearch.predict(rule, {"a": [-1]}, unsure=0.8, ways=2).labels.tolist() == ["not_entailment"]


def test_the_fallback_sees_only_the_unsure_rows(tmp_path):
    seen = []

    def slow(texts, hypotheses):
        seen.extend(texts)
        return [-2, 3]

    data = {"text": list("wxyz"), "hypothesis": list("wxyz"), "a": [1, 0.25, -0.25, -1]}
    keywords = {"fallback": "slow > 0", "features": [slow]}
    gpsearch.predict(with_chances("a > 0"), data, unsure=0.6, **keywords)
    found = gpsearch.predict(with_chances("a > 0"), data, tmp_path / "o.csv", unsure=0.8, **keywords)
    assert seen == ["x", "y"]
    assert found.labels.tolist() == ["entailment", "not_entailment", "entailment", "not_entailment"]
    assert (found.margins.tolist(), found.unsure.tolist()) == ([1, -2, 3, -1], [False, True, True, False])
    assert [bool(row["probability"]) for row in read_rows(tmp_path / "o.csv")] == [True, False, False, True]


def test_a_fallback_answers_in_the_first_rules_terms():
    folded = gpsearch.predict(with_chances("a < -2"), {"a": [-1.9]}, unsure=0.8, fallback=THREE_WAY)
    assert folded.labels.tolist() == ["not_entailment"]
    rule = with_chances('if a > 0 then "red" else "blue"', "red", "blue")
    other = with_chances('if a > -0.75 then "blue" else "red"', "blue", "red")
    found = gpsearch.predict(rule, {"a": [0.25]}, unsure=0.8, fallback=other)
    assert (found.labels[0], found.margins[0], found.positive_label) == ("blue", -1, "red")
    assert found.probabilities[0] == pytest.approx(0.119, abs=1e-3)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"unsure": 80}, "from 0 to 1"),
        ({"unsure": float("nan")}, "from 0 to 1"),
        ({"fallback": "a > 1"}, "Say which"),
        ({"rule": "a > 0", "unsure": 0.8}, "Retune it"),
        ({"unsure": 0, "fallback": "b > 1"}, "no feature 'b'"),
        ({"unsure": 0.8, "fallback": 'if a > 0 then "red" else "blue"'}, "must give the labels"),
        ({"unsure": 0.8, "submission": "out.xml"}, "no place for an unsure"),
    ],
)
def test_an_unsure_band_that_cannot_work_is_refused(fault, message):
    with pytest.raises(InputError, match=message):
        gpsearch.predict(**{"rule": with_chances("a > 0"), "data": {"a": [1]}} | fault)


def test_tuples_are_judged_as_a_file_is(pairs):
    expected = gpsearch.predict("general", pairs).margins.tolist()
    for data in (TUPLES, iter(TUPLES), [list(pair) for pair in TUPLES], np.array(TUPLES)):
        assert gpsearch.predict("general", data).margins.tolist() == expected
    assert gpsearch.predict("general", TUPLES[1]).margins.tolist() == expected[1:2]
    assert gpsearch.predict("general", []).margins.tolist() == []


def test_threads_get_the_answers_of_one_batch():
    pairs = [(f"{text} Zorb{row} ran.", f"Zorb{row} {claim}") for row, (text, claim) in enumerate(TUPLES)]
    with ThreadPoolExecutor(8) as pool:
        margins = list(pool.map(lambda pair: gpsearch.predict("general", pair).margins[0], pairs))
    assert margins == gpsearch.predict("general", pairs).margins.tolist()


def test_the_documented_service_answers():
    service, sent = {}, []
    exec(EXAMPLES["checking-answers.md"][-1], service)
    body = json.dumps(dict(zip(("passage", "answer"), TUPLES[0], strict=True))).encode()
    request = {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    [answer] = service["app"](request, lambda status, headers: sent.append(status))
    assert sent == ["200 OK"]
    assert json.loads(answer)["probability"] == gpsearch.predict("general", TUPLES[0]).probabilities[0]


def test_repeated_calls_keep_nothing():
    def objects_after(calls):
        for _ in range(calls):
            gpsearch.predict(with_chances("rel_h > 0.5"), TUPLES[0], unsure=0.9, fallback="general")
        gc.collect()
        return len(gc.get_objects())

    warm = objects_after(20)
    assert objects_after(100) - warm < 50

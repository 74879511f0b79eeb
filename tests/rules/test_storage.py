import json
from dataclasses import astuple
from pathlib import Path

import pytest

from gpsearch.errors import InputError
from gpsearch.rules.storage import load_rule, rule_from_json, rule_to_json, save_rule

FORMAT_1 = Path(__file__).parents[1] / "released" / "format-1" / "typed-rule.json"


def test_a_format_1_file_always_opens():
    rule = load_rule(FORMAT_1)
    assert (
        str(rule)
        == 'if "größe 1" > 0.5 then contradiction else if rel_h^2 > 0.4 then entailment else unknown'
    )
    assert (rule.name, rule.settings, rule.provisional) == ("first", {"tagger": "none"}, True)
    assert rule.training_pairs == bytes(range(8))


def test_saving_keeps_every_field_with_the_hashes_last(tmp_path):
    rule = load_rule(FORMAT_1)
    save_rule(rule, tmp_path / "rule.json")
    assert astuple(load_rule(tmp_path / "rule.json")) == astuple(rule)
    assert list(rule_to_json(rule))[-1] == "training_pairs"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "Upgrade"),
        ({"format": True}, "not a gpsearch rule"),
        ({"formula": None}, "'formula'"),
        ({"formula": "a >"}, "character 4"),
        ({"settings": []}, "'settings'"),
        ({"provisional": "no"}, "'provisional'"),
        ({"training_pairs": "é"}, "not base64"),
        ({"training_pairs": "AAAA"}, "cut short"),
    ],
)
def test_damaged_or_newer_data_is_refused_by_name(change, message):
    with pytest.raises(InputError, match=f"mine.json.*{message}"):
        rule_from_json(json.loads(FORMAT_1.read_bytes()) | change, "mine.json")


@pytest.mark.parametrize("content", [None, b"", b'{"format": 1, "form', b"\xff\x00\xfe", b"[1]", b"[" * 5000])
def test_a_file_that_holds_no_rule_is_refused_by_name(tmp_path, content):
    if content is not None:
        (tmp_path / "mine.json").write_bytes(content)
    with pytest.raises(InputError, match=r"mine\.json"):
        load_rule(tmp_path / "mine.json")

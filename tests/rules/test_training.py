import pytest

from gpsearch.errors import InputError
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.training import seen_in_training, trained_on, training_pairs
from tests.rules.samples import make_table

RULE = parse_rule("a > 0")


def hashed(*hashes):
    return make_table(meta={"pair_hash": hashes}, a=[0] * len(hashes))


def test_each_training_pair_is_stored_once_as_its_own_bytes():
    assert training_pairs(hashed("f" * 16, "0001020304050607", "f" * 16)) == bytes(range(8)) + b"\xff" * 8


def test_every_row_with_a_training_pair_is_counted():
    rule = trained_on(RULE, hashed("1" * 16, "a" * 16))
    assert seen_in_training(rule, hashed("f" * 16, "a" * 16, "0" * 16, "a" * 16)) == 2


def test_overlap_is_unknown_without_hashes():
    assert seen_in_training(trained_on(RULE, make_table(a=[0])), hashed("a" * 16)) is None
    assert seen_in_training(trained_on(RULE, hashed("a" * 16)), make_table(a=[0])) is None


@pytest.mark.parametrize("hashes", [("1.23457E+15",), ("a" * 14, "a" * 18)])
def test_mangled_hashes_are_refused(hashes):
    with pytest.raises(InputError, match="meta_pair_hash"):
        training_pairs(hashed(*hashes))

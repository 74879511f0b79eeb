from dataclasses import replace

import numpy as np
import pytest

from gpsearch.features.hashes import hash_pairs
from gpsearch.pairs import Pairs
from gpsearch.report.judged import judge
from gpsearch.report.mistakes import confident_mistakes, sentences_of
from gpsearch.rules.parser import parse_rule
from gpsearch.table import PAIR_HASH
from tests.report.runs import NO, YES, table_of


def pairs_of(ids, texts, labels):
    return Pairs(list(ids), list(texts), [text.upper() for text in texts], labels)


def test_the_widest_margins_of_the_commonest_kind_come_first():
    table = table_of([NO] * 5 + [YES] * 3, a=[2, 6, 3, 5, 4, 0.5, -7, 9], unused=[0] * 8)
    accepted, missed = confident_mistakes(judge(parse_rule("a > 1"), table), None)
    assert (accepted.gold, accepted.predicted, accepted.count) == (NO, YES, 5)
    assert [mistake.id for mistake in accepted.worst] == ["p1", "p3", "p4", "p2"]
    assert [(m.margin, m.features) for m in missed.worst] == [(8, {"a": -7}), (0.5, {"a": 0.5})]


def test_a_three_way_mistake_is_as_confident_as_the_weakest_step_to_its_answer():
    rule = parse_rule("if a > 0 then contradiction else if b > 0 then entailment else unknown")
    table = table_of(["unknown"] * 2, a=[-0.1, -3], b=[9, 2])
    (kind,) = confident_mistakes(judge(rule, table), None)
    assert [(mistake.id, mistake.margin) for mistake in kind.worst] == [("p1", 2), ("p0", pytest.approx(0.1))]


def test_repeated_ids_and_unlabelled_pairs_do_not_shift_the_sentences():
    pairs = pairs_of("11211", "vwxyz", [YES, "", NO, NO, YES])
    table = table_of([YES, NO, NO, YES], list("1211"), a=[0] * 4)
    assert sentences_of(range(4), table, pairs) == {
        0: ("v", "V"),
        1: ("x", "X"),
        2: ("y", "Y"),
        3: ("z", "Z"),
    }


def test_no_sentence_is_guessed_where_pairs_are_missing():
    table = table_of([YES] * 4, list("1123"), a=[0] * 4)
    assert sentences_of(range(4), table, pairs_of("12", "xy", [YES, YES])) == {2: ("y", "Y")}


def test_a_pair_that_has_changed_since_the_table_was_made_is_not_shown():
    hashes = np.array(hash_pairs(["x", "y"], ["X", "Y"])[1], dtype=object)
    table = replace(table_of([YES, NO], list("12"), a=[0, 0]), meta={PAIR_HASH: hashes})
    assert sentences_of(range(2), table, pairs_of("12", "xz", [YES, NO])) == {0: ("x", "X")}

import pytest

from gpsearch.pairs import Pairs
from gpsearch.report.judged import judge
from gpsearch.report.mistakes import confident_mistakes, sentences_of
from gpsearch.rules.parser import parse_rule
from tests.report.runs import NO, YES, hashed, table_of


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


def test_a_row_gets_its_own_sentences_or_none_whatever_its_id():
    table = table_of([YES, NO, NO], list("112"), a=[0] * 3)
    pairs = pairs_of("1211", ["x", "changed", "other", "v"], [NO] * 4)
    assert sentences_of(range(3), table, pairs) == {}
    table = hashed(table, pairs_of("112", "vxy", [YES, NO, NO]))
    assert sentences_of(range(3), table, pairs) == {0: ("v", "V"), 1: ("x", "X")}

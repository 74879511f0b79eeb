import pytest

from gpsearch.features.compute import compute_table
from tests.features.helpers import pairs_of


@pytest.mark.parametrize(
    ("text", "notices"),
    [
        ("Die Fähre fährt heute nicht.", 1),
        ("Паром сегодня не ходит.", 1),
        ("渡轮今天不开。", 1),
        ("El barco sale todos los días.", 1),
        ("The ferry does not sail today.", 0),
        ("Xi Jinping visited Ouagadougou.", 0),
        ("Levomepromazine has anticholinergic effects on some patients.", 0),
        ("", 0),
    ],
)
def test_a_data_set_in_another_language_gets_one_notice(text, notices, caplog):
    compute_table(pairs_of([text] * 3, [text] * 3), ["rel_h"])
    assert caplog.text.count("does not look like English") == notices


def test_a_service_is_told_once(caplog):
    for text in ("Паром сегодня не ходит.", "Паром завтра не ходит."):
        compute_table(pairs_of([text], [text], source="a request"), ["rel_h"])
    assert caplog.text.count("does not look like English") == 1

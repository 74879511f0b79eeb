import pytest

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.spelling import LabelColumn, read_labels

E, N, C, U = "entailment", "not_entailment", "contradiction", "unknown"


def read(written, mapping="", name="label", is_of_pairs=True, **options):
    column = LabelColumn(name, written, "f", lambda row: f"row {row + 1}", is_of_pairs)
    return read_labels(column, ReadOptions(labels=mapping, **options))


@pytest.mark.parametrize(
    ("written", "mapping", "labels"),
    [
        (["Entailment", "Not Entailment", "NON-ENTAILMENT", "True", "false"], "", [E, N, N, E, N]),
        (["YES", "NO", "-", "", "n/a"], "", [E, N, "", "", ""]),
        (["YES", "NO", "UNKNOWN"], "", [E, C, U]),
        (["YES", "NO", "UNKNOWN"], "no=not_entailment", [E, N, N]),
        (["1", "0", "1.0", "-1"], "1=entailment,0=not_entailment", [E, N, E, ""]),
        (["0", "1", "2"], " 0 = Entailment, 1=neutral, 2=contradiction", [E, U, C]),
        (["1", "-1"], "1=entailment,-1=not_entailment", [E, N]),
        (["-1", "-1"], "", ["", ""]),
        (["JA", "nein", "skip", "yes"], "ja=entailment,nein=not_entailment,skip=none", [E, N, "", E]),
    ],
)
def test_spellings_become_labels(written, mapping, labels):
    assert read(written, mapping) == labels


def test_mixed_two_way_and_three_way_labels_fold_with_a_warning(caplog):
    assert read([E, N, C, "neutral"]) == [E, N, N, N]
    assert "two-way" in caplog.text


@pytest.mark.parametrize(
    ("written", "mapping", "message"),
    [
        (["1", "0"], "", 'row 1.*labels="1=entailment,0=not_entailment'),
        (["1", "-1"], "1=entailment", "row 2.*'-1'. Corpora differ"),
        (["0", "2"], "0=entailment,1=not_entailment", "row 2.*'2'"),
        ([E, "entailmnet"], "", "row 2: unknown label 'entailmnet'. Did you mean 'entailment'"),
        ([E], "1=entailmnt", "`labels`: 'entailmnt' is not a label. Did you mean"),
        ([E], "entailment", "not LABEL=MEANING"),
        ([E], "1=yes,1=no", "two meanings"),
    ],
)
def test_no_label_is_guessed(written, mapping, message):
    with pytest.raises(InputError, match=message):
        read(written, mapping)

import pytest

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.spelling import LabelColumn, read_labels, standard_labels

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


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        (["malignant", "benign", "Benign", "benign", "", "n/a"], ["malignant", *["benign"] * 3, "", ""]),
        (["positive", "neutral", "negative"], None),
        (["none", "mild", "severe"], None),
        (["yes", "no", "maybe"], None),
        (["A+", "A-", "A"], None),
        (["+", "-"], None),
        (["1", "-1", "0"], None),
        (["1.0", "0.0", "1", "nan"], ["1", "0", "1", ""]),
    ],
)
def test_a_table_keeps_its_own_classes(written, labels):
    assert read(written, is_of_pairs=False) == (labels or written)


def test_yes_and_no_are_classes_in_a_table_only_under_a_name_of_its_own():
    assert read(["yes", "no"], name="churned", is_of_pairs=False) == ["yes", "no"]
    assert read(["yes", "no"], name="label", is_of_pairs=False) == [E, N]


def test_pairs_keep_their_own_classes_or_take_those_given():
    assert read(["same", "other"]) == ["same", "other"]
    assert read(["1", "0", "-1", "2", "ham"], "1=spam,0=ham,2=none") == ["spam", "ham", "", "", "ham"]


@pytest.mark.parametrize("classes", [["0", "1"], ["True", "False"], ["0.0", "1.0"], [E, "other"], [E, C, U]])
def test_data_is_read_with_the_classes_of_the_rule_to_be_scored(classes):
    column = LabelColumn("label", classes, "f", str, True)
    assert read_labels(column, ReadOptions().expecting(classes)) == classes
    assert read_labels(column, ReadOptions().expecting(classes[:2])) == classes


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (["entailmnet", "not_entailmnet"], "'entailmnet', 'not_entailmnet'"),
        ([E, "other"], "'other'"),
        (["supported", "partly", "unsure"], "'partly', 'unsure'"),
        (["yes", "no", "yse"], "row 3: unknown label 'yse'"),
        (["benign", "malignant", "benign", "malignant", "bengin"], "row 5.*Did you mean 'benign'"),
        (list("abcd"), "'a', 'b', 'c', 'd'.*two or three"),
    ],
)
def test_misspellings_are_no_classes_and_are_all_listed(written, message):
    with pytest.raises(InputError, match=message):
        read(written, is_of_pairs=False)


def test_an_estimators_classes_are_renamed_only_if_all_spell_entailment_labels():
    assert standard_labels(["REFUTES", "SUPPORTS"]) == [C, E]
    assert standard_labels(["partly", "supported"]) == ["partly", "supported"]
    assert standard_labels(["no", "yes"]) == ["no", "yes"]


def test_labels_need_a_meaning_only_where_they_are_used():
    assert read(["1", "0", "-1"], label_use="copy") == ["1", "0", "-1"]
    assert read(["YES", "NO"], label_use="copy") == [E, N]
    assert read([E, "entailmnet"], label_use="ignore") == ["", ""]


def test_the_reading_of_yes_and_no_is_reported_unless_the_column_or_the_user_says_it(caplog):
    read(["YES", "NO"], name="entailment")
    read(["yes", "no"], "yes=not_entailment,no=entailment", name="hallucination")
    assert not caplog.text
    read(["yes", "no"], name="hallucination")
    assert "'hallucination': reading 'no' as not_entailment, 'yes' as entailment" in caplog.text

import shutil
import zipfile

import nltk
import pytest

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources import read_data

XML = '<c><pair id="1" entailment="YES"><t>An owl hunts.</t><h>A bird hunts.</h></pair></c>'


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "pairs.csv").write_text(content, encoding="utf-8")
        return read_data(tmp_path / "pairs.csv", ReadOptions(**options))

    return read


def test_headers_match_in_any_case_and_a_pandas_index_is_dropped(read):
    pairs = read(", Sentence 1 ,SENTENCE_2,Gold Label\n0,a,b,yes\n1,c,d,no\n")
    assert (pairs.ids, pairs.texts, pairs.hypotheses, pairs.columns) == (
        ["1", "2"],
        ["a", "c"],
        ["b", "d"],
        {},
    )


def test_options_name_the_columns(read):
    names = {"text_column": "doc", "hypothesis_column": "text", "label_column": "ok", "id_column": "key"}
    pairs = read("Key,Doc,Text,OK,label\nk,a,b,yes,x\n", **names)
    assert (pairs.ids, pairs.texts, pairs.hypotheses, pairs.labels) == (["k"], ["a"], ["b"], ["entailment"])
    assert pairs.columns == {"label": ["x"]}


def test_columns_may_be_given_by_number(read):
    pairs = read(
        "b\ta\tyes\nd\tc\tno\n", no_header=True, text_column=2, hypothesis_column="1", label_column=3
    )
    assert (pairs.texts, pairs.hypotheses) == (["a", "c"], ["b", "d"])
    assert pairs.labels == ["entailment", "not_entailment"]


def test_options_meant_for_another_file_do_not_stop_rte_xml(read):
    assert read(XML, text_column="document", label_column="verdict").labels == ["entailment"]


def test_duplicate_ids_and_empty_texts_keep_their_rows(read, caplog):
    pairs = read("id,text,hypothesis\n1,a,b\n1,a,b\n1,,b\n")
    assert (pairs.ids, pairs.texts) == (["1"] * 3, ["a", "a", ""])
    assert "line 4 has an empty text" in caplog.text


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("doc,claim\na,b\n", {}, "'doc', 'claim'.*`text_column` and `hypothesis_column`"),
        ("doc,claim\na,b\n", {"text_column": "docs"}, "no column 'docs'.*Did you mean 'doc'"),
        ("doc,claim\na,b\n", {"text_column": "doc", "hypothesis_column": "doc"}, "same column"),
        ("text,Text,hypothesis\na,b,c\n", {}, "columns 1 and 2"),
        ("text,hypothesis\na,b\nc\n", {}, "line 3 has no 'hypothesis'"),
        ('text,hypothesis,label\n"a\nb",c,yes\n\nd,e,maybe\n', {}, "line 5: unknown label 'maybe'"),
    ],
)
def test_unusable_columns_are_refused(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_a_misspelt_file_or_corpus_gets_a_suggestion(tmp_path):
    (tmp_path / "train.csv").touch()
    with pytest.raises(InputError, match=r"no such file. Did you mean 'train\.csv'"):
        read_data(tmp_path / "trian.csv")
    with pytest.raises(InputError, match="Did you mean 'rte3-dev'"):
        read_data("rte3_dev")


@pytest.fixture
def nltk_data(tmp_path, monkeypatch):
    """An empty NLTK data folder, and a downloader that fails unless a test replaces it."""

    def offline(*args, **kwargs):
        raise ValueError("Error loading rte: no network")

    (tmp_path / "corpora").mkdir(mode=0o755)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(nltk, "download", offline)
    return tmp_path


def test_a_missing_corpus_is_fetched_once(nltk_data, monkeypatch, caplog):
    fetched = []

    def download(name, **options):
        fetched.append(name)
        with zipfile.ZipFile(nltk_data / "corpora/rte.zip", "w") as archive:
            archive.writestr("rte/rte2_dev.xml", XML)
        (nltk_data / "corpora/rte.zip").chmod(0o644)

    monkeypatch.setattr(nltk, "download", download)
    assert read_data("rte2-dev").texts == read_data("RTE2-dev").texts == ["An owl hunts."]
    assert fetched == ["rte"]
    assert "of the set's 800 pairs" in caplog.text


def test_a_failed_fetch_says_what_to_do(nltk_data):
    with pytest.raises(InputError, match=r"rte3-dev.*no network.*NLTK_DATA"):
        read_data("rte3-dev")


def test_hard_linked_data_is_read_or_gets_a_remedy(nltk_data):
    (nltk_data / "corpora/rte").mkdir(mode=0o755)
    (nltk_data / "cached.xml").write_text(XML)
    (nltk_data / "corpora/rte/rte3_dev.xml").hardlink_to(nltk_data / "cached.xml")
    try:
        assert len(read_data("rte3-dev")) == 1  # Older releases of NLTK do not mind.
    except InputError as error:
        assert "are hard links" in str(error) and "NLTK_DATA" in str(error)


def test_a_name_gives_the_pairs_that_nltk_reads(shared, nltk_data):
    shutil.unpack_archive(shared / "nltk_data/corpora/rte.zip", nltk_data / "corpora")
    reader = nltk.corpus.reader.RTECorpusReader(str(nltk_data / "corpora/rte"), r".*\.xml")
    pairs = read_data("rte3-dev")
    assert list(zip(pairs.ids, pairs.texts, pairs.hypotheses, pairs.labels, strict=True)) == [
        (it.id, it.text.strip(), it.hyp.strip(), "entailment" if it.value else "not_entailment")
        for it in reader.pairs(["rte3_dev.xml"])
    ]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("rte/rte1_dev.xml", 567),
        *((f"rte/rte{part}.xml", 800) for part in ("1_test", "2_dev", "2_test", "3_dev", "3_test")),
        ("sick/SICK_train.txt", 4500),
        ("sick/SICK_trial.txt", 500),
        ("sick/SICK_test_annotated.txt", 4927),
    ],
)
def test_the_real_corpora_keep_every_pair(shared, name, count):
    pairs = read_data(shared / "data" / name)
    assert len(set(pairs.ids)) == len(pairs) == count
    assert all(pairs.texts + pairs.hypotheses + pairs.labels)

from xml.etree import ElementTree

import pytest

from gpsearch.errors import InputError
from gpsearch.pairs.rte6 import write_submission
from gpsearch.sources import read_data

GOLD = "RTE6_Main_DEVSET_GS.xml"
DOCUMENT = """<DOC doc_id="NEWS_1.2"><HEADLINE><S s_id="0">Storm in {0}</S></HEADLINE><DATELINE>May</DATELINE>
<TEXT><S s_id="1">A storm hit {0}.</S><S s_id="2">Ferries stopped.</S></TEXT></DOC>"""
HYPOTHESES = """<HYPOTHESES><H h_id="1"><text>{0} had a storm.</text>
<ref doc_id="NEWS_1.2" s_id="1">x</ref></H>
<H h_id="2"><text>Nobody sailed.</text></H></HYPOTHESES>"""
CANDIDATES = """<topic id="{0}"><H h_id="1">
<CANDIDATE doc_id="NEWS_1.2" s_id="0"/><CANDIDATE doc_id="NEWS_1.2" s_id="1"/></H></topic>"""
JUDGEMENTS = """<entailment_corpus><TOPIC t_id="D1"><H h_id="1"><H_sentence>D1 had a storm.</H_sentence>
<text doc_id="NEWS_1.2" s_id="1" evaluation="YES">A storm hit D1.</text></H></TOPIC>
<TOPIC t_id="D2"><H h_id="1"><text doc_id="NEWS_1.2" s_id="0" evaluation="YES"/></H></TOPIC>
</entailment_corpus>"""
LABELS = ["not_entailment", "entailment", "entailment", "not_entailment"]


@pytest.fixture
def folder(tmp_path):
    files = {
        "Corpus/NEWS_1.2.xml": DOCUMENT,
        "Main_Task/Main_hypotheses.xml": HYPOTHESES,
        "Main_Task/Main_evaluation_pairs.xml": CANDIDATES,
    }
    for topic in ("D1", "D2"):
        for name, content in files.items():
            path = tmp_path / "set" / f"Topic_{topic}" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content.format(topic))
    (tmp_path / "set" / GOLD).write_text(JUDGEMENTS)
    return tmp_path / "set"


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_each_candidate_is_a_pair_and_gold_lists_the_positives(folder, caplog):
    (folder / "RTE6_Novelty_Detection_DEVSET_GS.xml").write_text("<entailment_corpus/>")
    pairs = read_data(folder)
    assert pairs.ids == ["D1/1/NEWS_1.2/0", "D1/1/NEWS_1.2/1", "D2/1/NEWS_1.2/0", "D2/1/NEWS_1.2/1"]
    assert pairs.texts == ["Storm in D1", "A storm hit D1.", "Storm in D2", "A storm hit D2."]
    assert pairs.hypotheses == ["D1 had a storm."] * 2 + ["D2 had a storm."] * 2
    assert (pairs.labels, pairs.columns) == (LABELS, {"topic": ["D1", "D1", "D2", "D2"]})
    assert not caplog.text


def test_one_topic_can_be_read_alone(folder):
    assert read_data(folder / "Topic_D2").labels == LABELS[2:]


def test_without_gold_the_pairs_have_no_labels(folder):
    (folder / GOLD).rename(folder / "settings.xml")
    assert read_data(folder).labels == [""] * 4


def test_positives_that_are_no_candidates_are_reported_with_their_cost_to_recall(folder, caplog):
    edit(folder / GOLD, 's_id="0"', 's_id="2"')
    read_data(folder)
    assert "1 of its 2 positives" in caplog.text
    assert "multiply recall by 0.5000" in caplog.text


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (GOLD, 't_id="D', 't_id="X', "none of the topics"),
        ("Topic_D1/Corpus/NEWS_1.2.xml", 's_id="1"', 's_id="9"', "lacks sentence 1"),
        ("Topic_D1/Main_Task/Main_evaluation_pairs.xml", '"NEWS', '"../../Topic_D2/Corpus/NEWS', "lacks"),
        ("Topic_D1/Main_Task/Main_evaluation_pairs.xml", 'h_id="1"', 'h_id="5"', "hypotheses.*'5'"),
        ("Topic_D1/Main_Task/Main_hypotheses.xml", "h_id", "id", "no 'h_id'"),
        ("Topic_D1/Main_Task/Main_hypotheses.xml", "</HYPOTHESES>", "", "not well-formed"),
    ],
)
def test_files_that_do_not_fit_together_are_refused(folder, name, old, new, message):
    edit(folder / name, old, new)
    with pytest.raises(InputError, match=message):
        read_data(folder)


def test_two_gold_files_are_refused(folder):
    (folder / "Main_GS_v2.xml").write_text(JUDGEMENTS)
    with pytest.raises(InputError, match="several gold files"):
        read_data(folder)


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a folder of RTE-6"):
        read_data(tmp_path)


def test_a_submission_has_every_topic_and_hypothesis_and_only_the_chosen_sentences(folder, tmp_path):
    write_submission(folder, read_data(folder).ids, [False, True, False, False], tmp_path / "run.xml")
    root = ElementTree.parse(tmp_path / "run.xml").getroot()
    answers = {
        (topic.get("t_id"), h.get("h_id")): [(it.tag, it.attrib, it.text) for it in h]
        for topic in root.findall("TOPIC")
        for h in topic.findall("H")
    }
    chosen = ("text", {"doc_id": "NEWS_1.2", "s_id": "1", "evaluation": "YES"}, None)
    assert root.tag == "entailment_corpus"
    assert answers == {("D1", "1"): [chosen], ("D1", "2"): [], ("D2", "1"): [], ("D2", "2"): []}


def test_a_submission_for_other_pairs_is_refused(folder, tmp_path):
    with pytest.raises(InputError, match="each candidate"):
        write_submission(folder, ["7"], [True], tmp_path / "run.xml")

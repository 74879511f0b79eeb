"""Each shape of pair file that users bring."""

import bz2
import gzip
import io
import json
import lzma
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources import read_data

E, N, C, U = "entailment", "not_entailment", "contradiction", "unknown"
TEXTS = ["An owl hunts.", "The café is shut.", "It snows."]
HYPOTHESES = ["A bird hunts.", "The café is open.", "It is May."]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "pairs.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_data(path, ReadOptions(**options))

    return read


def rows(template, labels):
    return "".join(
        template.format(id=n + 7, t=t, h=h, label=label)
        for n, (t, h, label) in enumerate(zip(TEXTS, HYPOTHESES, labels, strict=True))
    )


def xml(labels, attribute="entailment", root="entailment-corpus", top='<?xml version="1.0"?>\n'):
    pair = f'<pair id="{{id}}" {attribute}="{{label}}" task="IE">\n<t>\n  {{t}}</t>\n<h>{{h}}</h>\n</pair>\n'
    return f"{top}<{root}>\n{rows(pair, labels)}</{root}>\n"


def json_lines(template, labels):
    return rows("{{" + template + "}}\n", labels)


SUPERGLUE = json_lines('"premise": "{t}", "hypothesis": "{h}", "label": "{label}", "idx": {id}', [E, N, N])
SHAPES = {
    "RTE-1": (xml(["TRUE", "FALSE", "FALSE"], "value", top='<!DOCTYPE c SYSTEM "rte.dtd">\n'), [E, N, N]),
    "RTE-2": (xml(["YES", "NO", "NO"]), [E, N, N]),
    "RTE-3 three-way": (xml(["YES", "NO", "UNKNOWN"]), [E, C, U]),
    "RTE-4": (xml(["ENTAILMENT", "CONTRADICTION", "UNKNOWN"], root="testset", top=""), [E, C, U]),
    "RTE-5 two-way": (xml(["ENTAILMENT", "NO ENTAILMENT", "NO ENTAILMENT"], root="devset"), [E, N, N]),
    "Excitement": (xml(["ENTAILMENT", "NONENTAILMENT", "NONENTAILMENT"]), [E, N, N]),
    "XML below blank lines": ("\n \n" + xml(["YES", "NO", "NO"]), [E, N, N]),
    "XML in capitals": (xml(["yes", "no", "no"]).replace("pair", "PAIR").replace("t>", "T>"), [E, N, N]),
    "SICK": (
        "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n"
        + rows("{id}\t{t}\t{h}\t4.5\t{label}\n", ["ENTAILMENT", "CONTRADICTION", "NEUTRAL"]),
        [E, C, U],
    ),
    "GLUE": (
        "index\tsentence1\tsentence2\tlabel\n" + rows("{id}\t{t}\t{h}\t{label}\n", [E, N, N]),
        [E, N, N],
    ),
    "GLUE test": ("index\tsentence1\tsentence2\n" + rows("{id}\t{t}\t{h}\n", [E, N, N]), ["", "", ""]),
    "SuperGLUE": (SUPERGLUE, [E, N, N]),
    "JSON array": (json.dumps(list(map(json.loads, SUPERGLUE.splitlines())), indent=1), [E, N, N]),
    "FEVER": (
        json_lines(
            '"id": {id}, "claim": "{h}", "evidence": ["{t}"], "label": "{label}"',
            ["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"],
        ),
        [E, C, U],
    ),
    "grounding": (
        "id,question,context,answer,label\n"
        + rows("{id},Why?,{t},{h},{label}\n", ["supported", "unsupported", "not_supported"]),
        [E, N, N],
    ),
    "SNLI JSON": (
        json_lines(
            '"annotator_labels": ["neutral"], "gold_label": "{label}", "pairID": "{id}",'
            ' "sentence1": "{t}", "sentence1_parse": "(S)", "sentence2": "{h}"',
            [E, "-", "neutral"],
        ),
        [E, "", U],
    ),
    "MNLI tabs": (
        "index\tgold_label\tsentence1_binary_parse\tsentence1\tsentence2\tpairID\tlabel1\n"
        + rows("0\t{label}\t( a )\t{t}\t{h}\t{id}\tneutral\n", [E, C, "-"]),
        [E, C, ""],
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["LF", "BOM"]
)
def test_each_shape_gives_the_same_pairs(read, shape, saved):
    content, labels = SHAPES[shape]
    pairs = read(saved(content))
    assert (pairs.ids, pairs.texts, pairs.hypotheses) == (["7", "8", "9"], TEXTS, HYPOTHESES)
    assert pairs.labels == labels


@pytest.mark.parametrize(
    ("shape", "columns"),
    [("RTE-1", {"task": ["IE"] * 3}), ("SICK", {"relatedness_score": ["4.5"] * 3}), ("SNLI JSON", {})],
)
def test_other_columns_are_kept_as_written_but_for_bulky_ones(read, shape, columns):
    assert read(SHAPES[shape][0]).columns == columns


def parquet(tmp_path, labels, metadata=None):
    table = pa.table({"premise": TEXTS, "hypothesis": HYPOTHESES, "label": labels, "idx": [7, 8, 9]})
    pq.write_table(table.replace_schema_metadata(metadata), tmp_path / "made.parquet")
    return (tmp_path / "made.parquet").read_bytes()


def test_parquet_with_integer_labels_needs_their_meaning(read, tmp_path):
    content = parquet(tmp_path, [0, 1, -1])
    with pytest.raises(InputError, match=r"row 1.*`labels"):
        read(content)
    pairs = read(content, labels={"0": E, "1": N})
    assert (pairs.ids, pairs.texts, pairs.labels) == (["7", "8", "9"], TEXTS, [E, N, ""])


def test_parquet_uses_the_class_names_that_hugging_face_records(read, tmp_path):
    info = {"info": {"features": {"label": {"names": [E, "neutral", C]}, "idx": {"dtype": "int32"}}}}
    assert read(parquet(tmp_path, [2, 0, -1], {"huggingface": json.dumps(info)})).labels == [C, E, ""]


def test_a_cut_parquet_file_is_refused(read, tmp_path):
    with pytest.raises(InputError, match="damaged Parquet"):
        read(parquet(tmp_path, [E, E, N])[:-20])


def workbook(**worksheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, cells in worksheets.items():
        worksheet = book.create_sheet(title)
        for row in cells:
            worksheet.append(row)
    book.save(stream)
    return stream.getvalue()


def test_a_workbook_gives_the_pairs_of_its_data_sheet(read, caplog):
    cells = [
        ["Pilot"],
        [],
        ["id", "text", "hypothesis", "label"],
        ["007", 'a,b\n"c"', "None", True],
        [8, "d", "e"],
    ]
    pairs = read(workbook(About=[["Made in May"]], Data=cells))
    assert (pairs.ids, pairs.texts, pairs.hypotheses) == (["007", "8"], ['a,b\n"c"', "d"], ["None", "e"])
    assert pairs.labels == [E, ""]
    assert "'Data' is read, and not 'About'" in caplog.text


def test_a_workbook_keeps_its_numbers_and_its_row_numbers(read):
    cells = [["label", "x", "note"], ["yes", 1.234, "two\nlines"], ["no", 1e-7, "b"]]
    assert read(workbook(Data=cells)).values.tolist() == [[1.234], [1e-7]]
    with pytest.raises(InputError, match=r"line 4 .*'x': the number is missing"):
        read(workbook(Data=[*cells, ["no"]]))


@pytest.mark.parametrize("shape", ["SICK", "SuperGLUE", "RTE-2"])
def test_gzip_makes_no_difference(read, shape):
    assert read(gzip.compress(SHAPES[shape][0].encode())) == read(SHAPES[shape][0])


@pytest.mark.parametrize("sentences", ['["It\'s cold.", "It snows."]', "[\"It's cold.\"\n 'It snows.']"])
def test_a_list_of_sentences_is_one_text(read, tmp_path, sentences):
    record = {"claim": "b", "evidence": ["It's cold.", "It snows."]}
    pq.write_table(pa.Table.from_pylist([record]), tmp_path / "made.parquet")
    as_csv = 'claim,evidence\nb,"' + sentences.replace('"', '""') + '"\n'
    for content in (json.dumps(record), (tmp_path / "made.parquet").read_bytes(), as_csv):
        assert read(content).texts == ["It's cold.\nIt snows."]


def archive():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as file:
        file.writestr("pairs.csv", "text,hypothesis\n")
    return stream.getvalue()


PAIR = "<c><pair><t>{}</t><h>b</h></pair></c>"
REFUSED = {
    "empty": (" \n", "is empty"),
    "header only": ("text,hypothesis\n", "no rows"),
    "cut gzip": (gzip.compress(SUPERGLUE.encode())[:-12], "damaged gzip"),
    "bzip2": (bz2.compress(SUPERGLUE.encode()), "bzip2"),
    "xz": (lzma.compress(SUPERGLUE.encode()), "xz"),
    "zip": (archive(), "zip archive, and no .xlsx"),
    "cut workbook": (archive()[:-12], "damaged Excel"),
    "nested evidence": ('{"claim": "a", "evidence": [[3, "Page", 0]]}', "line 1: 'evidence' must be a text"),
    "RTE-6 file": ('<HYPOTHESES><H h_id="1"/></HYPOTHESES>', "name the whole folder"),
    "binary": (b"\x00\x01\x02", "binary"),
    "cut XML": (xml(["YES"] * 3)[:-30], r"line \d+, column \d+.*not well-formed"),
    "bare ampersand": ("\n" + PAIR.format("a & b"), "line 2.*&amp;"),
    "undefined entity": ('<!DOCTYPE c SYSTEM "rte.dtd">' + PAIR.format("&nbsp;"), "undefined entity"),
    "entity expansion": (
        '<!DOCTYPE c [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + PAIR.format("&b;"),
        "entities",
    ),
    "external entity": ('<!DOCTYPE c [<!ENTITY a SYSTEM "pairs.txt">]>' + PAIR.format("&a;"), "entities"),
    "deep XML": (PAIR.format("<i>" * 200 + "</i>" * 200), "100 deep"),
    "other XML": ("<html><body/></html>", "root <html> and no <pair>(?!.*RTE-6)"),
    "two texts": (PAIR.format("a</t><t>b"), "repeats an element"),
    "pair without h": (xml(["YES"] * 3).replace("<h>It is May.</h>", ""), "pair 3 has no 'h'"),
    "broken JSON": (SUPERGLUE + "{oops\n", "line 4.*not valid JSON"),
    "deep JSON": ("[" * 100_000, "nested too deeply"),
    "JSON of lists": ('[["a", "b"]]', "item 1: expected an object"),
    "JSON by columns": ('{"premise": {"0": "a"}, "hypothesis": {"0": "b"}}', "orient='records'"),
    "missing key": (SUPERGLUE + '{"premise": "a"}', "line 4 has no 'hypothesis'"),
    "ever new keys": ("".join(f'{{"k{n}": 1}}\n' for n in range(300)), "same names"),
    "half a character": ('{"premise": "\\ud83d", "hypothesis": "b"}', "line 1.*surrogate"),
    "very short row": ("text,hypothesis," + ",".join(map(str, range(300))) + "\na,b\n", "line 2 has 2 cells"),
    "long text": (PAIR.format("a" * 1_000_001), "pair 1.*1,000,001 characters.*1,000,000"),
    "long hypothesis": (f'text,hypothesis\nb,"{"a" * 200_000}"\n', "line 2.*limit is 100,000"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_gets_a_message_with_its_name_and_the_cause(read, case):
    content, message = REFUSED[case]
    with pytest.raises(InputError, match=f"pairs.txt.*{message}"):
        read(content)


def test_a_text_at_the_limit_is_read(read):
    assert len(read(PAIR.format("a" * 1_000_000)).texts[0]) == 1_000_000


def test_a_dtd_is_never_opened_and_adds_nothing(read, tmp_path):
    (tmp_path / "rte.dtd").write_text("not a DTD <<<")
    doctype = f'<!DOCTYPE c SYSTEM "{tmp_path / "rte.dtd"}" [<!ATTLIST pair task CDATA "IE">]>'
    pairs = read(doctype + PAIR.format("a &amp; <b>c</b>"))
    assert (pairs.texts, pairs.columns) == (["a & c"], {})


@pytest.mark.parametrize("shape", ["SICK", "SuperGLUE", "RTE-2"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for_and_then_read(read, shape, encoding):
    content = SHAPES[shape][0].replace('"1.0"', f'"1.0" encoding="{encoding}"').encode(encoding)
    with pytest.raises(InputError, match=r"line \d+.*`encoding"):
        read(content)
    assert read(content, encoding=encoding).texts == TEXTS


def test_an_undecodable_byte_is_found_deep_in_a_file(read):
    with pytest.raises(InputError, match="line 9002:"):
        read(b"text,hypothesis\n" + "é,b\n".encode() * 9000 + b"caf\xe9,b\n" + b"a,b\n" * 9000)


def test_an_unknown_encoding_is_refused(read):
    with pytest.raises(InputError, match="'utf-99' is not an encoding"):
        read("text,hypothesis\na,b\n", encoding="utf-99")


def test_json_cells_stay_as_written(read):
    pairs = read('{"id": "007", "text": "None", "hypothesis": "a\u2028b\x85c", "label": true, "p": 1.50}\n')
    assert (pairs.ids, pairs.texts, pairs.hypotheses) == (["007"], ["None"], ["a\u2028b\x85c"])
    assert (pairs.labels, pairs.columns) == ([E], {"p": ["1.50"]})


def test_a_json_label_that_first_appears_late_stays_with_its_row(read):
    pairs = read('{"text": "a", "hypothesis": "b"}\n{"text": "c", "hypothesis": "d", "label": "yes"}\n')
    assert pairs.labels == ["", E]

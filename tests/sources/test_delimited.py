import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.delimited import read_delimited

HEADER = ["id", "text", "hypothesis", "label"]
ROWS = [["007", "None", "NA", "TRUE"], ["8", "Кот спит", "猫が寝る", "FALSE"]]
CLEAN = "".join(",".join(row) + "\n" for row in [HEADER, *ROWS])


def read(content, **options):
    """The header and the rows."""
    sheet = read_delimited(io.StringIO(content, newline=""), "f.csv", ReadOptions(**options))
    rows = [row for batch in sheet.batches() for row in zip(*batch.columns, strict=True)]
    return [list(sheet.names), *([cell.strip() for cell in row] for row in rows)]


def saved(rows, **dialect):
    stream = io.StringIO(newline="")
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


VARIANTS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "stray spaces": CLEAN.replace(",", " , "),
    "spaces around quotes": saved([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace(",", " , "),
    "quoted tabs": saved([HEADER, *ROWS], quoting=csv.QUOTE_ALL, delimiter="\t"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "title": "Pilot study, second round\n\n" + CLEAN,
    "padded title": "Pilot study,,,\nMade by,Ann,,\n" + CLEAN,
    "title with a quote": '"Pilot study\n' + CLEAN,
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "delimiter after each row": CLEAN.replace("E\n", "E,\n"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_files_as_people_save_them_give_the_clean_result(variant):
    assert read(VARIANTS[variant]) == [HEADER, *ROWS]


def test_lines_above_the_header_are_reported(caplog):
    read(VARIANTS["title"])
    assert "header is on line 3" in caplog.text


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_header_of_unfamiliar_names_is_found_below_a_title(delimiter):
    rows = [["a", "b", "c"], ["1,5", "2,5", "3"], ["4", "5,5", "6"]]
    assert read("Run 3, March\n" + saved(rows, delimiter=delimiter)) == rows


def test_a_name_may_hold_a_line_break():
    assert read('id,"two\nlines"\n1,2\n') == [["id", "two\nlines"], ["1", "2"]]


@pytest.mark.parametrize(
    "texts",
    [
        ['"It began', "plain", 'and ended"'],
        ['"Stop," he said', 'a 12" record'],
        ['"never closed', "plain"],
        ['"Whole."', '"Half'],
        ["plain"] * 4095 + ['"at the end of a batch', 'closed"'],
    ],
)
def test_stray_quotes_in_a_tab_file_stay_text_and_merge_nothing(texts):
    rows = [HEADER, *([str(n), text, "h", "yes"] for n, text in enumerate(texts))]
    assert read("".join("\t".join(row) + "\n" for row in rows)) == rows


def test_stray_quotes_in_neighbouring_cells_do_not_join_them():
    assert read('text\thypothesis\tlabel\n"a\tb"\tyes\n')[1] == ['"a', 'b"', "yes"]


CELLS = st.text("ab \"',;\t\n\r\x85\u2028é", max_size=8).map(lambda text: f"x{text}".strip())


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(pairs, delimiter):
    rows = [HEADER, *([str(n), *pair, "yes"] for n, pair in enumerate(pairs))]
    assert read(saved(rows, delimiter=delimiter), multiline=True) == rows


@given(st.lists(st.tuples(*[st.text('ab",\x85\u2028', max_size=6)] * 2), min_size=1, max_size=6))
def test_an_unquoted_tab_file_keeps_every_row(pairs):
    lines = ["\t".join(HEADER), *(f"{n}\t{t}\t{h}\tyes" for n, (t, h) in enumerate(pairs))]
    assert [(row[0], row[3]) for row in read("\n".join(lines))[1:]] == [
        (str(n), "yes") for n in range(len(pairs))
    ]


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_quoted_line_break_may_straddle_two_batches(delimiter):
    rows = [HEADER, *([str(n), "one\ntwo\nthree", "h", "yes"] for n in range(3000))]
    assert read(saved(rows, delimiter=delimiter)) == rows


def test_a_large_wide_file_is_read_like_a_small_one():
    rows = [[*HEADER, *"abcdef"], *([f"{n:05}", "NA", "é\u2028é", "", *"123456"] for n in range(5000))]
    assert read(saved(rows)) == rows


@pytest.mark.parametrize(
    "rows",
    [
        '1,"a,b\n2,c",d\n',
        '1,"An owl hoots.,It calls.\n2,It snows.,It is cold.\n3,A nail of 2",It is short.\n',
        '1,An owl hoots.,"It calls.\n\n2,It is short.,It measures 2"\n',
        '1,"An owl hoots.,It calls.\n2,It snows.\n3,A nail of 2",It is short.\n',
        '1,"An owl hoots.,It calls.\n2,It is short.,It measures 2"\n',
    ],
)
def test_stray_quotes_that_would_merge_rows_of_a_comma_file_are_refused(rows):
    with pytest.raises(InputError, match=r"line 2: a quote joins.*`multiline`"):
        read("id,text,hypothesis\n" + rows)


def test_stray_quotes_are_noticed_where_the_last_column_is_empty():
    with pytest.raises(InputError, match="line 2: a quote joins"):
        read('text,hypothesis,label\n"An owl.,A bird.,\nA nail of 2",Short.,\n')


def test_a_file_of_many_tall_cells_is_trusted_with_one_that_looks_like_rows():
    rows = [["text", "hypothesis"], ["a,b\nc", "h"], *[["It snows.\nIt is cold.", "h"]] * 10]
    assert read(saved(rows)) == rows


def test_a_cell_whose_lines_look_like_rows_is_read_on_request():
    assert read('id,text,hypothesis\n1,"a,b\n2,c",d\n', multiline=True)[1:] == [["1", "a,b\n2,c", "d"]]


@pytest.mark.parametrize(
    "text",
    ["Well, it hoots.\nThen it flies.", "It cost 1,200\nor so.", "Well,\nthen,\nno.", '"Stop," he\nsaid.'],
)
def test_a_sentences_commas_do_not_make_its_lines_look_like_rows(text):
    rows = [["text", "hypothesis"], [text, "h"], ["t", text]]
    assert read(saved(rows)) == rows


def test_stray_quotes_in_a_tab_file_do_not_swallow_a_short_row():
    rows = read('text\thypothesis\n"An owl.\tA bird.\nIt snows.\nA nail of 2"\tShort.\n')
    assert rows[1:] == [['"An owl.', "A bird."], ["It snows.", ""], ['A nail of 2"', "Short."]]


@pytest.mark.parametrize(
    "content",
    [
        "id,text,hypothesis,note\n1,a,b,ok\n2,At dusk, owls hunt.,Owls hunt.,\n",
        "id,text,hypothesis,note\n1,a,b,ok\n2,It cost 1,200.,It was dear.,\n",
        "id,text,hypothesis,note\n1,a,b\n2,At dusk, owls hunt.,Owls hunt.\n",
        "id,text,hypothesis,,\n1,a,b,,\n2,At dusk, owls hunt.,Owls hunt.,\n",
        "id,text,hypothesis\n1,a,b,\n2,At dusk, owls hunt.,Owls hunt.,\n",
        'text,hypothesis,note\na,b,ok\n"A nail.,It measures 2",ok\n',
    ],
)
def test_shifted_cells_are_refused_with_their_line(content):
    with pytest.raises(InputError, match="line 3"):
        read(content)


@pytest.mark.parametrize("second", [CLEAN, "\ufeff" + CLEAN, saved([HEADER, *ROWS], quoting=csv.QUOTE_ALL)])
def test_the_header_of_a_second_file_is_no_row(second):
    assert read(CLEAN + second) == [HEADER, *ROWS, *ROWS]


def test_a_second_header_in_another_order_is_refused():
    with pytest.raises(InputError, match="line 4 repeats the header"):
        read(CLEAN + "id,hypothesis,text,label\n9,b,a,yes\n")


@pytest.mark.parametrize(
    "content",
    [
        "An owl hoots.\tIt calls.\tyes\nIt snows, hard, all day.\tIt is warm.\tno\n",
        "the owl hoots,it calls,yes\nit snows all day,it is warm,no\n",
        "0.5,0.25,benign\n0.75,1,malignant\n",
    ],
)
def test_a_first_row_of_data_is_never_taken_for_a_header(content):
    with pytest.raises(InputError, match=r"seems to have no header.*`no_header`"):
        read(content, text_column=1, hypothesis_column=2)
    names, *rows = read(content, no_header=True)
    assert (names, len(rows)) == (["column_1", "column_2", "column_3"], 2)


def test_long_names_above_sentences_are_a_header():
    rows = [["The source passage", "The model output"], ["An owl hunts mice.", "A bird hunts."]]
    assert read(saved(rows), text_column=1, hypothesis_column=2) == rows


def test_a_header_is_never_taken_for_a_row_of_data():
    with pytest.raises(InputError, match="has a header, on line 1"):
        read(CLEAN, no_header=True)


def test_a_short_row_is_kept_and_reported(caplog):
    assert read(CLEAN + "9,a,b\n")[-1] == ["9", "a", "b", ""]
    assert "line 4 has 3 cells" in caplog.text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("9,a, with comma,b,yes\n", "line 4 has 5 cells"),
        ('9,"open,b,yes\n10,c,d,no\n', "line 4: a cell opens"),
    ],
)
def test_a_row_that_cannot_be_split_is_refused_with_its_line(line, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN + line)

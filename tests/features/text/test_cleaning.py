import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.robustness import MARKUP
from gpsearch.features.compute import compute_table
from gpsearch.features.text.cleaning import clean_pair, clean_sides, clean_text
from gpsearch.features.text.scanning import split_sentences
from gpsearch.features.text.words import word_set
from tests.features.helpers import pairs_of

PIECES = [
    *("Sure!", "Well,", "According to the text,", "That is a good question.", "I hope this helps."),
    *word_set("The Ferry sails daily the"),
    *word_set("No. no. 1. a) iii) - * ** _ [1] <b> </b> &amp; www.a.org https://a.org"),
    *word_set("-LRB- n't 's ' '' ` ( ) () , . 1970 5 é 🙂 | #"),
]
TYPED = st.lists(st.sampled_from([*sorted(PIECES), "\n"]), max_size=8).map(" ".join)


@pytest.mark.parametrize(
    "typed",
    [
        "3) The ferry isn't late.",
        "  * (a) The ferry isn't late.",
        "•The ferry isn't late.",
        "> ### The ferry isn't late.",
        "The ferry [2][3] isn't late [^4].[citation needed]",
        "The ferry isn't late.¹²",
        "The ferry isn't late【3:1†source】.",
        "The ferry isn't late.<sup>[7]</sup>",
        '<DIV class="a">The <a href="x">ferry</a> isn&amp;#39;t&nbsp;late.<br/></DIV><!-- old -->',
        "<style>p {top: 0}</style><answer>The ferry isn&rsquo;t late.</answer>",
        "&lt;p&gt;The ferry isn't late.&lt;/p&gt;",
        "The ***ferry*** `isn't` **_late_**\\.",
        "```text\nThe [ferry](https://a.org/b_(c)) isn't late. ![photo](a.png)\n```\n---",
        "The ferry isn't late (source: https://a.org/x?y=1). www.a.org",
        "\ufeffThe fer\u00adry\u200b isn’t\tlate. 👩🏽‍✈️🇳🇴",
        "The ferry isnâ€™t late.",
        "The ferry is n't late .",
        "The ferry isn ' t late .",
        "The ferry\r\nisn't late.",
    ],
)
def test_markup_leaves_the_plain_sentence(typed):
    assert clean_text(typed) == "The ferry isn't late."


@pytest.mark.parametrize(
    "text",
    [
        "If a < b and c > d, then a<b and b>a.",
        "The case [1990] cites x[1] and the interval [0, 1].",
        "So 5 * 3 * 2 equals 5*3*2, and snake_case_name is free.",
        "1990. That was the year.",
        "12 men came.",
        "3.5 million came.",
        "-5 degrees is cold.",
        "> 5 ships sank.",
        "A. Lincoln spoke.",
        "A List<String> holds R&D&copy notes of AT&T.",
        "He said no. 5 people left.",
        "São Paulo has 1,521 km of road.",
    ],
)
def test_real_text_that_resembles_markup_stays(text):
    assert clean_text(text) == text


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("Ann -LRB- born in the 1970 's -RRB- ca n't go", "Ann (born in the 1970s) can't go"),
        ("The timetable is at https://www.a.org/times.", "The timetable is at a.org."),
        ("It is the No. 1 port.", "It is the number 1 port."),
        ("It has 5 km² of sand.", "It has 5 km2 of sand."),
        ("🙂", "🙂"),
    ],
)
def test_what_markup_says_is_kept(typed, plain):
    assert clean_text(typed) == plain


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Facts:\n- it floats\n- it is red", "Facts.|it floats.|it is red"),
        ("1. It floats. 2. It is red.", "It floats.|It is red."),
        ("# Acme Inc.\nShips float", "Acme Inc..|Ships float"),
        ("<ul><li>It floats<li>It is red</ul>", "It floats.|It is red"),
        ("| ship | seats |\n|---|---|\n| Ada | 40 |", "ship, seats.|Ada, 40"),
        ("It floats\nIt is red", "It floats.|It is red"),
        ("The old red ferry was built near\nOslo in May.", "The old red ferry was built near Oslo in May."),
        (
            "Dr. J. Li left the U.S. Navy at 3 p.m. He is old.",
            "Dr. J. Li left the U.S. Navy at 3 p.m.|He is old.",
        ),
        ("it is approx. five. see a.org, e.g. now.", "it is approx. five.|see a.org, e.g. now."),
        ('"Why?" she asked... twice. "Go!" Tom went.', '"Why?" she asked... twice.|"Go!"|Tom went.'),
        ("", ""),
    ],
)
def test_sentences_end_where_a_reader_ends_them(text, sentences):
    assert "|".join(split_sentences(clean_text(text))) == sentences


@pytest.mark.parametrize("retype", [str.lower, str.upper, str.title])
@pytest.mark.parametrize(
    "text",
    [
        "Black bears don't attack people in Norway. They may march on.",
        "In May the US told us that NATO's envoy to New York was George Bush.",
        "She paid $5m in the 1990s, and I left the U.S. on 3 March.",
    ],
)
def test_capitals_are_restored(text, retype):
    assert clean_pair(retype(text), "")[0] == text


def test_the_other_side_shows_how_a_word_is_written():
    text = "They sell an iPod at Apple, but no zorbing."
    assert clean_pair(text, "we saw apple's ipod zorbing") == (text, "We saw Apple's iPod zorbing")


@given(st.tuples(TYPED, TYPED))
def test_screening_skips_only_texts_that_cleaning_would_leave(pair):
    for sides in (pair, [f"Ferry sails {side}" for side in pair], [f"Boats float. {side}" for side in pair]):
        screened, cleaned = clean_sides(sides[:1], sides[1:]), clean_pair(*sides)
        assert ["".join(side.split()) for side in screened] == ["".join(side.split()) for side in cleaned]


def test_no_kind_of_markup_changes_a_feature():
    text = (
        'The "Ada" ferry (built in Bergen) isn\'t cheap: it cost $5 million, and carries 240 well-fed cows.'
    )
    hypothesis = "The ferry isn't carrying sheep."
    kinds = [str, *MARKUP.values()]
    pairs = pairs_of([retype(text) for retype in kinds], [retype(hypothesis) for retype in kinds])
    values = compute_table(pairs, "all").values
    assert [kind for kind, row in zip(MARKUP, values[1:], strict=True) if np.any(row != values[0])] == []

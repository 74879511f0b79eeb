from datetime import date
from itertools import chain

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gpsearch.features.numerals import numeric_value
from gpsearch.features.text.cleaning import clean_text
from gpsearch.features.text.scanning import scan
from gpsearch.features.text.tokens import split_by_pattern, split_chunk
from gpsearch.features.text.words import is_content
from tests.features import reference

UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
UNITS = [*UNITS.split(), "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
PIECES = [
    "May",
    "1",
    "2008",
    "'08",
    "twenty",
    "one",
    "million",
    "of",
    "and",
    "pm",
    "Dog",
    "$",
    "km",
    "U.S.",
    "The",
    *',-.!" \n\xa0\u2028\x1c',
]


def tokenise(text):
    forms, tokens, _ = scan([clean_text(text)])
    return [forms[form] for form in tokens.values]


def norms(text):
    return [token.norm for token in tokenise(text)]


def spelt(number):
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            return f"{spelt(number // size)} {name}" + (
                f" {'and ' * (rest < 100)}{spelt(rest)}" if rest else ""
            )
    if number < 20:
        return UNITS[number]
    return TENS[number // 10 - 2] + (f"-{UNITS[number % 10]}" if number % 10 else "")


@pytest.mark.parametrize(
    ("norm", "spellings"),
    [
        ("September 1, 2008 CE", "Sep 1 '08|Sept. 1st, 2008|1 September 2008|first of September, 2008 AD"),
        ("September 1, 2008 CE", "September 1, 2008|september 1 ’08|9/1/08|2008-09-01|1.9.2008|1-Sep-2008"),
        ("December 25, 1999 CE", "25/12/99|12/25/1999|December the 25th, 1999|December twenty-fifth, 1999"),
        ("May 1945 CE", "May 1945|May of 1945|may, 1945"),
        ("March 4", "March 4|4th of March|fourth of March|Mar. 4"),
        ("44 BCE", "44 BC|44 B.C.|44 BCE"),
        ("79 CE", "AD 79|79 A.D."),
        ("15:00", "3pm|3 p.m.|3:00 PM|15:00|15:00:00|three pm|3.00pm"),
        ("00:30", "12:30 a.m.|0:30"),
        ("1000", "1,000|1000|one thousand|thousand|1000.0|１０００"),
        ("1500000", "1.5 million|1,500,000|one million five hundred thousand"),
        ("0.5", ".5|0.50"),
        ("21st", "21st|twenty-first|Twenty first"),
        ("u.s.", "U.S.|U.S|u.s."),
        ("cafe", "Café|cafe\u0301|caf\u00adé"),
    ],
)
def test_spellings_of_one_thing_give_one_token(norm, spellings):
    for spelling in spellings.split("|"):
        assert norms(spelling) == [norm], spelling


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He didn't, she DIDN’T", "he did not , she did not"),
        ("can't cannot won't did n't", "can not can not will not did not"),
        ("O'Brien's dogs' 'toys'", "o'brien 's dogs ' ' toys '"),
        ("well-known anti-war X-ray AT&T", "well - known anti-war x-ray at&t"),
        ("5 may go", "5 may go"),
        ("they march 20 miles", "they march 20 mile"),
        ("in June two men", "in june 2 men"),
        ("in June two thousand men", "in june 2000 men"),
        ("in May the first ship", "in may the 1st ship"),
        ("a 2008 ad", "a 2008 ad"),
        ("one, two and three", "1 , 2 and 3"),
        ("two hundred and three hundred", "200 and 300"),
        ("two million and three million", "2000000 and 3000000"),
        ("5-10 km, $2bn, 7%, -3", "5 - 10 kilometer , 2000000000 dollar , 7 percent , -3"),
        ("Москва नमस्ते 東京", "москва नमस्ते 東京"),
        ("9" * 40, "9" * 40),
    ],
)
def test_words_split_where_a_reader_would(text, expected):
    assert norms(text) == expected.split()


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("5000000 dollar", "$5m|$5M|$ 5 million|US$5mn|5 million dollars|USD 5,000,000|5m US dollars|$5000k"),
        ("2500000000 euro", "€2.5bn|€2.5b|2.5 billion euros|2,500,000,000 €"),
        ("-5 dollar", "-$5|$-5|−5 dollars"),
        ("5 10 dollar bills", "5 $10 bills|five ten-dollar bills"),
        ("5 meter", "5m|5 metres|five-meter"),
        ("7 percent", "7%|7 %|seven per cent"),
        ("-5 celsius", "–5 °C|—5°C|minus five degrees Celsius|-5℃"),
        ("10 minus 5", "10 minus 5"),
        ("is not can not", "isnt cant|ISNT Cant|isn't can't"),
        ("sao tome lodz", "São Tomé Łódź"),
    ],
)
def test_spellings_of_one_phrase_give_the_same_tokens(expected, spellings):
    for spelling in spellings.split("|"):
        assert norms(spelling) == expected.split(), spelling


def test_numbers_have_a_value():
    values = [numeric_value(token) for token in tokenise("1.5bn ½ -3 twenty-first 1990s 1/0 dog")]
    np.testing.assert_array_equal(values, [1.5e9, 0.5, -3, 21, np.nan, np.nan, np.nan])


@given(st.integers(0, 10**12 - 1))
def test_a_number_in_words_equals_its_digits(number):
    assert norms(spelt(number)) == norms(f"{number:,}") == [str(number)]


@given(
    st.dates(date(1000, 1, 1), date(2999, 12, 31)),
    st.sampled_from(["%b %d %Y", "%d %B %Y", "%m/%d/%Y", "%F"]),
)
def test_any_date_takes_the_papers_form(day, layout):
    assert norms(day.strftime(layout)) == [f"{day:%B} {day.day}, {day.year} CE"]


@pytest.mark.parametrize(
    "word",
    [
        "dog",
        "Mr",
        "cannot",
        "A",
        "Sept",
        "ten",
        "co",
        "isnt",
        "12",
        "007",
        "far-off",
        "re-do",
        "top-10",
        "mid-90",
        "ten-Mr",
    ],
)
def test_the_shortcut_for_plain_words_changes_no_token(word):
    for chunk in (start + word + end for start in ("", '("') for end in ("", ".", "'s", "'s.", '.")', "..")):
        assert split_chunk(chunk) == split_by_pattern(chunk)


def test_abbreviations_end_no_sentence():
    forms, tokens, starts = scan(['Mr. J. Li left the U.S. today. "Why?" she asked.', "", "Rain"])
    assert [forms[form].surface for form in tokens.values[starts]] == ["Mr.", "Why", "Rain"]


def test_names_are_not_stop_words():
    assert [token.surface for token in tokenise("The US told us, in May.") if is_content(token)] == [
        "US",
        "told",
        "May",
    ]


@given(st.lists(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join), max_size=6))
@example(["\x08", "🙂\x08🙂"])
def test_scanning_many_texts_equals_tokenising_each(texts):
    texts = list(map(clean_text, texts))
    forms, tokens, starts = scan(texts)
    sentences = [sentence for text in texts for sentence in reference.tokenise(text)]
    assert [[forms[form] for form in tokens.row(row)] for row in range(len(texts))] == [
        list(chain(*reference.tokenise(text))) for text in texts
    ]
    assert np.array_equal(starts, [place == 0 for sentence in sentences for place in range(len(sentence))])

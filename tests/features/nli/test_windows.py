from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from gpsearch.features.nli.windows import readings_of


def words(text):
    return len(text.split())


def test_a_text_that_fits_is_read_whole_with_each_sentence_of_the_hypothesis():
    assert readings_of("<p>Ada sings. Bo hums.</p>", "Dr. Ada sings [1]. Bo is loud.", words, 7) == [
        [("Ada sings. Bo hums.", "Dr. Ada sings.", 7)],
        [("Ada sings. Bo hums.", "Bo is loud.", 7)],
    ]


def test_each_two_neighbouring_sentences_of_a_long_text_share_a_window():
    sentences = [f"Room {number} is {'very ' * (number % 3)}dark." for number in range(30)]
    [readings] = readings_of(" ".join(sentences), "It is dark.", words, 30)
    assert 1 < len(readings) < len(sentences)
    for neighbours in pairwise(sentences):
        assert any(" ".join(neighbours) in reading.passage for reading in readings)


@given(*[st.text("abcdefgh .", max_size=300)] * 2, st.integers(8, 80))
def test_every_reading_fits_and_no_letter_goes_unread(text, hypothesis, room):
    plan = readings_of(text + " z", hypothesis + " z", len, room)
    assert all(len(it.passage) + len(it.claim) == it.tokens <= room for claim in plan for it in claim)
    for letter in "abcdefghz":
        assert "".join(claim[0].claim for claim in plan).lower().count(letter) == f"{hypothesis}z".count(
            letter
        )
        for claim in plan:
            assert "".join(it.passage for it in claim).lower().count(letter) >= f"{text}z".count(letter)


def test_small_talk_is_no_claim():
    [[reading]] = readings_of("A text.", "Sure! The ferry is late. I hope this helps!", words, 100)
    assert reading.claim == "The ferry is late."

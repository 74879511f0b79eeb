import pytest

from gpsearch.features.text.cleaning import clean_pair

CLAIM = "The pool closes at dusk."


@pytest.mark.parametrize(
    "answer",
    [
        "Certainly! The pool closes at dusk.",
        "Yes, based on the provided context, the pool closes at dusk.",
        "Great question! The document states that the pool closes at dusk.",
        "Here's a brief summary of the text: The pool closes at dusk.",
        "According to the article the pool closes at dusk.",
        "The pool closes at dusk. I hope this helps! Let me know if you have more questions.",
    ],
)
def test_openers_and_closers_are_dropped(answer):
    assert clean_pair(CLAIM, answer) == (CLAIM, CLAIM)


@pytest.mark.parametrize(
    "text",
    [
        "Yes.",
        "No pool closes at dusk.",
        "Well water is cold.",
        "According to the mayor, the pool closes.",
        "In the text of the law, a pool is a bath.",
        "The article is long.",
    ],
)
def test_words_that_claim_something_are_kept(text):
    assert clean_pair(CLAIM, text) == (CLAIM, text)

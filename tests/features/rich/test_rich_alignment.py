import pytest

from gpsearch.features.explain import WordMatch
from gpsearch.features.rich.explain import Clash, aligned_words, findings
from gpsearch.features.settings import FeatureSettings


def relations(text, hypothesis, **settings):
    return [match.relation for match in aligned_words(text, hypothesis, FeatureSettings(**settings))]


@pytest.mark.parametrize(
    ("text", "hypothesis", "expected"),
    [
        ("the geese", "a goose", ["same word"]),
        ("the U.S.", "the US", ["same word"]),
        ("a sofa", "a couch", ["synonym"]),
        ("a poodle", "an animal", ["more specific"]),
        ("an animal", "a poodle", ["more general"]),
        ("on 3 June 2008", "in June 2008", ["more specific"]),
        ("in 2008", "on 3 June 2008", ["more general"]),
        ("an invention", "she invented", ["derivation"]),
        ("with Hamdoun", "with Hamdoon", ["spelling"]),
        ("in Tromsö", "in Tromso", ["same word"]),
        ("with Patterson", "with Paterson", ["spelling"]),
        ("in Austria", "in Australia", [None]),
        ("3 km", "3,000 metres", ["amount", "amount"]),
        ("135 seats", "over 100 seats", ["amount", "same word"]),
        ("international", "the internet", [None]),
        ("huge", "large", ["similar"]),
        ("she snored", "she slept", ["implication"]),
        ("in Paris", "in France", ["part"]),
        ("it took place", "it happened", ["phrase"]),
        ("it happened", "it took place", ["phrase", "phrase"]),
        ("the Guild of Amateur Quilters", "the GAQ", ["acronym"]),
        ("the G.A.Q.", "the Guild of Amateur Quilters", ["acronym"] * 3),
        ("the Guild, Amateur Quilters", "the GAQ", [None]),
        ("huge", "small", ["antonym"]),
        ("a hospital", "a doctor", ["near"]),
        ("a cat", "a treaty", [None]),
    ],
)
def test_words_are_aligned_by_the_relation_between_them(text, hypothesis, expected):
    assert relations(text, hypothesis) == expected


def test_the_explanation_lists_each_content_word_with_its_credit():
    assert aligned_words("The poodle sat", "A dog stands in Oslo") == [
        WordMatch("dog", "poodle", "more specific", 0.95),
        WordMatch("stands", "sat", "antonym", 0.0),
        WordMatch("Oslo", None, None, 0.0),
    ]


def test_an_exact_match_takes_a_word_before_a_looser_one_does():
    animal, poodle = aligned_words("a poodle and a goose", "an animal and a poodle")
    assert (animal.covered_by, poodle.covered_by) == ("goose", "poodle")


def test_a_word_is_taken_from_the_sentence_that_supports_the_rest():
    text = "A poodle slept. Rain fell all night over quiet grey roofs. A beagle ate marzipan."
    assert aligned_words(text, "A dog ate marzipan")[0].covered_by == "beagle"


def test_without_wordnet_only_spelling_and_vectors_count():
    found = relations("The poodle met Hamdoun on a sofa", "A dog met Hamdoon on a couch", wordnet="none")
    assert found == ["near", "same word", "spelling", "near"]


def test_without_a_tagger_wordnet_still_counts():
    assert relations("a poodle snored", "a dog slept", tagger="none") == ["more specific", "implication"]


def test_each_sentence_has_its_own_support_and_passage():
    text = "The mill opened in 1921. Rain fell. It grinds rye."
    first, second = findings(text, "The mill grinds rye. It is in Peru.").sentences
    assert (first.sentence, first.support) == ("The mill grinds rye.", 1)
    assert first.passage == ("It grinds rye.", "The mill opened in 1921.")
    assert (second.sentence, second.support) == ("It is in Peru.", 0)


@pytest.mark.parametrize(
    ("text", "hypothesis", "expected"),
    [
        ("Vouchers lapse.", "Vouchers never lapse.", ("negation", "lapse", "never lapse")),
        ("The gate isn't locked.", "The gate is locked.", ("negation", "n't locked", "locked")),
        ("The board may resign.", "The board resigned.", ("hedge", "may resign", "resigned")),
        ("Profits rose.", "Profits fell.", ("opposite", "rose", "fell")),
        ("She walked up.", "She walked down.", ("opposite", "up", "down")),
        ("Rents fell.", "Rents went up.", ("opposite", "fell", "went up")),
        ("It holds 80 sheep.", "It holds more than 90 sheep.", ("number", "80 sheep", "more than 90 sheep")),
        ("Peru beat Spain.", "Spain beat Peru.", ("roles", "Peru beat Spain", "Spain beat Peru")),
        ("She ate a pear.", "She ate a biscuit.", ("replaced", "pear", "biscuit")),
        ("Some swans swim.", "All swans swim.", ("absolute", "", "All")),
    ],
)
def test_a_clash_quotes_both_sides(text, hypothesis, expected):
    assert findings(text, hypothesis).clashes == (Clash(*expected),)
